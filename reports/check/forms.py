"""What a visitor sent: a form, a JSON object, or the document itself."""

import json
import logging
import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from domain.errors import BadInput
from domain.merchants import web_address
from domain.text import clean
from reports.check.notices import Refused

MOST_FIELDS = 16  # we read four; thousands of empty ones would only keep the parser busy
LONGEST_NAME = 200
_FORM = re.compile(rb"(?:[\w.-]++=[^&\s]*+&){0,%d}?(?:text|url|only_legal)=" % MOST_FIELDS)
_JSON = re.compile(rb'\s*+\{\s*+"')
_ADDRESS = re.compile(rb"\s*+(?:https?://|www\.)\S++\s*+", re.I)
_YES = (b"true", b"1", b"on", b"yes")

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its complaints quote the request


@dataclass(frozen=True, slots=True)
class Form:
    fields: dict[str, bytes]
    file_name: str = ""


@dataclass(frozen=True, slots=True)
class Submission:
    body: bytes
    name: str = ""  # of the file
    pasted: bool = False
    url: str | None = None  # of the page that the body is a copy of; it is never fetched
    only_legal: bool = False  # leave a page that is no legal text unanalysed


class _InMemoryParser(MultiPartParser):
    spool_max_size = 0  # never move an upload to a temporary file
    ended = False  # Starlette would take half an upload for a whole one

    def on_end(self) -> None:
        self.ended = True


async def read_form(body: bytes, content_type: str) -> Form:
    kind = content_type.partition(";")[0].strip().lower()
    if kind == "multipart/form-data":
        return await _multipart(body, content_type)
    # curl gives this type to anything that it sends, so the body decides what it is.
    says_form = kind == "application/x-www-form-urlencoded"
    if kind == "application/json" or (says_form and _JSON.match(body)):
        return Form(_json_fields(body))
    if says_form and _FORM.match(body):
        try:  # as bytes, since the text may be in any encoding
            pairs = parse_qsl(body.decode("latin-1"), encoding="latin-1", max_num_fields=MOST_FIELDS)
        except ValueError:
            raise Refused(400, "malformed", "too many fields") from None
        return Form({name: value.encode("latin-1") for name, value in pairs})
    return Form({"file": body})


def as_submission(form: Form) -> Submission:
    text, file, address = (form.fields.get(name, b"") for name in ("text", "file", "url"))
    if bool(text.strip()) == bool(file):
        raise Refused(400, "both" if file else "nothing")
    if _ADDRESS.fullmatch(text):
        raise Refused(400, "address")
    try:
        url = web_address(address.decode(errors="replace")) if address else None
    except BadInput as error:
        raise Refused(400, "malformed", f"url: {error}") from None
    only_legal = form.fields.get("only_legal", b"").lower() in _YES
    return Submission(file or text, form.file_name if file else "", pasted=not file, url=url, only_legal=only_legal)


def _json_fields(body: bytes) -> dict[str, bytes]:
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        raise Refused(400, "malformed", "the body is not JSON") from None
    if not isinstance(given, dict) or not isinstance(given.get("text"), str):
        raise Refused(400, "malformed", 'expected an object with the string "text"')
    return {name: str(given.get(name) or "").encode(errors="replace") for name in ("text", "url", "only_legal")}


async def _multipart(body: bytes, content_type: str) -> Form:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    headers = Headers({"content-type": content_type})
    parser = _InMemoryParser(headers, stream(), max_files=MOST_FIELDS, max_fields=MOST_FIELDS, max_part_size=len(body))
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError):
        raise Refused(400, "malformed", "the form is damaged or has too many fields") from None
    if not parser.ended:
        raise Refused(400, "malformed", "the form is cut short")
    if len(form) < len(form.multi_items()):
        raise Refused(400, "malformed", "send one document at a time")
    fields = {name: await part.read() if isinstance(part, UploadFile) else part.encode() for name, part in form.items()}
    file_name = next((part.filename for part in form.values() if isinstance(part, UploadFile)), None) or ""
    await form.close()
    return Form(fields, clean(file_name)[-LONGEST_NAME:])
