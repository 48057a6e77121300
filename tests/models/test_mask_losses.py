from math import log

import pytest
import torch

from mmhandobj.models.losses import HandMaskLoss
from mmhandobj.models.losses.mask_losses import logit_of_mean, weighted_bce
from mmhandobj.models.segmentors import HandShapePrior
from mmhandobj.models.segmentors.shape_prior import average_pool


def test_equation_5():
    probs, labels = torch.tensor([0.8, 0.4, 0.1, 0.9]), torch.tensor([1.0, 1, 0, 0])
    uncertainty = torch.tensor([0, 0.5, 0.25, 1])
    expected = -(log(0.8) + 0.5 * log(0.4) + 0.75 * log(0.9)) / 4
    assert weighted_bce(probs.logit(), labels, 1 - uncertainty).item() == pytest.approx(expected)


def test_logit_of_mean_averages_probabilities_and_survives_saturation():
    assert logit_of_mean(torch.tensor([0.9, 0.3]).logit()).sigmoid().item() == pytest.approx(0.6)
    assert logit_of_mean(torch.tensor([200.0, 200.0])).item() == pytest.approx(200)


def test_mask_loss_leaves_padding_out():
    logits = torch.tensor([0.8, 0.4, 0.99]).logit().view(1, 1, 1, 3)
    loss = HandMaskLoss(dice_weight=2)(logits, torch.tensor([[[1, 0, 255]]]))
    bce, dice = -(log(0.8) + log(0.6)) / 3, 1 - (2 * 0.8 + 1) / (0.8 + 0.4 + 1 + 1)
    assert loss.item() == pytest.approx(bce + 2 * dice)


class MeanPrior(HandShapePrior):
    """Its verdict is the mean of the mask."""

    def forward(self, masks):
        return masks.mean((1, 2)).logit()


def test_equations_6_and_7():
    masks, probs = torch.full((1, 4, 4), 0.7), torch.full((1, 4, 4), 0.2)
    prior = MeanPrior(channels=1)
    assert prior.shape_loss(probs).item() == pytest.approx(-log(0.2))
    assert prior.discriminator_loss(masks, probs).item() == pytest.approx(-log(0.7) - log(0.8))


def test_each_adversarial_loss_reaches_only_its_own_network():
    prior = HandShapePrior(channels=2)
    probs = torch.rand(2, 30, 40, requires_grad=True)
    prior.shape_loss(probs).backward()
    assert probs.grad.any()
    assert all(parameter.grad is None for parameter in prior.parameters())
    assert prior.layers[3].num_batches_tracked == 0

    probs.grad = None
    prior.discriminator_loss(probs.detach().round(), probs).backward()
    assert probs.grad is None
    assert all(parameter.grad.any() for parameter in prior.parameters())


@pytest.mark.parametrize('size', [(252, 336), (30, 40), (128, 64)])
def test_pooling_by_matrices_is_torchs_adaptive_pooling(size):
    masks = torch.rand(2, *size)
    expected = torch.nn.functional.adaptive_avg_pool2d(masks, 64)
    torch.testing.assert_close(average_pool(masks, 64), expected)
