import json

import pytest
from support import cli

from mmhandobj.demo.run import demo_config
from mmhandobj.study import Study, write_report


def test_a_study_runs_in_order_and_only_what_is_missing(demo_dir, tmp_path, capsys):
    for name in ('source', 'uma'):
        demo_config(name, demo_dir).dump(tmp_path / f'{name}.py')
    rows = [
        dict(name='Source', config=str(tmp_path / 'source.py')),
        dict(name='Adapted', config=str(tmp_path / 'uma.py'), after='Source'),
    ]

    def study():
        (tmp_path / 'small.py').write_text(
            f"seeds = [3]\ncolumns = dict(IoU='hand/IoU')\n{rows = }"
        )
        options = '--jobs', 2, '--cfg-options', 'train_cfg.max_epochs=1'
        cli('study', tmp_path / 'small.py', '--work-dir', tmp_path / 'out', *options)
        return capsys.readouterr().out.count('done')

    assert (study(), study()) == (2, 0)
    runs = json.loads((tmp_path / 'out/small.json').read_text())['runs']
    assert [(run['row'], run['seed']) for run in runs] == [('Source', 3), ('Adapted', 3)]
    assert len(runs[1]['rounds']['mean_uncertainty']) == 2

    rows[1]['options'] = {'model.samples': 1}
    with pytest.raises(SystemExit, match=r'1 runs failed; see .*output\.log'):
        study()


def test_the_report_replaces_only_its_own_part_of_the_page(tmp_path):
    study = Study('s', dict(AP='ap'), [dict(title='Plot', show=['AP'])], [])
    page = tmp_path / 's.md'
    page.write_text('Before\n')
    for values in ([0.9], [0.5, 0.7]):
        runs = [dict(group='', row='Row', scores=dict(ap=value)) for value in values]
        write_report(study, runs, page)
        page.write_text(page.read_text() + 'After\n')
    text = page.read_text()
    assert '| Row | 60.0 ± 14.1 | 2 |' in text
    assert '90.0' not in text
    assert text.startswith('Before')
    assert text.count('After') == 2
    assert (tmp_path / 's_1.png').is_file()
