import datetime
import gzip
import os
import socket
import ssl
import subprocess
import sys

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from domain.outcomes import Outcome
from tests.support.crawling import CHECKOUT, night, target
from tests.support.web import Answer, Shop, home_page, html, in_turn, redirect, terms_page

TERMS = terms_page().encode()
GZIP = {"Content-Encoding": "gzip"}


def needs_cookie(request):
    if request.headers.get("Cookie") == "seen=1":
        return TERMS
    return Answer(status=302, headers={"Location": "/t", "Set-Cookie": "seen=1"})


def test_each_fault_has_its_outcome_and_the_night_goes_on(shop):
    cases = {
        "declared too large": (b"x" * 1_000_001, Outcome.TOO_LARGE),
        "streamed too large": (Answer(b"x" * 1_000_001, headers={"Content-Length": None}), Outcome.TOO_LARGE),
        "unpacks too large": (Answer(gzip.compress(b"x" * 20_000_000), headers=GZIP), Outcome.TOO_LARGE),
        "nests too deep": (html("<div>" * 5000 + "texto"), Outcome.TOO_LARGE),
        "bad compression": (Answer(b"plain", headers=GZIP), Outcome.UNREADABLE),
        "redirect loop": (redirect("/t"), Outcome.TOO_MANY_REDIRECTS),
        "cut short": (Answer(TERMS, headers={"Content-Length": "900000"}), Outcome.INCOMPLETE),
        "forbidden": (Answer(TERMS, 403), Outcome.BLOCKED),
        "challenge": (in_turn(Answer(b"", 503, {"cf-mitigated": "challenge"}), TERMS), Outcome.BLOCKED),
        "gone": (Answer(TERMS, 410), Outcome.NOT_FOUND),
        "broken": (Answer(TERMS, 500), Outcome.UNREACHABLE),
        "304 unasked": (Answer(status=304), Outcome.UNREACHABLE),
        "passing fault": (in_turn(Answer(status=502), TERMS), Outcome.NEW),
        "compressed": (Answer(gzip.compress(TERMS), headers=GZIP), Outcome.NEW),
        "wants its cookie": (needs_cookie, Outcome.NEW),
        "long header": (Answer(TERMS, headers={"Content-Security-Policy": "x" * 20_000}), Outcome.NEW),
    }
    shops = [shop({"/t": answer}) for answer, _ in cases.values()]
    visits = night(*(target(one.url, f"{one.url}/t") for one in shops), max_body_mb=1)
    outcomes = {name: visit.readings[0].outcome for name, visit in zip(cases, visits, strict=True)}
    assert outcomes == {name: outcome for name, (_, outcome) in cases.items()}


def test_a_hung_site_and_a_closed_port(shop):
    hung = shop({"/": Answer(wait=600)})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        visits = night(target(hung.url), target(f"http://127.0.0.1:{closed.getsockname()[1]}"), request_timeout=2)
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.TIMEOUT, Outcome.UNREACHABLE]
    assert not any(visit.home_read for visit in visits)


def test_a_slow_site_runs_out_of_time(shop):
    slow = shop({"/": home_page(), "/sitemap.xml": Answer(wait=600)})
    [reading] = night(target(slow.url), site_timeout=2)[0].readings
    assert reading.outcome is Outcome.TIMEOUT
    assert "2 s allowed" in reading.detail
    assert slow.paths[-1] == "/sitemap.xml"


def test_waiting_behind_other_merchants_costs_a_visit_no_time(shop):
    mall = shop({"/t": Answer(TERMS, wait=0.15)})
    visits = night(*[target(mall.url, f"{mall.url}/t")] * 20, site_timeout=2)
    assert {visit.readings[0].outcome for visit in visits} == {Outcome.NEW}


@pytest.fixture
def self_signed(tmp_path):
    key, today = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    day = datetime.timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    certificate = certificate.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem = serialization.Encoding.PEM
    (tmp_path / "shop.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "shop.pem")
    return context


def test_certificates_are_verified(self_signed, tmp_path):
    own = Shop({"/": TERMS})
    own.server.socket = self_signed.wrap_socket(own.server.socket, server_side=True)
    with own:
        url = f"https://localhost:{own.port}/"
        [reading] = night(target(url))[0].readings
        assert (reading.outcome, own.seen) == (Outcome.UNREACHABLE, [])
        assert "certificate" in reading.detail

        script = f"from tests.support.crawling import *; print(night(target({url!r}))[0].readings[0].outcome)"
        trusting = {**os.environ, "SSL_CERT_FILE": str(tmp_path / "shop.pem")}
        assert subprocess.check_output([sys.executable, "-c", script], env=trusting, cwd=CHECKOUT).strip() == b"new"
