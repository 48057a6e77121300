"""Helpers that several test files share."""

import json
import os
import socket
import subprocess
import sys

import av
import torch
from mmdet.structures import DetDataSample
from mmengine.registry import MODELS, DefaultScope
from mmengine.structures import InstanceData

from mmhandobj.apis import load_config
from mmhandobj.cli import main


def build(cfg, scope, registry=MODELS):
    with DefaultScope.overwrite_default_scope(scope):
        return registry.build(cfg)


def weights(path):
    return torch.load(path, map_location='cpu')['state_dict']


def snapshot(model):
    return {name: value.clone() for name, value in model.state_dict().items()}


def changed_parts(before, after, depth=1):
    """The name prefixes under which some tensor differs."""
    changed = (name for name in before if not torch.equal(before[name], after[name]))
    return {'.'.join(name.split('.')[:depth]) for name in changed}


def run_on_two_ranks(*arguments, program=('-m', 'mmhandobj')):
    """Runs `mmhandobj ...` under torchrun, on CPUs."""
    launch = ['-m', 'torch.distributed.run', '--nproc-per-node', '2', '--master-addr', '127.0.0.1']
    with socket.socket() as probe:
        probe.bind(('127.0.0.1', 0))
        launch += ['--master-port', str(probe.getsockname()[1])]
    command = [sys.executable, *launch, *program, *arguments, '--launcher', 'pytorch']
    env = {**os.environ, 'CUDA_VISIBLE_DEVICES': '', 'GLOO_SOCKET_IFNAME': 'lo'}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def tiny_detector():
    """The shipped light detector's config, on a small untrained backbone."""
    cfg = load_config('configs/_base_/models/hand-object_r18_light.py').model
    widths = (8, 16, 32, 32)
    cfg.backbone.update(name='resnet10t', pretrained=False, channels=widths, stem_width=8)
    cfg.backbone.update(frozen=[], norm_eval=False)
    cfg.neck.in_channels = list(widths[1:])
    cfg.half = False
    return cfg


def detection_batch(sizes):
    """Noise images: with a linked hand and a crowd, then with nothing, then with a hand."""
    boxes = torch.tensor([[10.0, 12, 40, 50], [30, 20, 62, 60], [60, 5, 90, 45]])
    truth = InstanceData(
        bboxes=boxes[:2],
        labels=torch.tensor([0, 1]),
        sides=torch.tensor([1, -1]),
        contacts=torch.tensor([3, -1]),
        links=torch.tensor([1, -1]),
    )
    crowd = InstanceData(bboxes=boxes[2:], labels=torch.tensor([0]))
    samples = []
    for index, size in enumerate(sizes):
        meta = dict(img_shape=size, ori_shape=(2 * size[0], 2 * size[1]), scale_factor=(0.5, 0.5))
        sample = DetDataSample(metainfo=meta)
        sample.gt_instances = truth[: {0: 2, 1: 0}.get(index, 1)].clone()
        if index:
            sample.gt_instances.links = torch.full_like(sample.gt_instances.links, -1)
        sample.ignored_instances = crowd[: 1 if index == 0 else 0]
        samples.append(sample)
    inputs = [torch.randint(256, (3, *size), dtype=torch.uint8) for size in sizes]
    return dict(inputs=inputs, data_samples=samples)


def cli(*arguments):
    main([str(argument) for argument in arguments])


def write_video(path, images, codec='libx264', times=None, **options):
    """At 10 frames a second, or at `times` in tenths of a second."""
    with av.open(str(path), 'w', options=options) as container:
        stream = container.add_stream(codec, rate=10, options=dict(crf='8', g='10'))
        stream.height, stream.width = images[0].shape[:2]
        for image, time in zip(images, times or range(len(images)), strict=True):
            frame = av.VideoFrame.from_ndarray(image, format='bgr24')
            frame.pts = time
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def lines(out):
    return [json.loads(line) for line in (out / 'predictions.jsonl').read_text().splitlines()]
