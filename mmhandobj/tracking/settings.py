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
        contact_thr: A hand more likely touches than not if its `contact_score`, times the score of
            its object, is over this.
        min_duration: A change of state that the model is sure of must last longer than this to
            count. One that it is less sure of must last longer still. 0 turns smoothing off.
        look_ahead: How much of the future a decision may use. Half goes to sides and owners, and
            half to states and objects.
        linked: Whether the model links hands to objects. If not, `contact_score` counts alone.
    """

    hands: str = 'wearer'
    score_thr: float = 0.5
    contact_thr: float = 0.5
    min_duration: float = 0.25
    look_ahead: float = 1.5
    linked: bool = True

    def __post_init__(self) -> None:
        if self.hands not in HANDS:
            raise InputError(f'hands is {" or ".join(map(repr, HANDS))}, not {self.hands!r}')
        for name, value in dict(score_thr=self.score_thr, contact_thr=self.contact_thr).items():
            if not (isinstance(value, int | float) and 0 < value < 1):
                raise InputError(f'{name} is a number between 0 and 1, not {value!r}')
        if not (isinstance(self.min_duration, int | float) and 0 <= self.min_duration <= 1):
            raise InputError(f'min_duration is from 0 to 1 second, not {self.min_duration!r}')

    @property
    def weakest_score(self) -> float:
        """The floor for the detections that the tracker is given."""
        return self.score_thr * _WEAK_SHARE
