import pytest

from mmhandobj.apis import load_config
from mmhandobj.utils.config_parts import find_part
from mmhandobj.utils.errors import InputError

UMA = 'configs/uma/uma_light_r18_utg-to-yhg.py'
PIPELINE = 'train_dataloader.dataset.pipeline'


def test_an_option_names_a_list_item_by_type_or_by_index():
    options = {f'{PIPELINE}.RandomFlip.prob': 0.25, 'custom_hooks.0.tolerance': 0, 'new.key': 1}
    cfg = load_config(UMA, options)
    assert find_part(cfg.train_dataloader.dataset.pipeline, 'RandomFlip').prob == 0.25
    assert find_part(cfg.custom_hooks, 'UMAHook').tolerance == 0
    assert cfg.new.key == 1


def test_a_missing_or_repeated_type_is_refused():
    with pytest.raises(InputError, match='has 0 of Mosaic'):
        load_config(UMA, {f'{PIPELINE}.Mosaic.prob': 1})
    with pytest.raises(InputError, match='has 2 of Resize'):
        find_part([dict(type='Resize'), dict(type='mmdet.Resize')], 'Resize')


@pytest.mark.parametrize(
    ('key', 'value', 'message'),
    [
        ('train_dataloader.batch_size', 'two', 'a whole number'),
        ('train_cfg.max_epochs', 2.5, 'a whole number'),
        ('optim_wrapper.optimizer.lr', 'low', 'a number'),
        ('model.backbone.pretrained', 'no', 'True or False'),
        ('model.data_preprocessor.size', '252x336', 'numbers'),
        ('model.backbone', 'resnet50', 'backbone.KEY=VALUE'),
        ('custom_hooks.3.tolerance', 0, 'only 1 items'),
    ],
)
def test_an_option_of_the_wrong_kind_is_named(key, value, message):
    with pytest.raises(InputError, match=f'{key}: .*{message}'):
        load_config(UMA, {key: value})


def test_an_option_sets_one_number_of_a_list():
    ratio = {'train_dataloader.sampler.source_ratio.1': 3}
    cfg = load_config('configs/semi_supervised/unbiased-teacher_r18_surgery.py', ratio)
    assert cfg.train_dataloader.sampler.source_ratio == [1, 3]
