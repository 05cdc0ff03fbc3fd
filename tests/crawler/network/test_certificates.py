import datetime
import json
import os
import ssl
import subprocess
import sys
from contextlib import ExitStack

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.crawling import CHECKOUT
from tests.support.web import Shop, terms_page

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
# In a process of its own, since the trusted roots are read once.
CRAWL = """
import json, sys
from tests.support.crawling import night, target
visits = night(*(target(url, url) for url in sys.argv[1:]))
print(json.dumps([visit.readings[0].was_read or visit.readings[0].detail for visit in visits]))
"""


def issue(name, issuer=None, *, host=None, issuer_url=None):
    """A certificate and its key: a server's if it has a host, else an authority's."""
    key, today, day = (
        ec.generate_private_key(ec.SECP256R1()),
        datetime.datetime.now(datetime.UTC),
        datetime.timedelta(1),
    )
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    signer_name, signer = (issuer[0].subject, issuer[1]) if issuer else (subject, key)
    draft = x509.CertificateBuilder(signer_name, subject, key.public_key(), 1, today - day, today + day)
    draft = draft.add_extension(x509.BasicConstraints(not host, None), True)
    draft = draft.add_extension(x509.KeyUsage(True, *[False] * 4, not host, not host, False, False), True)
    extensions = [
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
    ]
    if host:
        extensions.append(x509.SubjectAlternativeName([x509.DNSName(host)]))
        extensions.append(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]))
    if issuer_url:
        method, place = x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_url)
        extensions.append(x509.AuthorityInformationAccess([x509.AccessDescription(method, place)]))
    for extension in extensions:
        draft = draft.add_extension(extension, False)
    return draft.sign(signer, hashes.SHA256()), key


def serving(certificate, key, file):
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    file.write_bytes(key.private_bytes(PEM, *plain) + certificate.public_bytes(PEM))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    own = Shop({"/t": terms_page()})
    own.server.socket = context.wrap_socket(own.server.socket, server_side=True)
    return own


def test_a_missing_intermediate_is_fetched_and_nothing_else_is_trusted(shop, tmp_path):
    root, stranger = issue("Raíz"), issue("Otra raíz")
    middle = issue("Intermedia", root)
    authority = shop({"/middle": middle[0].public_bytes(DER), "/stranger": stranger[0].public_bytes(DER)})
    host = "quillay.localhost"
    servers = {
        "whole chain": issue("a", root, host=host),
        "missing intermediate": issue("b", middle, host=host, issuer_url=f"{authority.url}/middle"),
        "names its own root": issue("c", stranger, host=host, issuer_url=f"{authority.url}/stranger"),
        "another host's": issue("d", middle, host="boldo.localhost", issuer_url=f"{authority.url}/middle"),
        "issuer not served": issue("e", middle, host=host, issuer_url=f"{authority.url}/absent"),
        "self-signed": issue("f", host=host),
    }
    (tmp_path / "roots.pem").write_bytes(root[0].public_bytes(PEM))
    with ExitStack() as stack:
        shops = [stack.enter_context(serving(*pair, tmp_path / "server.pem")) for pair in servers.values()]
        command = [sys.executable, "-c", CRAWL, *(f"https://{host}:{one.port}/t" for one in shops)]
        trusting = {**os.environ, "SSL_CERT_FILE": str(tmp_path / "roots.pem")}
        answers = json.loads(subprocess.check_output(command, env=trusting, cwd=CHECKOUT))
    assert answers[:2] == [True, True]
    assert all("no secure connection" in answer for answer in answers[2:])
    assert [one.seen for one in shops[2:]] == [[]] * 4
