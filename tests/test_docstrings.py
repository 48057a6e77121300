"""Users set a registered class's arguments from configs, so its docstring has to explain them."""

import inspect
import re

import pytest
from mmengine import registry

import mmhandobj


def registered_classes():
    roots = [each for each in vars(registry).values() if isinstance(each, registry.Registry)]
    registries = [each for root in roots for each in (root, *root.children.values())]
    classes = {value for each in registries for value in each.module_dict.values()}
    return sorted(filter(is_ours, classes), key=lambda each: each.__name__)


def is_ours(cls):
    return cls.__module__.startswith(f'{mmhandobj.__name__}.')


@pytest.mark.parametrize('cls', registered_classes(), ids=lambda cls: cls.__name__)
def test_each_argument_is_documented(cls):
    assert cls.__doc__
    ours = [base for base in cls.__mro__ if is_ours(base)]
    text = ' '.join(base.__doc__ or '' for base in ours)
    parameters = [
        parameter
        for base in ours
        if '__init__' in vars(base)
        for parameter in list(inspect.signature(base.__init__).parameters.values())[1:]
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    ]
    # As `name` in the text, or as an entry of Args, alone or among others.
    undocumented = {
        parameter.name
        for parameter in parameters
        if not re.search(rf'`{parameter.name}\b|\b{parameter.name}(, \w+)*:', text)
    }
    assert undocumented == set()
