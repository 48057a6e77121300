from .shan import convert_shan

__all__ = ['convert_shan']
