"""The few labelled frames that a user may add to an adaptation."""

from pathlib import Path
from typing import Any, NamedTuple

from mmengine.registry import DATASETS, DefaultScope

from ...utils.errors import InputError
from .frames import HELD_OUT_EVERY, is_held_out


class Labels(NamedTuple):
    """The configs of datasets, without their pipelines.

    The teacher learns from `train` and is checked on `held_out`. The model learns from `every` one.
    """

    every: dict
    train: dict
    held_out: dict


def build_dataset(dataset: dict, pipeline: list[dict], scope: str) -> Any:
    with DefaultScope.overwrite_default_scope(scope):
        return DATASETS.build(dict(dataset, pipeline=pipeline))


def labelled_samples(labels: dict, steps: list[dict], scope: str) -> list[Any]:
    """The data sample of each image, after the `steps` that load and pack its labels."""
    dataset = build_dataset(labels, [dict(type='LoadUprightImage'), *steps], scope)
    return [dataset[index]['data_samples'] for index in range(len(dataset))]


def coco_labels(ann_file: str | Path, dataset_type: str) -> dict:
    """The config of a COCO file with `images/` beside it, as `predict --coco` writes them."""
    path = Path(ann_file).expanduser()
    # CVAT puts the file into `annotations/`.
    root = path.parent.parent if path.parent.name == 'annotations' else path.parent
    return dict(type=dataset_type, ann_file=str(path), data_prefix=dict(img=str(root / 'images')))


def split_labels(dataset: dict, scope: str) -> Labels:
    """Holds out every fifth image. The dataset's own `indices`, if it has any, are a list."""
    indices = dataset.get('indices') or range(len(build_dataset(dataset, [], scope)))
    if len(indices) < HELD_OUT_EVERY:
        raise InputError(f'--labels needs {HELD_OUT_EVERY} frames or more, not {len(indices)}')
    train, held_out = (
        [index for number, index in enumerate(indices) if is_held_out(number) == wanted]
        for wanted in (False, True)
    )
    return Labels(*(dict(dataset, indices=part) for part in (list(indices), train, held_out)))
