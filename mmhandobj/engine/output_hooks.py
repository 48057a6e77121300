"""Hooks that save a mask or a picture for each test image."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmengine.hooks import Hook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..io.frames import unique_stems
from ..io.images import read_image, write_image
from ..visualization.samples import draw_prediction


def _image_names(runner: Runner) -> dict[str, Path]:
    """Maps each test image to its path from the folder that holds them all."""
    dataset = runner.test_dataloader.dataset
    paths = [dataset.get_data_info(index)['img_path'] for index in range(len(dataset))]
    root = os.path.commonpath({Path(path).absolute().parent for path in paths})
    return {path: Path(path).absolute().relative_to(root) for path in paths}


@HOOKS.register_module()
class MaskFileHook(Hook):
    """Saves each test prediction as a PNG of class indices, as mmseg does.

    Unlike mmseg, it mirrors sub-folders, so that images of one name do not overwrite each other.

    Args:
        out_dir: The folder for the files.
    """

    def __init__(self, out_dir: str) -> None:
        self.out_dir = Path(out_dir)

    def before_test(self, runner: Runner) -> None:
        names = _image_names(runner)
        self._stems = dict(zip(names, unique_stems([*names.values()]), strict=True))

    def after_test_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Sequence = ()
    ) -> None:
        for sample in outputs:
            indices = sample.pred_sem_seg.data[0] + sample.get('reduce_zero_label', False)
            path = self.out_dir / f'{self._stems[sample.img_path]}.png'
            write_image(path, indices.byte().cpu().numpy())


@HOOKS.register_module()
class PictureHook(Hook):
    """Draws every test prediction. Its options are those of mmdet's `DetVisualizationHook`.

    Args:
        draw: Without it, the hook does nothing. `--show` and `--show-dir` set it.
        test_out_dir: The folder for the pictures. A relative one is inside the work directory.
        show: Show each picture in a window.
        wait_time: Seconds to show each for; 0 waits for a key.
    """

    def __init__(
        self,
        draw: bool = False,
        test_out_dir: str | None = None,
        show: bool = False,
        wait_time: float = 0.0,
    ) -> None:
        self.draw = draw
        self.test_out_dir = test_out_dir
        self.show = show
        self.wait_time = wait_time

    def before_test(self, runner: Runner) -> None:
        if self.draw:
            self._classes = runner.test_dataloader.dataset.metainfo['classes']
            self._names = _image_names(runner)

    def after_test_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Sequence = ()
    ) -> None:
        for sample in outputs if self.draw else ():
            picture = draw_prediction(read_image(sample.img_path), sample, self._classes)
            name = self._names[sample.img_path]
            if self.test_out_dir is not None:
                # The added suffix keeps a picture from ever replacing the image that it shows.
                write_image(Path(runner.work_dir, self.test_out_dir, f'{name}.vis.jpg'), picture)
            if self.show:
                runner.visualizer.show(picture[..., ::-1], str(name), self.wait_time)
