import shutil

import numpy as np
import pytest
import torch
from support import changed_parts, cli, snapshot, weights

from mmhandobj.apis import HandSegInferencer, OnlineAdapter
from mmhandobj.apis.adapt import AdaptOptions, adapt, guard, segmentors
from mmhandobj.apis.adapt.suggestions import doubtful_and_varied
from mmhandobj.apis.adapt.teachers import choose_teacher
from mmhandobj.engine.labeller import Estimate
from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import list_images, read_image, write_image


@pytest.fixture
def weak_checkpoint(source_checkpoint, tmp_path):
    """The source model, made to find too little."""
    checkpoint = torch.load(source_checkpoint)
    checkpoint['state_dict']['decode_head.conv_seg.bias'] -= 4
    torch.save(checkpoint, tmp_path / 'weak.pth')
    return tmp_path / 'weak.pth'


@pytest.fixture
def unsure_teachers_count(monkeypatch):
    """The tests' source model is trained too briefly to be sure of anything."""
    monkeypatch.setattr(segmentors, '_MAX_DOUBT', 1)


@pytest.mark.usefixtures('unsure_teachers_count')
def test_a_weak_model_learns_from_its_teacher(
    demo_dir, source_checkpoint, weak_checkpoint, tmp_path
):
    (tmp_path / 'in').mkdir()
    for number, path in enumerate(list_images(demo_dir / 'data/source/train')):
        shutil.copy(path, tmp_path / 'in' / f'<b>{number}.png')
    options = AdaptOptions(str(weak_checkpoint), str(source_checkpoint))
    outcome = adapt(FrameSource(tmp_path / 'in'), tmp_path / 'out', options)
    assert outcome.unchanged_because is None
    assert outcome.agreement_after > outcome.agreement_before + 0.05
    assert changed_parts(weights(weak_checkpoint), weights(tmp_path / 'out/adapted.pth')) == {
        'backbone',
        'decode_head',
    }
    report = (tmp_path / 'out/report.html').read_text()
    assert '&lt;b&gt;' in report
    assert '<b>' not in report
    assert report.count('<img') == 1 + 2 * 4 + len(list_images(tmp_path / 'out/to_label'))

    resumed = adapt(FrameSource(tmp_path / 'in'), tmp_path / 'out', options, resume=True)
    assert resumed.agreement_after == outcome.agreement_after


def test_frames_without_hands_leave_the_model_as_it_was(tmp_path, capsys):
    for number in range(12):
        write_image(tmp_path / f'in/{number}.png', np.full((90, 120, 3), 20 * number, np.uint8))
    cli('adapt', tmp_path / 'in', '--teacher', 'self', '--out', tmp_path / 'out')
    assert 'too few of the frames clearly show a hand' in capsys.readouterr().out
    models = (
        HandSegInferencer(name).model for name in ('hands-fast', tmp_path / 'out/adapted.pth')
    )
    assert not changed_parts(*map(snapshot, models))


def compared(ious, false_area=0.0):
    """The last frame has no hand."""
    return guard.Comparison(np.array([*ious, np.nan]), np.array([np.nan] * 3 + [false_area]))


def test_training_that_gains_nothing_clear_is_discarded():
    before = compared([0.8] * 3)
    assert guard.reason_to_discard(before, compared([0.805] * 3))
    assert guard.reason_to_discard(before, compared([0.95, 0.75, 0.78]))
    assert not guard.reason_to_discard(before, compared([0.82] * 3))


def test_a_model_that_learns_to_see_hands_everywhere_is_discarded():
    def marking(*widths):
        probs = (torch.arange(10.0).expand(10, 10) < width for width in widths)
        return [Estimate(None, each.float(), torch.zeros(10, 10)) for each in probs]

    teacher, compare = marking(8, 8, 0), segmentors.SegmentorTask().compare
    before = compare(marking(4, 4, 0), teacher)
    everywhere = compare(marking(10, 10, 10), teacher)
    assert (before.agreement, everywhere.agreement) == (0.5, 0.8)
    assert 'where its teacher sees none' in guard.reason_to_discard(before, everywhere)
    assert not guard.reason_to_discard(before, compare(marking(10, 10, 0), teacher))


def test_suggested_frames_are_doubtful_but_neither_neighbours_nor_alike():
    doubts, levels = np.full(60, 0.1), np.arange(60) * 4
    doubts[[10, 11, 12, 30, 45, 55]] = 0.9, 0.89, 0.88, 0.8, 0.5, 0.5
    levels[[11, 30, 45, 55]] = 255, levels[10], 140, 240
    images = [np.full((24, 32, 3), level, np.uint8) for level in levels]
    assert doubtful_and_varied(doubts, images, 3) == [10, 55, 45]


def test_only_zoo_models_learn_from_the_zoo_by_default():
    assert choose_teacher('hands-fast', None, 'large') == 'large'
    assert choose_teacher('gloves.pth', None, 'large') == 'gloves.pth'
    assert choose_teacher('hands-fast', 'self', 'large') == 'hands-fast'
    assert choose_teacher('gloves.pth', 'hands-accurate', 'large') == 'hands-accurate'


def test_too_few_frames_and_teachers_of_the_other_kind_are_refused(scenes_dir, tmp_path):
    command = 'adapt', scenes_dir / 'images', '--out', tmp_path
    with pytest.raises(SystemExit, match='10 frames or more, not 8'):
        cli(*command, '--teacher', 'self')
    with pytest.raises(SystemExit, match='not a hand segmentor'):
        cli(*command, '--teacher', 'hand-object-fast')
    for teacher in ('hands-fast', 'sam'):
        with pytest.raises(SystemExit, match='not a detector'):
            cli(*command, '--model', 'hand-object-fast', '--teacher', teacher)
    assert not list(tmp_path.iterdir())


def test_held_out_labels_show_harm_and_nonsense():
    before = compared([0.8] * 3)
    assert not guard.reason_to_distrust_teacher(before, compared([0.9, 0.7, 0.79]))
    assert 'better than' in guard.reason_to_distrust_teacher(before, compared([0.75, 0.7, 0.79]))
    assert 'check the labels' in guard.reason_to_distrust_teacher(*[compared([0.1] * 3)] * 2)


@pytest.mark.usefixtures('unsure_teachers_count')
def test_labels_mend_a_segmentor_that_has_no_better_teacher(demo_dir, weak_checkpoint, tmp_path):
    labels = dict(type='HandMaskDataset', data_root=str(demo_dir / 'data/source'), split='train')
    options = AdaptOptions(str(weak_checkpoint), labels=labels)
    outcome = adapt(FrameSource(demo_dir / 'data/source/train'), tmp_path / 'out', options)
    assert outcome.unchanged_because is None
    assert outcome.agreement_after > outcome.agreement_before + 0.05
    assert outcome.label_fit[1] > outcome.label_fit[0] + 0.05


@pytest.mark.usefixtures('unsure_teachers_count')
def test_online_adaptation_learns_from_a_bounded_buffer(
    demo_dir, source_checkpoint, weak_checkpoint, tmp_path
):
    np.random.seed(0)
    frames = [read_image(path) for path in list_images(demo_dir / 'data/source/train')]
    online = OnlineAdapter(weak_checkpoint, source_checkpoint, buffer_size=8, every=1)
    masks = [online(frame) for frame in frames * 4]
    wanted = [each['mask'] for each in HandSegInferencer(source_checkpoint).stream(frames)]
    first, *_, last = (np.reshape(masks, (4, -1)) != np.ravel(wanted)).mean(axis=1)
    assert last < first
    assert len(online.buffer) == 8
    online.save(tmp_path / 'online.pth')
    saved = next(HandSegInferencer(tmp_path / 'online.pth').stream(frames[0]))
    assert (saved['mask'] == online(frames[0])).mean() > 0.999
