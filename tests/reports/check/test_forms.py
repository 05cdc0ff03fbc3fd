import asyncio
import tempfile

import httpx
import pytest

from reports.check.forms import Submission, as_submission, read_form
from reports.check.notices import Refused

FORM = "application/x-www-form-urlencoded"


def sent(cut=None, **how):
    request = httpx.Request("POST", "http://localhost/", **how)
    return as_submission(asyncio.run(read_form(request.read()[:cut], request.headers.get("content-type", ""))))


@pytest.mark.parametrize(
    "how",
    [
        {"json": {"text": "Términos"}},
        {"data": {"text": "Términos"}},
        {"data": {"lang": "es", "text": "Términos"}},
        {"content": '{"text": "Términos"}'.encode(), "headers": {"Content-Type": FORM}},
        {"data": {"text": "Términos"}, "files": {"file": ("", b"")}},
    ],
)
def test_pasted_text_is_the_same_however_it_travels(how):
    assert sent(**how) == Submission("Términos".encode(), pasted=True)


def test_a_text_may_begin_with_an_address():
    assert sent(json={"text": "www.tienda.example no responde."}).pasted


def test_a_bare_file_is_taken_whole_whatever_type_curl_gives_it():
    assert sent(content=b"a=1 & 100%", headers={"Content-Type": FORM}) == Submission(b"a=1 & 100%")


def test_a_large_upload_never_touches_the_disk(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))  # any temporary file now fails
    body = b"x" * 5_000_000
    fields = {"url": "tienda.example/a", "only_legal": "true"}
    expected = Submission(body, "términos.txt", url="https://tienda.example/a", only_legal=True)
    assert sent(files={"file": ("términos.txt", body)}, data=fields) == expected


@pytest.mark.parametrize(
    ("how", "code"),
    [
        ({}, "nothing"),
        ({"json": {"text": " \n"}}, "nothing"),
        ({"data": {"text": "a"}, "files": {"file": ("a", b"b")}}, "both"),
        ({"data": {"text": " https://tienda.example/terminos\r\n"}}, "address"),
        ({"json": ["a"]}, "malformed"),
        ({"json": {"text": 3}}, "malformed"),
        ({"json": {"text": "a", "url": "javascript://x"}}, "malformed"),
        ({"content": b"[" * 100_000, "headers": {"Content-Type": "application/json"}}, "malformed"),
        ({"content": b"a", "headers": {"Content-Type": "multipart/form-data"}}, "malformed"),
        ({"content": b"text=a" + b"&a" * 50, "headers": {"Content-Type": FORM}}, "malformed"),
        ({"files": [("file", ("a", b"a")), ("file", ("b", b"b"))]}, "malformed"),
        ({"files": {"file": ("a", b"a" * 500)}, "cut": -200}, "malformed"),
    ],
)
def test_a_request_that_cannot_be_used_says_why(how, code):
    with pytest.raises(Refused) as refused:
        sent(**how)
    assert (refused.value.status, refused.value.notice.code) == (400, code)
