"""Writing a model's predictions for every frame of an input."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from mmengine.structures import InstanceData
from mmseg.structures import SegDataSample

from ..datasets.frames import FrameSource
from ..datasets.image_files import write_image
from ..datasets.schema import CLASSES, CONTACTS, SIDES, UNKNOWN
from ..visualization.masks import uncertainty_levels
from ..visualization.overlay_writer import OverlayWriter
from ..visualization.samples import draw_prediction
from .outputs import require_empty, with_progress
from .predictor import Predictor


def detection_record(found: InstanceData, classes: Sequence[str], score_thr: float) -> dict:
    """`hands` and `objects`, best first. Other classes are objects with a `label`."""
    values = {key: value.tolist() for key, value in found.items()}
    kept = [index for index, score in enumerate(values['scores']) if score >= score_thr]
    hands = [index for index in kept if classes[values['labels'][index]] == 'hand']
    objects = [index for index in kept if index not in hands]

    def box(index: int) -> dict:
        name = classes[values['labels'][index]]
        return dict(
            bbox=[round(value, 1) for value in values['bboxes'][index]],
            score=round(values['scores'][index], 4),
            **({} if name in CLASSES else dict(label=name)),
        )

    def hand(index: int) -> dict:
        side, contact, link = (
            values[key][index] if key in values else UNKNOWN
            for key in ('sides', 'contacts', 'links')
        )
        return dict(
            box(index),
            side=None if side == UNKNOWN else SIDES[side],
            contact=None if contact == UNKNOWN else CONTACTS[contact],
            object=objects.index(link) if link in objects else None,
        )

    return dict(hands=[*map(hand, hands)], objects=[*map(box, objects)])


def _write_maps(sample: SegDataSample, out: Path, stem: str) -> dict:
    maps = dict(mask=(f'masks/{stem}.png', 255 * sample.pred_sem_seg.data[0].cpu().numpy()))
    if 'uncertainty' in sample:
        levels = uncertainty_levels(sample.uncertainty.data[0].cpu().numpy())
        maps['uncertainty'] = f'uncertainty/{stem}.png', levels
    for name, values in maps.values():
        write_image(out / name, values.astype(np.uint8))
    return {key: name for key, (name, _) in maps.items()}


def predict(
    frames: FrameSource, predictor: Predictor, out: Path, score_thr: float = 0.3, draw: bool = True
) -> int:
    """Writes `predictions.jsonl`, overlays and any masks under `out`. Returns the frame count."""
    require_empty(out)
    out.mkdir(parents=True, exist_ok=True)
    count = 0
    with (
        (out / 'predictions.jsonl').open('w', buffering=1) as lines,
        closing(OverlayWriter(out / 'overlays')) as overlays,
    ):
        for frame, sample in with_progress(predictor.stream(frames)):
            if predictor.segments:
                record = _write_maps(sample, out, frame.stem)
            else:
                record = detection_record(sample.pred_instances, predictor.classes, score_thr)
            lines.write(json.dumps(dict(file=frame.file, frame=frame.index, **record)) + '\n')
            if draw:
                overlays.add(
                    frame, draw_prediction(frame.image, sample, predictor.classes, score_thr)
                )
            count += 1
    return count
