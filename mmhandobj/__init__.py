"""Hands in first-person video. Importing this package registers all of its components."""

import gc

# Collections find nothing among the objects of these imports, and take a fifth of their time.
_collecting = gc.isenabled()
gc.disable()
try:
    # First, because mmdet and mmseg do not import until they are mended.
    from . import upstream

    # isort: split
    from . import datasets, engine, evaluation, models
finally:
    if _collecting:
        gc.enable()

__all__ = ['datasets', 'engine', 'evaluation', 'models', 'upstream']
