"""Charts, as SVG drawn on the server. The stylesheet gives them their colours and type.

A trend's page has one for each sector, and a charting library took most of the time of rendering it.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from domain.law_dates import LAW_DATES
from reports.pages.wording import Wording
from storage.queries.trends import Point, Series

# Steps of the axis, in points of percentage: the first that reaches the highest share in four.
_STEPS = (1, 2, 5, 10, 20, 25)
# In drawing units.
_LEFT, _TOP, _BELOW = 52, 14, 30  # around the columns, for the labels
_LABEL_WIDTH = 95  # that a month's label needs
_MARK_WIDTH = 7  # that a question mark needs
_FEWEST_COLUMNS = 6  # a young archive's one month must not fill the chart
_LAWS = {f"{law.day:%Y-%m}": law for law in LAW_DATES}


def highest_share(series: Iterable[Series]) -> float:
    return max((point.share or 0 for each in series for point in each.points), default=0)


def share_chart(points: Sequence[Point], top: float, title: str, wording: Wording, width: int, height: int) -> Markup:
    """Draw a column for each month and a line at each reform.

    A month with no sample is marked, to tell it from zero.
    """
    step = next(step for step in _STEPS if 4 * step >= 100 * top)
    highest = max(step, step * math.ceil(round(100 * top / step, 6)))
    floor, slot = height - _BELOW, (width - _LEFT) / max(len(points), _FEWEST_COLUMNS)
    scale, breadth, every = (floor - _TOP) / highest, 0.9 * slot, math.ceil(_LABEL_WIDTH / slot)
    labelled = range(len(points))[-1 - every // 2 :: -every] or range(1)
    svg = [f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(title)}" class="chart">']
    for tick in range(0, highest + 1, step):
        y = floor - tick * scale
        svg.append(f'<line x1="{_LEFT - 4}" x2="{width}" y1="{y:.1f}" y2="{y:.1f}"/>')
        svg.append(f'<text x="{_LEFT - 8}" y="{y + 4:.1f}" class="share">{wording.percent(tick / 100)}</text>')
    for place, point in enumerate(points):
        middle, size = _LEFT + (place + 0.5) * slot, 100 * (point.share or 0) * scale
        column = f'<rect x="{middle - breadth / 2:.1f}" width="{breadth:.1f}"'
        if point.share is not None:
            about = _about(wording, point.month, point.flagged, point.companies)
            svg.append(f'{column} y="{floor - size:.1f}" height="{size:.1f}"><title>{about}</title></rect>')
        elif breadth < _MARK_WIDTH:  # years of captures: a grey column says it too
            svg.append(f'{column} y="{_TOP}" height="{floor - _TOP}" class="no-copy"/>')
        else:
            svg.append(f'<text x="{middle:.1f}" y="{floor - 4}">?</text>')
        if place in labelled:
            svg.append(f'<text x="{middle:.1f}" y="{floor + 18}">{wording.month(point.month, short=True)}</text>')
        if law := _LAWS.get(point.month):
            about = escape(f"{wording.day(law.day)}. {wording.pick(law.name_es, law.name_en)}")
            line = f'<line x1="{middle:.1f}" x2="{middle:.1f}" y1="{_TOP - 4}" y2="{floor}" class="law">'
            svg.append(f"{line}<title>{about}</title></line>")
    return Markup("".join(svg) + "</svg>")


@lru_cache(maxsize=8192)
def _about(wording: Wording, month: str, flagged: int, companies: int) -> str:
    return f"{wording.month(month)}: {wording.number(flagged)} / {wording.number(companies)}"
