"""predict, backgrounds, frames and browse."""

import shutil

import cv2
import numpy as np
import pytest
import torch
from scenes import semi_config
from support import cli, lines, write_video

from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import list_images, read_image, write_image


def test_predict_writes_hands_with_their_objects(scenes_dir, detector_checkpoint, tmp_path):
    cli(
        'predict',
        scenes_dir / 'images',
        '--model',
        detector_checkpoint,
        '--out',
        tmp_path,
        '--score-thr',
        0.5,
    )
    records = lines(tmp_path)
    assert [record['file'] for record in records] == [f'{index}.png' for index in range(8)]
    assert len(list_images(tmp_path / 'overlays')) == 8
    hands = sorted(records[0]['hands'], key=lambda hand: hand['bbox'])
    assert [hand['contact'] for hand in hands] == ['none', 'portable']
    assert {hand['side'] for hand in hands} == {'left', 'right'}
    assert hands[0]['object'] is None
    held = records[0]['objects'][hands[1]['object']]
    assert held['bbox'][0] == pytest.approx(hands[1]['bbox'][0], abs=4)

    with pytest.raises(SystemExit, match='not empty'):
        cli('predict', scenes_dir / 'images', '--model', detector_checkpoint, '--out', tmp_path)


def test_predict_turns_a_video_into_a_video(scene_images, detector_checkpoint, tmp_path):
    video = write_video(tmp_path / 'a b.mp4', scene_images)
    cli('predict', video, '--model', detector_checkpoint, '--out', tmp_path / 'out', '--stride', 3)
    assert [(r['file'], r['frame']) for r in lines(tmp_path / 'out')] == [
        ('a b.mp4', i) for i in (0, 3, 6)
    ]
    times = [frame.time for frame in FrameSource(str(tmp_path / 'out/overlays/a b.mp4'))]
    assert times == pytest.approx([0, 0.3, 0.6])


def test_predict_gives_each_input_its_own_mask_and_survives_a_bad_one(source_checkpoint, tmp_path):
    sizes = {'a.jpg': (50, 70), 'a.png': (96, 128), 'sub/a.png': (33, 41)}
    for name, size in sizes.items():
        write_image(tmp_path / 'in' / name, np.zeros((*size, 3), np.uint8))
    (tmp_path / 'in/broken.jpg').write_text('text')
    with pytest.raises(SystemExit, match=r'1 unreadable.*broken\.jpg'):
        cli('predict', tmp_path / 'in', '--model', source_checkpoint, '--out', tmp_path / 'out')
    for kind in ('mask', 'uncertainty'):
        found = {
            r['file']: read_image(tmp_path / 'out' / r[kind]).shape[:2]
            for r in lines(tmp_path / 'out')
        }
        assert found == sizes


@pytest.mark.parametrize(
    'model', ["print('ran')", "dict(type='builtins.print')", "dict(nms=dict(type='print(1)'))"]
)
def test_the_config_in_a_checkpoint_is_never_run(scenes_dir, tmp_path, model):
    text = f"default_scope = 'mmdet'\ntest_dataloader = dict()\nmodel = {model}"
    torch.save(dict(meta=dict(cfg=text)), tmp_path / 'a.pth')
    with pytest.raises(SystemExit, match='not plain data'):
        cli(
            'predict',
            scenes_dir / 'images',
            '--model',
            tmp_path / 'a.pth',
            '--out',
            tmp_path / 'out',
        )


def test_backgrounds_keeps_empty_frames_once(
    scenes_dir, scene_images, detector_checkpoint, tmp_path
):
    shutil.copytree(scenes_dir / 'backgrounds', tmp_path / 'in')
    (tmp_path / 'in/2.png').unlink()
    empty = read_image(scenes_dir / 'backgrounds/2.png')
    write_image(tmp_path / 'in/copy.jpg', cv2.resize(read_image(tmp_path / 'in/0.png'), (160, 120)))
    write_video(tmp_path / 'in/video.mp4', [*scene_images[:2], empty, empty])
    options = '--model', detector_checkpoint, '--score-thr', 0.6
    cli('backgrounds', tmp_path / 'in', '--out', tmp_path / 'out', *options)
    kept = [str(tmp_path / 'out' / name) for name in ('0.jpg', '1.jpg', 'video/000002.jpg')]
    assert list_images(tmp_path / 'out') == kept
    assert read_image(tmp_path / 'out_contact_sheet.jpg').shape[1] > 3 * 224


def test_frames_takes_a_glob_and_a_stride(scene_images, tmp_path):
    write_video(tmp_path / 'a.mp4', scene_images)
    cli('frames', tmp_path / '*.mp4', '--out', tmp_path / 'out', '--stride', 5)
    first, second = map(read_image, list_images(tmp_path / 'out'))
    assert (
        cv2.absdiff(first, scene_images[0]).mean()
        < 10
        > cv2.absdiff(second, scene_images[5]).mean()
    )


def test_browse_shows_both_views_of_both_parts(scenes_dir, tmp_path):
    semi_config(scenes_dir, tmp_path).dump(tmp_path / 'semi.py')
    cli('browse', tmp_path / 'semi.py', '--out', tmp_path / 'out', '--count', 2)
    assert [read_image(p).shape for p in list_images(tmp_path / 'out')] == [(96, 258, 3)] * 2
