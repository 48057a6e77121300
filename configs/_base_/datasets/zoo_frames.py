# All the data that there is, less `visor` and the test splits.
labelled_sets = [
    dict(type='HandMaskDataset', data_root='data/UTG', split='train'),
    dict(type='HandMaskDataset', data_root='data/Yale_Human_Grasp', split='train'),
    # The last 68 are kept for scoring.
    dict(type='HandFreeDataset', images='data/backgrounds', indices=200),
]
# A teacher finds the hands within these boxes; the food, wood and faces outside are background.
egtea = dict(
    type='mmdet.HandObjectCocoDataset',
    ann_file='{{ fileDirname }}/../../zoo/egtea_model_labelled.json',
    data_prefix=dict(img='data/egtea_unlabeled'),
    box_margin=0.05,
)
coco = dict(
    type='mmdet.HandObjectCocoDataset',
    data_root='data/coco_hands',
    ann_file='train.json',
    data_prefix=dict(img='images'),
    box_margin=1.75,  # for the forearms
)
# Few frames, as they all show one bench. Its boxes cover the tools too, so they are not used.
surgery = dict(
    type='mmdet.UnlabelledImageDataset', images='data/surgery/images', indices=[*range(0, 1122, 16)]
)
