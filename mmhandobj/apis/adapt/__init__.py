"""Adapting a segmentor to the user's own frames, with no config and no labels."""

from .offline import AdaptOptions, adapt
from .online import OnlineAdapter

__all__ = ['AdaptOptions', 'OnlineAdapter', 'adapt']
