from math import log

import pytest
import torch
from scenes import scenes_config
from support import build, detection_batch, tiny_detector

from mmhandobj.apis import run_test
from mmhandobj.models.losses import SoftmaxFocalLoss
from mmhandobj.models.losses.attribute_losses import contact_loss, side_loss
from mmhandobj.models.roi_heads.links import context_boxes, encode_offsets, nearest_objects
from mmhandobj.structures.schema import ANY_OBJECT, NO_CONTACT, UNKNOWN
from mmhandobj.utils.errors import InputError

SIZES = [(96, 128), (64, 90)]


def losses_of(model, batch):
    return model(**model.data_preprocessor(batch, True), mode='loss')


def test_eight_images_are_learned_with_sides_states_and_links(
    scenes_dir, detector_checkpoint, tmp_path
):
    assert run_test(scenes_config(scenes_dir, tmp_path), detector_checkpoint)['det/All_AP'] > 0.95


def test_softmax_focal_loss():
    logits, labels = torch.tensor([[0.6, 0.3, 0.1], [0.2, 0.2, 0.6]]).log(), torch.tensor([0, 1])
    expected = -(0.4**1.5 * log(0.6) + 0.8**1.5 * log(0.2)) / 2
    assert SoftmaxFocalLoss()(logits, labels).item() == pytest.approx(expected)


def test_attribute_losses_skip_unknowns_and_let_object_be_either_kind():
    logits = torch.tensor([[0.1, 0.1, 0.1, 0.3, 0.4]]).log().expand(3, -1)
    loss = contact_loss(logits, torch.tensor([NO_CONTACT, ANY_OBJECT, UNKNOWN]))
    assert loss.item() == pytest.approx(-(log(0.1) + log(0.7)) / 2)
    loss = side_loss(torch.tensor([0.8, 0.8, 0.8]).logit(), torch.tensor([0, 1, UNKNOWN]))
    assert loss.item() == pytest.approx(-(log(0.2) + log(0.8)) / 2)


def test_offsets_point_from_the_hand_to_its_object():
    hand, objects = (
        torch.tensor([[0.0, 0, 10, 10]]),
        torch.tensor([[0.0, 0, 30, 30], [30, 40, 40, 50]]),
    )
    offset = encode_offsets(hand, objects[1:], 10)
    assert offset[0].tolist() == pytest.approx([5, 0.6, 0.8])
    assert nearest_objects(hand, offset, 10, objects).tolist() == [1]
    assert nearest_objects(hand, offset, 3, objects).tolist() == [0]


def test_context_grows_on_each_side_within_the_image():
    grown = context_boxes(torch.tensor([[2.0, 20, 12, 40]]), 0.3, torch.tensor([[100, 44]]))
    assert grown.tolist() == [[0, 14, 15, 44]]


def test_every_weight_gets_a_gradient_from_a_batch_without_boxes(device):
    model, batch = build(tiny_detector(), 'mmdet').to(device), detection_batch(SIZES)
    losses = losses_of(model, {key: values[1:] for key, values in batch.items()})
    model.parse_losses(losses)[0].backward()
    assert losses['loss_side'] == losses['loss_offset'] == losses['loss_bbox'] == 0
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


@pytest.mark.parametrize('half', [False, True])
def test_attributes_without_labels_are_predicted_as_unknown(device, half):
    cfg = tiny_detector()
    cfg.half, cfg.roi_head.link_score_thr = half, 0
    model, batch = build(cfg, 'mmdet').to(device), detection_batch(SIZES)
    truth = batch['data_samples'][0].gt_instances
    truth.contacts[0], truth.links[0], truth.sides[0] = ANY_OBJECT, UNKNOWN, UNKNOWN
    losses_of(model, batch)
    with torch.no_grad():
        found = model.eval().test_step(detection_batch(SIZES))[0].pred_instances
    assert set(found.sides.tolist()) == set(found.links.tolist()) == {UNKNOWN}
    states = set(found.contacts[found.labels == 0].tolist())
    assert states
    assert states <= {0, 1, 2, ANY_OBJECT}


def test_a_pipeline_that_drops_the_attributes_is_refused():
    batch = detection_batch(SIZES)
    del batch['data_samples'][0].gt_instances.links
    with pytest.raises(InputError, match='PackHandInputs'):
        losses_of(build(tiny_detector(), 'mmdet'), batch)
