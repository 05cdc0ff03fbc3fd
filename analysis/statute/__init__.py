"""Rules for what the statute fixes in numbers or plain words."""

from datetime import date

from domain.documents import Clause
from domain.findings import Verdict

RULES_VERSION = "0"


def apply_statute(verdict: Verdict, clause: Clause, as_of: date, language: str = "es") -> Verdict:
    return verdict
