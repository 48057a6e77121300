"""The package's folders import each other only down the list in docs/architecture.md."""

import ast
import importlib.util
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / 'mmhandobj'
LAYERS = [
    {'cli'},
    {'study', 'benchmarks', 'convert', 'demo'},
    {'apis'},
    {'engine'},
    {'evaluation', 'visualization', 'tracking'},
    {'models'},
    {'checkpoints', 'datasets'},
    {'io'},
    {'structures'},
    {'upstream'},
    {'utils'},
]
# Tracking works on results alone: it runs no model and touches no file.
NOT_ALLOWED = dict(tracking={'models', 'checkpoints', 'datasets', 'io'})


def imported_modules(file):
    package = '.'.join(file.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(file.read_text(encoding='utf-8'))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name('.' * node.level + (node.module or ''), package)
            yield from (f'{module}.{alias.name}' for alias in node.names)


@pytest.mark.parametrize(
    'folder', sorted(file.parent.name for file in PACKAGE.glob('*/__init__.py'))
)
def test_imports_point_down(folder):
    (level,) = (level for level, folders in enumerate(LAYERS) if folder in folders)
    allowed = {folder}.union(*LAYERS[level + 1 :]) - NOT_ALLOWED.get(folder, set())
    wrong = [
        f'{file.relative_to(PACKAGE)} imports {module}'
        for file in (PACKAGE / folder).rglob('*.py')
        for module in imported_modules(file)
        if module.startswith('unittest')
        or (module.startswith('mmhandobj.') and module.split('.')[1] not in allowed)
    ]
    assert wrong == []
