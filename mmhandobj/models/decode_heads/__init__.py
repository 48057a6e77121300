from .light_head import LightHead
from .refinenet_head import RefineNetHead

__all__ = ['LightHead', 'RefineNetHead']
