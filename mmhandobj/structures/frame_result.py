"""What a model found in one frame, as writers, overlays and inferencers take it."""

from dataclasses import dataclass, field

from .detections import Detection, Hand
from .frame import Frame
from .hand_maps import HandMaps


@dataclass
class FrameResult:
    """A detector fills `hands` and `objects`, and a segmentor fills `maps`.

    Attributes:
        frame: The input, with its file, index, time and image.
        hands: In the model's order, which is by falling score.
        objects: The detections of every other class, in the same order.
        maps: The hand mask and its uncertainty. None from a detector.
    """

    frame: Frame
    hands: list[Hand] = field(default_factory=list)
    objects: list[Detection] = field(default_factory=list)
    maps: HandMaps | None = None
