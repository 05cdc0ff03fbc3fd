"""Words placed on pages, from a PDF or a scan, to blocks: lines, margins, columns, tables and paragraphs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from crawler.extraction.blocks import BULLET, Block
from crawler.extraction.glyphs import as_seen, raised
from crawler.extraction.limits import MAX_LINES, check_limit
from crawler.extraction.plain_text import runs_on
from crawler.extraction.rows import row_text
from domain.text import clean, split_number

# Distances are in heights of a line's type.
_SAME_LINE = 0.6
_A_SPACE = 0.15
_A_GUTTER = 0.8
_BETWEEN_CELLS = 1.5
_PARAGRAPH_GAP = 0.2  # beyond the usual step from line to line
_AN_INDENT = 0.8
_RAGGED = 0.15  # of a column's width; a full line may fall short by this much
_MARGIN_LINES = 3  # at the top and at the bottom of a page
_COLUMN_LINES = 3  # at least
_WORDS_OF_PROSE = 3  # in a column's usual line; a table's cell has fewer
_PAGE_NUMBER = re.compile(r"(?:p[aá]g(?:ina|e)?\.?|seite)?[ –-]*\d{1,3}(?: ?(?:de|of|von|/) ?\d{1,3})?[ –-]*", re.I)
_PRINTED_BY_A_BROWSER = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}, \d\d?:\d\d\b.*|(?:https?|file)://\S+ \d+/\d+")
_A_CODE = re.compile(r"[\d@/_]|\w\.\w|-.")  # an address, a RUT or a compound, whose hyphens are its own
_SIGNS = ".,;:()«»“”\"'"


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    middle: float  # measured down the page
    height: float
    bold: bool = False
    spaced: bool = True  # a space stands before it


class Line:
    def __init__(self, words: list[Word]) -> None:
        main = max(words, key=lambda word: (len(word.text) > 2, word.height))
        self.words, self.middle, self.height = words, main.middle, main.height
        self.left, self.right = words[0].left, words[-1].right
        self.bold = all(word.bold for word in words if len(word.text) > 3) and main.bold
        self.text = self.spell(words)

    def spell(self, words: Sequence[Word]) -> str:
        parts, end = [], words[0].left
        for word in words:
            is_raised = word.height < 0.9 * self.height and word.middle < self.middle - _A_SPACE * self.height
            parts += [" "] * (word.spaced or word.left - end > _A_SPACE * self.height)
            parts.append(raised(word.text) if is_raised else word.text)
            end = word.right
        text = as_seen(clean("".join(parts)))
        if words[0].text == "o" and len(words) > 2:  # Word's second bullet, if a tab and not a space follows it
            first, second = (word.left - last.right for last, word in pairwise(words[:3]))
            return BULLET + text[1:] if first > max(2 * second, self.height / 2) else text
        return text

    def pieces(self, gap: float) -> list[list[Word]]:
        """Return its words, parted wherever the gap between two is wider than this."""
        pieces = [[self.words[0]]]
        for last, word in pairwise(self.words):
            if word.left - last.right > gap * self.height:
                pieces.append([])
            pieces[-1].append(word)
        return pieces


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Return the lines in the order in which the page stores them, which keeps a table's cells whole."""
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        height = max(word.height, last.height) if last else 0
        if not last or abs(word.middle - last.middle) > _SAME_LINE * height or word.left < last.right - height:
            runs.append([])
        runs[-1].append(word)
    return [line for line in map(Line, runs) if line.text]


def page_blocks(pages: Sequence[list[Line]]) -> list[Block]:
    check_limit(sum(map(len, pages)), MAX_LINES, "lines")
    pages = [_by_column(page) for page in _without_margins(pages)]
    lines = [line for page in pages for line in page]
    steps = [
        (below.middle - above.middle) / above.height
        for above, below in pairwise(lines)
        if below.middle > above.middle and runs_on(above.text, below.text)
    ]
    usual_step = median(steps) if steps else 1.0
    usual_height = median(line.height for line in lines) if lines else 0
    spelled = {word.strip(_SIGNS).lower() for line in lines for word in line.text.split()}
    blocks: list[Block] = []
    last, edge = None, 0.0
    for page in pages:
        rows, edges = _table_rows(page), _right_edges(page)
        for line in page:
            if line in rows:
                blocks.append(Block(rows[line], is_row=True))
            elif last and not blocks[-1].is_row and _goes_on(last, line, edge, usual_step):
                blocks[-1].text = _joined(blocks[-1].text, line.text, spelled)
                blocks[-1].emphasised &= line.bold or line.height > 1.15 * usual_height
            else:
                blocks.append(Block(line.text, emphasised=line.bold or line.height > 1.15 * usual_height))
            last, edge = line, edges[line]
    return blocks


def _goes_on(last: Line, line: Line, edge: float, usual_step: float) -> bool:
    """Whether a line continues the paragraph of the last one, whose column ends at `edge`."""
    ends = last.text.rstrip('”»")')[-1:] in ".:;!?"
    number = split_number(line.text)[0]
    if number and (ends or number == BULLET or last.text.endswith((",", " y", " o"))):
        return False
    room = edge - last.right - (line.words[0].right - line.words[0].left) - last.height / 2
    if re.search(r"\w-$", last.text[-2:]) or (runs_on(last.text, line.text) and last.bold <= line.bold):
        return True
    step = (line.middle - last.middle) / last.height
    if step > usual_step + _PARAGRAPH_GAP or abs(line.height - last.height) > 0.15 * last.height:
        return False
    if ends:
        is_indented = line.left - last.left > _AN_INDENT * last.height and not split_number(last.text)[0]
        return room < 0 and step > 0 and not is_indented and last.bold == line.bold
    is_a_heading = last.text.isupper() and not line.text.isupper() and not line.text[0].islower()
    return room < _RAGGED * (edge - last.left) and not is_a_heading


def _joined(text: str, line: str, spelled: set[str]) -> str:
    """Join two lines. A hyphen between them goes if it only broke a word."""
    if not re.search(r"\w-$", text[-2:]):
        return f"{text} {line}"
    head, tail = text[-100:].rpartition(" ")[2].lstrip(_SIGNS), line.partition(" ")[0].rstrip(_SIGNS)
    if (head[:-1] + tail).lower() in spelled:
        return text[:-1] + line
    is_a_name = tail[:1].isupper() and not head.isupper()
    is_its_own = len(head) < 3 or is_a_name or _A_CODE.search(head[:-1] + tail) or (head + tail).lower() in spelled
    return text + line if is_its_own else text[:-1] + line


def _right_edges(page: list[Line]) -> dict[Line, float]:
    """Return where each line's column ends: at the furthest of the lines near it that overlap it."""
    edges = {}
    for n, line in enumerate(page):
        near = page[max(0, n - 8) : n + 9]
        edges[line] = max(other.right for other in near if other is line or other.left < line.right < other.right)
    return edges


def _without_margins(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Drop the running lines, which recur at the edge of most pages, the same but for the page's number."""
    downwards = [sorted(page, key=lambda line: line.middle) for page in pages]
    seen: Counter[str] = Counter()
    for number, page in enumerate(downwards, 1):
        edges = page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]
        seen.update({form for line in edges for form in _forms(line.text, number)})

    def is_running(text: str, number: int) -> bool:
        recurs = max(seen[form] for form in _forms(text, number)) >= max(2, len(pages) / 2)
        return recurs or bool(_PAGE_NUMBER.fullmatch(text) or _PRINTED_BY_A_BROWSER.fullmatch(text))

    running = set()
    for number, page in enumerate(downwards, 1):
        for edge in (page[:_MARGIN_LINES], page[: -_MARGIN_LINES - 1 : -1]):
            for line in edge:
                if not is_running(line.text, number):
                    break
                running.add(line)
    return [[line for line in page if line not in running] for page in pages]


def _forms(line: str, page_number: int) -> list[str]:
    """Return the line as it is, and with each number that may be the page's masked."""
    numbers = re.finditer(rf"(?<![\d.,]){page_number}(?![\d.,])", line)
    return [line, *(f"{line[: found.start()]}#{line[found.end() :]}" for found in numbers)]


def _by_column(page: list[Line]) -> list[Line]:
    """Reorder columns of prose that the page stores row by row."""
    starts = Counter(round(piece[0].left) for line in page for piece in line.pieces(_A_GUTTER))
    for start in sorted(start for start, count in starts.most_common(6) if count >= _COLUMN_LINES):
        page = [line for band in _bands(page, start - 2) for line in _left_then_right(band, start - 2)]
    return page


def _bands(page: list[Line], gutter: float) -> list[list[Line]]:
    """Return the runs of lines that cross the gutter, and those that do not."""

    def crosses(line: Line) -> bool:
        return any(piece[0].left < gutter < piece[-1].right for piece in line.pieces(_A_GUTTER))

    return [list(band) for _, band in groupby(page, crosses)]


def _left_then_right(band: list[Line], gutter: float) -> list[Line]:
    if any(piece[0].left < gutter < piece[-1].right for piece in band[0].pieces(_A_GUTTER)):
        return band
    words = [word for line in band for word in line.words]
    # A lone word across the gutter is only the end of a stretched line.
    turns = sum(a.left < gutter <= b.left < c.left for a, b, c in zip(words, words[1:], words[2:], strict=False))
    if turns < _COLUMN_LINES:
        return band
    left, right = (lines_of(word for word in words if (word.left < gutter) is side) for side in (True, False))
    is_by_row = turns > 0.6 * min(len(left), len(right))
    return left + right if is_by_row and _is_prose(left) and _is_prose(right) else band


def _is_prose(column: list[Line]) -> bool:
    wrapped = sum(runs_on(above.text, below.text) for above, below in pairwise(column))
    return 4 * wrapped >= len(column) > 0 and median(len(line.words) for line in column) >= _WORDS_OF_PROSE


def _table_rows(page: list[Line]) -> dict[Line, str]:
    """Return the text of each line that has cells, as a line beside it does."""
    rows = {}
    for has_cells, run in groupby(((line, _cells(line)) for line in page), lambda entry: len(entry[1]) > 1):
        table = list(run)
        if has_cells and len(table) > 1 and not any(runs_on(a.text, b.text) for (a, _), (b, _) in pairwise(table)):
            first, columns = table[0]
            header = [first.spell(column) for column in columns]
            for line, cells in table:
                texts = [line.spell(cell) for cell in cells]
                if len(cells) < len(columns):
                    texts = [""] * len(columns)
                    for cell in cells:
                        place = min(range(len(columns)), key=lambda n: _distance(columns[n], cell))
                        texts[place] = f"{texts[place]} {line.spell(cell)}".strip()
                rows[line] = row_text(texts, header)
    return rows


def _cells(line: Line) -> list[list[Word]]:
    cells = line.pieces(_BETWEEN_CELLS)
    hangs = len(cells) == 2 and not split_number(f"{line.spell(cells[0])} A")[1][:-1]  # a number before its clause
    return [line.words] if hangs else cells


def _distance(one: list[Word], other: list[Word]) -> float:
    return max(one[0].left - other[-1].right, other[0].left - one[-1].right)
