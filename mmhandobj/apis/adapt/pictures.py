"""The frames that the report shows. Each is its name for the user, and its overlays."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...io.images import evenly_spaced, read_image
from .frames import SavedFrame
from .suggestions import doubtful_and_varied
from .task import Task

_COMPARED, _SUGGESTED = 4, 20


def _overlays(task: Task, model: str, paths: Sequence[Path]) -> list[np.ndarray]:
    pairs = zip(paths, task.predict(model, paths), strict=True)
    return [task.draw(read_image(path), prediction) for path, prediction in pairs]


def before_and_after(
    task: Task, model: str, adapted: str, folder: Path, frames: Sequence[SavedFrame]
) -> list[tuple]:
    shown = [frames[index] for index in evenly_spaced(len(frames), _COMPARED)]
    paths = [folder / frame.path for frame in shown]
    overlays = (_overlays(task, each, paths) for each in (model, adapted))
    return list(zip([frame.origin for frame in shown], *overlays, strict=True))


def worth_labelling(
    task: Task, model: str, folder: Path, frames: Sequence[SavedFrame], copies: Path
) -> list[tuple]:
    """The frames that the model is least sure of, which it also copies to the folder `copies`."""
    paths = [folder / frame.path for frame in frames]
    doubts = [*map(task.doubt, task.predict(model, paths))]
    chosen = doubtful_and_varied(doubts, map(read_image, paths), _SUGGESTED)
    copies.mkdir(exist_ok=True)
    for index in chosen:
        shutil.copy(paths[index], copies)
    overlays = _overlays(task, model, [paths[index] for index in chosen])
    return list(zip([frames[index].origin for index in chosen], overlays, strict=True))
