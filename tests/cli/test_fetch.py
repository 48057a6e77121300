import subprocess

import pytest

from mmhandobj.cli import main


def make_repository(path, datasets):
    for name in datasets:
        (path / 'data' / name / 'train').mkdir(parents=True)
        (path / 'data' / name / 'train' / 'a.png').write_text(name)
    git = ['git', '-C', path, '-c', 'user.name=test', '-c', 'user.email=test@example.com']
    for command in (['init'], ['add', '.'], ['commit', '-m', 'data']):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return path.as_uri()


def test_fetches_what_is_missing_and_keeps_what_is_there(tmp_path):
    repository = make_repository(tmp_path / 'repo', ['UTG', 'Yale_Human_Grasp'])
    out = tmp_path / 'my data'
    (out / 'UTG').mkdir(parents=True)
    (out / 'UTG' / 'mine.txt').touch()
    main(['fetch', '--out', str(out), '--repo', repository])
    files = {path.relative_to(out).as_posix() for path in out.rglob('*') if path.is_file()}
    assert files == {'UTG/mine.txt', 'Yale_Human_Grasp/train/a.png'}


@pytest.mark.parametrize('exists', [True, False])
def test_a_failure_leaves_nothing_behind(tmp_path, exists):
    repository = make_repository(tmp_path / 'repo', ['UTG']) if exists else str(tmp_path / 'repo')
    with pytest.raises(SystemExit, match='no folder data/Yale' if exists else 'could not clone'):
        main(['fetch', '--out', str(tmp_path / 'data'), '--repo', repository])
    assert not list((tmp_path / 'data').iterdir())
