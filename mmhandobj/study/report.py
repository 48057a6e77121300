"""A study's results as Markdown tables and plots."""

import re
import shutil
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from scipy.special import stdtrit

from ..io.atomic import replacing
from .plan import Study
from .plots import Rows, draw_plot

BEGIN, END = '<!-- Written by `mmhandobj study`: -->', '<!-- End of what it writes. -->'


def _cell(runs: list[dict], key: str) -> str:
    if key in runs[0].get('cited', {}):
        return f'{100 * runs[0]["cited"][key]:.1f}'
    values = [run['scores'][key] for run in runs if key in run['scores']]
    if not values:
        return ''
    spread = f' ± {100 * statistics.stdev(values):.1f}' if len(values) > 1 else ''
    if len(runs) == 1 and f'{key}_low' in runs[0]['scores']:
        low, high = (100 * runs[0]['scores'][f'{key}_{end}'] for end in ('low', 'high'))
        spread = f' ({low:.0f} to {high:.0f})'
    return f'{100 * statistics.mean(values):.1f}{spread}'


def _provenance(rows: Rows) -> dict[str, list[str]]:
    """A further column for the device, and one for the code, if the table's runs differ in it."""
    columns = {}
    for heading, key in dict(Device='device', Code='code').items():
        values = [{run.get(key, 'not recorded') for run in runs} for runs in rows.values()]
        if len(set().union(*values)) > 1:
            columns[heading] = [', '.join(sorted(of_row)) for of_row in values]
    return columns


def _markdown(lines: list[list[str]]) -> str:
    return '\n'.join(f'| {" | ".join(line)} |' for line in lines)


def _table(rows: Rows, columns: dict[str, str]) -> str:
    mixed = _provenance(rows)
    lines = [
        ['', *columns, 'Seeds', *mixed],
        ['---', *['---:'] * (len(columns) + 1), *['---'] * len(mixed)],
    ]
    for (name, runs), *notes in zip(rows.items(), *mixed.values(), strict=True):
        cells = (_cell(runs, key) for key in columns.values())
        lines.append([name, *cells, str(len(runs)), *notes])
    return _markdown(lines)


def _difference(first: list[dict], second: list[dict], key: str) -> str:
    """The mean over their shared seeds of the first row less the second, and its 95% interval."""
    ours, theirs = (
        {run['seed']: run['scores'][key] for run in runs if key in run['scores']}
        for runs in (first, second)
    )
    gains = [100 * (ours[seed] - theirs[seed]) for seed in ours if seed in theirs]
    if len(gains) < 2:
        return ''.join(f'{gain:+.1f}' for gain in gains)
    mean, error = statistics.mean(gains), statistics.stdev(gains) / len(gains) ** 0.5
    reach = stdtrit(len(gains) - 1, 0.975) * error
    return f'{mean:+.1f} ({mean - reach:+.1f} to {mean + reach:+.1f})'


def _difference_table(rows: Rows, pairs: Sequence[Sequence[str]], columns: dict[str, str]) -> str:
    lines = [['Paired by seed, with a 95% interval', *columns], ['---', *['---:'] * len(columns)]]
    for first, second in pairs:
        cells = (_difference(rows[first], rows[second], key) for key in columns.values())
        lines.append([f'"{first}" less "{second}"', *cells])
    return _markdown(lines)


def _grouped(runs: list[dict], rows: Sequence[str] | None) -> dict[str, Rows]:
    """The runs of those rows in that order, or of all."""
    if rows is not None:
        runs = [run for name in rows for run in runs if run['row'] == name]
    groups: dict[str, Rows] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        groups[run['group']][run['row']].append(run)
    return groups


def _tables(study: Study, runs: list[dict], spec: dict) -> list[str]:
    columns = {name: study.columns[name] for name in spec.get('show', study.columns)}
    parts = [f'### {spec["title"]}'] if 'title' in spec else []
    for group, rows in _grouped(runs, spec.get('rows')).items():
        if group in spec.get('groups', [group]):
            parts += [f'**{group}**'] * bool(group) + [_table(rows, columns)]
            if 'differences' in spec:
                parts.append(_difference_table(rows, spec['differences'], columns))
    return parts


def _picture(study: Study, runs: list[dict], spec: dict, path: Path) -> None:
    options = dict(spec)
    rows = options.pop('rows', None)
    if options.get('kind') != 'masks':
        draw_plot(_grouped(runs, rows), study.columns, path, **options)
        return
    job = next(job for job in study.jobs if job.row in rows)
    drawn = Path(job.cfg.work_dir, 'rounds.png')
    if drawn.is_file():  # else the run was made elsewhere, and its picture stays
        shutil.copyfile(drawn, path)


def write_report(study: Study, runs: list[dict], page: Path) -> None:
    """Writes `page` and its plots. Text around an earlier report on that page is kept."""
    legend = 'Percent, as the mean ± the standard deviation over seeds.'
    if any(key.endswith('_low') for run in runs for key in run['scores']):
        legend = 'Percent. Brackets hold a 95% bootstrap interval over the test images.'
    parts = [BEGIN, legend]
    for spec in study.tables or [{}]:
        parts += _tables(study, runs, spec)
    for number, spec in enumerate(study.plots, start=1):
        picture = page.with_name(f'{page.stem}_{number}.png')
        _picture(study, runs, spec, picture)
        parts.append(f'![{spec["title"]}]({picture.name})')
    report = '\n\n'.join([*parts, END])

    text = page.read_text(encoding='utf-8') if page.is_file() else f'# {study.name}\n'
    earlier = re.compile(f'{re.escape(BEGIN)}.*{re.escape(END)}', re.DOTALL)
    text = earlier.sub(lambda _: report, text) if earlier.search(text) else f'{text}\n{report}\n'
    with replacing(page) as file:
        file.write(text.encode())
