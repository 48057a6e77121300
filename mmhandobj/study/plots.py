"""Plots of a study's runs, with a row of panels for each group."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Rows = dict[str, list[dict]]


def _dots(axes: Axes, rows: Rows, key: str) -> None:
    """Each seed as a dot, and their mean as a bar."""
    for position, runs in enumerate(rows.values()):
        values = [100 * run['scores'][key] for run in runs if key in run['scores']]
        if values:
            axes.plot(values, [position] * len(values), 'o', color='C0', alpha=0.5)
            axes.plot(np.mean(values), position, '|', color='black', markersize=14)
    first_column = axes.get_subplotspec().is_first_col()  # type: ignore[union-attr]
    axes.set_yticks(range(len(rows)), list(rows) if first_column else [])
    axes.set_ylim(len(rows) - 0.5, -0.5)


def draw_plot(
    groups: dict[str, Rows], columns: dict[str, str], path: Path, title: str, show: Sequence[str]
) -> None:
    heights = [0.9 + 0.28 * len(rows) for rows in groups.values()]
    figure = Figure((2.5 + 3 * len(show), 0.3 + sum(heights)), layout='constrained')
    panels = figure.subplots(len(groups), len(show), squeeze=False, height_ratios=heights)
    for row_of_axes, (group, rows) in zip(panels, groups.items(), strict=True):
        for axes, column in zip(row_of_axes, show, strict=True):
            _dots(axes, rows, columns[column])
            axes.set(title=group, xlabel=f'{column}, %')
            axes.grid(alpha=0.3)
    figure.suptitle(title)
    figure.savefig(path, dpi=90)
