"""Hands in first-person video. Importing this package registers all of its components."""

# First, because mmdet and mmseg do not import until they are mended.
from . import upstream

# isort: split
from . import datasets, engine, evaluation, models

__all__ = ['datasets', 'engine', 'evaluation', 'models', 'upstream']
