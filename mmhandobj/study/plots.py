"""Plots of a study's runs, with a row of panels for each group."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..engine.round_log import has_converged
from ..io.atomic import replacing

Rows = dict[str, list[dict]]
MEAN_UNCERTAINTY = 'Mean uncertainty'


def _percents(runs: list[dict], key: str) -> list[float]:
    return [100 * run['scores'][key] for run in runs if key in run['scores']]


def _dots(axes: Axes, rows: Rows, column: str, key: str) -> None:
    """Each seed as a dot, and their mean as a bar."""
    for position, runs in enumerate(rows.values()):
        if values := _percents(runs, key):
            axes.plot(values, [position] * len(values), 'o', color='C0', alpha=0.5)
            axes.plot(np.mean(values), position, '|', color='black', markersize=14)
    first_column = axes.get_subplotspec().is_first_col()  # type: ignore[union-attr]
    axes.set_yticks(range(len(rows)), list(rows) if first_column else [])
    axes.set(xlabel=f'{column}, %', ylim=(len(rows) - 0.5, -0.5))


def _curve(axes: Axes, rows: Rows, column: str, key: str) -> None:
    """Each seed as a dot over its row's `x`, and a line through their means."""
    points = sorted((runs[0]['x'], _percents(runs, key)) for runs in rows.values())
    for x, values in points:
        axes.plot([x] * len(values), values, 'o', color='C0', alpha=0.4)
    axes.plot([x for x, _ in points], [np.mean(values) for _, values in points], color='C0')
    axes.set(ylabel=f'{column}, %')


def _rounds(axes: Axes, rows: Rows, column: str, key: str) -> None:
    """A line for each run, with a ring where the paper's 10% rule would have stopped it."""
    for number, (name, runs) in enumerate(rows.items()):
        for index, run in enumerate(runs):
            history = values = run['rounds']['mean_uncertainty']
            if column != MEAN_UNCERTAINTY:
                values = [100 * scores[key] for scores in run['rounds']['scores']]
            axes.plot(values, '.-', color=f'C{number}', label=None if index else name)
            stops = [k for k in range(len(history)) if has_converged(history[: k + 1], 0.1)]
            if stops:
                axes.plot(stops[0], values[stops[0]], 'o', color='black', fillstyle='none', ms=11)
    axes.set(xlabel='Round', ylabel=column if column == MEAN_UNCERTAINTY else f'{column}, %')
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(fontsize='small')


_KINDS = dict(dots=_dots, curve=_curve, rounds=_rounds)


def draw_plot(
    groups: dict[str, Rows],
    columns: dict[str, str],
    path: Path,
    title: str,
    show: Sequence[str],
    kind: str = 'dots',
    x_label: str | None = None,
) -> None:
    heights = [0.9 + 0.28 * len(rows) if kind == 'dots' else 2.6 for rows in groups.values()]
    figure = Figure((2.5 + 3 * len(show), 0.3 + sum(heights)), layout='constrained')
    panels = figure.subplots(len(groups), len(show), squeeze=False, height_ratios=heights)
    for row_of_axes, (group, rows) in zip(panels, groups.items(), strict=True):
        for axes, column in zip(row_of_axes, show, strict=True):
            axes.set(title=group, xlabel=x_label)
            _KINDS[kind](axes, rows, column, columns.get(column, ''))
            axes.grid(alpha=0.3)
    figure.suptitle(title)
    with replacing(path) as file:
        figure.savefig(file, format='png', dpi=90)
