import pytest
import torch
from mmseg.registry import TASK_UTILS
from support import build

from mmhandobj.engine import ClassBalancedSelection
from mmhandobj.structures.pseudo_labels import pack_pseudo_label, unpack_pseudo_label


def test_a_true_mask_is_a_pseudo_label_of_full_weight():
    label, weight = unpack_pseudo_label(torch.tensor([0, 1, 255]))
    assert (label.tolist(), weight.tolist()) == ([0, 1, 0], [1, 1, 0])
    assert pack_pseudo_label(torch.tensor([0, 1]), torch.ones(2)).tolist() == [0, 1]


@pytest.mark.parametrize(('finished_rounds', 'share'), [(0, 0.2), (2, 0.3), (20, 0.5)])
def test_each_class_keeps_its_share_however_unsure_it_is(finished_rounds, share):
    # The hand is rare, and never as confident as the background.
    hand = torch.rand(4, 256, 256) < 0.2
    probs = torch.where(hand, 0.5 + 0.2 * torch.rand(hand.shape), 0.1 * torch.rand(hand.shape))
    rule = ClassBalancedSelection()
    rule.fit(probs, finished_rounds)
    label, weight = rule(probs[0], probs[0])
    for region in (hand[0], ~hand[0]):
        assert weight[region].mean().item() == pytest.approx(share, abs=0.04)
    assert torch.equal(label[weight == 1], hand[0][weight == 1])


def test_bdls_cap_keeps_every_confident_pixel():
    probs = 0.05 * torch.rand(1, 64, 64)
    rule = ClassBalancedSelection(share=0.5, max_threshold=0.9)
    rule.fit(probs, 0)
    assert rule(probs[0], probs[0])[1].all()


def test_the_spatial_prior_favours_places_where_the_source_has_hands(demo_dir):
    loading = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]
    source = dict(type='HandMaskDataset', data_root=str(demo_dir / 'data/source'), split='train')
    cfg = dict(type='ClassBalancedSelection', spatial_prior=dict(source, pipeline=loading))
    rule, probs = build(cfg, 'mmseg', TASK_UTILS), torch.full((1, 64, 64), 0.9)
    rule.fit(probs, 0)
    label, weight = rule(probs[0], probs[0])
    kept = label & (weight == 1)
    assert rule.prior[1][kept].min() >= rule.prior[1][~kept].max()
    assert kept.float().mean().item() == pytest.approx(0.2, abs=0.08)
