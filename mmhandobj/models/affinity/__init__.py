"""The parts of `AffinityDetector`: its head, targets, losses and decoding."""

from .head import AffinityHead

__all__ = ['AffinityHead']
