"""One image's candidates as mmdet's `pred_instances`."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from mmengine.structures import InstanceData
from torch import Tensor

from ...structures.schema import ANY_OBJECT, OBJECT, PORTABLE, UNKNOWN
from .decoder import AffinityDecoder, Candidates


class Learned(NamedTuple):
    """The kinds of label that a detector has been trained on."""

    sides: bool
    wearers: bool
    contacts: bool
    object_kinds: bool  # portable as against stationary
    links: bool
    masks: Sequence[bool]  # for each class


def enlarged_masks(logits: np.ndarray, zoom: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """Maps (N, h, w) logits to (N, *shape) masks, where a logit spans `zoom` (x, y) pixels.

    Only the part around each instance is resampled, since frames can be large.
    """
    masks = np.zeros((len(logits), *shape[:2]), bool)
    for mask, values in zip(masks, logits, strict=True):
        x, y, width, height = cv2.boundingRect((values > 0).view(np.uint8))
        corners = np.array([[x - 1, y - 1], [x + width + 1, y + height + 1]]) * zoom
        start, stop = corners.round().astype(int).clip(0, shape[1::-1])
        if width and (stop > start).all():
            matrix = np.column_stack([np.diag(zoom), (zoom - 1) / 2 - start])
            part = cv2.warpAffine(values, matrix, stop - start, borderMode=cv2.BORDER_REPLICATE)
            mask[start[1] : stop[1], start[0] : stop[0]] = part > 0
    return masks


def hand_answers(
    found: Candidates, learned: Learned, decoder: AffinityDecoder
) -> dict[str, Tensor]:
    """Each candidate hand's codes and probabilities. A link indexes the candidate objects."""
    contacts, links = decoder.states_and_links(found)
    if not learned.object_kinds:
        contacts = contacts.masked_fill(contacts >= PORTABLE, ANY_OBJECT)
    answers = dict(
        sides=(learned.sides, (found.left_scores <= 0.5).long()),
        wearers=(learned.wearers, (found.wearer_scores > 0.5).long()),
        contacts=(learned.contacts, contacts),
        links=(learned.links, links),
        left_scores=(learned.sides, found.left_scores),
        wearer_scores=(learned.wearers, found.wearer_scores),
        contact_scores=(learned.contacts, found.contact_scores),
    )
    return {
        name: values if known else _unknown(values) for name, (known, values) in answers.items()
    }


def _unknown(like: Tensor) -> Tensor:
    return torch.full_like(like, torch.nan if like.is_floating_point() else UNKNOWN)


def to_instances(
    found: Candidates,
    learned: Learned,
    decoder: AffinityDecoder,
    input_shape: Sequence[int],
    output_shape: Sequence[int],
    scale: Sequence[float],
) -> InstanceData:
    """The candidates that pass the decoder's `score_thr`, best first.

    `scale` is the (x, y) factor from the output's pixels to the input's. Masks are on the CPU, and
    those of a class whose outlines were never learnt are empty.
    """
    scores, order = found.scores.flatten().sort(descending=True, stable=True)
    order = order[scores >= decoder.score_thr]
    instances = InstanceData(
        scores=scores[: len(order)],
        bboxes=found.boxes.flatten(0, 1)[order] / scores.new_tensor([*scale, *scale]),
        labels=order // decoder.candidates,
    )
    for name, values in hand_answers(found, learned, decoder).items():
        instances[name] = torch.cat([values, _unknown(values)])[order]
    positions = order.new_full((len(scores),), UNKNOWN)
    positions[order] = torch.arange(len(order), device=order.device)
    object_positions = positions.view(2, -1)[OBJECT][instances.links]
    instances.links = object_positions.where(instances.links != UNKNOWN, UNKNOWN)
    if any(learned.masks):
        outlined = scores.new_tensor(learned.masks)[instances.labels]
        logits = found.mask_logits.flatten(0, 1)[order] * outlined[:, None, None]
        zoom = np.divide(input_shape, logits.shape[1:])[::-1] / scale
        instances.masks = torch.from_numpy(enlarged_masks(logits.cpu().numpy(), zoom, output_shape))
    return instances
