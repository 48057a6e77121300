# Fine-tunes `hand-object-fast` on the COCO annotations in `labels/`.
_base_ = '../zoo/hand-object-fast.py'

load_from = 'hand-object-fast'
model = dict(backbone=dict(pretrained=False))
labels = dict(type='HandObjectCocoDataset', data_root='labels', data_prefix=dict(img='images'))
train_dataloader = dict(
    dataset=dict(labels, _delete_=True, ann_file='annotations.json', pipeline=_base_.pipeline)
)
test_dataloader = dict(dataset=dict(labels, ann_file='val.json'))
train_cfg = dict(max_iters=400)
optim_wrapper = dict(optimizer=dict(lr=3e-4))
