"""Unpaired image translation (CycleGAN, Zhu et al. 2017), with BDL's perceptual loss."""

import itertools
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..overrides import call_frozen

# The weights of the BDL paper, beside 1 for the adversarial terms.
_CYCLE, _PERCEPTUAL, _PERCEPTUAL_CYCLE = 10.0, 0.1, 10.0


def mean_or_zero(values: Tensor) -> Tensor:
    """The mean, or 0 for no values: a shuffled batch may lack one of the two domains."""
    return values.float().sum() / max(1, values.numel())


class PatchDiscriminator(nn.Module):
    """A PatchGAN discriminator: 4x4 convolutions at stride 2, each twice as wide as the last.

    `loss` trains only the discriminator, and `fooling_loss` only what made its input.
    """

    def __init__(self, in_channels: int, channels: int, depth: int) -> None:
        super().__init__()
        widths = [in_channels, *(channels * 2**i for i in range(depth))]
        layers: list[nn.Module] = []
        for narrow, wide in itertools.pairwise(widths):
            layers += [nn.Conv2d(narrow, wide, 4, 2, 1), nn.LeakyReLU(0.2)]
        self.layers = nn.Sequential(*layers, nn.Conv2d(widths[-1], 1, 4, 2, 1))

    def loss(self, real: Tensor, fake: Tensor) -> Tensor:
        on_real, on_fake = self.layers(real.detach()), self.layers(fake.detach())
        return mean_or_zero(F.softplus(-on_real)) + mean_or_zero(F.softplus(on_fake))

    def fooling_loss(self, fake: Tensor) -> Tensor:
        """The generator's adversarial loss, for each patch."""
        return F.softplus(-call_frozen(self.layers, fake))


def _layer(in_channels: int, channels: int, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(in_channels, channels, 3, stride, 1)
    return nn.Sequential(conv, nn.GroupNorm(1, channels), nn.ReLU())


class Generator(nn.Module):
    """Predicts a gain and a shift for each pixel's colours.

    It starts as the identity, which lets a few epochs do where CycleGAN's own takes tens.
    """

    def __init__(self, channels: int, blocks: int = 3) -> None:
        super().__init__()
        wide = 2 * channels
        self.encoder = nn.Sequential(_layer(3, channels, 2), _layer(channels, wide, 2))
        self.blocks = nn.ModuleList(_layer(wide, wide) for _ in range(blocks))
        self.output = nn.Conv2d(wide, 6, 3, padding=1)
        for parameter in self.output.parameters():
            nn.init.zeros_(parameter)

    def forward(self, images: Tensor) -> Tensor:
        x = self.encoder(images)
        for block in self.blocks:
            x = x + block(x)
        change = F.interpolate(self.output(x).float(), images.shape[2:], mode='bilinear')
        return images * (1 + change[:, :3]) + change[:, 3:]


class CycleTranslator(nn.Module):
    """A generator and a discriminator for each direction between source and target."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.to_target, self.to_source = Generator(channels), Generator(channels)
        self.target_critic = PatchDiscriminator(3, channels, depth=3)
        self.source_critic = PatchDiscriminator(3, channels, depth=3)

    def loss(
        self, source: Tensor, target: Tensor, segment: Callable[[Tensor], Tensor]
    ) -> dict[str, Tensor]:
        """`segment` is a frozen segmentor, whose output translation should not change."""
        as_target, as_source = self.to_target(source), self.to_source(target)
        images, translated = torch.cat([source, target]), torch.cat([as_target, as_source])
        returned = torch.cat([self.to_source(as_target), self.to_target(as_source)])
        seen = segment(images)
        return dict(
            loss_critics=self.target_critic.loss(target, as_target)
            + self.source_critic.loss(source, as_source),
            loss_fooling=mean_or_zero(self.target_critic.fooling_loss(as_target))
            + mean_or_zero(self.source_critic.fooling_loss(as_source)),
            loss_cycle=_CYCLE * F.l1_loss(returned, images),
            loss_perceptual=_PERCEPTUAL * F.l1_loss(segment(translated), seen)
            + _PERCEPTUAL_CYCLE * F.l1_loss(segment(returned), seen),
        )
