# The hand masks of `wild`, with some of UTG and YHG, and kitchens without hands.
_base_ = './wild.py'

load_mask, pack = dict(type='LoadHandMask'), dict(type='PackSegInputs')
warp = dict(type='RandomWarp', any_turn_prob=0.1)

wild_train = dict(_base_.wild_train, type='CocoMaskDataset')
train_parts = [
    wild_train,
    dict(wild_train, having=dict(glove=True)),
    *(
        dict(type='HandMaskDataset', data_root=root, split='train', indices=[*range(0, frames, 3)])
        for root, frames in (('data/UTG', 654), ('data/Yale_Human_Grasp', 366))
    ),
    dict(type='HandFreeDataset', images='data/backgrounds', indices=200),
]
test_dataloader = dict(dataset=dict(type='CocoMaskDataset'))
test_evaluator = dict(_delete_=True, type='HandMaskMetric')
