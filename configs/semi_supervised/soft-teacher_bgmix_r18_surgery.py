_base_ = './unbiased-teacher_bgmix_r18_surgery.py'

model = dict(
    _delete_=True,
    type='BurnInSoftTeacher',
    detector=_base_.model.detector,
    data_preprocessor=_base_.model.data_preprocessor,
    # The values of mmdet's own Soft Teacher config.
    semi_train_cfg=dict(
        unsup_weight=4.0,
        pseudo_label_initial_score_thr=0.5,
        rpn_pseudo_thr=0.9,
        cls_pseudo_thr=0.9,
        reg_pseudo_thr=0.02,
        jitter_times=10,
        jitter_scale=0.06,
    ),
)
# Its thresholds are meant for the sharper scores of plain cross-entropy.
model['detector'].roi_head.bbox_head.loss_cls = dict(type='CrossEntropyLoss')
