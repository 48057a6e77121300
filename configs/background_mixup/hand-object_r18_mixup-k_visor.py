_base_ = '../hand_object/hand-object_r18_visor.py'

# Its hands end at the wrist, and VISOR's include the forearm.
external = dict(
    type='HandObjectCocoDataset',
    data_root='data/coco_hands',
    ann_file='train.json',
    data_prefix=dict(img='images'),
    indices=150,
)
mix = dict(type='LabelledMixUp', dataset=external)
train_dataloader = dict(dataset=dict(pipeline=[*_base_.geometry, mix, *_base_.weak_or_strong]))
