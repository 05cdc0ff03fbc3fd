"""The formal checks: each passes, fails or cannot be told."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

from analysis.formal import notices
from analysis.formal.seller import identify_seller
from analysis.statute.blanks import find_blank
from domain.documents import Clause, Presentation
from domain.findings import CheckResult, FormalCheck
from domain.law_dates import E_COMMERCE_DECREE, PRO_CONSUMER_ACT, SIX_MONTH_GUARANTEE

# CSS fixes 96 px to the inch.
MM_PER_PX = 25.4 / 96
# Article 17.
SMALLEST_TYPE_MM = 2.5

_SINCE = {
    "linked": E_COMMERCE_DECREE,
    "seller-identified": E_COMMERCE_DECREE,
    "withdrawal-notice": PRO_CONSUMER_ACT,
    "guarantee-notice": PRO_CONSUMER_ACT,
    "guarantee-period": SIX_MONTH_GUARANTEE,
}
_RESULTS = {True: CheckResult.PASS, False: CheckResult.FAIL, None: CheckResult.UNKNOWN}


def formal_checks(
    clauses: Sequence[Clause], language: str, presentation: Presentation, as_of: date
) -> list[FormalCheck]:
    """Run the same nine checks on any document. One that did not yet apply on `as_of` is unknown."""

    def check(name: str, passed: bool | None, **details: tuple[str, str]) -> FormalCheck:
        entry = check_wording()[name]
        applies = as_of >= _SINCE.get(name, date.min)
        result = _RESULTS[passed if applies else None]
        spanish, english = (
            text.format_map({key: pair[side] for key, pair in details.items()})
            for side, text in enumerate((entry if applies else check_wording()["not-yet-required"])[result])
        )
        return FormalCheck(name, result, entry["article"], spanish, english, entry.get("hint", False))

    def notice(name: str, missing: list[tuple[str, str]]) -> FormalCheck:
        listed = (", ".join(spanish for spanish, _ in missing), ", ".join(english for _, english in missing))
        return check(name, not missing if clauses and language == "es" else None, missing=listed)

    pixels = presentation.smallest_font_px
    millimetres = round((pixels or 0) * MM_PER_PX, 2)
    size = f"{millimetres:g}"
    blank = next(filter(None, (find_blank(clause.text) for clause in clauses)), "")
    texts = notices.folded(clauses)
    return [
        check("spanish", None if language == "und" else language == "es"),
        check("legible", millimetres >= SMALLEST_TYPE_MM if pixels else None, size=(size.replace(".", ","), size)),
        check("linked", presentation.linked_from_home),
        check("storable", presentation.can_be_saved),
        notice("withdrawal-notice", notices.missing_withdrawal(texts)),
        notice("guarantee-notice", notices.missing_remedies(texts)),
        notice("guarantee-period", notices.missing_period(texts)),
        check("no-blanks", not blank if clauses else None, blank=(blank, blank)),
        notice("seller-identified", notices.missing_identity(texts, identify_seller(clauses))),
    ]


@cache
def check_wording() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("checks.toml").read_text("utf-8"))
