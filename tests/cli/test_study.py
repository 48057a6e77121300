import json

import pytest
from support import cli

from mmhandobj.demo.run import demo_config
from mmhandobj.study import Study, load_study, write_report
from mmhandobj.utils.config_parts import find_part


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


def test_tables_and_curves_take_their_own_rows(tmp_path):
    rounds = dict(mean_uncertainty=[1, 0.5, 0.49], scores=[dict(ap=0.1)] * 3)
    shared = dict(group='', scores=dict(ap=0.5), rounds=rounds)
    runs = [dict(shared, row='A', x=1, cited=dict(paper=0.25)), dict(shared, row='B', x=2)]
    plots = [dict(title=kind, kind=kind, show=['AP']) for kind in ('curve', 'rounds')]
    tables = [dict(title='Only A', rows=['A'])]
    write_report(
        Study('s', dict(AP='ap', Paper='paper'), plots, [], tables), runs, tmp_path / 's.md'
    )
    text = (tmp_path / 's.md').read_text()
    assert '| A | 50.0 | 25.0 | 1 |' in text
    assert '| B |' not in text
    assert (tmp_path / 's_2.png').is_file()


def test_differences_are_paired_by_seed(tmp_path):
    values = dict(A={0: 0.11, 1: 0.52, 2: 0.93}, B={2: 0.9, 1: 0.5, 0: 0.1, 3: 0.0})
    runs = [
        dict(group='', row=row, seed=seed, scores=dict(ap=value))
        for row, by_seed in values.items()
        for seed, value in by_seed.items()
    ]
    study = Study('s', dict(AP='ap'), [], [], [dict(differences=[('A', 'B')])])
    write_report(study, runs, tmp_path / 's.md')
    assert '| "A" less "B" | +2.0 (-0.5 to +4.5) |' in (tmp_path / 's.md').read_text()


def test_a_student_gets_the_teacher_and_the_labels_of_its_own_seed(tmp_path):
    jobs = load_study('configs/studies/wild_few_labels.py', tmp_path).jobs
    (job,) = (job for job in jobs if (job.row, job.seed) == ('+ Background Mixup', 2))
    burn_in, teacher = job.parents[:2]
    labelled, pseudo = job.cfg.train_dataloader.dataset.datasets
    mined = find_part(labelled.pipeline, 'BackgroundMixUp').backgrounds
    assert job.cfg.load_from == str(burn_in.checkpoint)
    assert pseudo.teacher == mined.teacher == str(teacher.checkpoint)
    parts = labelled, pseudo.images, pseudo.like, mined.images, teacher.cfg.train_dataloader.dataset
    assert {part.share.seed for part in parts} == {2}
