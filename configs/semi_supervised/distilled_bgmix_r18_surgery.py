_base_ = './distilled_r18_surgery.py'

# Every frame of `surgery` shows hands, so the backgrounds come from elsewhere.
mix = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
pipeline = [*_base_.geometry, mix, *_base_.weak_or_strong]
parts = [dict(part, pipeline=pipeline) for part in (_base_.labelled, _base_.soft_labelled)]
train_dataloader = dict(dataset=dict(datasets=parts))
