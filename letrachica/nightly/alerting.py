"""The nightly digest and the alerts of failure: each goes once to each destination."""

import logging
from datetime import timedelta
from typing import Any

from domain.clock import last_due, now
from domain.errors import BadInput, LetraChicaError, NotInArchive
from letrachica.archives import open_archive
from letrachica.nightly.notes import read_note, write_note
from letrachica.nightly.run_warnings import run_warnings
from letrachica.settings import Settings
from reports.alerts.change_text import Teller
from reports.alerts.destinations import Destination
from reports.alerts.digest import Digest, compose_digest, inert
from reports.pages.wording import Wording
from storage import deliveries
from storage.archive import Archive
from storage.deliveries import DigestScope
from storage.news import awaits_analysis
from storage.summaries.refresh import refresh

log = logging.getLogger(__name__)

WAIT_FOR_ANALYSIS = timedelta(hours=12)  # past it, the digest goes out and says which changes are not analysed


class DeliveryFailed(LetraChicaError):
    """Some destination did not get its message. The others did."""


def send_digest(settings: Settings) -> list[str]:
    """Send the last finished night's digest wherever it is owed, and return the names of those destinations."""
    destinations, sent, errors = destinations_of(settings), [], {}
    if not destinations:
        return []
    with open_archive(settings) as archive:
        for destination, scope in _owed(archive, destinations):
            digest = _compose(settings, archive, scope)
            with archive.write() as session:
                if not deliveries.claim(session, destination.key, scope, now()):
                    continue
            error = destination.deliver(digest.title, digest.body)
            with archive.write() as session:
                deliveries.settle(session, destination.key, scope.run_id, error, now())
            if error:
                errors[destination.label] = error
            else:
                log.info("Sent the digest of %s to %s.", scope.night, destination.label)
                sent.append(destination.label)
    _raise_if_any("the digest", errors)
    return sent


def send_failure(settings: Settings, step: str, cause: str) -> None:
    """Tell each destination that a step failed, once a night however often it is tried again. Never raises."""
    title, note = Teller(Wording(settings.alert_language)).say(f"failed.{step}"), f"{step}-alerted"
    night = last_due(settings.night_at, now()).date()
    told = [line for line in read_note(settings, note).splitlines() if line.startswith(str(night))]
    for destination in destinations_of(settings):
        if (line := f"{night} {destination.key}") in told:
            continue
        if error := destination.deliver(title, lambda _: inert(cause)):
            log.warning("the alert of the failure did not reach %s: %s", destination.label, error)
        else:
            told.append(line)
            write_note(settings, note, "\n".join(told))


def preview_digest(settings: Settings) -> str:
    """The last finished night's digest, as a new destination would get it."""
    with open_archive(settings) as archive:
        with archive.read() as session:
            scope = deliveries.latest_scope(session)
        if scope is None:
            raise NotInArchive("no whole night has finished yet")
        digest = _compose(settings, archive, scope)
    return f"{digest.title}\n\n{digest.body()}"


def try_destinations(settings: Settings) -> list[str]:
    """Send a short message to each destination, and record nothing."""
    destinations = required_destinations(settings)
    message = Teller(Wording(settings.alert_language)).say("test")
    errors = {each.label: each.deliver("Letra Chica", lambda _: message) for each in destinations}
    _raise_if_any("the test message", {label: error for label, error in errors.items() if error})
    return list(errors)


def delivery_status(settings: Settings) -> list[dict[str, Any]]:
    """The last attempt for each destination. `error` is set while its digest is undelivered."""
    with open_archive(settings) as archive, archive.read() as session:
        return [
            {"destination": each.label} | deliveries.last_attempt(session, each.key)
            for each in destinations_of(settings)
        ]


def required_destinations(settings: Settings) -> list[Destination]:
    if not (destinations := destinations_of(settings)):
        raise BadInput("there is nowhere to send alerts; set alert_urls to one or more Apprise addresses")
    return destinations


def destinations_of(settings: Settings) -> list[Destination]:
    urls = [secret.get_secret_value().strip() for secret in settings.alert_urls]
    return [Destination(url, urls.index(url) + 1) for url in dict.fromkeys(urls) if url]


def _owed(archive: Archive, destinations: list[Destination]) -> list[tuple[Destination, DigestScope]]:
    with archive.read() as session:
        latest = deliveries.latest_scope(session)
        if latest is None:
            return []
        patient = now() - latest.finished_at < WAIT_FOR_ANALYSIS
        return [
            (destination, scope)
            for destination in destinations
            if (scope := deliveries.owed(session, destination.key, latest))
            and not (patient and awaits_analysis(session, scope.after_version_id, scope.last_version_id))
        ]


def _compose(settings: Settings, archive: Archive, scope: DigestScope) -> Digest:
    refresh(archive)
    teller = Teller(Wording(settings.alert_language), settings.public_url or "")
    with archive.read() as session:
        return compose_digest(session, scope, teller, doubtful=bool(run_warnings(scope.outcomes)))


def _raise_if_any(what: str, errors: dict[str, str]) -> None:
    if errors:
        raise DeliveryFailed(
            f"{what} did not reach " + "; nor ".join(f"{label}: {why}" for label, why in errors.items())
        )
