"""The zoo's detector: its targets, its decoding, and that it learns every output."""

import json

import cv2
import numpy as np
import pytest
import torch
from mmdet.structures import DetDataSample
from mmdet.structures.mask import BitmapMasks
from mmengine.structures import InstanceData
from support import build, detection_batch

from mmhandobj.apis import load_config, run_test, run_training
from mmhandobj.models.affinity.decoder import AffinityDecoder, Candidates
from mmhandobj.models.affinity.head import Cells
from mmhandobj.models.affinity.instances import Learned, enlarged_masks, to_instances
from mmhandobj.models.affinity.losses import class_loss, class_map_losses, instance_losses
from mmhandobj.models.affinity.targets import Truth, cell_centres, inside_boxes
from mmhandobj.structures.schema import HAND, NO_CONTACT, OBJECT, PORTABLE, UNKNOWN

IMAGE, GRID = (64, 96), (8, 12)
CENTRES = cell_centres(GRID, IMAGE, 'cpu')
LEFT, RIGHT, CUP, STRAY = torch.tensor(
    [[0.0, 16, 32, 48], [32, 32, 64, 64], [64, 32, 80, 48], [80, 0, 96, 16]]
)
EVERYTHING = Learned(True, True, True, True, True, [True, True])


def small_model(cfg):
    widths = (8, 16, 32, 32)
    cfg.backbone.update(name='resnet10t', pretrained=False, channels=widths, stem_width=8)
    cfg.bbox_head.update(in_channels=widths[1:], channels=32)
    cfg.decode_head.update(in_channels=widths, channels=8)
    cfg.half = False
    return cfg


def scene_cells():
    """A free left hand, a right hand that touches it and holds a cup, and a stray object."""
    logits, embeddings = torch.full((1, 2, 96), -12.0), torch.zeros(1, 2, 96, 4)
    things = (HAND, LEFT, 2), (HAND, RIGHT, 3), (OBJECT, CUP, 1), (OBJECT, STRAY, 1.5)
    for index, (label, box, logit) in enumerate(things):
        cells = inside_boxes(CENTRES, box)
        logits[0, label, cells], embeddings[0, label, cells, index] = logit, 1
    attributes = torch.zeros(1, 96, 7)
    attributes[0, inside_boxes(CENTRES, LEFT)] = torch.tensor([-3.0, -2, 9, 0, 0, 0, 0])
    attributes[0, inside_boxes(CENTRES, RIGHT)] = torch.tensor([3.0, 2, 0, 0, 0, 9, 0])
    return Cells(
        class_logits=logits,
        embeddings=embeddings,
        reach=torch.tensor([1.2, -9]).expand(1, 2, 96, 2),
        attributes=attributes,
        attention=torch.zeros(1, 96),
        link_queries=torch.ones(1, 96, 1),
        link_keys=9.0 * inside_boxes(CENTRES, CUP)[None, :, None],
        object_map=torch.zeros(1, 1, *GRID),
        positions=CENTRES / 8,
    )


def decoded(**options):
    decoder, cells = AffinityDecoder(score_thr=0.01, **options), scene_cells()
    maps = torch.where(cells.class_logits > 0, 6.0, -6).view(1, 2, *GRID)
    found = decoder.decode(cells, maps, IMAGE, torch.tensor([[96.0, 64]]), linked=True)
    first = Candidates(*(values[0] for values in found))
    return to_instances(first, EVERYTHING, decoder, IMAGE, (128, 192), (0.5, 0.5))


def test_cells_become_boxes_attributes_and_links():
    found = decoded()
    assert found.labels.tolist() == [HAND, HAND, OBJECT, OBJECT]
    torch.testing.assert_close(found.bboxes, 2 * torch.stack([RIGHT, LEFT, STRAY, CUP]))
    assert found.sides.tolist() == [1, 0, UNKNOWN, UNKNOWN]
    assert found.wearers.tolist() == [1, 0, UNKNOWN, UNKNOWN]
    assert found.contacts.tolist() == [PORTABLE, NO_CONTACT, UNKNOWN, UNKNOWN]
    assert found.links.tolist() == [3, UNKNOWN, UNKNOWN, UNKNOWN]
    assert found.left_scores[:2].tolist() == pytest.approx([0.047, 0.953], abs=0.002)


def test_an_object_that_no_hand_holds_sinks():
    found = decoded(holding_weight=0.4)
    torch.testing.assert_close(found.bboxes[2:], 2 * torch.stack([CUP, STRAY]))
    assert found.scores[2] > 0.7 > 0.3 > found.scores[3]


def test_two_hands_that_touch_get_a_mask_each():
    right, left = decoded().masks[:2]
    assert left[80].tolist() == [True] * 64 + [False] * 128
    assert right[80].tolist() == [False] * 64 + [True] * 64 + [False] * 64


def test_masks_are_enlarged_as_a_whole_resize_would():
    logits = np.full((2, 12, 16), -3, 'f')
    logits[0, 3:8, 9:] = np.random.default_rng(0).normal(2, 2, (5, 7))
    masks = enlarged_masks(logits, np.array([6.5, 5]), (60, 104))
    assert (masks[0] != (cv2.resize(logits[0], (104, 60)) > 0)).sum() <= 3
    assert not masks[1].any()


def truth_of(mask, **metainfo):
    sample = DetDataSample(metainfo=metainfo)
    sample.gt_instances = InstanceData(
        bboxes=LEFT[None], labels=torch.tensor([HAND]), masks=BitmapMasks([mask], *IMAGE)
    )
    return Truth.from_samples([sample], IMAGE, (16, 24))


def test_cells_belong_to_the_mask_or_without_one_to_the_middle_of_the_box():
    mask = np.zeros(IMAGE, np.uint8)
    by_box = truth_of(mask).membership(GRID, IMAGE).view(GRID)
    assert by_box[3:5, 1:3].eq(1).all()
    assert by_box.sum() == by_box[2:6, :4].sum()
    mask[16:48, :8] = 1
    by_mask = truth_of(mask).membership(GRID, IMAGE).view(GRID)
    assert by_mask[3:5, 0].eq(1).all()
    assert not by_mask[:, 2:].any()


def test_an_unknown_outline_and_an_unlabelled_class_take_no_loss():
    truth = truth_of(np.zeros(IMAGE, np.uint8), unlabelled=[False, True])
    cells, maps = scene_cells(), torch.zeros(1, 2, 16, 24, requires_grad=True)
    cells.class_logits.requires_grad_()
    class_loss(cells, truth, truth.membership(GRID, IMAGE), IMAGE).backward()
    sum(class_map_losses(maps, truth, IMAGE).values()).backward()
    assert cells.class_logits.grad.any(dim=2).tolist() == [[True, False]]
    assert not maps.grad[0, HAND, 4:12, :8].any()
    assert maps.grad[0, HAND, :, 12:].gt(0).all()
    assert not maps.grad[0, OBJECT].any()


def test_a_box_without_an_outline_accepts_any_mask_that_spans_it():
    truth = truth_of(np.zeros(IMAGE, np.uint8))

    def loss(mask):
        cells = scene_cells()._replace(reach=torch.tensor([50.0, -9]).expand(1, 2, 96, 2))
        maps = torch.full((1, 2, 16, 24), -20.0)
        maps[0, HAND, 4:12, :8] = 40 * mask - 20
        return sum(
            instance_losses(cells, maps, truth, truth.membership(GRID, IMAGE), IMAGE).values()
        )

    assert loss(torch.eye(8)) == pytest.approx(0, abs=1e-4)
    assert loss(torch.eye(8) * (torch.arange(8) < 4)) == pytest.approx(2 * (1 - 9 / 13), abs=1e-4)


def test_what_was_never_labelled_is_unknown_and_every_weight_has_a_gradient(device):
    cfg = small_model(load_config('configs/zoo/hand-object-fast.py').model)
    model, batch = build(cfg, 'mmdet').to(device), detection_batch([(96, 128), (64, 90)])
    sum(model(**model.data_preprocessor(batch, True), mode='loss').values()).backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())  # for DDP
    found = model.eval().test_step(batch)[1].pred_instances
    hands = found[found.labels == HAND]
    assert len(hands)
    assert 'masks' not in found
    assert hands.wearers.eq(UNKNOWN).all()
    assert hands.wearer_scores.isnan().all()
    assert hands.sides.ne(UNKNOWN).all()
    assert (found.bboxes.cpu() <= torch.tensor([180, 128, 180, 128]) + 1e-3).all()


def test_it_learns_every_output_from_a_users_coco_file(scenes_dir, tmp_path):
    coco = json.loads((scenes_dir / 'train.json').read_text())
    for each in coco['annotations']:
        x, y, width, height = each['bbox']
        each['segmentation'] = [[x, y, x + width, y, x + width, y + height, x, y + height]]
        if 'side' in each:
            each['wearer'] = x < 64
    (tmp_path / 'train.json').write_text(json.dumps(coco))
    cfg = load_config('configs/finetune/hand-object-fast.py', work_dir=tmp_path / 'run')
    cfg.load_from, cfg.model, cfg.train_cfg.max_iters = None, small_model(cfg.model), 150
    cfg.optim_wrapper.update(type='OptimWrapper', paramwise_cfg=dict(lr_mult={}))
    cfg.optim_wrapper.optimizer.lr, cfg.param_scheduler[0].end = 5e-3, 10
    for loader in (cfg.train_dataloader, cfg.test_dataloader):
        loader.batch_size = 4
        loader.dataset.update(data_root=str(scenes_dir), ann_file=str(tmp_path / 'train.json'))
        loader.dataset.pipeline = [cfg.load_image, cfg.load_labels, cfg.pack]
    run_training(cfg)
    scores = run_test(cfg, tmp_path / 'run/iter_150.pth')
    for name in ('hand_AP', 'object_AP', 'side', 'contact', 'wearer', 'link'):
        assert scores[f'det/{name}'] == pytest.approx(1, abs=0.1), name
    assert min(scores['det/side_mask_IoU'], scores['det/object_mask_IoU']) > 0.75
