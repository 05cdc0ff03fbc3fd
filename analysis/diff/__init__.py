"""What changed between two versions of a document, clause by clause."""

from analysis.diff.comparison import compare

__all__ = ["compare"]
