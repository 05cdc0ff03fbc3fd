import re
from collections import Counter
from string import Formatter

import pytest

from analysis.rationales import rank_rationales, reasons
from domain.errors import BadInput
from domain.taxonomy import categories
from domain.text import fold


def gaps(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_category_has_a_general_reason_and_others():
    counts = Counter(reason.category for reason in reasons().values())
    assert set(counts) == set(categories())
    assert min(counts.values()) >= 2
    assert all(f"{slug}.general" in reasons() for slug in categories())


@pytest.mark.parametrize("reason", reasons().values(), ids=reasons())
def test_a_reason_is_hedged_in_both_languages_and_can_be_worded(reason):
    assert re.search(r"\b(?:parece|podría)", reason.spanish)
    assert re.search(r"\b(?:appears|could)\b", reason.english)
    assert gaps(reason.spanish) == gaps(reason.english)
    # Only a rule knows what fills a gap, so the ranking must never pick such a reason.
    assert not gaps(reason.spanish) or not (reason.cues or reason.name == "general")
    assert all(cue.strip() == fold(cue) for cue in reason.cues)


@pytest.mark.parametrize(
    ("category", "evidence", "best"),
    [
        ("liability-limit", "Lo que paguemos no EXCEDERÁ de 2 UF.", "cap"),
        ("liability-limit", "No respondemos por el courier.", "delivery"),
        ("ltd", 'The app comes "as is".', "as-is"),
        ("liability-limit", "Allá tú.", "general"),
        ("liability-limit", "", "general"),
        ("terms-change", "Revisa esta página periódicamente.", "no-notice"),
    ],
)
def test_the_reason_that_fits_comes_first(category, evidence, best):
    ranked = rank_rationales(category, evidence)
    assert ranked[0].spanish == reasons()[f"{'liability-limit' if category == 'ltd' else category}.{best}"].spanish
    confidences = [rationale.confidence for rationale in ranked]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) == pytest.approx(1, abs=0.01)


def test_an_unknown_category_is_refused():
    with pytest.raises(BadInput, match="unknown category"):
        rank_rationales("rudeness", "Hola.")
