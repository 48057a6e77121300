"""The overlay of `predict` and `track`: each hand in its own colour, with what it holds."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..structures.detections import Detection, Hand
from ..structures.schema import OBJECT_CONTACTS
from ..structures.tracked_result import FOLLOWED_TRACKS
from .shapes import colour_of, line_width, put_tag, tint


def _name(found: Detection) -> str:
    if not isinstance(found, Hand) or found.side is None:
        return found.label
    is_other = found.wearer is False and found.track not in FOLLOWED_TRACKS.values()
    return f'other {found.side}' if is_other else found.side


def _caption(found: Detection) -> str:
    if isinstance(found, Hand) and found.contact is not None:
        return f'{_name(found)}: {"contact" if found.contact in OBJECT_CONTACTS else "free"}'
    return _name(found) if found.track is None else f'{_name(found)} {found.track}'


def _shown_objects(hands: Sequence[Hand], objects: Sequence[Detection]) -> list[Detection]:
    """Those that are held or have a class of their own. All, if the model cannot say which."""
    held = {hand.object_index for hand in hands}
    unknown = any(hand.contact is None for hand in hands)
    return [o for i, o in enumerate(objects) if unknown or i in held or o.label != 'object']


def draw_hands(
    image: np.ndarray, hands: Sequence[Hand], objects: Sequence[Detection]
) -> np.ndarray:
    """Returns a copy of the image with tinted masks, or boxes for a model without masks."""
    picture, shown = image.copy(), [*_shown_objects(hands, objects), *reversed(hands)]
    for found in shown:
        x1, y1, x2, y2 = map(round, found.bbox)
        if found.mask is None:
            cv2.rectangle(picture, (x1, y1), (x2, y2), colour_of(_name(found)), line_width(picture))
        else:
            tint(picture, found.mask, colour_of(_name(found)))
    for found in shown:
        _, top, _, bottom = found.bbox
        # A hand's label goes on the arm, where it hides neither the fingers nor the object.
        on_arm = isinstance(found, Hand) and found.mask is not None
        y = top + 0.8 * (bottom - top) if on_arm else top
        put_tag(picture, _caption(found), (_middle_at(found, y), y), colour_of(_name(found)))
    return picture


def _middle_at(found: Detection, y: float) -> float:
    """The x of the middle of a hand's mask in that row, or else of the box."""
    if isinstance(found, Hand) and found.mask is not None:
        columns = np.flatnonzero(found.mask[min(max(round(y), 0), len(found.mask) - 1)])
        if len(columns):
            return float(columns.mean())
    return (found.bbox[0] + found.bbox[2]) / 2
