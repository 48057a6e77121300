"""A rolling pool of decoded backgrounds, since decoding one costs several times a mix."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from mmengine.dist import get_dist_info
from torch.utils.data import get_worker_info

from ...io.images import read_image

# Enough that the images of a batch seldom share a background, and few enough to fill quickly.
_POOL_SIZE = 16
_MAX_WORKERS = 256


def random_cover(
    image: np.ndarray, height: int, width: int, rng: np.random.Generator
) -> np.ndarray:
    """Resizes a random one of the largest crops of that aspect ratio, so nothing is squashed."""
    full_height, full_width = image.shape[:2]
    scale = min(full_height / height, full_width / width)
    h, w = max(1, round(height * scale)), max(1, round(width * scale))
    top, left = rng.integers(full_height - h + 1), rng.integers(full_width - w + 1)
    return cv2.resize(image[top : top + h, left : left + w], (width, height))


class SharedShuffle:
    """An endless series of shuffles of `range(length)`, dealt out to all loader processes in turn.

    Loader workers are started anew for each epoch. The seed and each worker's position are in
    shared memory, so that the next epoch goes on through the same shuffle and leaves no index out.
    """

    def __init__(self, length: int) -> None:
        self.length = length
        # Read now: a spawned loader worker is outside the process group.
        self._rank, self._ranks = get_dist_info()
        self._seed = torch.tensor(-1).share_memory_()
        self._positions = torch.zeros(_MAX_WORKERS, dtype=torch.long).share_memory_()
        self._shuffle_number, self._shuffle = -1, np.arange(length)

    def __setstate__(self, state: dict) -> None:
        """A deep copy, such as mmengine makes of a dataset in a config, must be shared again."""
        vars(self).update(state)
        self._seed.share_memory_()
        self._positions.share_memory_()

    def next_index(self) -> int:
        worker = get_worker_info()
        worker_id, workers = (worker.id, worker.num_workers) if worker else (0, 1)
        if self._seed < 0:
            # All workers of an epoch compute the same value, so it does not matter which is first.
            self._seed.fill_(worker.seed - worker.id if worker else np.random.randint(2**31))
        position = self._positions[worker_id % _MAX_WORKERS]
        turn = (int(position) * workers + worker_id) * self._ranks + self._rank
        position += 1
        number, offset = divmod(turn, self.length)
        if number != self._shuffle_number:
            rng = np.random.default_rng([int(self._seed), number])
            self._shuffle_number, self._shuffle = number, rng.permutation(self.length)
        return int(self._shuffle[offset])


@dataclass
class _Background:
    image: np.ndarray
    uses_left: int
    # The last crop that was asked for, which serves again while the images keep their size.
    resized: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.image.nbytes + self.resized.nbytes


class BackgroundPool:
    """Draws backgrounds from a few decoded ones, and replaces each after `reuse` draws.

    Args:
        paths: The image files, which enter the pool in shuffled order.
        reuse: The number of draws that each decoding serves.
        max_bytes: The pool stops growing at this size, but always holds one background.
    """

    def __init__(self, paths: list[str], reuse: int, max_bytes: float) -> None:
        self.paths = paths
        self.reuse = reuse
        self.max_bytes = max_bytes
        self._order = SharedShuffle(len(paths))
        self._backgrounds: list[_Background] = []
        self._worker_seed: int | None = None

    @property
    def nbytes(self) -> int:
        return sum(background.nbytes for background in self._backgrounds)

    def _has_room(self) -> bool:
        """Whether one more background, as large as the largest so far, would fit."""
        largest = max((background.nbytes for background in self._backgrounds), default=0)
        return self.nbytes + largest <= self.max_bytes or not self._backgrounds

    def draw(self, height: int, width: int, rng: np.random.Generator) -> np.ndarray:
        """A uint8 BGR background of that size. The pool keeps it, so it must not be changed."""
        worker = get_worker_info()
        if worker and worker.seed != self._worker_seed:  # each would repeat its parent's pool
            self._backgrounds, self._worker_seed = [], worker.seed
        count = len(self._backgrounds)
        slot = int(rng.integers(_POOL_SIZE if self._has_room() else count))
        if slot >= count:
            image = read_image(self.paths[self._order.next_index()])
            resized = random_cover(image, height, width, rng)
            self._backgrounds.append(_Background(image, self.reuse, resized))
            slot = count
        background = self._backgrounds[slot]
        if background.resized.shape[:2] != (height, width):
            background.resized = random_cover(background.image, height, width, rng)
        background.uses_left -= 1
        if background.uses_left <= 0:
            del self._backgrounds[slot]
        return background.resized
