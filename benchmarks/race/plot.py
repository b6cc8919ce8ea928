"""Error against time, one panel for each case."""

import math
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from race.cases import Case
from race.curves import Starts, median_error
from race.results import SECONDS, Results
from race.tables import peers_mark

TIMES = np.geomspace(1e-4, SECONDS, 60)
COLUMNS = 4


def draw_curve(axes: Axes, starts: Starts, until: float, **style: object) -> None:
    times = TIMES[until >= TIMES]
    axes.loglog(times, [median_error(starts, time) for time in times], **style)


def draw_case(
    axes: Axes, results: Results, case: Case, ours: list[str], our_seconds: float
) -> None:
    for name, starts in results.load_peers(case, SECONDS).items():
        draw_curve(axes, starts, SECONDS, label=name, linewidth=0.9)
    for name, dashes in zip(ours, ("-", "--", ":"), strict=False):
        starts = results.load(case, name)
        draw_curve(axes, starts, our_seconds, label=name, color="black", linewidth=2.2, ls=dashes)
    target = peers_mark(results, case, SECONDS).target
    axes.axhline(target, label="target", color="grey", linewidth=0.6, linestyle="--")
    axes.set_title(f"{case.dataset}, {case.hidden} units")
    # Predicting the mean gives an error of 1, so nothing above it is of interest.
    axes.set_ylim(top=1.1)
    axes.set_xlim(TIMES[0], TIMES[-1])
    axes.minorticks_off()
    if axes.get_ylim()[0] > 0.01:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")


def plot(
    results: Results, cases: list[Case], ours: list[str], our_seconds: float, file: Path
) -> None:
    columns = min(COLUMNS, len(cases))
    rows = math.ceil(len(cases) / columns)
    # Text left as text keeps the file small; the salt keeps it the same from run to run.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "race", "font.size": 8}):
        figure = Figure(figsize=(2.4 * columns + 1.4, 2.2 * rows + 0.3), layout="constrained")
        for panel, case in enumerate(cases, start=1):
            draw_case(figure.add_subplot(rows, columns, panel), results, case, ours, our_seconds)
        figure.supxlabel("seconds")
        figure.supylabel("median training error")
        legend = figure.axes[0].get_legend_handles_labels()
        figure.legend(*legend, loc="outside right center", frameon=False)
        figure.savefig(file, format="svg", metadata={"Date": None})
