coco = dict(type='mmdet.HandObjectCocoDataset')
labelled_sets = [
    dict(type='HandMaskDataset', data_root='data/UTG', split='train'),
    dict(type='HandMaskDataset', data_root='data/Yale_Human_Grasp', split='train'),
    # The last 68 are kept for scoring.
    dict(type='HandFreeDataset', images='data/backgrounds', indices=200),
    # Faces, food and wood that are no hands. The margin spares the forearms.
    dict(
        type='BesideHandsDataset',
        boxes=dict(
            coco, data_root='data/coco_hands', ann_file='train.json', data_prefix=dict(img='images')
        ),
        margin=1.75,
    ),
    dict(
        type='BesideHandsDataset',
        boxes=dict(
            coco,
            ann_file='{{ fileDirname }}/../../zoo/egtea_model_labelled.json',
            data_prefix=dict(img='data/egtea_unlabeled'),
        ),
    ),
]
# The kitchen frames three times over, and every eighth frame of the one surgical bench.
unlabelled_set = dict(
    images=[*['data/egtea_unlabeled'] * 3, 'data/surgery/images'],
    indices=[*range(3 * 359), *range(3 * 359, 3 * 359 + 1122, 8)],
)
