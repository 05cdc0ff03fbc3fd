"""The tables. Importing this package registers all of them on `Base.metadata`."""

from storage.models import summaries
from storage.models.base import Base
from storage.models.deliveries import DeliveryRow
from storage.models.documents import DocumentAddressRow, DocumentRow
from storage.models.findings import AnalyzerRow, AssessmentRow, ExplanationRow, FindingRow, VerdictRow
from storage.models.merchants import MerchantAddressRow, MerchantRow
from storage.models.reviews import ReviewRow
from storage.models.runs import CheckRow, RunRow
from storage.models.services import ServiceRow
from storage.models.versions import CaptureRow, ChangeRow, ClauseRow, ClauseTextRow, SnapshotRow, VersionRow

__all__ = [
    "AnalyzerRow",
    "AssessmentRow",
    "Base",
    "CaptureRow",
    "ChangeRow",
    "CheckRow",
    "ClauseRow",
    "ClauseTextRow",
    "DeliveryRow",
    "DocumentAddressRow",
    "DocumentRow",
    "ExplanationRow",
    "FindingRow",
    "MerchantAddressRow",
    "MerchantRow",
    "ReviewRow",
    "RunRow",
    "ServiceRow",
    "SnapshotRow",
    "VerdictRow",
    "VersionRow",
    "summaries",
]
