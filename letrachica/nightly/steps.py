"""The steps of a night. One that fails is recorded for `status`, and the operator gets one alert about it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum

from domain.clock import now
from domain.errors import LetraChicaError
from letrachica.archives import open_archive
from letrachica.logs import without_secrets
from letrachica.nightly.notes import read_note, write_note
from letrachica.settings import Settings
from storage import failures
from storage.locks import AlreadyRunning

LONGEST_CAUSE = 500  # characters


class Step(StrEnum):
    CRAWL = "crawl"
    ASSESS = "assess"
    REPORT = "report"
    BACKUP = "backup"
    AFTER_NIGHT = "after_night"
    DISCOVER = "discover"


@contextmanager
def watching(settings: Settings, step: Step, *, completes: bool = True) -> Iterator[None]:
    """Report the block's failure as this step's. If it `completes` the step, success clears an earlier failure."""
    try:
        yield
    except AlreadyRunning:
        raise
    except Exception as error:
        if not failed_step(error):
            error.__dict__["failed_step"] = step
            _report(settings, step, error)
        elif completes and failed_step(error) is not step:  # a later step, so this one was done
            with suppress(LetraChicaError):
                _clear(settings, step)
        raise
    if completes:
        _clear(settings, step)


def failed_step(error: Exception) -> Step | None:
    """The step that this error ended, if it was watched."""
    return getattr(error, "failed_step", None)


def _clear(settings: Settings, step: Step) -> None:
    with open_archive(settings) as archive, archive.write() as session:
        failures.clear_failure(session, step)
    if read_note(settings, f"{step}-alerted"):
        write_note(settings, f"{step}-alerted", "")


def _report(settings: Settings, step: Step, error: Exception) -> None:
    cause = str(error) if isinstance(error, LetraChicaError | OSError) else f"{type(error).__name__}: {error}"
    cause = " ".join(without_secrets(cause, settings).split())[:LONGEST_CAUSE]
    # The database may be what failed. The alert needs none.
    with suppress(LetraChicaError, OSError), open_archive(settings) as archive, archive.write() as session:
        failures.record_failure(session, step, cause, now())
    if settings.alert_urls:
        from letrachica.nightly.alerting import send_failure  # it loads the pages' wording, which a crawl can spare

        send_failure(settings, step, cause)
