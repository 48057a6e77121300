# A seed also picks the labelled frames, the same ones in every row.
seeds = [0, 1, 2]
columns = {'Hand AP': 'det/hand_AP', 'Object AP': 'det/object_AP', 'mAP': 'det/mAP'}
dataset = 'train_dataloader.dataset'
share = [f'{dataset}.share.seed']
rows = [
    dict(
        name='Burn-in',
        config='configs/semi_supervised/supervised_mobilenetv3_wild.py',
        seed_keys=share,
        seeds=[0],
    ),
    dict(
        name='Teacher',
        config='configs/semi_supervised/teacher_dinov2-s_wild.py',
        seed_keys=share,
        seeds=[0],
    ),
]
