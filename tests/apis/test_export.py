"""ONNX, safetensors and COCO pre-labels."""

import json

import cv2
import numpy as np
import pytest
import torch
from mmseg.registry import DATASETS
from support import build, cli, lines

from mmhandobj.apis import HandSegInferencer
from mmhandobj.datasets.detection import HandObjectCocoDataset
from mmhandobj.engine.predictor import Predictor
from mmhandobj.io.images import read_image
from mmhandobj.models.backbones.low_rank import add_adapters, merge_adapters


def test_onnx_gives_the_models_mask(demo_dir, source_checkpoint, tmp_path):
    onnxruntime = pytest.importorskip('onnxruntime')
    cli('export', source_checkpoint, '--out', tmp_path / 'a.onnx', '--frame-size', 128, 96)
    image = read_image(demo_dir / 'data/source/test/0000.png')
    session = onnxruntime.InferenceSession(tmp_path / 'a.onnx')
    probability, variance = session.run(None, dict(image=image[None]))
    expected = next(HandSegInferencer(source_checkpoint, device='cpu').stream(image))
    assert ((probability[0] > 0.5) == expected['mask']).mean() > 0.995
    assert np.abs(np.sqrt(variance[0]) - expected['uncertainty']).mean() < 0.005
    assert b'site-packages' not in (tmp_path / 'a.onnx').read_bytes()


def test_safetensors_stand_in_for_the_checkpoint(source_checkpoint, scene_images, tmp_path):
    cli('export', source_checkpoint, '--out', tmp_path / 'a.safetensors')
    ours, theirs = (
        Predictor(model).data_samples(scene_images[:1])[0].seg_logits.data
        for model in (tmp_path / 'a.safetensors', source_checkpoint)
    )
    assert (ours - theirs).abs().mean() < 0.005
    with pytest.raises(SystemExit, match='exists already'):
        cli('export', source_checkpoint, '--out', tmp_path / 'a.safetensors')
    (tmp_path / 'cut.safetensors').write_bytes((tmp_path / 'a.safetensors').read_bytes()[:-9])
    with pytest.raises(SystemExit, match='not a whole file'):
        cli('export', tmp_path / 'cut.safetensors', '--out', tmp_path / 'b.safetensors')


def test_adapters_alone_train_and_merge_exactly():
    network, x = torch.nn.Sequential(torch.nn.Linear(5, 4)), torch.randn(3, 5)
    before = network(x)
    add_adapters(network, rank=2)
    assert torch.equal(network(x), before)
    assert [name for name, p in network.named_parameters() if p.requires_grad] == ['0.down', '0.up']
    torch.nn.init.normal_(network[0].up)
    adapted = network(x)
    merge_adapters(network)
    torch.testing.assert_close(network(x), adapted)


def test_box_prelabels_train_with_their_links(scenes_dir, detector_checkpoint, tmp_path):
    options = '--model', detector_checkpoint, '--score-thr', 0.5, '--coco'
    cli('predict', scenes_dir / 'images', '--out', tmp_path, *options)
    paths = dict(
        data_root=str(tmp_path), ann_file='annotations.json', data_prefix=dict(img='images')
    )
    dataset = HandObjectCocoDataset(**paths)
    for index, line in enumerate(lines(tmp_path)):
        instances = dataset.get_data_info(index)['instances']
        hands = [instance for instance in instances if instance['bbox_label'] == 0]
        for ours, found in zip(hands, line['hands'], strict=True):
            assert ours['bbox'] == pytest.approx(found['bbox'])
            assert ours['side'] == (found['side'] == 'right')
            assert ours['link'] == (-1 if found['object'] is None else found['object'])
    assert (
        'Model-labelled'
        in json.loads((tmp_path / 'annotations.json').read_text())['info']['description']
    )


def test_mask_prelabels_train(demo_dir, source_checkpoint, tmp_path):
    images = demo_dir / 'data/source/test'
    cli('predict', images, '--out', tmp_path, '--model', source_checkpoint, '--coco')
    paths = dict(
        data_root=str(tmp_path), ann_file='annotations.json', data_prefix=dict(img='images')
    )
    loading = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]
    dataset = build(dict(type='CocoMaskDataset', pipeline=loading, **paths), 'mmseg', DATASETS)
    ours, mask = dataset[0]['gt_seg_map'] > 0, read_image(tmp_path / 'masks/0000.png')[..., 0] > 0
    assert (ours & mask).sum() / (ours | mask).sum() > 0.9


def test_the_detector_in_onnx_finds_what_it_finds_in_pytorch(real_data, tmp_path):
    onnxruntime = pytest.importorskip('onnxruntime')
    image = read_image(real_data('faults/frame.jpg'))
    size = image.shape[1::-1]
    cli('export', 'hand-object-fast', '--out', tmp_path / 'a.onnx', '--frame-size', *size)
    session = onnxruntime.InferenceSession(tmp_path / 'a.onnx')
    names = [output.name for output in session.get_outputs()]
    found = dict(zip(names, session.run(None, dict(image=image[None])), strict=True))
    (sample,) = Predictor('hand-object-fast', 'cpu').data_samples([image])
    hands = sample.pred_instances[sample.pred_instances.labels == 0]
    assert found['hand_scores'][0] > 0.5
    best = (hands.bboxes - torch.from_numpy(found['hand_boxes'][0])).abs().amax(dim=1)
    hand = hands[int(best.argmin())]
    assert best.min() < 4
    assert found['sides'][0] == hand.sides
    assert found['contact_scores'][0] == pytest.approx(hand.contact_scores.item(), abs=0.05)
    ours, theirs = cv2.resize(found['hand_masks'][0], size) > 0, hand.masks[0].numpy()
    assert (ours & theirs).sum() / (ours | theirs).sum() > 0.95


def test_a_two_stage_detector_is_refused_by_name(detector_checkpoint, tmp_path):
    pytest.importorskip('onnxruntime')
    with pytest.raises(SystemExit, match='a HandObjectDetector does not export'):
        cli('export', detector_checkpoint, '--out', tmp_path / 'a.onnx')
