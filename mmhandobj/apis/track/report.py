"""`report.html`: one file that works offline, with each video's strips, totals and contacts."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ...io.atomic import replacing
from ...structures.schema import SIDES
from ...visualization.shapes import colour_of
from .tables import Tracked
from .thumbnails import RunKey


def _clock(seconds: float) -> str:
    """As a player shows a time, with tenths: `0:07.5`, or `1:02:07.5`."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f'{minutes // 60}:{minutes % 60:02d}' if minutes >= 60 else minutes
    return f'{hours}:{tenths / 10:04.1f}'


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return '\N{EN DASH}'
    return f'{seconds:.1f} s' if seconds < 60 else _clock(seconds)


def write_report(tracked: Tracked, thumbnails: dict[RunKey, str], model: str, path: Path) -> None:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(clock=_clock, duration=_duration)
    template = Path(__file__).with_name('report.html.jinja').read_text(encoding='utf-8')
    colours = {side: '#{2:02x}{1:02x}{0:02x}'.format(*colour_of(side)) for side in SIDES}
    page = environment.from_string(template).generate(
        tracked=tracked, thumbnails=thumbnails, model=Path(model).name, colours=colours
    )
    with replacing(path) as file:
        file.writelines(part.encode(errors='replace') for part in page)
