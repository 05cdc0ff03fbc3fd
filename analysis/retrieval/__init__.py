"""Find the labelled clauses that most resemble a clause."""

from analysis.retrieval.base import KEPT, Retriever
from analysis.retrieval.bm25 import Bm25Retriever

__all__ = ["KEPT", "Bm25Retriever", "Retriever"]
