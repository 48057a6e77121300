"""The tracker's few settings. Durations are in seconds, so they hold at any frame rate."""

from dataclasses import dataclass

from ..utils.errors import InputError

HANDS = ('wearer', 'any')
# Weaker detections than `score_thr` still continue a track, as in ByteTrack, down to this share.
_WEAK_SHARE = 1 / 3


@dataclass(frozen=True)
class TrackerSettings:
    """What the tracker follows, and how much it smooths.

    Attributes:
        hands: Follow the camera `wearer`'s hands, or `any` person's.
        score_thr: A hand that scores more than this is more likely there than not.
        min_duration: A change of state that the model is sure of must last longer than this to
            count. One that it is less sure of must last longer still. 0 turns smoothing off.
        look_ahead: How much of the future a decision may use. Half goes to sides and owners, and
            half to states and objects.
    """

    hands: str = 'wearer'
    score_thr: float = 0.3
    min_duration: float = 0.25
    look_ahead: float = 1.5

    def __post_init__(self) -> None:
        if self.hands not in HANDS:
            raise InputError(f'hands is {" or ".join(map(repr, HANDS))}, not {self.hands!r}')
        if not (isinstance(self.score_thr, int | float) and 0 < self.score_thr < 1):
            raise InputError(f'score_thr is a number between 0 and 1, not {self.score_thr!r}')
        if not (isinstance(self.min_duration, int | float) and 0 <= self.min_duration <= 1):
            raise InputError(f'min_duration is from 0 to 1 second, not {self.min_duration!r}')

    @property
    def weakest_score(self) -> float:
        """The floor for the detections that the tracker is given."""
        return self.score_thr * _WEAK_SHARE
