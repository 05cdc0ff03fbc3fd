"""What the law asks of a document as a whole."""

from analysis.formal.checks import formal_checks
from analysis.formal.seller import identify_seller

__all__ = ["formal_checks", "identify_seller"]
