from .caffe_boxes import CaffeAnchorGenerator, CaffeBoxCoder

__all__ = ['CaffeAnchorGenerator', 'CaffeBoxCoder']
