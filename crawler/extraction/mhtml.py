"""A page that a browser or Word saved as a single file."""

from dataclasses import replace
from email import message_from_bytes

from domain.documents import Page
from domain.errors import UnreadableDocument
from domain.outcomes import Outcome


def saved_page(archive: Page) -> Page:
    """Return the page itself, which comes before its frames, styles and pictures."""
    try:
        parts = list(message_from_bytes(archive.body).walk())
    except RecursionError:
        parts = []
    for part in parts:
        if part.get_content_type() == "text/html" and isinstance(body := part.get_payload(decode=True), bytes):
            return replace(archive, body=body, content_type=str(part["Content-Type"]))
    raise UnreadableDocument(Outcome.UNREADABLE, "the MHTML file holds no page, or is damaged")
