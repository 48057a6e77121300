"""Adapting a segmentor or a detector to the user's own frames, with no config."""

from .offline import AdaptOptions, adapt
from .online import OnlineAdapter

__all__ = ['AdaptOptions', 'OnlineAdapter', 'adapt']
