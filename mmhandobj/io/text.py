"""Reading annotation and list files, with errors that name them."""

import json
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..utils.errors import InputError
from .atomic import replacing


@contextmanager
def parsing(place: str | Path) -> Iterator[None]:
    """Turns what a malformed file raises into one line about `place`."""
    try:
        yield
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f'{place}: not UTF-8 text; save it as UTF-8') from None
    except json.JSONDecodeError as error:
        raise InputError(f'{place}: not valid JSON ({error})') from None
    except RecursionError:
        raise InputError(f'{place}: its lists or objects are nested too deeply to read') from None
    except KeyError as error:
        raise InputError(f'{place}: {error} is missing') from None
    except (ValueError, TypeError, IndexError, AttributeError, OverflowError, SyntaxError) as error:
        raise InputError(f'{place}: {error}') from None


def read_json(path: str | Path) -> Any:
    with parsing(path):
        return json.loads(Path(path).expanduser().read_bytes())


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as file:
        file.write(f'{json.dumps(content, indent=1)}\n'.encode())


def read_lines(path: str | Path) -> list[tuple[int, str]]:
    """The numbered lines of a text file, stripped, less blank ones and `#` comments."""
    with parsing(path):
        text = Path(path).read_text(encoding='utf-8-sig')
    lines = enumerate(map(str.strip, text.splitlines()), start=1)
    return [(number, line) for number, line in lines if line and not line.startswith('#')]


def folded(value: Any) -> str:
    """The text of a name with plain single spaces and no letter case, for comparing it."""
    return ' '.join(unicodedata.normalize('NFKC', str(value)).casefold().split())


def or_none(value: Any) -> Any:
    """None for the ways in which tools write "no value". `__undefined__` is CVAT's."""
    unset = ('', 'none', 'null', 'nan', 'n/a', 'unknown', '__undefined__')
    return None if folded(value) in unset else value
