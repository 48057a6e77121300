_base_ = '../hand_object/hand-object_r18_visor.py'

mix = dict(type='LabelledMixUp', dataset=dict(_base_.visor, indices=42))
_base_.train_dataloader.dataset.pipeline.insert(-2, mix)
