"""Algorithm 1 of the UMA paper."""

from collections.abc import Iterator
from pathlib import Path

import torch
from mmengine.dist import all_reduce, is_main_process
from mmengine.hooks import Hook
from mmengine.runner import EpochBasedTrainLoop, Runner
from mmseg.registry import HOOKS, TASK_UTILS
from torch import Tensor

from ..checkpoints import load_all_weights
from ..datasets import TargetImageDataset
from ..datasets.image_files import write_image
from ..datasets.pseudo_labels import pack_pseudo_label
from ..datasets.text_files import write_json
from ..errors import InputError
from ..models.segmentors.hand_segmentor import undo_padding_and_flip
from .checkpoint_fit_hook import bare_model


def has_converged(history: list[float], tolerance: float) -> bool:
    """Line 5 of Algorithm 1, on the mean uncertainty after rounds 0, 1, ..."""
    return len(history) > 1 and abs(history[-1] - history[-2]) < tolerance * history[-2]


@HOOKS.register_module()
class UMAHook(Hook):
    """Adapts a trained segmentor to unlabelled images; each epoch is a round of self-training.

    It writes to the work directory: `pseudo_labels/`, `rounds.json` (the mean uncertainty after
    each round) and, at the end, `adapted.pth`.

    Args:
        rule: Makes labels and weights from predictions. By default `UncertaintyWeighting`.
        tolerance: Stop once a round changes the mean uncertainty by less than this share.
            With 0, all `max_epochs` rounds run.
    """

    def __init__(self, rule: dict | None = None, tolerance: float = 0.1) -> None:
        self.rule = TASK_UTILS.build(rule or {}, default_args=dict(type='UncertaintyWeighting'))
        self.tolerance = tolerance
        self.history: list[float] = []
        self._has_weights = False

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        load_all_weights(bare_model(runner), checkpoint)
        self._has_weights = True
        self.history = list(checkpoint.get('meta', {}).get('uma_uncertainty', []))

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        checkpoint['meta']['uma_uncertainty'] = list(self.history)

    def before_train(self, runner: Runner) -> None:
        self._check_setup(runner)
        train_loader = runner.train_dataloader
        train_loader.dataset.label_dir = Path(runner.work_dir, 'pseudo_labels')
        self._loader = runner.build_dataloader(
            dict(
                dataset=train_loader.dataset.labelling_view(),
                sampler=dict(type='DefaultSampler', shuffle=False, round_up=False),
                batch_size=train_loader.batch_size,
                num_workers=train_loader.num_workers,
            ),
            seed=runner.seed,
        )
        # Labelling is deterministic, so a resumed run gets back the labels that it had.
        self._label(runner, finished_rounds=runner.epoch)

    def after_train_epoch(self, runner: Runner) -> None:
        self._label(runner, finished_rounds=runner.epoch + 1)

    def after_train(self, runner: Runner) -> None:
        runner.save_checkpoint(
            runner.work_dir,
            'adapted.pth',
            save_optimizer=False,
            save_param_scheduler=False,
            meta=dict(epoch=runner.epoch),
        )
        runner.logger.info(f'Saved round {runner.epoch} as {Path(runner.work_dir, "adapted.pth")}')

    def _check_setup(self, runner: Runner) -> None:
        if not self._has_weights:
            raise InputError('adaptation starts from a trained source model: set `load_from`')
        if not getattr(bare_model(runner), 'adaptation', None):
            raise InputError('UMAHook needs a hand segmentor with `adaptation=dict(...)` set')
        if not isinstance(runner.train_loop, EpochBasedTrainLoop):
            raise InputError('UMAHook needs an EpochBasedTrainLoop: each epoch is a round')
        if not isinstance(runner.train_dataloader.dataset, TargetImageDataset):
            raise InputError('UMAHook needs a TargetImageDataset as the training set')

    def _predictions(self, runner: Runner) -> Iterator[tuple[str, Tensor, Tensor]]:
        """Yields the label path, probability and variance of each of this rank's images."""
        model = bare_model(runner)
        for batch in self._loader:
            batch = model.data_preprocessor(batch, False)
            estimates = model.estimate(batch['inputs'])
            for maps, sample in zip(estimates, batch['data_samples'], strict=True):
                probs, variance = undo_padding_and_flip(maps, sample.metainfo)
                yield sample.seg_map_path, probs, variance

    def _label(self, runner: Runner, finished_rounds: int) -> None:
        total = torch.zeros(1, dtype=torch.float64)
        for path, probs, variance in self._predictions(runner):
            write_image(path, pack_pseudo_label(*self.rule(probs, variance)).cpu().numpy())
            total += self.rule.uncertainty(variance).mean().item()
        all_reduce(total)  # also holds each rank until all labels are written
        uncertainty = total.item() / len(self._loader.dataset)
        self.history[finished_rounds:] = [uncertainty]

        converged = has_converged(self.history, self.tolerance)
        runner.train_loop.stop_training = converged
        verdict = f'; it changed by under {self.tolerance:.0%}, so this is the last' * converged
        runner.logger.info(f'Round {finished_rounds}: mean uncertainty {uncertainty:.3g}{verdict}')
        if is_main_process():
            write_json(Path(runner.work_dir, 'rounds.json'), dict(mean_uncertainty=self.history))
