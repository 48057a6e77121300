# The model-labelled `wild` frames, with their boxes, masks and attributes.
load_image, pack = dict(type='LoadImageFromFile'), dict(type='PackHandInputs')
load_labels = dict(type='LoadHandAnnotations', with_mask=True)
warp = dict(type='RandomInstanceWarp', zoom=(0.8, 1.6), stretch=1.3, degrees=15)
recolour = [
    dict(type='RandomGloves', prob=0.2),
    dict(
        type='PhotometricJitter',
        strength=0.3,
        hue=0.05,
        grey_prob=0.08,
        blur_prob=0.25,
        blur_sigma=(0.1, 1.5),
        cast=0.3,
    ),
]

wild = dict(type='HandObjectCocoDataset', data_root='data/wild', data_prefix=dict(img='images'))
# One training frame in twenty is held out, to choose settings on.
wild_train = dict(wild, ann_file='train.json', name_pattern=r'(?<![02468]0)\.jpg')
# Frames with a rare kind of hand are drawn again.
rare_hands = [dict(contact='none'), dict(glove=True), dict(wearer=False)]
train_parts = [wild_train, *(dict(wild_train, having=kind) for kind in rare_hands)]

train_dataloader = dict(
    batch_size=8,
    num_workers=0,  # a batch loads in 30 ms
    sampler=dict(type='InfiniteSampler'),
    dataset=dict(type='ConcatDataset'),
)
test_dataloader = dict(
    batch_size=1,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(wild, ann_file='val.json', test_mode=True),
)
test_evaluator = [dict(type='HandObjectMetric'), dict(type='HandAttributeMetric')]
test_cfg = dict(type='TestLoop')
