"""A table's row as one line, read across, so that an amount stays with what it is the price of."""

from collections.abc import Sequence


def row_text(cells: Sequence[str], header: Sequence[str]) -> str:
    """Join the cells. Beside an empty one, only its column says what a cell means, so each gets its header."""
    if len(cells) == len(header) and any(name and not cell for name, cell in zip(header[1:], cells[1:], strict=True)):
        named = zip(header[1:], cells[1:], strict=True)
        cells = [cells[0], *(f"{name}: {cell}" if name and cell else cell for name, cell in named)]
    return " | ".join(filter(None, cells))
