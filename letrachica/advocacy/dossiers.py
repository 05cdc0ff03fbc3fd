"""Writing a merchant's dossier to a file."""

from dataclasses import dataclass
from pathlib import Path

from domain.clock import now
from domain.errors import BadInput
from letrachica.archives import open_archive
from letrachica.publishing.site import publisher
from letrachica.settings import Settings
from reports.dossier.packing import pack
from reports.pages.links import check_language
from storage.own_files import writing
from storage.queries.review_cases import Case, case_against
from storage.queries.scope import include_withheld
from storage.summaries.refresh import refresh


@dataclass(frozen=True, slots=True)
class WrittenDossier:
    file: Path
    company: str
    clauses: int
    unreviewed: int  # clauses with a finding that no person has confirmed
    pages: int
    pages_left_out: int  # saved by a person, and so given by their hashes alone
    fingerprint: str  # `verify` prints the same one for as long as nothing in the dossier changes


def write_dossier(
    settings: Settings,
    merchant: str,
    out: Path,
    language: str = "es",
    *,
    with_saved_files: bool = False,
    force: bool = False,
) -> WrittenDossier:
    if out.suffix.lower() != ".zip":
        raise BadInput(f"{out}: a dossier's name must end in .zip")
    check_language(language)
    with open_archive(settings) as archive:
        refresh(archive)
        with archive.read() as session:
            include_withheld(session)
            case = case_against(session, merchant)
            if not case.claims:
                raise BadInput(f"there is no case against {case.profile.company.name}: {_why_none(case)}")
            with writing(settings.home, out, force=force) as draft, draft.open("wb") as file:
                packed = pack(session, case, file, publisher(settings), now(), language, with_saved_files)
    unreviewed = sum(claim.unreviewed for claim in case.claims)
    name = case.profile.company.name
    return WrittenDossier(
        out, name, len(case.claims), unreviewed, packed.pages, packed.pages_left_out, packed.fingerprint
    )


def _why_none(case: Case) -> str:
    if case.possible:
        return "its findings are only possible ones; confirm those that are right with `letrachica review`"
    if case.profile.status == "pending":
        return "its terms have not been analysed yet; run `letrachica assess`"
    return "it has no likely or confirmed finding" if case.profile.grade else f"its terms are {case.profile.status}"
