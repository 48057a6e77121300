_base_ = ['./lab.py', './public_boxes.py']

train_dataloader = dict(dataset=_base_.doh_train)
test_dataloader = dict(dataset=_base_.doh_test)
test_evaluator = dict(inclusive=True)
background_mixup = dict(backgrounds=_base_.doh_backgrounds)
