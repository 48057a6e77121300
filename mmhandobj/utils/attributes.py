"""Replacing an attribute for the length of a `with` block."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def overridden(
    owners: Iterable[object], name: str, make_value: Callable[[Any], Any]
) -> Iterator[None]:
    """Sets an attribute of each owner to `make_value(owner)`, and puts it back afterwards."""
    before = [(owner, vars(owner).get(name)) for owner in owners]
    try:
        for owner, _ in before:
            vars(owner)[name] = make_value(owner)
        yield
    finally:
        for owner, value in before:
            if value is None:
                vars(owner).pop(name, None)
            else:
                vars(owner)[name] = value
