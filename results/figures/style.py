"""What all figures share."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import MaxNLocator

from beliefcore.languages import LANGUAGES
from results.content import Chart
from results.printing import printable

INK, ACCENT, FAINT = "#1f2937", "#2f55c4", "#8b95a5"
# Tried in turn for a letter that DejaVu Sans lacks. Noto is last: Matplotlib embeds it in a PDF as the wrong type.
CJK_FONTS = (
    "WenQuanYi Micro Hei",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Droid Sans Fallback",
    "Noto Sans CJK JP",
)
# Most of them have no bold, which Matplotlib would report even for a title in Latin letters.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
STYLE = {
    "font.family": ["sans-serif", *(name for name in CJK_FONTS if name in get_font_names())],
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # Text stays text, which a journal can edit and a reader can search.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "belieflab",
}
_PENS = [
    ("#1f2937", "s", "--"),
    ("#2f55c4", "o", "-"),
    ("#b45309", "^", ":"),
    ("#047857", "D", "-."),
    ("#9d174d", "v", (0, (6, 1.5))),
]


def pen_of(language: str) -> dict[str, Any]:
    colour, marker, line = _PENS[list(LANGUAGES).index(language) % len(_PENS)]
    return {"color": colour, "marker": marker, "linestyle": line, "markersize": 6, "markerfacecolor": "none"}


def canvas(chart: Chart, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    label = f"\n({chart.label} subjects)" if chart.label else ""
    figure.suptitle(printable(chart.title) + label, x=0.02, ha="left", fontweight="bold", fontsize=10.5)
    return figure


def few_ticks(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def bubbles(axes: Axes, rows: Sequence[Sequence[Any]]) -> None:
    """Rows of across, up and how many subjects are there."""
    across, up, counts = np.array(rows, dtype=np.float64).T
    sizes = np.maximum(counts * min(30, 420 / counts.max()), 4)
    axes.scatter(across, up, s=sizes, color=ACCENT, alpha=0.55, edgecolors=INK, linewidths=0.4, clip_on=False)
    few_ticks(axes)
