"""A frame's result as a line of `predictions.jsonl`."""

from ...structures.detections import Detection, Hand
from ...structures.frame import Frame
from ...structures.frame_result import FrameResult
from ...structures.run_lengths import encode_mask
from ...structures.schema import CLASSES
from ...structures.tracked_result import TrackedResult


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits)


def frame_record(frame: Frame) -> dict:
    """The keys that say which frame a line is about."""
    time = None if frame.time is None else round(float(frame.time), 6)
    return dict(file=frame.file or None, frame=frame.index, time=time)


def _box_record(detection: Detection) -> dict:
    return dict(
        bbox=[round(value, 1) for value in detection.bbox],
        score=round(detection.score, 4),
        **({} if detection.label in CLASSES else dict(label=detection.label)),
        segmentation=None if detection.mask is None else encode_mask(detection.mask),
    )


def _hand_record(hand: Hand) -> dict:
    return dict(
        _box_record(hand),
        side=hand.side,
        contact=hand.contact,
        object=hand.object_index,
        wearer=hand.wearer,
        left_score=_rounded(hand.left_score, 4),
        contact_score=_rounded(hand.contact_score, 4),
        wearer_score=_rounded(hand.wearer_score, 4),
    )


def detection_record(result: FrameResult) -> dict:
    """A detector's whole line. Any further classes are objects with a `label`."""
    hands, objects = [*map(_hand_record, result.hands)], [*map(_box_record, result.objects)]
    line = frame_record(result.frame)
    if isinstance(result, TrackedResult):
        line |= {side: hand.state for side, hand in result.states.items()}
        line |= {f'{side}_object': hand.held for side, hand in result.states.items()}
        line['interpolated'] = result.interpolated
        for record, found in zip(hands + objects, [*result.hands, *result.objects], strict=True):
            record['track'] = found.track
    return dict(line, hands=hands, objects=objects)
