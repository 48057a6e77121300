import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmengine.hooks import Hook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..datasets.image_files import read_image, write_image
from ..visualization.samples import draw_prediction


@HOOKS.register_module()
class PictureHook(Hook):
    """Draws every test prediction. Its options are those of mmdet's `DetVisualizationHook`."""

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
            dataset = runner.test_dataloader.dataset
            self._classes = dataset.metainfo['classes']
            paths = (dataset.get_data_info(i)['img_path'] for i in range(len(dataset)))
            self._image_root = os.path.commonpath({Path(p).absolute().parent for p in paths})

    def after_test_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Sequence = ()
    ) -> None:
        for sample in outputs if self.draw else ():
            picture = draw_prediction(read_image(sample.img_path), sample, self._classes)
            name = Path(sample.img_path).absolute().relative_to(self._image_root)
            if self.test_out_dir is not None:
                # The added suffix keeps a picture from ever replacing the image that it shows.
                write_image(Path(runner.work_dir, self.test_out_dir, f'{name}.vis.jpg'), picture)
            if self.show:
                runner.visualizer.show(picture[..., ::-1], str(name), self.wait_time)
