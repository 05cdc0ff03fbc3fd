"""Failures that a person can act on. Each message is one line that names the cause."""

from domain.outcomes import Outcome


class LetraChicaError(Exception):
    """The job failed."""

    exit_status = 1


class BadInput(LetraChicaError):
    """A file, flag or setting cannot be used as given."""

    exit_status = 2


class NotInArchive(BadInput):
    """No such merchant, version, clause or finding."""


class UnreadableDocument(BadInput):
    """A document is past a limit or has no text. The crawler records `outcome` and goes on."""

    def __init__(self, outcome: Outcome, message: str) -> None:
        super().__init__(outcome, message)
        self.outcome = outcome

    def __str__(self) -> str:
        return str(self.args[1])


class ArchiveError(LetraChicaError):
    """The database cannot be opened or written."""


class DamagedModel(LetraChicaError):
    """A model's files are missing, altered or from a newer release."""


class MissingDependency(LetraChicaError):
    """An optional extra or an outside program is not installed."""


class NoNetwork(LetraChicaError):
    """This machine is offline, which says nothing about any merchant."""
