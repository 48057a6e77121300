_base_ = ['./unbiased-teacher_bgmix_r50_fpn_lab.py', '../_base_/datasets/public_boxes.py']

share = dict(percent=1, seed=0)
labelled = dict(_base_.labelled, **_base_.meccano_train, share=share)
unlabelled = dict(labelled, share=dict(share, labelled=False), pipeline=_base_.unlabelled.pipeline)
train_dataloader = dict(dataset=dict(datasets=[labelled, unlabelled]))
test_dataloader = dict(dataset=_base_.meccano_test)
