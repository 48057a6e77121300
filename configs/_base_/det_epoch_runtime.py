_base_ = './seg_runtime.py'

default_scope = 'mmdet'
