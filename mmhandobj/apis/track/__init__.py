"""From a video to when each hand touched what."""

from .hand_tracker import HandTracker

__all__ = ['HandTracker']
