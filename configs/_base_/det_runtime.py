_base_ = './seg_runtime.py'

default_scope = 'mmdet'
default_hooks = dict(checkpoint=dict(by_epoch=False, interval=200))
log_processor = dict(by_epoch=False)
