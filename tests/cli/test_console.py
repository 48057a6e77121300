import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from support import cli

from mmhandobj import cli as cli_package
from mmhandobj.demo.run import demo_config
from mmhandobj.io.output_folder import locked
from mmhandobj_launcher import COMMANDS


@pytest.fixture
def config_file(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 1
    cfg.dump(file := tmp_path / f'{tmp_path.name}.py')  # mmengine keeps one logger for each name
    return file


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match='0'):
        cli('--version')
    assert capsys.readouterr().out == f'mmhandobj {version("mmhandobj")}\n'


def test_the_help_lists_every_command_and_imports_no_torch():
    code = 'import sys; sys.modules["torch"] = None; import mmhandobj_launcher as m; m.main()'
    printed = subprocess.check_output([sys.executable, '-c', code, '--help'], text=True)
    modules = {file.stem for file in Path(cli_package.__file__).parent.glob('[a-z]*.py')}
    assert modules - {'options'} == set(COMMANDS)
    assert all(name in printed for name in COMMANDS)


def test_a_command_has_its_own_help(capsys):
    with pytest.raises(SystemExit, match='0'):
        cli('adapt', '--help')
    assert '--labels' in capsys.readouterr().out


def test_training_prints_a_few_lines_and_logs_the_rest(config_file, tmp_path, capsys):
    cli('train', config_file)
    printed, (log,) = capsys.readouterr().out, (tmp_path / 'run').glob('*/*.log')
    assert len(printed.splitlines()) < 10
    assert all(text in printed for text in (str(log), 'Training on', 'Epoch(train)'))
    assert all(text in log.read_text() for text in ('System environment', 'train_dataloader'))


def test_verbose_prints_the_config(config_file, capsys):
    cli('train', config_file, '--verbose')
    assert 'train_dataloader = dict(' in capsys.readouterr().out


def test_a_second_run_is_kept_out_of_the_work_directory(config_file, tmp_path):
    with locked(tmp_path / 'run'), pytest.raises(SystemExit, match='another run is writing there'):
        cli('train', config_file)
    assert not any((tmp_path / 'run').iterdir())
