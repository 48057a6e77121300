"""Small pictures of what each hand held. They are saved as frames pass, for the report."""

import base64
import bisect
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from ...structures.tracked_result import FOLLOWED_TRACKS, HandState, TrackedResult
from ...tracking.boxes import Box
from ...tracking.timeline import Run, Timeline
from ..predict.records import frame_record

_SIZE, _MARGIN = 112, 1.3
# A later view replaces the saved one if the object scores this much more.
_BETTER = 0.1
# At about 4 kB each, the page stays under 15 MB.
_MAX_THUMBNAILS = 3000

RunKey = tuple[str, str, float]  # the file, the side and the start


def _square_crop(image: np.ndarray, box: Box) -> str:
    """A JPEG of the box and its surroundings, in base64."""
    height, width = image.shape[:2]
    side = max(1, min(round(_MARGIN * max(box[2] - box[0], box[3] - box[1])), height, width))
    left = max(0, min(round((box[0] + box[2] - side) / 2), width - side))
    top = max(0, min(round((box[1] + box[3] - side) / 2), height - side))
    crop = image[top : top + side, left : left + side]
    small = cv2.resize(crop, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA)
    return base64.b64encode(
        cv2.imencode('.jpg', small, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].data
    ).decode()


def saving_thumbnails(results: Iterable[TrackedResult], path: Path) -> Iterator[TrackedResult]:
    """Passes the results on, and appends each contact's best views so far to a JSON-lines file."""
    best: dict[str, tuple[tuple[str, HandState], float]] = {}
    with path.open('a', buffering=1) as lines:
        for result in results:
            best = {
                side: (contact, score)
                for side, (contact, score) in best.items()
                if contact == (result.frame.file, result.states[side])
            }
            for hand in result.hands:
                side = hand.side or ''
                if hand.track != FOLLOWED_TRACKS[side] or result.states[side].state != 'contact':
                    continue
                # Until the object is found, the hand shows what it touches.
                held = None if hand.object_index is None else result.objects[hand.object_index]
                score, state = held.score if held else 0.0, result.states[side]
                if side not in best or score > best[side][1] + _BETTER:
                    best[side] = (result.frame.file, state), score
                    jpeg = _square_crop(result.frame.image, (held or hand).bbox)
                    view = dict(side=side, held=state.held, score=score, jpeg=jpeg)
                    lines.write(json.dumps(frame_record(result.frame) | view) + '\n')
            yield result


def best_thumbnails(path: Path, timelines: Sequence[Timeline]) -> dict[RunKey, str]:
    """The best view of each contact's object, in base64. Of very many, only the longest get one."""
    contacts = [(timeline.file, run) for timeline in timelines for run in timeline.contacts()]
    longest = sorted(contacts, key=lambda pair: -pair[1].duration)[:_MAX_THUMBNAILS]
    runs: dict[tuple[str, str], list[Run]] = {}
    for file, run in sorted(longest, key=lambda pair: pair[1].start):
        runs.setdefault((file, run.side), []).append(run)
    best: dict[RunKey, tuple[float, str]] = {}
    with path.open() as lines:
        for view in map(json.loads, lines):
            candidates = runs.get((view['file'], view['side']), [])
            begun = bisect.bisect(candidates, view['time'], key=lambda run: run.start)
            if (
                begun
                and view['time'] <= (run := candidates[begun - 1]).end
                and view['held'] == run.held
            ):
                key = view['file'], run.side, run.start
                best[key] = max(best.get(key, (-1.0, '')), (view['score'], view['jpeg']))
    return {key: jpeg for key, (_, jpeg) in best.items()}
