"""Servers that break the rules in ways that browsers forgive."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from yarl import URL

from crawler.network.heads import tidy_head
from crawler.network.robots import Rules
from domain.outcomes import Outcome
from tests.support.crawling import night, target
from tests.support.web import TERMS_LINK, Answer, home_page, html, redirect, terms_page

TERMS = terms_page()
CHUNKED = b"%x\r\n%b\r\n0\r\n\r\n" % (len(TERMS.encode()), TERMS.encode())
FILLER = "Disallow: /carro\n" * 100_000


def test_each_oddity_has_its_outcome(shop):
    cases = {
        "not compressed after all": ({"/t": Answer(TERMS, headers={"Content-Encoding": "gzip"})}, Outcome.NEW),
        "redirect with a bad body": (
            {"/t": Answer("Movido", 302, {"Location": "/u", "Content-Encoding": "gzip"}), "/u": TERMS},
            Outcome.NEW,
        ),
        "Latin-1 location": ({"/t": redirect("/términos 2"), "/t%E9rminos%202": TERMS}, Outcome.NEW),
        "UTF-8 location": ({"/t": redirect("/é".encode().decode("latin-1")), "/%C3%A9": TERMS}, Outcome.NEW),
        "escaped location": ({"/t": redirect("/%C3%A9?a=1&b=2"), "/%C3%A9?a=1&b=2": TERMS}, Outcome.NEW),
        "Refresh header": ({"/t": Answer(headers={"Refresh": "0; url=/u"}), "/u": TERMS}, Outcome.NEW),
        "backslash in a location": ({"/t": redirect("\\a\\u"), "/a/u": TERMS}, Outcome.NEW),
        "space in a name": ({"/t": Answer(TERMS, headers={"Powered By": "x", "": "y"})}, Outcome.NEW),
        "line without a name": ({"/t": Answer(TERMS, headers={"X-A": "1\r\nPHP Notice\r\nX-B : \x01"})}, Outcome.NEW),
        "length twice": ({"/t": Answer(TERMS, headers={"content-length": str(len(TERMS.encode()))})}, Outcome.NEW),
        "length in words": ({"/t": Answer(TERMS, headers={"Content-Length": "unknown"})}, Outcome.NEW),
        "length and chunks": ({"/t": Answer(CHUNKED, headers={"Transfer-Encoding": "chunked"})}, Outcome.NEW),
        "early hints": ({"/t": Answer(f"HTTP/1.1 200OK\nbad line\n\n{TERMS}", 103)}, Outcome.NEW),
        "many headers": ({"/t": Answer(TERMS, headers={f"X-{n}": "1" for n in range(300)})}, Outcome.NEW),
        "giant robots.txt": ({"/robots.txt": f"User-agent: *\n{FILLER}", "/t": TERMS}, Outcome.NEW),
        "giant refusal": ({"/robots.txt": f"User-agent: *\nDisallow: /t\n{FILLER}", "/t": TERMS}, Outcome.ROBOTS),
    }
    shops = [shop(pages) for pages, _ in cases.values()]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops), max_body_mb=1)
    outcomes = {name: visit.readings[0].outcome for name, visit in zip(cases, visits, strict=True)}
    assert outcomes == {name: outcome for name, (_, outcome) in cases.items()}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.binary(max_size=12) | st.sampled_from([b"a:", b"\r\n", b"\n ", b"Content-Length:"])))
def test_any_head_is_tidied_to_valid_lines(pieces):
    tidy = tidy_head(b"HTTP/1.1 200 OK\r\n" + b"".join(pieces))
    assert re.fullmatch(rb"HTTP/1.1 200 -\r\n(?:[^\s:]+: [^\r\n\0]*\r\n)*\r\n", tidy)


def test_a_failure_names_its_cause(shop):
    invalid = shop({"/": Answer("SSH-2.0-servidor\r\n\r\n", 103)})
    gate = html("<h1>¿Eres mayor de edad?</h1><form method=post><button>Sí</button></form>")
    gated = shop({"/": home_page(TERMS_LINK), "/terminos": redirect("/edad"), "/edad": gate})
    first, second = (visit.readings[0] for visit in night(target(invalid.url), target(gated.url)))
    assert (first.outcome, second.outcome) == (Outcome.UNREACHABLE, Outcome.NOT_FOUND)
    assert "valid HTTP" in first.detail
    assert f"{gated.url}/edad" in second.detail


@pytest.mark.parametrize(
    ("name", "is_ours"),
    [("letrachica", True), ("LetraChica/0.1.0 (terms monitor)", True), ("Letra", False), ("LetraChicaBot", False)],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_group_is_ours_when_its_whole_product_token_is(name, is_ours, newline):
    lines = ["User-agent: *", "Allow: /", "", f"User-agent: {name}", "Disallow: /"]
    assert Rules(newline.join(lines).encode()).allows(URL("https://quillay.example/t")) is not is_ours
