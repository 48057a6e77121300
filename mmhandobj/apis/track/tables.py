"""`timeline.csv`, `events.csv` and `summary.csv`, made from the lines of `predictions.jsonl`."""

import itertools
import json
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from ...io.tables import csv_writer, file_cell
from ...structures.schema import SIDES
from ...structures.tracked_result import HandState
from ...tracking.timeline import Timeline

_TIMELINE = ('file', 'frame', 'time', 'left', 'right', 'left_object', 'right_object')
_EVENTS = ('file', 'hand', 'start', 'end', 'duration', 'object')
_TOTALS = ('total_s', 'visible_s', 'contact_s', 'both_contact_s', 'contacts', 'median_contact_s')
# Hands in this share of the frames are more than false alarms; in that share of those, hardly any.
_SEEN, _HARDLY_ANY = 0.1, 0.2


@dataclass
class Tracked:
    """What a run found.

    Attributes:
        timelines: One for each video.
        not_worn: The videos that show hands, hardly any of which are the camera wearer's.
    """

    timelines: list[Timeline] = field(default_factory=list)
    not_worn: list[str] = field(default_factory=list)


def write_tables(lines_file: Path) -> Tracked:
    """Writes the three tables beside the lines."""
    out, tracked = lines_file.parent, Tracked()
    with lines_file.open() as lines, csv_writer(out / 'timeline.csv', _TIMELINE) as write_row:
        for file, records in itertools.groupby(map(json.loads, lines), itemgetter('file')):
            timeline, frames, with_hands, followed = Timeline(file), 0, 0, 0
            for line in records:
                write_row(file_cell(file), *(line[column] for column in _TIMELINE[1:]))
                timeline.add(
                    line['time'], {s: HandState(line[s], line[f'{s}_object']) for s in SIDES}
                )
                frames, with_hands = frames + 1, with_hands + bool(line['hands'])
                followed += any(line[side] != 'absent' for side in SIDES)
            timeline.close()
            tracked.timelines.append(timeline)
            if with_hands > _SEEN * frames and followed < _HARDLY_ANY * with_hands:
                tracked.not_worn.append(file)
    with csv_writer(out / 'events.csv', _EVENTS) as write_row:
        for timeline in tracked.timelines:
            for run in timeline.contacts():
                write_row(
                    file_cell(timeline.file), run.side, run.start, run.end, run.duration, run.held
                )
    with csv_writer(out / 'summary.csv', ('file', 'hand', *_TOTALS)) as write_row:
        for timeline, side in itertools.product(tracked.timelines, SIDES):
            write_row(file_cell(timeline.file), side, *itemgetter(*_TOTALS)(timeline.totals(side)))
    return tracked
