"""The command line."""

import atexit
import gc
import signal
import sys

INTERRUPTED = 130
OBJECTS_PER_COLLECTION = 30_000  # at the default of 700, collecting takes a fifth of a short command


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # or leaving goes through every object once more
    try:
        from letrachica.cli.running import run_command  # here, since Ctrl-C may come while it loads

        run_command()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
