from .caffe_resnet import CaffeResNet
from .timm_features import TimmFeatures

__all__ = ['CaffeResNet', 'TimmFeatures']
