"""Sending through Apprise. An address holds a password or a token, so it never leaves this module."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

from reports.alerts.digest import LISTED

SECONDS_TO_DELIVER = 120  # enough for a slow mail server
CUT_STEP = 10  # characters, where even the shortest text is too long
HASH_ROUNDS = 100_000  # makes it slow to guess a password from its key
_SCHEME = re.compile(r"[a-z][a-z0-9]{1,15}(?=://)", re.IGNORECASE)
_STATUS = re.compile(r"\b(?:error|code|status)[= ]([1-5]\d\d)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Destination:
    url: str = field(repr=False)
    number: int  # its place in the setting, from 1

    @cached_property
    def key(self) -> str:
        return hashlib.pbkdf2_hmac("sha256", self.url.encode(), b"letrachica alerts", HASH_ROUNDS, 8).hex()

    @property
    def label(self) -> str:
        scheme = _SCHEME.match(self.url)
        return f"destination {self.number}" + (f" ({scheme[0].lower()})" if scheme else "")

    def deliver(self, title: str, body: Callable[[int], str]) -> str:
        """Send the message, and return why that failed, or "".

        `body` gives the plain text with at most so many entries a section.
        """
        import apprise  # slow to load, and on most calls nothing is owed
        from apprise.conversion import convert_between

        logging.getLogger("apprise").propagate = False  # its warnings quote addresses and servers' answers
        sender, plain = apprise.Apprise(), apprise.NotifyFormat.TEXT
        if not sender.add(self.url) or len(sender) != 1:
            return "it is not an address that Apprise can use"
        service = sender[0]
        escaped: Callable[[str], str] = partial(convert_between, plain, service.resolve_format(plain))

        def fits(text: str) -> bool:
            """Whether the message fits the service's limit, counted in bytes as many services do."""
            return len(f"{title}\r\n{escaped(text)}".encode()) <= service.body_maxlen

        shortest = body(0)
        cuts = (shortest[:length] for length in range(len(shortest), 0, -CUT_STEP))
        text = next(filter(fits, chain(map(body, range(LISTED, -1, -1)), cuts)), shortest[:1])
        # Told that the text is plain, Apprise escapes it for services that read HTML or Markdown.
        with sender.notify(
            text, title, body_format=plain, interpret_escapes=False, timeout=SECONDS_TO_DELIVER
        ) as result:
            return "" if result else _failure_reason(entry.message for entry in result.logs())


def _failure_reason(messages: Iterable[str]) -> str:
    """Describe why sending failed in our own words, since Apprise's may hold part of the secret address."""
    said = " ".join(messages)
    if status := _STATUS.search(said):
        return f"the service answered with status {status[1]}"
    return (
        "the service could not be reached" if "connection" in said.lower() else "the service did not take the message"
    )
