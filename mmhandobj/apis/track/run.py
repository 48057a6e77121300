"""`mmhandobj track`: writes the lines, the overlays, the tables and the report."""

import itertools
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from ...io.frames import FrameSource
from ...structures.frame_result import FrameResult
from ...structures.tracked_result import TrackedResult
from ...tracking.tracker import track_steps
from ...utils.progress import with_progress
from ..predict.resuming import cut_back, finished_frames
from ..predict.run import open_prediction
from ..predict.writers import PredictOptions, write_results
from .hand_tracker import HandTracker, timed_frames, videos_of
from .journal import Journal
from .report import write_report
from .tables import Tracked, write_tables
from .thumbnails import best_thumbnails, saving_thumbnails


class TrackWriter:
    """Writes a run's files under `out`. Without `draw`, none of them holds a picture.

    Attributes:
        work: A hidden folder for what only an unfinished run needs.
    """

    def __init__(self, out: Path, draw: bool) -> None:
        self._out, self._draw = out, draw
        self.lines, self.report = out / 'predictions.jsonl', out / 'report.html'
        self.work = out / '.unfinished'
        self._thumbnails = self.work / 'thumbnails.jsonl'

    def write(self, results: Iterable[TrackedResult]) -> Iterator[FrameResult]:
        """Yields each result once its line is written."""
        self.work.mkdir(exist_ok=True)
        cut_back(self._thumbnails, lambda _: True)
        if self._draw:
            results = saving_thumbnails(results, self._thumbnails)
        return write_results(results, self.lines, PredictOptions(draw=self._draw))

    def finish(self, model: str) -> Tracked:
        """Writes the tables and the report, if there was any frame."""
        tracked = Tracked()
        if self.lines.stat().st_size:
            tracked = write_tables(self.lines)
            thumbnails = best_thumbnails(self._thumbnails, tracked.timelines)
            write_report(tracked, thumbnails, model, self.report)
        shutil.rmtree(self.work)
        return tracked


def _remaining_results(
    source: FrameSource, tracker: HandTracker, finished: dict[str, int], journal: Journal
) -> Iterator[TrackedResult]:
    restart, interrupted = journal.rewind(finished), next(reversed(finished), None)
    for file in source.files:
        last = finished.get(file.name, -1)
        # A finished file is read through too, so that its damage is named again.
        start = restart if file.name == interrupted else last + 1
        steps = journal.recording(tracker.steps(timed_frames(source, file, start)))
        if file.name == interrupted:
            steps = itertools.chain(journal.replay(file.name), steps)
        yield from (r for r in track_steps(steps, tracker.settings) if r.frame.index > last)


def track(
    source: FrameSource, tracker: HandTracker, out: Path, draw: bool = True, resume: bool = False
) -> Tracked | None:
    """Tracks each video. Returns None, and changes nothing, if a resumed run was finished."""
    videos, settings = videos_of(source), dict(asdict(tracker.settings), draw=draw)
    with open_prediction(source, tracker.predictor, out, settings, resume):
        source.files, writer = videos, TrackWriter(out, draw)
        if writer.report.exists():  # the user may have edited the tables since
            shutil.rmtree(writer.work, ignore_errors=True)
            return None
        finished = finished_frames(writer.lines, source, out / 'overlays' if draw else None)
        results = _remaining_results(
            source, tracker, finished, Journal(writer.work / 'boxes.jsonl')
        )
        for _ in with_progress(writer.write(results), source.estimated_length()):
            pass
        return writer.finish(tracker.predictor.name)
