"""What each round of adaptation did, as data and as a picture."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import cv2

from ..io.images import read_image, write_image
from ..io.text import write_json
from ..structures.format_version import FORMAT_VERSION
from ..visualization.layout import grid, put_label
from ..visualization.masks import draw_uncertainty
from .labeller import Estimate

_TILE = (128, 96)


def has_converged(history: list[float], tolerance: float) -> bool:
    """Whether the last round changed the mean uncertainty by less than the share `tolerance`.

    This is line 5 of the UMA paper's Algorithm 1. `history` has a value for rounds 0, 1, ...
    """
    return len(history) > 1 and abs(history[-1] - history[-2]) < tolerance * history[-2]


@dataclass
class RoundLog:
    """Entry k of each list is the state after k rounds. `scores` needs a validation set."""

    mean_uncertainty: list[float] = field(default_factory=list)
    scores: list[dict[str, float]] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        write_json(folder / 'rounds.json', dict(format_version=FORMAT_VERSION, **asdict(self)))


def draw_round(folder: Path, finished_rounds: int, frames: Iterable[Estimate]) -> None:
    """Adds a column of masks and their uncertainty to `rounds.png`."""
    tiles = []
    for _, probs, variance in frames:
        mask = cv2.cvtColor(255 * (probs > 0.5).byte().cpu().numpy(), cv2.COLOR_GRAY2BGR)
        for picture in (mask, draw_uncertainty(variance.cpu().numpy())):
            tiles.append(cv2.resize(picture, _TILE, interpolation=cv2.INTER_AREA))
    paths = [folder / 'rounds' / f'{number}.png' for number in range(finished_rounds + 1)]
    write_image(paths[-1], put_label(grid(tiles, 1), f'round {finished_rounds}'))
    columns = [read_image(path) for path in paths if path.is_file()]
    write_image(folder / 'rounds.png', grid(columns, len(columns)))
