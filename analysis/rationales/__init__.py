"""Why a clause may be abusive: a knowledge base of legal reasons, ranked for the clause."""

from analysis.rationales.knowledge import Reason, reasons
from analysis.rationales.ranking import rank_rationales, rank_reasons

__all__ = ["Reason", "rank_rationales", "rank_reasons", "reasons"]
