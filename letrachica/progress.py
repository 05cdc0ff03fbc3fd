"""How a long step tells its caller where it is."""

import logging

log = logging.getLogger("letrachica")


class Progress:
    """Logs the warnings and ignores the rest. The command line shows both."""

    def advance(self, step: str, done: int, total: int) -> None:
        pass

    def say(self, message: str) -> None:
        log.info(message)

    def warn(self, message: str) -> None:
        log.warning(message)


QUIET = Progress()
