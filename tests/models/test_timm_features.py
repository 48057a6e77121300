import pytest
import torch
from timm.models import _hub

from mmhandobj.models.backbones import TimmFeatures
from mmhandobj.utils.errors import InputError


def test_dinov2_is_fetched_at_a_fixed_commit(monkeypatch):
    revisions = []

    def offline(*args, revision=None, **kwargs):
        revisions.append(revision)
        raise OSError

    monkeypatch.setattr(_hub, 'hf_hub_download', offline)
    with torch.device('meta'), pytest.raises(InputError, match='could not be fetched'):
        TimmFeatures('vit_small_patch14_dinov2.lvd142m', out_indices=(11,)).hub_weights()
    assert set(revisions) == {'4610ca143709d58a633b6397a74412c2c3842454'}
