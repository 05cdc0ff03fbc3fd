"""The tables. Importing this package registers all of them on `Base.metadata`."""

from importlib import import_module
from pkgutil import iter_modules

from storage.models import summaries
from storage.models.base import Base
from storage.models.deliveries import DeliveryRow
from storage.models.documents import DocumentAddressRow, DocumentRow
from storage.models.findings import AnalyzerRow, AssessmentRow, ExplanationRow, FindingRow, VerdictRow
from storage.models.merchants import MerchantAddressRow, MerchantRow
from storage.models.replies import ReplyRow
from storage.models.reviews import ReviewCodeRow, ReviewerRow, ReviewNoteRow, ReviewRow, SignInRow
from storage.models.runs import CheckRow, RunRow
from storage.models.services import ServiceRow
from storage.models.versions import (
    CaptureRow,
    ChangeRow,
    ClauseRow,
    ClauseTextRow,
    SetAsideRow,
    SightingRow,
    SnapshotRow,
    VersionRow,
)

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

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
    "ReplyRow",
    "ReviewCodeRow",
    "ReviewNoteRow",
    "ReviewRow",
    "ReviewerRow",
    "RunRow",
    "ServiceRow",
    "SetAsideRow",
    "SightingRow",
    "SignInRow",
    "SnapshotRow",
    "VerdictRow",
    "VersionRow",
    "summaries",
]
