"""Counting the images and labels of a training set, so that an empty or misread one shows."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from mmengine.dataset import BaseDataset

from ..io.images import evenly_spaced
from .detection import UnlabelledImageDataset
from .segmentation import HandFreeDataset, TargetImageDataset
from .transforms import LoadHandMask
from .transforms.compatibility import flatten_transforms
from .wrappers import unwrapped_datasets

_MASKS_TO_READ = 100


@dataclass
class LabelCount:
    """What one dataset holds. `labels` is None if it is not meant to have any, or is not ours."""

    source: str
    images: int
    labels: int | None = None
    details: str = ''

    def __str__(self) -> str:
        return f'{self.source}: {self.images} images' + (self.details and f'; {self.details}')


def _count_boxes(dataset: BaseDataset) -> tuple[int, str]:
    instances = (
        instance
        for index in range(len(dataset))
        for instance in dataset.get_data_info(index).get('instances', ())
    )
    counts = Counter(
        None if each.get('ignore_flag') else each.get('bbox_label', -1) for each in instances
    )
    ignored, classes = counts.pop(None, 0), dataset.metainfo.get('classes') or ()
    by_class = ', '.join(f'{counts[index]} {name}' for index, name in enumerate(classes))
    return counts.total(), f'boxes: {by_class}' + (f'; {ignored} ignored regions' * bool(ignored))


def _count_outlines(dataset: BaseDataset) -> tuple[int, str]:
    infos = [dataset.get_data_info(index) for index in range(len(dataset))]
    hands = sum(len(info['outlines']) for info in infos)
    ignored = sum(len(info.get('boxes_without_outline', ())) for info in infos)
    return hands, f'outlines: {hands} hand' + (f'; {ignored} ignored boxes' * bool(ignored))


def _count_masks(dataset: BaseDataset, loader: LoadHandMask) -> tuple[int, str]:
    """Reads an even sample of the mask files, and more only until one shows a hand."""
    sample = evenly_spaced(len(dataset), _MASKS_TO_READ)
    with_hand = read = 0
    for index in dict.fromkeys([*sample, *range(len(dataset))]):
        if read >= len(sample) and with_hand:
            break
        with_hand += bool(loader.read_mask_file(dataset.get_data_info(index)).any())
        read += 1
    return with_hand, f'{with_hand} of {read} masks that were read show a hand'


def _count(dataset: BaseDataset) -> LabelCount:
    source = str(dataset.ann_file or dataset.data_root or type(dataset).__name__)
    unlabelled = isinstance(dataset, UnlabelledImageDataset | TargetImageDataset | HandFreeDataset)
    if unlabelled or not (getattr(dataset, 'share', None) or {}).get('labelled', True):
        return LabelCount(source, len(dataset), details='no labels expected')
    info = dataset.get_data_info(0) if len(dataset) else {}
    transforms = flatten_transforms(dataset.pipeline.transforms)
    loader = next((each for each in transforms if isinstance(each, LoadHandMask)), None)
    if 'instances' in info:
        return LabelCount(source, len(dataset), *_count_boxes(dataset))
    if 'outlines' in info:
        return LabelCount(source, len(dataset), *_count_outlines(dataset))
    if 'seg_map_path' in info and loader:
        return LabelCount(source, len(dataset), *_count_masks(dataset, loader))
    return LabelCount(source, len(dataset))


def count_labels(dataset: Any) -> list[LabelCount]:
    """A count for each mmengine dataset that `dataset` is or wraps."""
    return [_count(part) for part in unwrapped_datasets(dataset) if isinstance(part, BaseDataset)]
