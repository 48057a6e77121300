"""Algorithm 1 of the UMA paper."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import torch
from mmengine.dataset import DefaultSampler
from mmengine.dist import all_reduce, barrier, is_main_process
from mmengine.hooks import Hook
from mmengine.runner import EpochBasedTrainLoop, Runner
from mmseg.registry import HOOKS, TASK_UTILS
from torch.utils.data import DataLoader

from ..checkpoints import load_all_weights
from ..datasets.segmentation import TargetImageDataset, target_datasets
from ..io.images import evenly_spaced, read_image, write_image
from ..models.segmentors import HandSegmentor
from ..models.segmentors.views import Views
from ..structures.pseudo_labels import pack_pseudo_label
from ..utils.errors import InputError
from .checkpoint_fit_hook import bare_model
from .grabcut import refined_mask
from .labeller import Estimate, estimates
from .mask_teachers import load_mask_teacher
from .round_log import RoundLog, draw_round, has_converged


@HOOKS.register_module()
class UMAHook(Hook):
    """Adapts a segmentor to unlabelled images; each epoch is a round of self-training.

    It writes to the work directory: `pseudo_labels/`, `rounds.json`, `rounds.png` and, at the
    end, `adapted.pth`.

    Args:
        rule: Makes labels and weights from predictions. By default `UncertaintyWeighting`.
        tolerance: Stop once a round changes the mean uncertainty by less than this share.
            With 0, all `max_epochs` rounds run.
        views: `Views` options: labels come from the mean over these flips and scales.
        teacher: A zoo name, a checkpoint or `sam`, to label the images once, in place of the model.
        grabcut: Refine each label with GrabCut, and give all of its pixels full weight. The
            image's colours are evidence that the model lacks, which self-training can add to it.
    """

    def __init__(
        self,
        rule: dict | None = None,
        tolerance: float = 0.1,
        views: dict | None = None,
        teacher: str | None = None,
        grabcut: bool = False,
    ) -> None:
        self.rule = TASK_UTILS.build(rule or {}, default_args=dict(type='UncertaintyWeighting'))
        self.tolerance = tolerance
        self.views = Views(**views) if views else None
        self.teacher = teacher
        self.grabcut = grabcut
        self.log = RoundLog()
        self._has_weights = False

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        load_all_weights(bare_model(runner), checkpoint)
        self._has_weights = True
        self.log = RoundLog(**checkpoint.get('meta', {}).get('uma_rounds', {}))

    def before_save_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        checkpoint['meta']['uma_rounds'] = asdict(self.log)

    def before_train(self, runner: Runner) -> None:
        self._check_setup(runner)
        (self._target,) = target_datasets(runner.train_dataloader.dataset)
        self._target.label_dir = Path(runner.work_dir, 'pseudo_labels')
        # Labelling is deterministic, so a resumed run gets back the labels that it had.
        if self.teacher:
            teacher = load_mask_teacher(self.teacher)
            view = self._target.labelling_view(teacher.file_pipeline)
            self._write_labels(runner, teacher.model, view, finished_rounds=0)
        self._finish_round(runner, runner.epoch)
        if runner.val_loop is not None:
            runner.val_loop.run()

    def after_train_epoch(self, runner: Runner) -> None:
        self._finish_round(runner, runner.epoch + 1)

    def after_val_epoch(self, runner: Runner, metrics: dict | None = None) -> None:
        self.log.scores[runner.epoch :] = [{k: float(v) for k, v in (metrics or {}).items()}]
        if is_main_process():
            self.log.write(Path(runner.work_dir))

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
        if not (self._has_weights or self.teacher):
            raise InputError('adaptation starts from a trained source model: set `load_from`')
        if not getattr(bare_model(runner), 'adaptation', None):
            raise InputError('UMAHook needs a hand segmentor with `adaptation=dict(...)` set')
        if not isinstance(runner.train_loop, EpochBasedTrainLoop):
            raise InputError('UMAHook needs an EpochBasedTrainLoop: each epoch is a round')
        if len(target_datasets(runner.train_dataloader.dataset)) != 1:
            raise InputError('UMAHook needs one TargetImageDataset in the training set')

    @staticmethod
    def _estimates(
        runner: Runner, model: HandSegmentor, view: TargetImageDataset, views: Views | None
    ) -> Iterator[Estimate]:
        """The model's predictions for this rank's share of the images."""
        sampler = DefaultSampler(view, shuffle=False, seed=0, round_up=False)
        training = runner.train_dataloader
        workers = min(training.num_workers, len(sampler) // 128)  # workers are slow to start
        loader: DataLoader = DataLoader(
            view, training.batch_size, sampler=sampler, num_workers=workers, collate_fn=list
        )
        yield from estimates(model, loader, views)

    def _write_labels(
        self, runner: Runner, model: HandSegmentor, view: TargetImageDataset, finished_rounds: int
    ) -> float:
        """Writes this rank's pseudo-labels, and returns the sum of their mean uncertainties."""
        first_look = self._estimates(runner, model, view, self.views)
        self.rule.fit((estimate.probs for estimate in first_look), finished_rounds)
        total = 0.0
        for sample, probs, variance in self._estimates(runner, model, view, self.views):
            label, weight = self.rule(probs, variance)
            if self.grabcut:
                label = refined_mask(read_image(sample.img_path), probs)
                weight = torch.ones_like(weight)
            write_image(sample.seg_map_path, pack_pseudo_label(label, weight).cpu().numpy())
            total += self.rule.uncertainty(variance).mean().item()
        barrier()  # any rank may train on any label
        return total

    def _relabel(self, runner: Runner, finished_rounds: int) -> float:
        """Renews the pseudo-labels, unless a teacher made them. Returns the mean uncertainty."""
        model, view = bare_model(runner), self._target.labelling_view()
        if self.teacher:
            # Only the log and the stop rule need the model's own predictions, so a sample will do.
            view = view.get_subset(evenly_spaced(len(view), 64))
            own = self._estimates(runner, model, view, None)
            total = sum(self.rule.uncertainty(each.variance).mean().item() for each in own)
        else:
            total = self._write_labels(runner, model, view, finished_rounds)
        shared = torch.tensor([total], dtype=torch.float64)
        all_reduce(shared)
        return shared.item() / len(view)

    def _finish_round(self, runner: Runner, finished_rounds: int) -> None:
        uncertainty = self._relabel(runner, finished_rounds)
        self.log.mean_uncertainty[finished_rounds:] = [uncertainty]
        converged = has_converged(self.log.mean_uncertainty, self.tolerance)
        runner.train_loop.stop_training = converged
        verdict = f'; it changed by under {self.tolerance:.0%}, so this is the last' * converged
        runner.logger.info(f'Round {finished_rounds}: mean uncertainty {uncertainty:.3g}{verdict}')
        if is_main_process():
            folder, view = Path(runner.work_dir), self._target.labelling_view()
            self.log.write(folder)
            shown = [view[index] for index in evenly_spaced(len(view), 3)]
            draw_round(folder, finished_rounds, estimates(bare_model(runner), [shown]))
