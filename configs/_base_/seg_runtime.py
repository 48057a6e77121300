default_scope = 'mmseg'
custom_imports = dict(imports=['mmhandobj'])
runner_type = 'SafeRunner'  # for mmdet's and mmseg's own tools; ours always use it
default_hooks = dict(
    logger=dict(type='LoggerHook', interval=20),
    checkpoint=dict(type='CheckpointHook', interval=1, max_keep_ckpts=1),
    visualization=dict(type='PictureHook'),
)
env_cfg = dict(
    mp_cfg=dict(mp_start_method='fork', opencv_num_threads=0), dist_cfg=dict(backend='nccl')
)
randomness = dict(seed=0)
