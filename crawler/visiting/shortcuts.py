"""What lets a quiet night skip the work: validators, the hash of the bytes, and the fingerprint."""

import hashlib
from dataclasses import replace
from email.utils import parsedate_to_datetime

from crawler.network.fetcher import Fetched
from domain.documents import Page
from domain.visits import Hints


def conditional_headers(hints: Hints) -> dict[str, str]:
    validators = {"If-None-Match": hints.etag, "If-Modified-Since": hints.last_modified}
    return {name: value for name, value in validators.items() if value}


def raw_hash(page: Page) -> str:
    return hashlib.sha256(page.body).hexdigest()


def with_validators(hints: Hints, fetched: Fetched) -> Hints:
    """Add the ETag and date to the hints, except behind a redirect, which tomorrow may lead to an older file."""
    headers = {} if fetched.redirects else fetched.page.headers
    etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
    return replace(
        hints,
        etag=etag if etag and etag.isascii() and etag.isprintable() else None,
        last_modified=modified if modified.isascii() and _is_earlier(modified, headers.get("date", "")) else None,
    )


def _is_earlier(modified: str, date: str) -> bool:
    """Whether Last-Modified precedes Date. A file dated this very second can change again and keep its date."""
    try:
        return parsedate_to_datetime(modified) < parsedate_to_datetime(date)
    except (TypeError, ValueError, OverflowError):
        return False
