"""Finding where an interrupted run goes on, from the lines that it wrote."""

import json
from collections.abc import Callable
from pathlib import Path

from ...io.frames import FrameSource
from ...io.output_folder import refusal_to_resume
from ...io.text import parsing
from ...visualization.overlay_writer import DrawnFrames


def cut_back(lines: Path, keep: Callable[[dict], bool]) -> dict[str, int]:
    """Ends a JSON-lines file before the first line that is cut short, or that `keep` rejects.

    Returns the last frame that is left of each input file.
    """
    done, length = {}, 0
    with lines.open('a+b') as content, parsing(lines):
        content.seek(0)
        for line in content:
            if not line.endswith(b'\n') or not keep(record := json.loads(line)):
                break
            done[record['file']], length = record['frame'], length + len(line)
        content.truncate(length)
    return done


def finished_frames(lines: Path, frames: FrameSource, overlays: Path | None) -> dict[str, int]:
    """The last frame of each file for which everything is written. Later lines are removed."""
    files = {file.name: file for file in frames.files}

    def is_of_this_input(record: dict) -> bool:
        if record['file'] not in files:
            raise refusal_to_resume(lines.parent, 'input')
        return True

    done = cut_back(lines, is_of_this_input)
    if not overlays or not done or (last := files[next(reversed(done))]).is_still:
        return done
    # The encoder of the last video's overlay held some frames back.
    drawn = DrawnFrames(overlays, last.stem)
    return cut_back(lines, lambda line: line['file'] != last.name or drawn.has_next(line['frame']))
