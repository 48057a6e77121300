import json
from pathlib import Path

import cv2
import pytest
import torch
from support import changed_parts, run_on_two_ranks, snapshot, weights

from mmhandobj.apis import HandSegInferencer, run_test, run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.demo.run import demo_config
from mmhandobj.engine import UncertaintyWeighting
from mmhandobj.engine.round_log import has_converged
from mmhandobj.structures.pseudo_labels import unpack_pseudo_label
from mmhandobj.utils.device import default_device
from mmhandobj.utils.errors import InputError


def history(cfg):
    return json.loads(Path(cfg.work_dir, 'rounds.json').read_text())['mean_uncertainty']


def adapted(cfg):
    return weights(Path(cfg.work_dir, 'adapted.pth'))


@pytest.mark.parametrize(
    ('uncertainties', 'stops'),
    [([1], False), ([1, 0.89], False), ([1, 0.91], True), ([1, 1.05], True), ([1, 1.2], False),
     ([1, 0.5, 0.44], False), ([1, 0.5, 0.46], True)],
)  # fmt: skip
def test_ten_percent_rule(uncertainties, stops):
    assert has_converged(uncertainties, 0.1) == stops


@pytest.mark.parametrize(
    ('measure', 'expected'), [('variance', [1, 0.75, 0]), ('deviation', [1, 0.5, 0])]
)
def test_weights_are_one_minus_scaled_uncertainty(measure, expected):
    rule = UncertaintyWeighting(measure)
    label, weight = rule(torch.tensor([0.9, 0.5, 0.51]), torch.tensor([0, 0.01, 0.04]))
    assert label.tolist() == [True, False, True]
    assert weight.tolist() == pytest.approx(expected)
    assert rule(torch.ones(2), torch.zeros(2))[1].tolist() == [1, 1]


def test_the_threshold_of_the_labels_can_be_lowered():
    label, _ = UncertaintyWeighting(threshold=0.2)(torch.tensor([0.19, 0.21]), torch.ones(2))
    assert label.tolist() == [False, True]


def test_source_training_changes_segmentor_and_discriminator(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.optim_wrapper.type = str(tmp_path), 'OptimWrapper'
    cfg.optim_wrapper.optimizer.weight_decay = 0
    runner = build_runner(cfg)
    optimizer = runner.build_optim_wrapper(cfg.optim_wrapper)
    before = {name: value.clone() for name, value in runner.model.named_parameters()}
    runner.model.train_step(next(iter(runner.train_dataloader)), optimizer)
    assert changed_parts(before, snapshot(runner.model)) == {
        'backbone',
        'decode_head',
        'shape_prior',
    }


@pytest.mark.parametrize('norm_eval', [False, True])
def test_adaptation_changes_the_segmentor_alone(uma_config, source_checkpoint, norm_eval):
    uma_config.model.adaptation.norm_eval = norm_eval
    uma_config.optim_wrapper.optimizer.weight_decay = 0.1
    run_training(uma_config)
    before, after = weights(source_checkpoint), adapted(uma_config)
    assert changed_parts(before, after) == {'backbone', 'decode_head'}
    statistics = {name: value for name, value in before.items() if 'running_' in name}
    assert bool(changed_parts(statistics, after)) != norm_eval


def test_stops_on_the_rule_and_keeps_that_rounds_weights(uma_config):
    uma_config.custom_hooks[0].tolerance = 1e9
    uma_config.default_hooks.checkpoint.interval = 100
    runner = run_training(uma_config)
    assert runner.epoch == 1
    assert len(history(uma_config)) == 2
    assert not changed_parts(adapted(uma_config), snapshot(runner.model.cpu()))


def test_labels_come_from_the_latest_model(uma_config):
    uma_config.custom_hooks[0].tolerance = 0
    runner = run_training(uma_config)
    view = runner.train_dataloader.dataset.labelling_view()
    image = view[4]
    batch = dict(inputs=[image['inputs']], data_samples=[image['data_samples']])
    (prediction,) = runner.model.test_step(batch)
    packed = cv2.imread(prediction.seg_map_path, cv2.IMREAD_GRAYSCALE)
    label, weight = unpack_pseudo_label(torch.from_numpy(packed))
    variance = prediction.uncertainty.data[0].cpu()
    assert runner.epoch == 3
    assert (label == prediction.pred_sem_seg.data[0].cpu()).float().mean() > 0.999
    assert (weight - (1 - variance / variance.max())).abs().mean() < 0.005


def test_resume_continues_with_the_next_round_and_never_past_the_stop(uma_config):
    uma_config.custom_hooks[0].tolerance = 0
    uma_config.train_cfg.max_epochs = 1
    assert run_training(uma_config, resume=True).iter == 3  # nothing to resume: starts at round 1
    first = history(uma_config)

    uma_config.train_cfg.max_epochs = 2
    assert run_training(uma_config, resume=True).iter == 6
    assert history(uma_config)[:2] == pytest.approx(first, rel=1e-3)
    assert len(history(uma_config)) == 3

    uma_config.train_cfg.max_epochs, uma_config.custom_hooks[0].tolerance = 9, 1e9
    assert run_training(uma_config, resume=True).iter == 6


def test_two_ranks_label_as_one_does(uma_config, tmp_path):
    uma_config.train_cfg.max_epochs = 1
    uma_config.dump(tmp_path / 'uma.py')
    run_on_two_ranks('train', tmp_path / 'uma.py')
    shared = history(uma_config)
    assert len(list(Path(uma_config.work_dir, 'pseudo_labels').iterdir())) == 21
    uma_config.work_dir = str(tmp_path / 'alone')
    with default_device('cpu'):  # as the two ranks: a GPU draws other dropout masks
        run_training(uma_config)
    assert shared[0] == pytest.approx(history(uma_config)[0], rel=1e-4)


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        ({'load_from': None}, 'trained source model'),
        ({'load_from': 'absent.pth'}, 'no such checkpoint'),
        ({'model.adaptation': None}, 'adaptation='),
        ({'model.decode_head.channels': 8}, 'does not fit'),
        ({'custom_hooks': []}, 'needs a UMAHook'),
    ],
)
def test_unsound_setups_are_refused(uma_config, options, message):
    uma_config.merge_from_dict(options)
    with pytest.raises(InputError, match=message):
        run_training(uma_config)


def test_a_teacher_labels_for_an_untrained_model(uma_config, source_checkpoint):
    uma_config.load_from, uma_config.train_cfg.max_epochs = None, 1
    uma_config.custom_hooks[0].update(teacher=str(source_checkpoint), views=dict(flip=True))
    run_training(uma_config)
    label = cv2.imread(f'{uma_config.work_dir}/pseudo_labels/0000004.png', 0) % 2
    frame = cv2.imread(f'{uma_config.train_dataloader.dataset.images}/0004.png')
    plain, mirrored = HandSegInferencer(source_checkpoint).stream([frame, frame[:, ::-1]])
    agreed = plain['mask'] == mirrored['mask'][:, ::-1]
    assert label.any()
    assert (label == plain['mask'])[agreed].mean() > 0.999


def test_each_round_is_scored_and_drawn(uma_config):
    uma_config.custom_hooks[0].tolerance, uma_config.train_cfg.max_epochs = 0, 2
    uma_config.update(val_dataloader=uma_config.test_dataloader, val_cfg=dict(type='ValLoop'))
    uma_config.val_evaluator = uma_config.test_evaluator
    run_training(uma_config)
    scores = json.loads(Path(uma_config.work_dir, 'rounds.json').read_text())['scores']
    assert len(scores) == 3
    assert scores[0] == run_test(uma_config, uma_config.load_from)
    assert cv2.imread(f'{uma_config.work_dir}/rounds.png').shape[1] == 3 * 130 - 2


def test_adaptation_helps_on_the_synthetic_target(uma_config, source_checkpoint):
    uma_config.custom_hooks[0].tolerance, uma_config.train_cfg.max_epochs = 0, 8
    run_training(uma_config)
    before = run_test(uma_config, source_checkpoint)['hand/IoU']
    after = run_test(uma_config, Path(uma_config.work_dir, 'adapted.pth'))['hand/IoU']
    assert after > before
