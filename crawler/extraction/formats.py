"""Which format a document is in: by its bytes first, since servers and file names lie."""

import re
from enum import StrEnum

from crawler.extraction.decoding import decode
from domain.documents import Page


class Format(StrEnum):
    HTML = "HTML"
    MHTML = "MHTML"
    PDF = "PDF"
    DOCX = "DOCX"
    MARKDOWN = "Markdown"
    TEXT = "text"
    PICTURE = "picture"
    BINARY = "binary"


_HEAD = 4096  # bytes enough to tell
_PDF_HEAD = 1024  # readers allow this much junk before the signature
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.S)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html|head|body|\?xml)", re.I)
_WEB_ARCHIVE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?Content-Type:\s*multipart/related", re.I)
_TAG = re.compile(
    r"<(?:html|body|p|div|br|h[1-6]|li|span|table|script|section|article|meta|title|pre|style)[\s/>]", re.I
)
_MARKDOWN = re.compile(r"^#{1,6} \S|^(?:={3,}|-{3,})\s*$|\*\*\w[^*\n]*\*\*|\]\((?:https?:|mailto:|/|#)", re.M)


def sniff(page: Page) -> Format:
    head = page.body[:_HEAD]
    if _PICTURE.match(head):
        return Format.PICTURE
    # Most pages tell before they are decoded.
    if _WHOLE_PAGE.match(head.decode("ascii", "replace")) or _WHOLE_PAGE.match(text := decode(head)):
        return Format.HTML
    if _WEB_ARCHIVE.match(text):
        return Format.MHTML
    if b"%PDF-" in head[:_PDF_HEAD]:
        return Format.PDF
    if head.startswith(b"PK\x03\x04"):
        return Format.DOCX
    if len(_CONTROL.findall(text)) > len(text) / 50 or text.startswith("{\\rtf"):
        return Format.BINARY
    name, declared = page.url.lower().partition("?")[0], page.content_type.lower()
    if "markdown" in declared or name.endswith((".md", ".markdown")):
        return Format.MARKDOWN
    says_html = "html" in declared or name.endswith((".html", ".htm"))
    if (says_html and "<" in text) or (_TAG.search(text) and (text.lstrip()[0] == "<" or not _MARKDOWN.search(text))):
        return Format.HTML
    return Format.MARKDOWN if _MARKDOWN.search(text) else Format.TEXT
