"""Which model labels the frames."""

from pathlib import Path

from ...checkpoints import ZOO


def choose_teacher(model: str | Path, teacher: str | Path | None, zoo_teacher: str) -> str:
    """`self` stands for `model`. By default `zoo_teacher` teaches a model of the zoo.

    A user's own checkpoint teaches itself: the zoo's teacher could undo what it has learnt, and
    agreement with that teacher would not show it.
    """
    if teacher is None and model in ZOO:
        return zoo_teacher
    return str(model if teacher in (None, 'self') else teacher)
