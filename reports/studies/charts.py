"""Bar charts of shares with their intervals, as the spreadsheet's own charts, which people can restyle."""

from collections.abc import Mapping, Sequence

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from reports.exports.spreadsheet import as_cell
from reports.exports.workbook import Sheet, Workbook
from reports.studies.shares import Share

MOST_BARS = 30
COLOUR = "#7FA6CF"
WIDTH, FRAME_HEIGHT, BAR_HEIGHT = 760, 120, 26  # pixels


def add_chart(
    workbook: Workbook,
    sheet: Sheet,
    title: str,
    bars: Sequence[tuple[str, Share]],
    first_row: int,
    columns: Mapping[str, int],
) -> None:
    """Chart the rows from `first_row` on, whose labels are in the first column, to the right of the table."""
    if not (bars := bars[:MOST_BARS]):
        return
    last_row, values = first_row + len(bars) - 1, [row.share or 0 for _, row in bars]

    def cells(column: int) -> str:
        return f"={quote_sheetname(sheet.name)}!{xl_range_abs(first_row, column, last_row, column)}"

    chart = workbook.raw.add_chart({"type": "bar"})
    chart.add_series(
        {
            "categories": cells(0),
            "values": cells(columns["share"]),
            # For viewers that do not read the cells.
            "categories_data": [as_cell(label) for label, _ in bars],
            "values_data": values,
            "fill": {"color": COLOUR},
            "gap": 60,
            # In a horizontal bar chart the values run along x.
            "x_error_bars": {
                "type": "custom",
                "plus_values": cells(columns["above"]),
                "minus_values": cells(columns["below"]),
                "plus_data": [row.high - value for (_, row), value in zip(bars, values, strict=True)],
                "minus_data": [value - row.low for (_, row), value in zip(bars, values, strict=True)],
            },
        }
    )
    chart.set_title({"name": title, "name_font": {"size": 11}})
    chart.set_x_axis(
        {"min": 0, "max": 1, "num_format": "0%", "major_gridlines": {"visible": True, "line": {"color": "#DDDDDD"}}}
    )
    chart.set_y_axis({"reverse": True, "interval_unit": 1})
    chart.set_legend({"none": True})
    chart.set_size({"width": WIDTH, "height": FRAME_HEIGHT + BAR_HEIGHT * len(bars)})
    sheet.raw.insert_chart(first_row, max(columns.values()) + 2, chart, {"object_position": 3, "description": title})
