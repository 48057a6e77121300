"""A frame's result as a line of `predictions.jsonl`."""

from ...structures.detections import Detection, Hand
from ...structures.frame import Frame
from ...structures.frame_result import FrameResult
from ...structures.schema import CLASSES


def frame_record(frame: Frame) -> dict:
    """The keys that say which frame a line is about."""
    return dict(file=frame.file or None, frame=frame.index)


def _box_record(detection: Detection) -> dict:
    return dict(
        bbox=[round(value, 1) for value in detection.bbox],
        score=round(detection.score, 4),
        **({} if detection.label in CLASSES else dict(label=detection.label)),
    )


def _hand_record(hand: Hand) -> dict:
    return dict(_box_record(hand), side=hand.side, contact=hand.contact, object=hand.object_index)


def detection_record(result: FrameResult) -> dict:
    """A detector's whole line. Any further classes are objects with a `label`."""
    return dict(
        frame_record(result.frame),
        hands=[_hand_record(hand) for hand in result.hands],
        objects=[_box_record(detection) for detection in result.objects],
    )
