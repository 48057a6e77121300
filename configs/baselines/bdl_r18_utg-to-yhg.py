# Table 2, BDL: two turns of image translation, output-space alignment and self-training.
_base_ = './cbst-sp_r18_utg-to-yhg.py'

turn = ['translate', 'align', 'self-train', 'self-train']
model = dict(type='BidirectionalSegmentor', schedule=['translate', *turn, *turn], channels=32)
train_cfg = dict(max_epochs=len(model['schedule']))
# Each stage leaves some of the networks without gradients, which DDP has to be told.
find_unused_parameters = True

loading = [dict(type='LoadImageFromFile'), dict(type='LoadPseudoLabel')]
pack = dict(type='PackSegInputs', meta_keys=('img_shape', 'is_target'))
unlabelled = dict(_base_.unlabelled, pipeline=[*loading, *_base_.augmentation, pack])
train_dataloader = dict(dataset=dict(datasets=[_base_.labelled, unlabelled]))

selection = dict(type='ClassBalancedSelection', share=0.5, max_threshold=0.9)
custom_hooks = [dict(type='UMAHook', rule=selection, tolerance=0)]
optim_wrapper = dict(
    constructor='GroupedOptimConstructor',
    paramwise_cfg=dict(lr_mult=dict(translator=20, output_discriminator=10)),
)
