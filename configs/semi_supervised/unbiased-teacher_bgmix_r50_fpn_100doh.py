_base_ = ['./unbiased-teacher_bgmix_r50_fpn_lab.py', '../_base_/datasets/public_boxes.py']

mix = dict(_base_.mix, backgrounds=_base_.doh_backgrounds)
unlabelled_views = dict(_base_.unlabelled_views, unsup_student=[mix, _base_.strong, _base_.pack])
share = dict(percent=1, seed=0)
labelled = dict(_base_.labelled, **_base_.doh_train, share=share)
labelled['pipeline'] = [*_base_.geometry, mix, _base_.labelled_views]
unlabelled = dict(labelled, share=dict(share, labelled=False))
unlabelled['pipeline'] = [*_base_.geometry, unlabelled_views]
train_dataloader = dict(dataset=dict(datasets=[labelled, unlabelled]))
test_dataloader = dict(dataset=_base_.doh_test)
test_evaluator = dict(inclusive=True)
