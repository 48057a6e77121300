"""BDL (Li, Yuan and Vasconcelos 2019), a baseline of the UMA paper."""

from collections.abc import Sequence
from typing import Any

import torch
from mmengine.logging import MessageHub
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from torch import Tensor

from ...structures.pseudo_labels import unpack_pseudo_label
from ...utils.errors import InputError
from ..losses.mask_losses import weighted_bce
from ..overrides import call_frozen
from .hand_segmentor import HandSegmentor
from .translation import CycleTranslator, PatchDiscriminator, mean_or_zero

STAGES = ('translate', 'align', 'self-train')


@MODELS.register_module()
class BidirectionalSegmentor(HandSegmentor):
    """Trains a source-to-target image translator and the segmentor in alternating stages.

    It trains on source and target images together; the latter carry `is_target`. Under DDP the
    config needs `find_unused_parameters = True`, as each stage trains only some of the networks.

    Args:
        schedule: The stage of each round. `translate` trains the translator to keep what the
            segmentor sees. `align` trains the segmentor on translated source images, and makes its
            output on the target look like theirs. `self-train` adds the pseudo-labels to that.
        channels: The width of the first layer of the translator and of the discriminators.
        adversarial_weight: The weight of the output-space adversarial loss.
    """

    def __init__(
        self,
        *,
        schedule: Sequence[str],
        channels: int = 64,
        adversarial_weight: float = 0.001,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not schedule or not set(schedule) <= set(STAGES):
            raise InputError(f'schedule lists stages among {", ".join(STAGES)}, not {schedule}')
        self.schedule = schedule
        self.adversarial_weight = adversarial_weight
        self.translator = CycleTranslator(channels)
        self.output_discriminator = PatchDiscriminator(1, channels, depth=4)

    def _frozen_probs(self, images: Tensor) -> Tensor:
        features = images
        for stage in self.stages():
            features = call_frozen(stage, features)
        return features.float().softmax(1) if self.out_channels == 2 else features.float().sigmoid()

    def loss(self, inputs: Tensor, data_samples: list[SegDataSample]) -> dict[str, Tensor]:
        finished_rounds = MessageHub.get_current_instance().get_info('epoch', 0)
        stage = self.schedule[min(finished_rounds, len(self.schedule) - 1)]
        source, target = (
            [i for i, sample in enumerate(data_samples) if sample.get('is_target', False) == wanted]
            for wanted in (False, True)
        )
        if stage == 'translate':
            return self.translator.loss(inputs[source], inputs[target], self._frozen_probs)

        images = inputs.clone()
        with torch.no_grad():
            images[source] = self.translator.to_target(inputs[source])
        logits = self.hand_logits(self._forward(images), images.shape[2:])
        labels, weights = unpack_pseudo_label(torch.cat([s.gt_sem_seg.data for s in data_samples]))
        if stage == 'align':
            weights[target] = 0
        probs, critic = logits.sigmoid()[:, None], self.output_discriminator
        return dict(
            loss_mask=weighted_bce(logits, labels, weights),
            loss_output=self.adversarial_weight * mean_or_zero(critic.fooling_loss(probs[target])),
            loss_discriminator=critic.loss(probs[source], probs[target]),
        )

    def _load_from_state_dict(self, state_dict: dict, prefix: str, *args: Any) -> None:
        # A source checkpoint has neither of these, so they start afresh.
        for name in ('translator', 'output_discriminator'):
            if not any(key.startswith(f'{prefix}{name}.') for key in state_dict):
                state_dict.update(getattr(self, name).state_dict(prefix=f'{prefix}{name}.'))
        super()._load_from_state_dict(state_dict, prefix, *args)
