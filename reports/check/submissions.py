"""What a visitor sent: a form, a JSON object, or the document itself."""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import parse_qsl

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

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
class Submission:
    body: bytes
    name: str = ""  # of the file
    pasted: bool = False
    url: str | None = None  # of the page that the body is a copy of; it is never fetched
    only_legal: bool = False  # leave a page that is no legal text unanalysed


def read_submission(body: bytes, content_type: str) -> Submission:
    kind, options = parse_options_header(content_type)
    if kind.lower() == b"multipart/form-data":
        return _from_fields(*_multipart(body, options.get(b"boundary")))
    # curl gives this type to anything that it sends, so the body decides what it is.
    says_form = kind.lower() == b"application/x-www-form-urlencoded"
    if kind.lower() == b"application/json" or (says_form and _JSON.match(body)):
        return _from_fields(_json_fields(body))
    if says_form and _FORM.match(body):
        try:
            pairs = parse_qsl(body.decode("latin-1"), encoding="latin-1", max_num_fields=MOST_FIELDS)
        except ValueError:
            raise Refused(400, "malformed", "too many fields") from None
        return _from_fields({name: value.encode("latin-1") for name, value in pairs})
    return _from_fields({"file": body})


def _from_fields(fields: Mapping[str, bytes], name: str = "") -> Submission:
    text, file = fields.get("text", b""), fields.get("file", b"")
    if bool(text.strip()) == bool(file):
        raise Refused(400, "both" if file else "nothing")
    if _ADDRESS.fullmatch(text):
        raise Refused(400, "address")
    try:
        url = web_address(fields["url"].decode(errors="replace")) if fields.get("url") else None
    except BadInput as error:
        raise Refused(400, "malformed", f"url: {error}") from None
    only_legal = fields.get("only_legal", b"").lower() in _YES
    return Submission(file or text, name if file else "", pasted=not file, url=url, only_legal=only_legal)


def _json_fields(body: bytes) -> dict[str, bytes]:
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        raise Refused(400, "malformed", "the body is not JSON") from None
    if not isinstance(given, dict) or not isinstance(given.get("text"), str):
        raise Refused(400, "malformed", 'expected an object with the string "text"')
    return {name: str(given.get(name) or "").encode(errors="replace") for name in ("text", "url", "only_legal")}


def _multipart(body: bytes, boundary: bytes | None) -> tuple[dict[str, bytes], str]:
    """The fields, and the file's name."""
    parts: list[Field | File] = []

    def keep(part: Field | File) -> None:
        parts.append(part)
        if len(parts) > MOST_FIELDS:
            raise FormParserError

    ended: list[bool] = []
    in_memory = {"MAX_MEMORY_FILE_SIZE": len(body)}
    try:
        parser = FormParser("multipart/form-data", keep, keep, lambda: ended.append(True), boundary, config=in_memory)
        parser.write(body)
    except (FormParserError, ValueError):
        ended.clear()
    if not ended:
        raise Refused(400, "malformed", "the form is damaged, cut short or has too many fields")
    fields = {(part.field_name or b"").decode(errors="replace"): _value(part) for part in parts}
    if len(fields) < len(parts):
        raise Refused(400, "malformed", "send one document at a time")
    name = next((part.file_name for part in parts if isinstance(part, File)), None) or b""
    return fields, clean(name.decode(errors="replace"))[-LONGEST_NAME:]


def _value(part: Field | File) -> bytes:
    if isinstance(part, Field):
        return part.value or b""
    assert isinstance(part.file_object, BytesIO)
    return part.file_object.getvalue()
