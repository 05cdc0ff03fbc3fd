"""What a parser process is asked about a home page."""

from dataclasses import dataclass, replace
from datetime import timedelta

from crawler.discovery.deciding import CATALOGUE, decide, decide_by_address
from crawler.discovery.signs import read_signs
from crawler.extraction import meta_refresh
from crawler.locating.countries import CHILE, country_of
from crawler.locating.country_choice import chile_link
from crawler.parsing.jobs import closure
from domain.discovery import Decision, Verdict
from domain.documents import Page
from domain.outcomes import Outcome

NEXT_MONTH, NEXT_SEASON = timedelta(days=25), timedelta(days=85)  # each in time for a monthly run
_A_FEW_LINES, _SHELL = 1000, 200  # characters of text
_GONE = {Outcome.PARKED, Outcome.CLOSED, Outcome.NOT_FOUND}
_KEPT_OUT = {
    Outcome.BLOCKED: "el sitio nos bloqueó",
    Outcome.ROBOTS: "su robots.txt no nos deja entrar",
    Outcome.NEEDS_BROWSER: "la página necesita un navegador",
}


@dataclass(frozen=True, slots=True)
class Judged:
    decision: Decision
    shut: tuple[Outcome, str] | None = None  # the page is a challenge, or the notice of a parked or closed site
    refresh: str | None = None
    chile: str | None = None  # the page's version for Chile
    is_shell: bool = False  # its scripts may fill it


def judge(page: Page) -> Judged:
    signs = read_signs(page)
    decision = decide(signs)
    is_a_shop = signs.cart and signs.prices >= CATALOGUE
    if (is_a_shop and decision.verdict is Verdict.SELLER) or decide_by_address(page.url):
        return Judged(decision)
    is_short = signs.may_be_notice and not is_a_shop
    if is_short and (shut := closure(page)):
        return Judged(decision_without_page(page.url, *shut), shut)
    if signs.pause and signs.length < _A_FEW_LINES and not signs.prices:
        return Judged(Decision(Verdict.UNREAD, f'could not look; it only says "{signs.pause[0]}"', rest=NEXT_MONTH))
    is_shell = signs.length < _SHELL and b"<script" in page.body and decision.verdict is Verdict.NO_SALES
    if is_shell:
        unread = decision_without_page(page.url, Outcome.NEEDS_BROWSER, "the page is empty until its scripts run")
        decision = replace(unread, name=signs.name)
    return Judged(
        decision,
        refresh=meta_refresh(page) if is_short else None,
        chile=chile_link(page) if signs.offers_chile and country_of(page.url) != CHILE else None,
        is_shell=is_shell,
    )


def decision_without_page(url: str, outcome: Outcome, detail: str) -> Decision:
    """Decide on a site whose home page could not be read.

    The largest sellers are the likeliest to keep robots out, so a Chilean site that does goes to the operator.
    """
    reason = f"{outcome}: {detail}"
    if outcome in _GONE:
        return Decision(Verdict.DEAD, reason, rest=NEXT_SEASON)
    if outcome in _KEPT_OUT:
        verdict = Verdict.DOUBTFUL if country_of(url) == CHILE else Verdict.UNREAD
        spanish = f"no pudimos mirar: {_KEPT_OUT[outcome]}"
        return Decision(verdict, f"could not look; {reason}", ended_at=url, rest=NEXT_SEASON, reason_es=spanish)
    # A refused address costs nobody a request, and may only mean the wrong `network`.
    rest = timedelta() if outcome is Outcome.REFUSED_ADDRESS else NEXT_MONTH
    return Decision(Verdict.UNREAD, f"could not look; {reason}", rest=rest)
