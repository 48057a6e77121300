import copy
import json
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import torch
from mmdet.models.detectors import soft_teacher
from mmdet.structures import DetDataSample
from mmengine.structures import InstanceData
from scenes import scenes_config, semi_config
from support import build, changed_parts, detection_batch, run_on_two_ranks, weights

from mmhandobj.apis import run_test, run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.engine.predictor import Predictor
from mmhandobj.io.images import read_image
from mmhandobj.models.box_precision import projecting_in_fp32
from mmhandobj.models.detectors import teacher_student
from mmhandobj.utils.errors import InputError


def role(state, name):
    return {k.removeprefix(f'{name}.'): v for k, v in state.items() if k.startswith(f'{name}.')}


def logged(cfg):
    (scalars,) = Path(cfg.work_dir).glob('*/vis_data/scalars.json')
    return [json.loads(line) for line in scalars.read_text().splitlines()]


@pytest.fixture(scope='module', params=['unbiased-teacher', 'soft-teacher'])
def run(request, scenes_dir, detector_checkpoint, tmp_path_factory):
    cfg = semi_config(scenes_dir, tmp_path_factory.mktemp('semi'), request.param)
    cfg.load_from = str(detector_checkpoint)
    cfg.model.semi_train_cfg.cls_pseudo_thr = 0.5
    run_training(cfg)
    return cfg, [weights(f'{cfg.work_dir}/iter_{step}.pth') for step in (1, 2, 3, 4)]


def test_the_teacher_waits_out_the_burn_in_then_averages_everything(run):
    _, (first, burnt_in, third, fourth) = run
    assert changed_parts(first, burnt_in) == {'student'}
    assert (burnt_in['has_teacher'], third['has_teacher']) == (False, True)
    for teacher, after in [(role(burnt_in, 'student'), third), (role(third, 'teacher'), fourth)]:
        for name, student in role(after, 'student').items():
            averaged = student.is_floating_point()
            expected = 0.75 * teacher[name] + 0.25 * student if averaged else student
            torch.testing.assert_close(after[f'teacher.{name}'], expected)
    assert not torch.equal(*(s['teacher.backbone.net.bn1.running_mean'] for s in (third, fourth)))


def test_pseudo_boxes_are_logged_and_train_what_the_method_says(run):
    cfg, _ = run
    log = logged(cfg)
    assert not any(key.startswith(('unsup', 'pseudo')) for key in log[1])
    assert log[2]['pseudo_boxes_per_image'] > 1
    expected = {'unsup_loss_rpn_cls', 'unsup_loss_cls'}
    if cfg.model.type == 'BurnInSoftTeacher':
        expected |= {'unsup_loss_rpn_bbox', 'unsup_loss_bbox'}
    assert {key for key in log[2] if key.startswith('unsup_loss')} == expected


@pytest.mark.parametrize(('step', 'who'), [(2, 'student'), (4, 'teacher')])
def test_its_checkpoints_predict_and_test_directly(run, scenes_dir, tmp_path, step, who):
    cfg, states = run
    checkpoint = f'{cfg.work_dir}/iter_{step}.pth'
    alone = torch.load(scenes_dir / 'overfit/iter_300.pth')
    torch.save(dict(alone, state_dict=role(states[step - 1], who)), tmp_path / 'alone.pth')
    plain = Predictor(tmp_path / 'alone.pth')
    images = [read_image(scenes_dir / 'images/0.png')]
    expected, found = (
        model.data_samples(images)[0].pred_instances for model in (plain, Predictor(checkpoint))
    )
    torch.testing.assert_close(found.scores, expected.scores)
    paired, single = semi_config(scenes_dir, tmp_path), scenes_config(scenes_dir, tmp_path)
    paired.model = cfg.model
    assert run_test(paired, checkpoint) == run_test(single, checkpoint)


def test_validation_scores_the_student_until_there_is_a_teacher(
    scenes_dir, detector_checkpoint, tmp_path
):
    cfg = semi_config(scenes_dir, tmp_path)
    cfg.val_dataloader, cfg.val_evaluator, cfg.val_cfg = cfg.test_dataloader, cfg.test_evaluator, {}
    runner = build_runner(cfg)
    runner.model.student.load_state_dict(weights(detector_checkpoint))
    assert runner.val()['det/mAP'] > 0.9
    runner.model.has_teacher.fill_(True)
    assert runner.val()['det/mAP'] < 0.5  # the untrained teacher


def test_resuming_keeps_the_teacher(run, tmp_path):
    cfg, states = run
    resumed = cfg.copy()
    resumed.work_dir = str(tmp_path)
    run_training(resumed, resume=f'{cfg.work_dir}/iter_3.pth')
    last, name = weights(tmp_path / 'iter_4.pth'), 'rpn_head.rpn_conv.weight'
    expected = 0.75 * states[2][f'teacher.{name}'] + 0.25 * last[f'student.{name}']
    torch.testing.assert_close(last[f'teacher.{name}'], expected)


@pytest.mark.parametrize('method', ['unbiased-teacher', 'soft-teacher'])
def test_two_ranks_without_any_pseudo_box(scenes_dir, tmp_path, method):
    cfg = semi_config(scenes_dir, tmp_path, method)
    cfg.model.detector.test_cfg.rcnn.score_thr = 1.0
    cfg.dump(tmp_path / 'semi.py')
    run_on_two_ranks('train', tmp_path / 'semi.py')
    last = logged(cfg)[-1]
    assert (last['step'], last['pseudo_boxes_per_image']) == (4, 0)
    assert np.isfinite(last['loss'])


def test_pseudo_boxes_pass_the_threshold_and_move_to_the_students_view(scenes_dir, tmp_path):
    model = build(semi_config(scenes_dir, tmp_path).model, 'mmdet')
    seen = DetDataSample(metainfo=dict(homography_matrix=np.diag([2.0, 2, 1])))
    seen.pred_instances = InstanceData(
        bboxes=torch.tensor([[20.0, 20, 40, 60], [0, 0, 10, 10]]),
        labels=torch.tensor([0, 1]),
        scores=torch.tensor([0.71, 0.69]),
    )
    mirror = np.array([[-1.0, 0, 100], [0, 1, 0], [0, 0, 1]])
    view = DetDataSample(metainfo=dict(homography_matrix=mirror, img_shape=(50, 100)))
    model.project_pseudo_instances([seen], [view])
    assert view.gt_instances.bboxes.tolist() == [[80, 10, 90, 30]]


def test_an_epoch_loop_is_refused(scenes_dir, tmp_path):
    cfg = semi_config(scenes_dir, tmp_path)
    cfg.train_cfg, cfg.param_scheduler = dict(by_epoch=True, max_epochs=1), None
    with pytest.raises(InputError, match='never ends'):
        build_runner(cfg).train()


@pytest.mark.parametrize(('norm_eval', 'passes'), [(True, [4]), (False, [2, 2])])
def test_the_student_sees_both_branches_in_one_pass_where_that_is_the_same(
    scenes_dir, tmp_path, monkeypatch, norm_eval, passes
):
    cfg = semi_config(scenes_dir, tmp_path)
    cfg.model.detector.backbone.norm_eval, cfg.model.semi_train_cfg.cls_pseudo_thr = norm_eval, 0.1
    model, seen = build(cfg.model, 'mmdet').train(), []
    model.has_teacher.fill_(True)
    model.student.backbone.register_forward_pre_hook(lambda _, x: seen.append(len(x[0])))
    views = {n: detection_batch([(96, 128)] * 2) for n in ('sup', 'unsup_teacher', 'unsup_student')}
    batch = {key: {name: views[name][key] for name in views} for key in views['sup']}

    def losses():
        torch.manual_seed(0)
        return model(**model.data_preprocessor(copy.deepcopy(batch), True), mode='loss')

    joined = losses()
    assert seen == passes
    monkeypatch.setattr(teacher_student, '_features_in_one_pass', lambda *_: nullcontext())
    torch.testing.assert_close(joined, losses(), rtol=1e-3, atol=1e-4)


def test_pseudo_boxes_keep_their_precision_under_autocast():
    box = torch.tensor([[601.0, 0, 603, 2]])  # bf16 has only multiples of 4 here
    stock = soft_teacher.bbox_project
    with torch.autocast('cpu', torch.bfloat16), projecting_in_fp32():
        assert torch.equal(soft_teacher.bbox_project(box, torch.eye(3)), box)
    assert soft_teacher.bbox_project is stock
