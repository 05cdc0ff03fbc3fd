"""The command line."""

import signal
import sys

INTERRUPTED = 130


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
    try:
        from letrachica.cli.running import run_command  # here, since Ctrl-C may come while it loads

        run_command()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
