"""Rewrites constraints.txt with what pip resolves today, for each supported Python.

Run it with `make constraints`. It installs nothing, and needs only the Python that runs it.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
PYTHONS = ('3.10', '3.11', '3.12', '3.13', '3.14')
# The package itself, and the CUDA libraries whose versions torch decides for each platform.
LEFT_OUT = re.compile(r'mmhandobj|triton|(nvidia|cuda)-.*')
HEADING = '# The versions that the Makefile installs. `make constraints` rewrites this file.\n'


def resolve(python: str) -> dict[str, str]:
    """The version of each package that a fresh `pip install '.[dev]'` would get on that Python."""
    command = [sys.executable, '-m', 'pip', 'install', '--quiet', '--dry-run', '--ignore-installed']
    command += ['--report=-', f'--python-version={python}', '--only-binary=:all:', f'{REPO}[dev]']
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    packages = (entry['metadata'] for entry in report['install'])
    return {re.sub(r'[-_.]+', '-', p['name']).lower(): p['version'].split('+')[0] for p in packages}


def main() -> None:
    pythons_of_pin = defaultdict(list)
    for python in PYTHONS:
        for name, version in resolve(python).items():
            if not LEFT_OUT.fullmatch(name):
                pythons_of_pin[name, version].append(python)
    lines = []
    for (name, version), pythons in sorted(pythons_of_pin.items()):
        marker = f'python_version in "{" ".join(pythons)}"'
        lines.append(f'{name}=={version}' + ('' if len(pythons) == len(PYTHONS) else f'; {marker}'))
    (REPO / 'constraints.txt').write_text(HEADING + '\n'.join(lines) + '\n')


if __name__ == '__main__':
    main()
