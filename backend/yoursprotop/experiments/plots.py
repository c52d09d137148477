"""The look that the experiments' charts share."""

from collections.abc import Sequence
from math import nan

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from yoursprotop.experiments.reports import Row

UNSPLIT = "unsplit"
COLOURS = {UNSPLIT: "#777777", "paper": "#d55e00", "nested": "#0072b2"}
MARKERS = {UNSPLIT: "s", "paper": "o", "nested": "^"}
PUBLISHED_COLOUR, MEASURED_COLOUR = "#1c1c22", "#009e73"

styled = matplotlib.rc_context(
    {
        "text.parse_math": False,  # a dollar sign in a model's name is no formula
        "figure.dpi": 130,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "errorbar.capsize": 3,
        "legend.frameon": False,
        "lines.markersize": 5,
    }
)


def panels(title: str, rows: int, columns: int, height: float = 3) -> tuple[Figure, list[Axes]]:
    """The axes come row by row."""
    figure = Figure((max(7, 2 + 3.2 * columns), 0.5 + height * rows), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def curve(axes: Axes, rows: Sequence[Row], x: str, y: str, **look: str) -> None:
    """One column against a count, with its deviation as error bars."""
    estimates = [row.estimate(y) for row in rows]
    means = [nan if value is None else value for value, _ in estimates]
    spreads = [nan if spread is None else spread for _, spread in estimates]
    axes.errorbar([getattr(row, x) for row in rows], means, spreads, **look)  # type: ignore[arg-type]
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.25)


def dots(
    title: str, lines: Sequence[tuple[str, str, Row]], columns: dict[str, str], across: int
) -> Figure:
    """A panel for each column that has a value, and in it a dot for each (label, colour, row)."""
    known = [
        name for name in columns if any(getattr(row, name) is not None for _, _, row in lines)
    ] or list(columns)[:1]
    across = min(across, len(known))
    figure, axes = panels(title, -(-len(known) // across), across, 0.9 + 0.24 * len(lines))
    for spare in axes[len(known) :]:
        spare.remove()
    for place, (panel, name) in enumerate(zip(axes, known, strict=False)):
        for line, (_, colour, row) in enumerate(lines):
            value, spread = row.estimate(name)
            if value is not None:
                face = "white" if colour == PUBLISHED_COLOUR else colour
                panel.errorbar(value, line, xerr=spread, fmt="o", color=colour, mfc=face)
        labels = ["" if place % across else label for label, _, _ in lines]
        panel.set_yticks(range(len(lines)), labels)
        panel.set(title=columns[name], ylim=(len(lines) - 0.5, -0.5))
        panel.grid(alpha=0.25)
    return figure
