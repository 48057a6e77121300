import pytest
from mmengine.device import get_device
from mmengine.device import utils as mmengine_device
from support import cli, weights

from mmhandobj.demo.run import demo_config


def test_device_keeps_training_off_the_accelerator(demo_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(mmengine_device, 'DEVICE', 'npu')  # any use of it would fail here
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 1
    cfg.dump(tmp_path / 'config.py')
    cli('train', tmp_path / 'config.py', '--device', 'cpu')
    assert weights(tmp_path / 'run/epoch_1.pth')['shape_prior.layers.3.num_batches_tracked'] == 3
    assert get_device() == 'npu'


@pytest.mark.parametrize('name', ['gpu', 'cuda:99'])
def test_a_device_that_is_not_there_is_named(name):
    with pytest.raises(SystemExit, match=f'error: the device {name}: '):
        cli('train', 'configs/demo/source.py', '--device', name)
