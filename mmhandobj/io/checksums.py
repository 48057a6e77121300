"""Checksums by which a resumed run knows that its input and its model are the same."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

_BLOCK, _BLOCKS = 2**16, 256


def _sha256(path: Path, starts: Iterable[int]) -> str:
    digest = hashlib.sha256()
    with path.open('rb') as file:
        for start in starts:
            file.seek(start)
            digest.update(file.read(_BLOCK))
    return digest.hexdigest()


def file_sha256(path: Path) -> str:
    return _sha256(path, range(0, path.stat().st_size, _BLOCK))


def fingerprint(path: Path) -> str:
    """A file's size, and the SHA-256 of its content. Empty for a file that cannot be read.

    Of a file over 16 MB it reads 256 evenly spread blocks, so that a terabyte of video need not be
    read before the work starts.
    """
    try:
        size = path.stat().st_size
        if size <= _BLOCK * _BLOCKS:
            return f'{size}:{file_sha256(path)}'
        starts = (block * (size - _BLOCK) // (_BLOCKS - 1) for block in range(_BLOCKS))
        return f'{size}:{_sha256(path, starts)}'
    except OSError:
        return ''
