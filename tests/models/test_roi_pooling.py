import pytest
import torch
from mmdet.models import SingleRoIExtractor

from mmhandobj.models.roi_heads.pooling import pool_rois


@pytest.mark.parametrize(
    ('strides', 'size', 'samples'), [([14], 7, 2), ([8, 16], (3, 5), 1), ([4, 8, 16], 7, 0)]
)
def test_it_equals_mmdets_extractor_and_so_do_its_gradients(strides, size, samples, device):
    layer = dict(type='RoIAlign', output_size=size, sampling_ratio=samples)
    extractor = SingleRoIExtractor(roi_layer=layer, out_channels=6, featmap_strides=strides)
    maps = [torch.randn(3, 6, 224 // s, 336 // s, device=device).requires_grad_() for s in strides]
    # Some reach over each border, and some are empty.
    corners, sizes = torch.rand(200, 2) * 380 - 60, torch.rand(200, 2) * 300
    sizes[:5] = 0
    rois = torch.cat([torch.randint(3, (200, 1)), corners, corners + sizes], dim=1).to(device)
    ours, theirs = pool_rois(extractor, maps, rois), extractor(maps, rois)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    weights = torch.randn_like(theirs)
    gradients = (torch.autograd.grad(pooled, maps, weights) for pooled in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=0)
    assert pool_rois(extractor, maps, rois[:0]).shape == theirs[:0].shape
