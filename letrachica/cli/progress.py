"""Progress on stderr: bars on a terminal, and a line now and then in a log."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console

from letrachica.cli.output import notice
from letrachica.progress import Progress

SECONDS_BETWEEN_LINES = 15


class TerminalProgress(Progress):
    def __init__(self) -> None:
        console = Console(stderr=True)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description:<13}", markup=False),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            console=console,
            redirect_stdout=False,
        )
        self._drawn = console.is_terminal
        self._tasks: dict[str, bars.TaskID] = {}
        self._next_line = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._tasks:
            self._bars.stop()

    def advance(self, step: str, done: int, total: int) -> None:
        if not total:
            return
        if self._drawn:
            if step not in self._tasks:
                self._tasks[step] = self._bars.add_task(step)
                self._bars.start()
            self._bars.update(self._tasks[step], completed=done, total=total)
        elif done == total or time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            notice(f"{step}: {done} of {total}")

    def say(self, message: str) -> None:
        notice(message)

    def warn(self, message: str) -> None:
        notice(f"warning: {message}")
