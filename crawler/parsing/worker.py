"""A parser process: calls arrive pickled on stdin, and results leave on stdout. It ends when stdin does."""

import faulthandler
import os
import pickle
import signal
import sys
from typing import Any

from domain.errors import UnreadableDocument
from domain.outcomes import Outcome

MEMORY_LIMIT = 2 * 2**30  # bytes; ten times what the largest allowed page needs


def main() -> None:
    # The crawl decides when to stop: a parser that died first would look like a page that crashed it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    _limit_memory()
    calls, results = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    while calls.peek(1):
        seconds, function, arguments = pickle.load(calls)
        os.dup2(nowhere, 2)  # only now, so that a broken installation shows its import error
        # This watchdog works inside C code too, and after the crawl itself was killed.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        answer: tuple[Any, tuple[Outcome, str] | None]
        try:
            answer = function(*arguments), None
        except UnreadableDocument as error:
            answer = None, (error.outcome, str(error))
        except MemoryError:
            answer = None, (Outcome.TOO_LARGE, "the page needs too much memory to parse")
        except Exception as error:
            answer = None, (Outcome.UNREADABLE, f"the parser failed: {error!r:.200}")
        faulthandler.cancel_dump_traceback_later()
        results.write(pickle.dumps(answer))
        results.flush()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


if __name__ == "__main__":
    main()
