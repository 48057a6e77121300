"""A study's results as Markdown tables and a plot."""

import re
import statistics
from collections import defaultdict
from pathlib import Path

from .plan import Study
from .plots import draw_plot

BEGIN, END = '<!-- Written by `mmhandobj study`: -->', '<!-- End of what it writes. -->'


def _cell(values: list[float]) -> str:
    if not values:
        return ''
    spread = f' ± {100 * statistics.stdev(values):.1f}' if len(values) > 1 else ''
    return f'{100 * statistics.mean(values):.1f}{spread}'


def _table(rows: dict[str, list[dict]], columns: dict[str, str]) -> str:
    lines = [['', *columns, 'Seeds'], ['---', *['---:'] * (len(columns) + 1)]]
    for name, runs in rows.items():
        cells = (
            _cell([run['scores'][key] for run in runs if key in run['scores']])
            for key in columns.values()
        )
        lines.append([name, *cells, str(len(runs))])
    return '\n'.join(f'| {" | ".join(line)} |' for line in lines)


def write_report(study: Study, runs: list[dict], page: Path) -> None:
    """Writes `page` and its plots. Text around an earlier report on that page is kept."""
    groups: dict[str, dict[str, list[dict]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        groups[run['group']][run['row']].append(run)
    parts = [BEGIN, 'Percent, as the mean ± the standard deviation over seeds.']
    for group, rows in groups.items():
        parts += [f'**{group}**'] * bool(group) + [_table(rows, study.columns)]
    for number, plot in enumerate(study.plots, start=1):
        picture = page.with_name(f'{page.stem}_{number}.png')
        draw_plot(groups, study.columns, picture, **plot)
        parts.append(f'![{plot["title"]}]({picture.name})')
    report = '\n\n'.join([*parts, END])

    text = page.read_text(encoding='utf-8') if page.is_file() else f'# {study.name}\n'
    earlier = re.compile(f'{re.escape(BEGIN)}.*{re.escape(END)}', re.DOTALL)
    text = earlier.sub(lambda _: report, text) if earlier.search(text) else f'{text}\n{report}\n'
    page.write_text(text, encoding='utf-8')
