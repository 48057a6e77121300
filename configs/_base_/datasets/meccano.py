_base_ = ['./lab.py', './public_boxes.py']

train_dataloader = dict(dataset=_base_.meccano_train)
test_dataloader = dict(dataset=_base_.meccano_test)
