"""Why a clause may be abusive: a knowledge base of legal reasons, ranked for the clause."""

from analysis.rationales.knowledge import RATIONALES_VERSION, Reason, reasons
from analysis.rationales.ranking import rank_rationales

__all__ = ["RATIONALES_VERSION", "Reason", "rank_rationales", "reasons"]
