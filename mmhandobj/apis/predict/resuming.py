"""Where an interrupted prediction goes on."""

import json
from pathlib import Path

from ...io.frames import FrameSource
from ...io.text import parsing
from ...visualization.overlay_writer import first_undrawn_frame


def _cut_back(lines: Path, file: str | None = None, frame: int = 0) -> dict[str, int]:
    """Removes a line that was cut short, and all from that frame of that file on."""
    done, length = {}, 0
    with lines.open('a+b') as content, parsing(lines):
        content.seek(0)
        for line in content:
            record = json.loads(line) if line.endswith(b'\n') else None
            if record is None or (record['file'] == file and record['frame'] >= frame):
                break
            done[record['file']], length = record['frame'], length + len(line)
        content.truncate(length)
    return done


def finished_frames(lines: Path, frames: FrameSource, overlays: Path | None) -> dict[str, int]:
    """The last frame of each file for which everything is written. Later lines are removed."""
    done = _cut_back(lines)
    name = next(reversed(done), None)
    last = next((file for file in frames.files if file.name == name), None)
    if overlays and last and last.is_video:  # its encoder held the last frames back
        return _cut_back(lines, name, first_undrawn_frame(overlays / last.stem, frames.stride))
    return done
