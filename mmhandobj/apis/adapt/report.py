"""The one-page report of an adaptation. Its pictures are inside it."""

import base64
import io
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure

from ...io.atomic import replacing

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64em; margin: 2em auto; padding: 0 1em }
.frames { display: grid; grid-template-columns: repeat(4, 1fr); gap: 0.5em }
figure { margin: 0 } figure img { width: 100%; display: block; margin-bottom: 2px }
figcaption { font-size: 0.8em; overflow-wrap: anywhere }
"""


@dataclass
class Outcome:
    """Agreement is the mean `measure` with the teacher on the held-out frames that have a hand.

    `label_fit` is the same with the held-out labels, for the model and for its teacher.
    """

    model: str
    teacher: str
    frames: int
    measure: str
    agreement_before: float
    agreement_after: float | None = None
    label_fit: tuple[float, float] | None = None
    unchanged_because: str | None = None
    mean_uncertainty: list[float] = field(default_factory=list)
    # Each is a frame's name and its overlays.
    compared: list[tuple] = field(default_factory=list)
    worth_labelling: list[tuple] = field(default_factory=list)

    def summary(self) -> str:
        verdict = f'Adapted {self.model} to {self.frames} frames.'
        if self.unchanged_because:
            verdict = f'{self.model} is left as it was: {self.unchanged_because}.'
        trained = '' if self.agreement_after is None else f', then {self.agreement_after:.3f}'
        fit = ''
        if self.label_fit:
            own, taught = self.label_fit
            fit = f' With the held-out labels it had {own:.3f}, and the teacher {taught:.3f}.'
        return (
            f'{verdict} Its {self.measure} with {self.teacher}, on frames held out of training: '
            f'{self.agreement_before:.3f}{trained}.{fit}'
        )


def _image(content: bytes, kind: str, alt: str) -> str:
    return f'<img alt="{alt}" src="data:image/{kind};base64,{base64.b64encode(content).decode()}">'


def _figure(caption: str, *pictures: np.ndarray) -> str:
    images = (_image(cv2.imencode('.jpg', p)[1].tobytes(), 'jpeg', 'overlay') for p in pictures)
    return f'<figure>{"".join(images)}<figcaption>{escape(caption)}</figcaption></figure>'


def _gallery(frames: list[tuple]) -> str:
    return f'<div class="frames">{"".join(_figure(*frame) for frame in frames)}</div>'


def _curve(values: list[float]) -> str:
    if not values:
        return ''
    figure, content = Figure((6, 2.2), layout='constrained'), io.BytesIO()
    axes = figure.subplots()
    axes.plot(values, 'o-')
    axes.set(xlabel='Round', ylabel='Mean variance', xticks=range(len(values)), ylim=(0, None))
    figure.savefig(content, format='png', dpi=90)
    return '<h2>Uncertainty by round</h2>' + _image(content.getvalue(), 'png', 'uncertainty')


def write_report(outcome: Outcome, path: Path) -> None:
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Adaptation report</title><style>{_STYLE}</style>
<h1>Adaptation report</h1>
<p>{escape(outcome.summary())} Agreement with a teacher is not accuracy.</p>
{_curve(outcome.mean_uncertainty)}
<h2>Before (above) and after (below), on held-out frames</h2>
{_gallery(outcome.compared)}
<h2>The frames most worth labelling</h2>
<p>The model is least sure of these, and they differ from each other. Copies of them are in the
folder <code>to_label</code>.</p>
{_gallery(outcome.worth_labelling)}
</html>
"""
    with replacing(path) as file:
        file.write(page.encode(errors='replace'))
