"""One look at a site: its home page, and nothing else unless that page leads on."""

import logging
from contextlib import suppress

from crawler.discovery.deciding import decide_by_address
from crawler.discovery.judging import Judged, decision_without_page, judge
from crawler.failures import NotRead
from crawler.network.fetcher import Fetcher
from crawler.visiting.documents import MOST_DETOURS
from crawler.visiting.home import at_any_spelling
from crawler.visiting.tools import Tools
from domain.discovery import Decision, Verdict
from domain.outcomes import Outcome

log = logging.getLogger(__name__)


async def visit_site(tools: Tools, fetcher: Fetcher, url: str) -> Decision:
    """Visit a site and return the decision on it. A failure gives a decision too, never an exception."""
    if settled := decide_by_address(url):
        return settled
    try:
        judged = await at_any_spelling(fetcher, url, lambda address: _look(tools, fetcher, address))
        if judged.chile:
            with suppress(NotRead):
                chilean = (await _look(tools, fetcher, judged.chile)).decision
                if chilean.verdict is Verdict.SELLER or judged.decision.verdict is not Verdict.SELLER:
                    return chilean
        return judged.decision
    except NotRead as failure:
        return decision_without_page(url, failure.outcome, failure.detail)
    except Exception as error:
        log.exception("unexpected failure on %s", url)
        return decision_without_page(url, Outcome.UNREADABLE, f"unexpected {type(error).__name__}")


async def _look(tools: Tools, fetcher: Fetcher, address: str) -> Judged:
    for _ in range(MOST_DETOURS + 1):
        page = (await fetcher.get(address)).page
        judged = await tools.parsers.run(judge, page)
        onward = judged.refresh if judged.refresh != page.url else None
        if judged.is_shell and not onward and tools.renderer:
            rendered = await tools.renderer.render(fetcher, page)
            if rendered.page is None:
                onward = rendered.url
            else:
                judged = await tools.parsers.run(judge, rendered.page)
        if judged.shut:
            raise NotRead(*judged.shut)
        if not onward:
            return judged
        address = onward
    raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"refreshes lead on and on, through {address}")
