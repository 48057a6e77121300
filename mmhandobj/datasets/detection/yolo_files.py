"""Finding the class names of a YOLO set, and the label file of each image."""

import logging
import re
from pathlib import Path

import yaml
from mmengine.logging import print_log

from ...io.images import IMAGE_SUFFIXES, find_files
from ...io.text import folded, parsing, read_lines
from ...utils.errors import InputError

# Label Studio's and labelImg's, Darknet's and CVAT's, Roboflow's, and Ultralytics'.
_CLASS_FILES = ('classes.txt', 'labels.txt', '*.names', '*.labels', '*.yaml', '*.yml')
_NOT_LABELS = re.compile(r'classes|labels|train|val|valid|test|readme.*', re.IGNORECASE)


def _read_class_file(path: Path) -> dict:
    """Ultralytics' settings, or a list of names in that form. Other YAML files give nothing."""
    if path.stem.lower() in ('classes', 'obj', 'data') and not path.read_bytes().strip():
        raise InputError(
            f"{path}: it is empty; list the classes there, or set the dataset's `names`"
        )
    if path.suffix.lower() not in ('.yaml', '.yml'):
        return dict(names=dict(enumerate(line for _, line in read_lines(path))))
    with parsing(path):
        try:
            # The base loader makes no objects, and leaves a class called `no` a string.
            settings = yaml.load(path.read_bytes(), yaml.BaseLoader)
        except yaml.YAMLError as error:
            fault = ' '.join(str(error).split())
            raise ValueError(
                f"not valid YAML ({fault}); mend it, or set the dataset's `names`"
            ) from None
        if not isinstance(settings, dict) or 'names' not in settings:
            return {}
        names = settings['names']
        if isinstance(names, str):
            raise ValueError(f'names is {names!r}, not a list such as [hand, object]')
        pairs = names.items() if isinstance(names, dict) else enumerate(names)
        return dict(settings, names={int(float(index)): name for index, name in pairs})


def read_class_settings(labels: Path) -> dict:
    """The content of the nearest class file, in `labels` or up to two folders above it.

    Its `names` maps each class index to a name. Without such a file, the result is empty.
    """
    for folder in (labels, *labels.absolute().parents[:2]):
        paths = [
            path
            for path in sorted(folder.iterdir())
            if path.name[0] != '.' and any(map(Path(path.name.lower()).match, _CLASS_FILES))
        ]
        found = {path: read for path in paths if (read := _read_class_file(path)).get('names')}
        orders = {
            str(sorted((i, folded(n)) for i, n in s['names'].items())) for s in found.values()
        }
        if len(orders) > 1:
            raise InputError(
                f'{" and ".join(map(str, found))} list different classes; '
                "give the right order as the dataset's `names`"
            )
        if found:
            print_log(f'The classes of {labels} are those in {next(iter(found))}', 'current')
            return {key: value for settings in found.values() for key, value in settings.items()}
    return {}


def match_label_files(images: Path, labels: Path, allow_unmatched: bool) -> dict[str, Path | None]:
    """The label file of each image, or None for an image that shows nothing.

    A label file without an image, beside an image without a label file, is probably misnamed.
    """
    files = {Path(path) for path in find_files(labels, ('.txt',), 'label file', natural=False)}
    matches = {}
    for path in find_files(images, IMAGE_SUFFIXES, 'image'):
        file = labels / Path(path).relative_to(images).with_suffix('.txt')
        matches[path] = file if file.is_file() else None
    if not any(matches.values()):
        raise InputError(f'{labels}: no text file here is named as an image in {images}')
    unmatched = sorted(
        str(file.relative_to(labels))
        for file in files - set(matches.values())
        if not _NOT_LABELS.fullmatch(file.stem)
    )
    if unmatched and not allow_unmatched:
        listed = ', '.join(unmatched[:10]) + (', ...' if len(unmatched) > 10 else '')
        message = f'{labels}: {len(unmatched)} label files match no image ({listed})'
        if without_labels := sum(file is None for file in matches.values()):
            raise InputError(
                f'{message}, and {without_labels} images would be trained on as empty. The labels '
                'of a.jpg must be in a.txt; if these files belong to other images, set the '
                "dataset's allow_unmatched=True"
            )
        print_log(message, 'current', logging.WARNING)
    return matches
