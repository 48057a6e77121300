"""Hands in first-person video. Importing this package registers all of its components."""

import gc

# Garbage collection is paused for these imports: it frees nothing, and takes a fifth of the time.
_collecting = gc.isenabled()
gc.disable()
try:
    # First, because mmdet and mmseg do not import until they are mended.
    from . import upstream

    # isort: split
    from . import datasets, engine, evaluation, models
finally:
    if _collecting:
        if not gc.get_freeze_count():
            # Makes the new objects old, or the next collection would scan them all at once.
            gc.freeze()
            gc.unfreeze()
        gc.enable()

__all__ = ['datasets', 'engine', 'evaluation', 'models', 'upstream']
