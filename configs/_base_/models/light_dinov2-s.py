_base_ = './light_r18.py'

model = dict(
    backbone=dict(
        name='vit_small_patch14_dinov2.lvd142m',
        out_indices=(2, 5, 8, 11),
        img_size=(252, 336),
        dynamic_img_size=True,
        frozen=[
            'model.cls_token',
            'model.pos_embed',
            'model.patch_embed',
            *(f'model.blocks.{index}' for index in range(6)),
        ],
    ),
    decode_head=dict(in_channels=(384, 384, 384, 384), upsample=(4, 2, 1, 1)),
)
