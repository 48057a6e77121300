"""Checkpoints as data: reading them, checking them against a model, and publishing them."""

from .files import load_all_weights, read_checkpoint, write_checkpoint
from .plain_data import plain_data_only
from .published import ZOO, checkpoint_path, publish
from .stored_config import stored_config

__all__ = [
    'ZOO',
    'checkpoint_path',
    'load_all_weights',
    'plain_data_only',
    'publish',
    'read_checkpoint',
    'stored_config',
    'write_checkpoint',
]
