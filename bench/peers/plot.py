"""Draws quality against time."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from runs import LADDER


def plot(panels: dict[str, tuple[pd.DataFrame, pd.DataFrame]], elsewhere: set[str], path: Path) -> None:
    """Each panel has its scores and its seconds, with a row for each table and a column for each tool.

    The tools that were timed elsewhere get a dagger.
    """
    figure = Figure((10, 4.2), layout="constrained")
    for place, (title, (scores, seconds)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), place)
        points = pd.DataFrame({"x": np.exp(seconds.map(np.log).mean()), "y": scores.mean()}).dropna()
        ours = points.reindex(LADDER).dropna().sort_values("x")
        axes.plot(points.x, points.y, "o", color="grey")
        axes.plot(ours.x, ours.y, "o-")
        for name, point in points.iterrows():
            count = scores[name].count()
            label = f"{name}†" if name in elsewhere else str(name)
            if count < len(scores):
                label += f" ({count} tables)"
            colour, rise = ("C0", -12) if name in LADDER else ("black", 6)
            style = {"textcoords": "offset points", "fontsize": 8, "ha": "center", "color": colour}
            axes.annotate(label.removeprefix("impugen_"), (point.x, point.y), (0, rise), **style)
        axes.set(title=f"{title} (lower is better)", xlabel="CPU seconds a table (geometric mean)", xscale="log")
        axes.margins(0.15, 0.1)
        axes.xaxis.set_major_formatter("{x:g}")
    figure.savefig(path, dpi=110)
