import numpy as np
import pytest
import torch
from mmengine.structures import PixelData
from mmseg.structures import SegDataSample
from support import build, changed_parts, snapshot

from mmhandobj.apis import load_config
from mmhandobj.models.overrides import image_statistics
from mmhandobj.models.segmentors.monte_carlo import DropoutMasks, mean_and_variance, sample_network
from mmhandobj.structures.pseudo_labels import pack_pseudo_label
from mmhandobj.utils.errors import InputError

WIDTHS = (8, 8, 16, 16)
BACKBONE = dict(
    type='TimmFeatures',
    name='resnet10t',
    pretrained=False,
    channels=WIDTHS,
    stem_width=8,
    out_indices=(1, 2, 3, 4),
    zero_init_last=False,
)
LIGHT = dict(type='LightHead', in_channels=WIDTHS, channels=8)
STOCK = dict(
    type='UPerHead',
    in_channels=WIDTHS,
    in_index=(0, 1, 2, 3),
    channels=8,
    num_classes=2,
    norm_cfg=dict(type='BN'),
)
NETWORKS = dict(
    light=dict(decode_head=LIGHT),
    refinenet=dict(decode_head=dict(type='RefineNetHead', in_channels=WIDTHS, channels=8)),
    stock=dict(decode_head=STOCK),
    backbone_dropout=dict(decode_head=STOCK, backbone=dict(BACKBONE, block_dropout=0.5)),
    image_statistics=dict(decode_head=STOCK, norm_stats='image'),
    transformer=dict(
        backbone=dict(
            type='SwinTransformer', embed_dims=6, depths=(1, 1), num_heads=(1, 1), window_size=4,
            strides=(4, 2), out_indices=(0, 1), drop_rate=0.1, attn_drop_rate=0.1,
        ),
        decode_head=dict(LIGHT, in_channels=(6, 12)),
    ),
)  # fmt: skip


def segmentor(**options):
    defaults = dict(type='BayesianSegmentor', backbone=BACKBONE, decode_head=LIGHT, half=False)
    return build({**defaults, **options}, 'mmseg')


def batch_sizes_seen_by(module):
    sizes = []

    def record(module, inputs, output):
        sizes.append(len(output[0] if isinstance(output, tuple) else output))

    module.register_forward_hook(record)
    return sizes


def test_equation_3_over_uneven_chunks():
    samples = torch.tensor([0.1, 0.2, 0.3, 0.6, 0.8])
    mean, variance = mean_and_variance(samples.split(2))
    assert mean.item() == pytest.approx(0.4)
    assert variance.item() == pytest.approx((0.01 + 0.04 + 0.09 + 0.36 + 0.64) / 5 - 0.4**2)


def test_variance_is_exact_near_saturation():
    samples = 1 - 1e-4 * torch.rand(10, 50)
    expected = np.var(samples.double().numpy(), axis=0)
    np.testing.assert_allclose(mean_and_variance([samples])[1], expected, rtol=1e-4)


@pytest.mark.parametrize('layer', [torch.nn.Dropout(0.25), torch.nn.Dropout2d(0.25)])
def test_samples_follow_the_dropout_distribution(layer):
    masks = DropoutMasks(range(200), torch.device('cpu'))
    samples = sample_network([layer], torch.ones(1, 50, 2, 3), masks)
    assert samples.unique().tolist() == pytest.approx([0, 4 / 3])
    assert samples.mean().item() == pytest.approx(1, abs=0.02)
    whole_channels = (samples == samples[:, :, :1, :1]).all()
    assert whole_channels == isinstance(layer, torch.nn.Dropout2d)


def test_moments_match_plain_passes_with_torchs_dropout():
    model, images = segmentor(samples=1000).eval(), torch.randn(1, 3, 32, 32)
    torch.nn.init.normal_(model.decode_head.conv_seg.weight, std=3)
    mean, variance = model.estimate(images)[0]
    model.decode_head.dropout.train()
    with torch.no_grad():
        logits = model(images.expand(1000, -1, -1, -1))
    probs = torch.nn.functional.interpolate(logits, (32, 32), mode='bilinear').sigmoid()[:, 0]
    standard_error = (2 * probs.var(0) / 1000).sqrt()
    assert ((mean - probs.mean(0)).abs() < 4 * standard_error).all()
    assert variance.mean().item() == pytest.approx(probs.var(0).mean().item(), rel=0.2)


@pytest.mark.parametrize('network', NETWORKS)
def test_result_depends_on_neither_neighbours_nor_memory_budget(network, device):
    model = segmentor(**NETWORKS[network]).to(device)
    images = torch.randn(3, 3, 64, 96, device=device)
    together = model.estimate(images)
    assert together[:, 1].amax(dim=(1, 2)).min() > 1e-10  # the samples of each image differ
    tolerance = dict(atol=1e-4 if images.is_cpu else 5e-3, rtol=0)  # GPUs convolve in TF32
    torch.testing.assert_close(model.estimate(images[1:2])[0], together[1], **tolerance)
    model.memory_mb = 0
    torch.testing.assert_close(model.estimate(images), together, **tolerance)


@pytest.mark.parametrize('network', NETWORKS)
def test_scoring_changes_nothing(network, device):
    model = segmentor(**NETWORKS[network], half=True).to(device).train()
    images = torch.randn(2, 3, 64, 64, device=device)
    before, random_state = snapshot(model), torch.get_rng_state()
    model.predict(images)
    assert not changed_parts(before, model.state_dict())
    assert torch.equal(random_state, torch.get_rng_state())
    assert all(module.training and 'forward' not in vars(module) for module in model.modules())


@pytest.mark.parametrize(('head', 'prefix'), [(LIGHT, 'laterals.0'), (STOCK, 'fpn_bottleneck')])
def test_what_precedes_dropout_runs_once(head, prefix):
    model, images = segmentor(decode_head=head), torch.randn(1, 3, 64, 64)
    model.estimate(images)  # measures the memory of a sample
    modules = model.backbone, model.decode_head.get_submodule(prefix), model.decode_head.conv_seg
    sizes = [batch_sizes_seen_by(module) for module in modules]
    model.estimate(images)
    assert sizes == [[1], [1], [10]]


def test_a_small_budget_splits_the_samples_but_not_the_backbone():
    model, images = segmentor(memory_mb=0.4), torch.randn(1, 3, 64, 64)
    model.estimate(images)
    backbone, chunks = map(batch_sizes_seen_by, (model.backbone, model.decode_head))
    model.estimate(images)
    assert backbone == [1]
    assert sum(chunks) == 10
    assert 1 < max(chunks) < 10


def test_image_statistics_equal_training_mode_on_one_image():
    norm, maps = torch.nn.BatchNorm2d(3), torch.randn(2, 3, 5, 5) * 3 + 1
    torch.nn.init.normal_(norm.weight)
    torch.testing.assert_close(image_statistics(norm)(maps)[1:], norm(maps[1:]))


def test_prediction_is_unpadded_unflipped_and_of_the_original_size():
    model, images = segmentor(), torch.randn(1, 3, 64, 64)
    meta = dict(img_padding_size=(0, 4, 0, 14), flip=True, flip_direction='horizontal')
    (sample,) = model.predict(images, [SegDataSample(metainfo=dict(ori_shape=(50, 60), **meta))])
    mean, variance = model.estimate(images)[0, :, :50, :60].flip(2)
    torch.testing.assert_close(sample.seg_logits.data[0], mean)
    torch.testing.assert_close(sample.uncertainty.data[0], variance)
    assert torch.equal(sample.pred_sem_seg.data[0], (mean > 0.5).long())


@pytest.mark.parametrize('passes', [1, 3])
def test_equation_8(passes):
    model = segmentor(
        shape_prior=dict(type='HandShapePrior', channels=2), adaptation=dict(passes=passes)
    )
    outputs = []
    model.decode_head.register_forward_hook(lambda _, inputs, output: outputs.append(output))
    label, weight = torch.rand(2, 32, 32) > 0.5, torch.randint(3, (2, 32, 32)) / 2
    packed = pack_pseudo_label(label, weight).long()
    samples = [SegDataSample(gt_sem_seg=PixelData(data=seg_map)) for seg_map in packed]
    losses = model.loss(torch.randn(2, 3, 32, 32), samples)

    assert len(outputs) == passes
    upsampled = [torch.nn.functional.interpolate(o, (32, 32), mode='bilinear') for o in outputs]
    mean = torch.stack(upsampled).sigmoid().mean(0)[:, 0]
    likelihood = torch.where(label, mean, 1 - mean)
    torch.testing.assert_close(losses['loss_pseudo'], -(weight * likelihood.log()).mean())
    verdict = model.shape_prior.eval()(mean).sigmoid()
    torch.testing.assert_close(losses['loss_shape'], -0.1 * verdict.log().mean())


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        (dict(decode_head=dict(LIGHT, dropout_ratio=0)), 'no dropout'),
        (dict(decode_head=dict(STOCK, dropout_ratio=0)), 'no dropout'),
        (dict(decode_head=dict(STOCK, out_channels=1)), 'use_sigmoid'),
        (dict(decode_head=dict(STOCK, num_classes=19)), 'num_classes=2'),
        (dict(samples=1), 'at least 2'),
        (dict(test_cfg=dict(mode='slide')), 'whole'),
        (dict(backbone=dict(BACKBONE, frozen=['layer9'])), 'no part'),
    ],
)
def test_unsound_setups_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        segmentor(**options)


@pytest.mark.parametrize('memory_mb', [1024, 1])
def test_many_images_at_once_get_the_samples_that_each_gets_alone(memory_mb):
    cfg = load_config('configs/demo/source.py', {'model.memory_mb': memory_mb})
    model, images = build(cfg.model, 'mmseg').eval(), torch.randn(7, 3, 32, 48)
    with torch.no_grad():
        alone = torch.cat([model._estimate(image[None]) for image in images])
        for _ in range(2):  # the second time, from the kept masks
            torch.testing.assert_close(model._estimate(images), alone)


def test_equation_6_adds_the_weighted_shape_loss():
    model = segmentor(shape_prior=dict(type='HandShapePrior', channels=2, loss_weight=0.5)).eval()
    images, masks = torch.randn(2, 3, 32, 32), torch.randint(2, (2, 1, 32, 32))
    losses = model.loss(images, [SegDataSample(gt_sem_seg=PixelData(data=m)) for m in masks])
    probs = model.hand_logits(model(images), (32, 32)).sigmoid()
    on_true, on_predicted = (model.shape_prior(x).sigmoid() for x in (masks[:, 0].float(), probs))
    torch.testing.assert_close(losses['loss_shape'], -0.5 * on_predicted.log().mean())
    expected = -on_true.log().mean() - (1 - on_predicted).log().mean()
    torch.testing.assert_close(losses['loss_discriminator'], expected)
