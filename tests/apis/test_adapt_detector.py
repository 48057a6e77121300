import json
import shutil

import numpy as np
import pytest
import torch
from support import changed_parts, cli, weights

from mmhandobj.apis import load_config
from mmhandobj.apis.adapt import AdaptOptions, adapt, detectors
from mmhandobj.io.frames import FrameSource
from mmhandobj.structures.detections import Detection, Hand
from mmhandobj.structures.frame import Frame
from mmhandobj.structures.frame_result import FrameResult
from mmhandobj.utils.config_parts import find_part


@pytest.fixture
def frames(scenes_dir, tmp_path, monkeypatch):
    """Sixteen frames, and a short recipe that keeps the colours by which the scenes differ."""

    def short_recipe(path):
        cfg = load_config(path, {'train_cfg.max_iters': 100, 'teacher_iters': 100})
        cfg.optim_wrapper.optimizer.lr = 2e-3
        pipeline = cfg.train_dataloader.dataset.pipeline
        find_part(pipeline, 'RandomInstanceWarp').update(zoom=(1.2, 1.2), degrees=0, stretch=1)
        pipeline.remove(find_part(pipeline, 'PhotometricJitter'))
        return cfg

    monkeypatch.setattr(detectors, 'load_config', short_recipe)
    for name in 'ab':
        shutil.copytree(scenes_dir / 'images', tmp_path / 'frames' / name)
    return tmp_path / 'frames'


@pytest.fixture
def weak_detector(detector_checkpoint, tmp_path):
    """The scenes' detector, made to draw its boxes too large."""
    checkpoint = torch.load(detector_checkpoint)
    checkpoint['state_dict']['roi_head.bbox_head.fc_reg.bias'][2:] += 2
    torch.save(checkpoint, tmp_path / 'weak.pth')
    return str(tmp_path / 'weak.pth')


def test_a_detector_learns_from_its_teacher(frames, weak_detector, detector_checkpoint, tmp_path):
    options = AdaptOptions(weak_detector, str(detector_checkpoint))
    outcome = adapt(FrameSource(frames), tmp_path / 'out', options)
    assert outcome.unchanged_because is None
    assert outcome.agreement_after > outcome.agreement_before + 0.05
    assert 'roi_head' in changed_parts(
        weights(weak_detector), weights(tmp_path / 'out/adapted.pth')
    )


def test_a_detector_learns_from_labels_and_resumes_only_on_the_same(
    frames, weak_detector, scenes_dir, tmp_path, capsys
):
    shutil.copytree(scenes_dir / 'images', tmp_path / 'labels/images')
    labels = shutil.copy(scenes_dir / 'train.json', tmp_path / 'labels/annotations.json')
    command = (
        'adapt',
        frames,
        '--model',
        weak_detector,
        '--labels',
        labels,
        '--out',
        tmp_path / 'out',
    )
    cli(*command)
    assert 'Adapted' in capsys.readouterr().out
    assert 'With the held-out labels' in (tmp_path / 'out/report.html').read_text()
    labels.write_text(labels.read_text().replace('"left"', '"right"'))
    with pytest.raises(SystemExit, match='another labels'):
        cli(*command, '--resume')


@pytest.mark.parametrize(
    ('change', 'message'),
    [
        (lambda coco: coco.update(images=coco['images'][:4], annotations=[]), '5 frames or more'),
        (lambda coco: coco.update(annotations=[]), 'no hand to train on'),
        (lambda coco: coco['categories'][0].update(name='glove'), 'glove'),
        (lambda coco: coco['images'][2].update(file_name='gone.png'), 'gone.png'),
    ],
)
def test_bad_labels_are_refused_before_any_work(change, message, frames, scenes_dir, tmp_path):
    coco = json.loads((scenes_dir / 'train.json').read_text())
    change(coco)
    shutil.copytree(scenes_dir / 'images', tmp_path / 'images')
    (tmp_path / 'labels.json').write_text(json.dumps(coco))
    options = '--model', 'hand-object-fast', '--teacher', 'self', '--out', tmp_path / 'out'
    with pytest.raises(SystemExit, match=message):
        cli('adapt', frames, '--labels', tmp_path / 'labels.json', *options)
    assert not (tmp_path / 'out').exists()


def test_the_overlap_counts_missed_and_false_boxes():
    frame, overlap = (
        Frame('', 0, np.zeros((10, 100, 3)), None, ''),
        detectors.DetectorTask().overlap,
    )
    first, second = (Hand(bbox=(x, 0, x + 10, 10), score=1) for x in (0, 50))
    cup = Detection(bbox=(20, 0, 30, 10), score=1)
    both = FrameResult(frame, [first, second], [cup])
    assert overlap(FrameResult(frame, [second, first], [cup]), both)[0] == 1
    assert overlap(FrameResult(frame, [first]), both)[0] == 0.5
    assert overlap(FrameResult(frame), both)[0] == 0
    assert overlap(both, FrameResult(frame))[1] == 0.2
    assert overlap(FrameResult(frame), FrameResult(frame))[1] == 0
