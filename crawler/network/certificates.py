"""Completing the chain of a server that sends no intermediate certificate, as browsers do. Nothing new is trusted."""

import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from crawler.network.resolver import Resolver

MOST_INTERMEDIATES = 3


async def completed_context(
    resolver: Resolver, host: str, port: int, download: Callable[[str], Awaitable[bytes]]
) -> ssl.SSLContext | None:
    """Return a context that knows the missing certificates, if they lead from the server's to a trusted root."""
    with suppress(ValueError, x509.ExtensionNotFound, x509.DuplicateExtension, x509.InvalidVersion):
        verifier = PolicyBuilder().store(_trusted_roots()).build_server_verifier(x509.DNSName(host))
        chain = [await _server_certificate(resolver, host, port)]
        while len(chain) <= MOST_INTERMEDIATES and (address := _issuer_address(chain[-1])):
            chain += _parse(await download(address))
            with suppress(VerificationError):
                # OpenSSL trusts whatever is loaded, so only a chain that was just verified is.
                _, *issuers = verifier.verify(chain[0], chain[1:])
                return ssl.create_default_context(cadata=b"".join(one.public_bytes(Encoding.DER) for one in issuers))
    return None


async def _server_certificate(resolver: Resolver, host: str, port: int) -> x509.Certificate:
    """Fetch the server's certificate with a handshake alone. No request is sent over this unverified connection."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    _, connection = await resolver.connect(host, port)
    try:
        await connection.start_tls(context, server_hostname=host)
        return x509.load_der_x509_certificate(connection.get_extra_info("ssl_object").getpeercert(True) or b"")
    finally:
        connection.transport.abort()


def _issuer_address(certificate: x509.Certificate) -> str | None:
    for entry in certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value:
        address = str(entry.access_location.value)
        if entry.access_method == AuthorityInformationAccessOID.CA_ISSUERS and address.startswith("http"):
            return address
    return None


def _parse(file: bytes) -> list[x509.Certificate]:
    if b"-----BEGIN CERTIFICATE" in file:
        return x509.load_pem_x509_certificates(file)
    try:
        return [x509.load_der_x509_certificate(file)]
    except ValueError:
        return pkcs7.load_der_pkcs7_certificates(file)


@cache
def _trusted_roots() -> Store:
    roots = []
    for root in ssl.create_default_context().get_ca_certs(binary_form=True):
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # some old roots break today's rules
            roots.append(x509.load_der_x509_certificate(root))
    return Store(roots)
