"""What came of one attempt to read a document."""

from enum import StrEnum


class Outcome(StrEnum):
    NEW = "new"
    UNCHANGED = "unchanged"
    CHANGED = "changed"
    ALTERNATING = "alternating"  # the page keeps swapping between texts that we already hold

    UNSTABLE = "unstable"  # the second fetch did not confirm the change
    INCOMPLETE = "incomplete"  # half loaded
    BLOCKED = "blocked"  # a challenge, a login or a refusal
    ROBOTS = "robots"
    NOT_FOUND = "not-found"  # no terms located, or their address is dead
    NOT_TERMS = "not-terms"  # the address answers with something else
    PARKED = "parked"  # the domain has lapsed or is for sale
    CLOSED = "closed"  # a suspended account, a server's default page or a shop behind a password
    OTHER_COUNTRY = "other-country"  # the site showed its text for another country
    HELD = "held"  # the text may be someone else's, and waits for the operator
    NEEDS_BROWSER = "needs-browser"  # an empty shell, and no browser to fill it
    SCANNED_PDF = "scanned-pdf"
    UNREADABLE = "unreadable"  # a damaged file, or one that made the parser fail
    UNREACHABLE = "unreachable"
    REFUSED_ADDRESS = "refused-address"  # outside the allowed network, or not HTTP
    TOO_LARGE = "too-large"
    TOO_MANY_REDIRECTS = "too-many-redirects"
    TIMEOUT = "timeout"
    BROWSER_FAILED = "browser-failed"
    BACKED_OFF = "backed-off"  # not tried: the site asked us to wait, or keeps failing
    NOT_STORED = "not-stored"  # read, but the archive could not take it

    @property
    def was_read(self) -> bool:
        """Whether the document was read. "We could not look" must never be shown as "nothing changed"."""
        return self in READ


READ = frozenset({Outcome.NEW, Outcome.UNCHANGED, Outcome.CHANGED, Outcome.ALTERNATING})
