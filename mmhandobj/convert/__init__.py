"""Other projects' checkpoints, as this project's."""

from pathlib import Path

from mmengine.registry import MODELS, DefaultScope

from ..apis import load_config
from ..checkpoints import load_all_weights, read_checkpoint, write_checkpoint
from ..io.atomic import new_file
from ..structures.schema import CLASSES, MASK_CLASSES
from ..utils.errors import InputError
from ..utils.paths import CONFIG_DIR
from . import shan, uma


def convert(source: Path, out: Path) -> None:
    """Takes a checkpoint of Shan et al. or of the UMA authors, and tells which by its keys."""
    stored = read_checkpoint(source)
    if 'model' in stored:
        if stored.get('pooling_mode', 'align') != 'align' or stored.get('class_agnostic'):
            raise InputError(f'{source}: only RoIAlign models with a box for each class convert')
        config, weights, classes = shan.CONFIG, shan.convert_weights(stored['model']), CLASSES
    elif 'arch' in stored and 'state_dict' in stored:
        config, weights = uma.CONFIG, uma.convert_weights(stored['state_dict'])
        classes = MASK_CLASSES
    else:
        raise InputError(
            f'{source}: it has no "model", as Shan et al.\'s files do, and no "arch" and '
            '"state_dict", as the UMA authors\' do'
        )
    cfg = load_config(CONFIG_DIR / config)
    with DefaultScope.overwrite_default_scope(cfg.default_scope):
        model = MODELS.build(cfg.model)
    load_all_weights(model, weights)
    with new_file(out) as file:
        write_checkpoint(file, model.state_dict(), cfg.pretty_text, classes)
