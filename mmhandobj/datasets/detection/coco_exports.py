"""Where labelling tools put the COCO file and the images of an export."""

import logging
from collections.abc import Iterator
from pathlib import Path

from mmengine.logging import print_log

from ...utils.errors import InputError

# The `info.description` of the files that `predict --coco` writes. Labelling tools do not keep it.
PRELABEL_DESCRIPTION = 'Model-labelled by mmhandobj'
# CVAT's, Label Studio's and Roboflow's.
_EXPORTS = ('annotations/instances_*.json', 'result.json', '_annotations.coco.json')


def refuse_if_exported_elsewhere(ann_file: Path, fault: str) -> None:
    """Raises an error if a tool's export was unpacked beside `ann_file`, or in a folder there."""
    patterns = (depth + name for depth in ('', '*/', '*/*/') for name in _EXPORTS)
    for pattern in patterns:
        for export in sorted(set(ann_file.parent.glob(pattern)) - {ann_file}):
            raise InputError(
                f'{ann_file}: {fault}, and a labelling tool has exported {export}. To use the '
                f"export, move it to {ann_file} or make it the dataset's ann_file; otherwise move "
                'it out of this folder'
            )


def warn_if_uncorrected(ann_file: Path, coco: dict) -> None:
    """Warns about pre-labels, and refuses them if their corrections seem to be in another file."""
    info = coco.get('info')
    if isinstance(info, dict) and info.get('description') == PRELABEL_DESCRIPTION:
        refuse_if_exported_elsewhere(ann_file, "these are the model's own pre-labels")
        print_log(
            f"{ann_file} holds the model's own pre-labels. If you corrected them in a labelling "
            "tool, replace this file with the tool's export.",
            'current',
            logging.WARNING,
        )


def _layouts(names: list[str], folder: Path, ann_file: Path) -> Iterator[tuple[Path, list[str]]]:
    """The folders that the file names may start from, with the names as they would be there."""
    yield folder, names
    yield folder / ann_file.stem.removeprefix('instances_'), names  # CVAT adds its subset
    yield ann_file.parent, names  # Label Studio and Roboflow
    yield folder, [name.rpartition('images/')[2] for name in names]  # a path on another machine
    # Images that were uploaded one by one have lost the name of their folder.
    sub_folders = [path for path in folder.glob('*') if path.is_dir() and path.name[0] != '.']
    if len(sub_folders) == 1:
        yield sub_folders[0], names


def locate_images(names: list[str], folder: Path, ann_file: Path) -> list[Path]:
    """The paths of a COCO file's images: in `folder` or, if none is, where a tool put them."""
    for root, relative in _layouts(names, folder, ann_file):
        if any((root / name).is_file() for name in relative):
            return [root / name for name in relative]
    return [folder / name for name in names]
