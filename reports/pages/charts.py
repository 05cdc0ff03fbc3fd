"""Charts, as SVG drawn on the server. The stylesheet gives them their colours and type."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from xml.etree import ElementTree

import leather
from markupsafe import Markup

from domain.law_dates import LAW_DATES
from reports.pages.wording import Wording
from storage.queries.trends import Point, Series

# Steps of the axis, in points of percentage: the first that reaches the highest share in four.
_STEPS = (1, 2, 5, 10, 20, 25)
_LABEL_WIDTH = 95  # drawing units that a month's label needs
_MARK_WIDTH = 7  # drawing units that a question mark needs
_FEWEST_COLUMNS = 6  # a young archive's one month must not fill the chart


def highest_share(series: Iterable[Series]) -> float:
    return max((point.share or 0 for each in series for point in each.points), default=0)


def share_chart(points: Sequence[Point], top: float, title: str, wording: Wording, width: int, height: int) -> Markup:
    """Draw a column for each month and a line at each reform.

    A month with no sample is marked, to tell it from zero.
    """
    step = next(step for step in _STEPS if 4 * step >= 100 * top)
    ticks = list(range(0, max(step, step * math.ceil(round(100 * top / step, 6))) + 1, step))
    months = [point.month for point in points]
    every = math.ceil(max(len(months), _FEWEST_COLUMNS) * _LABEL_WIDTH / width)
    labelled = months[-1 - every // 2 :: -every] or months[:1]
    chart = leather.Chart()
    chart.set_x_scale(leather.Ordinal(months + [str(n) for n in range(_FEWEST_COLUMNS - len(months))]))
    chart.add_x_axis(ticks=labelled, tick_formatter=lambda month, *_: wording.month(month, short=True))
    chart.set_y_scale(_scale(ticks[-1]))
    chart.add_y_axis(ticks=ticks, tick_formatter=lambda value, *_: wording.percent(value / 100))
    chart.add_columns([(point.month, 100 * (point.share or 0)) for point in points], fill_color="currentColor")

    laws = {
        f"{law.day:%Y-%m}": f"{wording.day(law.day)}. {wording.pick(law.name_es, law.name_en)}" for law in LAW_DATES
    }
    svg = ElementTree.Element(
        "svg", {"viewBox": f"0 0 {width} {height}", "role": "img", "aria-label": title, "class": "chart"}
    )
    svg.append(chart.to_svg_group(width, height))
    for columns in svg.iterfind(".//g[@class='series columns']"):
        for point, column in zip(points, list(columns), strict=True):
            x, y, breadth, size = (float(column.attrib[name]) for name in ("x", "y", "width", "height"))
            if point.month in laws:
                middle = f"{x + breadth / 2:.1f}"
                line = {"x1": middle, "x2": middle, "y1": "-4", "y2": f"{y + size:.1f}", "class": "law"}
                ElementTree.SubElement(ElementTree.SubElement(columns, "line", line), "title").text = laws[point.month]
            if point.share is None and breadth < _MARK_WIDTH:  # years of captures: a grey column says it too
                shade = {"x": f"{x:.1f}", "y": "0", "width": f"{breadth:.1f}", "height": f"{y:.1f}", "class": "no-copy"}
                columns.insert(0, ElementTree.Element("rect", shade))
            elif point.share is None:
                ElementTree.SubElement(columns, "text", x=f"{x + breadth / 2:.1f}", y=f"{y - 4:.1f}").text = "?"
            column.attrib.update(x=f"{x:.1f}", y=f"{y:.1f}", width=f"{breadth:.1f}", height=f"{size:.1f}")
            counts = f"{wording.number(point.flagged)} / {wording.number(point.companies)}"
            ElementTree.SubElement(column, "title").text = f"{wording.month(point.month)}: {counts}"
    return Markup(ElementTree.tostring(svg, encoding="unicode"))


@cache  # a new scale searches for ticks of its own, which takes longer than drawing the chart
def _scale(top: int) -> leather.Linear:
    return leather.Linear(0, top)
