"""What adapting a segmentor and adapting a detector have in common."""

import abc
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from mmengine.config import Config

from .guard import Comparison

Prediction = TypeVar('Prediction')


class Task(abc.ABC, Generic[Prediction]):
    """One kind of model. A `model` or `teacher` is a zoo name or a checkpoint.

    `labels` is the config of a dataset, without its pipeline.
    """

    scope: str  # mmengine's, for its datasets and transforms
    coco_dataset: str  # the type that reads its labels from a COCO file
    zoo_teacher: str
    measure: str  # what `overlap` measures, in words

    @abc.abstractmethod
    def check(self, model: str, learns: bool) -> None:
        """Refuses a model of another kind or, if it `learns`, one that cannot be trained."""

    @abc.abstractmethod
    def predict(self, model: str, paths: Iterable[Path]) -> Iterator[Prediction]:
        """Its prediction for each image, in turn."""

    def teach_itself(self, model: str, paths: Iterable[Path]) -> Iterator[Prediction]:
        """The labels that a model gives as its own teacher."""
        return self.predict(model, paths)

    @abc.abstractmethod
    def read_labels(self, labels: dict) -> list[tuple[Path, Prediction]]:
        """Each labelled image, with its labels in the form of a prediction."""

    @abc.abstractmethod
    def overlap(self, prediction: Prediction, reference: Prediction) -> tuple[float, float]:
        """One frame's two values for a `Comparison`."""

    @abc.abstractmethod
    def shows_a_hand(self, prediction: Prediction) -> bool:
        """Whether the model is sure of a hand."""

    @abc.abstractmethod
    def doubt(self, prediction: Prediction) -> float:
        """How unsure the model is of this frame."""

    @abc.abstractmethod
    def draw(self, image: np.ndarray, prediction: Prediction) -> np.ndarray:
        """The overlay."""

    @abc.abstractmethod
    def teacher_config(self, teacher: str, labels: dict) -> Config:
        """Fine-tunes the teacher on the labels."""

    @abc.abstractmethod
    def student_config(self, model: str, teacher: str, frames: Path, labels: dict | None) -> Config:
        """Trains the model on the teacher's labels of the frames, and on any true labels."""

    def compare(
        self, predictions: Iterable[Prediction], references: Sequence[Prediction]
    ) -> Comparison:
        pairs = zip(predictions, references, strict=True)
        return Comparison(*np.array([self.overlap(*pair) for pair in pairs]).T)
