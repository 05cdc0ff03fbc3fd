"""Stored findings are made again only when the version changes, so it must change whenever they would."""

import hashlib

import pytest

from analysis.formal import formal_checks
from analysis.statute import scope, version
from analysis.statute.phrases import Phrase
from analysis.statute.rules import withdrawal_terms
from domain.documents import Clause, Presentation
from tests.analysis.statute.test_rules import FAULTS, LANGUAGES, NEAR_MISSES, TODAY, readings

# The version, and a digest of what it finds.
EXPECTED = ("4d445eb2", "6629d4f4")


def test_other_findings_need_another_version():
    texts = [(text, LANGUAGES[rule]) for rule, *_, text in (*FAULTS, *NEAR_MISSES)]
    found = [
        (each.excuse, each.cleared, [(hit.breach.reason, hit.breach.confidence, hit.trigger) for hit in each.hits])
        for text, language in texts
        for each in readings(text, language=language)
    ]
    checks = [formal_checks([Clause(text)], language, Presentation(), TODAY) for text, language in texts[::4]]
    now = (version.RULES_VERSION, hashlib.sha256(repr((found, checks)).encode()).hexdigest()[:8])
    advice = "raise REVISION, unless only these sentences changed" if now[0] == EXPECTED[0] else "the version changed"
    assert now == EXPECTED, f"{advice}; then set EXPECTED"


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(withdrawal_terms, "DAYS_TO_REFUND", 46), (scope, "_OPTION", Phrase("si quieres")), (version, "REVISION", 0)],
)
def test_what_decides_findings_is_part_of_the_version(monkeypatch, module, name, value):
    before = version.deciding_data()
    monkeypatch.setattr(module, name, value)
    assert version.deciding_data() != before
