"""Who is reading, and so what may be shown. The audiences are told apart here and nowhere else."""

from enum import StrEnum


class Audience(StrEnum):
    OPERATOR = "operator"  # commands, Python, exports and digests
    WORKING_COPY = "working-copy"  # pages with every finding
    PUBLIC = "public"  # pages on which a named merchant has only the findings that a person has reviewed

    @property
    def sees_unreviewed(self) -> bool:
        return self is not Audience.PUBLIC

    @property
    def sees_private(self) -> bool:
        """Whether it may see the text of errors, and the bytes of pages that a person saved."""
        return self is Audience.OPERATOR


def audience_of_pages(
    *, public_url: str | None, publish_provisional: bool, local: bool = True, reviewer: bool = False
) -> Audience:
    """Return the audience of a static site, or of a served page: `local` if it was asked for on this machine."""
    own = reviewer or (local and public_url is None)
    return Audience.WORKING_COPY if own or publish_provisional else Audience.PUBLIC
