"""Telling a machine that is offline from merchants that are down, before a crawl starts."""

import socket
from collections.abc import Sequence
from concurrent.futures import as_completed
from contextlib import suppress

from crawler.network.addresses import is_localhost, literal
from crawler.network.resolver import Resolve, look_up
from crawler.options import CrawlOptions
from domain.errors import NoNetwork

_SAMPLE = 12  # spread over the list, so that a run of closed shops does not decide
_WAIT_SECONDS = 3  # for each of the two rounds; a working resolver answers in well under one
# Looked up, never contacted, and only when no merchant's name resolves: the list may hold only closed shops.
REFERENCE_NAMES = ("nic.cl", "iana.org")


def ensure_online(hosts: Sequence[str], options: CrawlOptions, resolve: Resolve = socket.getaddrinfo) -> None:
    """Raise NoNetwork, within seconds, if no name can be resolved."""
    if options.network == "loopback":
        return
    spread = hosts[:: max(1, len(hosts) // _SAMPLE)]
    names = [host for host in dict.fromkeys(spread) if host and not literal(host) and not is_localhost(host)]
    if names and not _any_resolves(names, resolve) and not _any_resolves(REFERENCE_NAMES, resolve):
        raise NoNetwork("no network: no host name resolves from this machine, so no merchant was checked")


def _any_resolves(names: Sequence[str], resolve: Resolve) -> bool:
    with suppress(TimeoutError):
        answers = as_completed([look_up(name, resolve) for name in names], _WAIT_SECONDS)
        return any(answer.exception() is None and answer.result() for answer in answers)
    return False
