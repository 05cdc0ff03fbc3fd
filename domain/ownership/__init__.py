"""Whose text is it? The evidence that a document is its merchant's, and its weighing."""

from domain.ownership.signs import Ownership, Sign, Verdict, describe
from domain.ownership.weighing import Claim, Specimen, weigh

__all__ = ["Claim", "Ownership", "Sign", "Specimen", "Verdict", "describe", "weigh"]
