"""The frames that adaptation works on, saved small."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ...datasets.transforms.geometric import resized, size_with_area
from ...io.frames import FrameSource
from ...io.images import write_image
from ...io.output_folder import refusal_to_resume
from ...io.text import parsing, read_json, write_json
from ...structures.frame import Frame
from ...utils.progress import with_progress

HELD_OUT_EVERY = 5
_PIXELS = 640 * 480


@dataclass
class SavedFrame:
    """`path` is relative to the folder of the frames; `origin` is its name for the user."""

    path: str
    origin: str
    held_out: bool


def is_held_out(number: int) -> bool:
    return number % HELD_OUT_EVERY == HELD_OUT_EVERY // 2


def _saved_earlier(listing: Path, source: FrameSource) -> list[SavedFrame]:
    with parsing(listing):
        saved = [SavedFrame(**frame) for frame in read_json(listing)]
    names = {file.name for file in source.files}
    if not all({frame.origin, frame.origin.rpartition(', frame ')[0]} & names for frame in saved):
        raise refusal_to_resume(listing.parents[1], 'input')
    return saved


def _origin(frame: Frame) -> str:
    if frame.time is not None:
        return f'{frame.file}, frame {frame.index}, at {float(frame.time):.1f} s'
    return f'{frame.file}, frame {frame.index}' if frame.index else frame.file


def save_frames(source: FrameSource, count: int, folder: Path) -> list[SavedFrame]:
    """Saves up to `count` frames under `train/` and `held_out/`, unless they are there already."""
    listing = folder / 'frames.json'
    if listing.is_file():
        return _saved_earlier(listing, source)
    saved = []
    for number, frame in enumerate(with_progress(source.sample(count), count)):
        held_out = is_held_out(number)
        path = f'{"held_out" if held_out else "train"}/{number:05d}.jpg'
        pixels = min(_PIXELS, frame.image[..., 0].size)
        write_image(folder / path, resized(frame.image, size_with_area(frame.image.shape, pixels)))
        saved.append(SavedFrame(path, _origin(frame), held_out))
    if saved:
        write_json(listing, [asdict(frame) for frame in saved])
    return saved
