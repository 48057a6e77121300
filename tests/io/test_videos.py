"""Videos are read as a player shows them, and damage is named."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from mmhandobj.io.frames import FrameSource

PICTURE = np.zeros((32, 48, 3), np.uint8)
PICTURE[:16, :32], PICTURE[16:] = (40, 90, 200), (180, 120, 60)


def encode(path, frames, codec='libx264', rate=30, times=None, options=None, muxer=None, **fields):
    with av.open(str(path), 'w', options=muxer) as container:
        stream = container.add_stream(codec, rate=rate, options=options or dict(crf='10', g='10'))
        stream.codec_context.height, stream.codec_context.width = frames[0].height, frames[0].width
        for name, value in fields.items():
            setattr(stream.codec_context, name, value)
        for frame, time in zip(frames, times or range(len(frames)), strict=True):
            frame.pts = time
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def as_frames(images):
    return [av.VideoFrame.from_ndarray(np.ascontiguousarray(each), 'bgr24') for each in images]


def counting(count):
    """Frames whose top rows spell their number in binary. Noise gives their packets some size."""
    images = np.random.default_rng(0).integers(256, size=(count, 48, 64, 3), dtype=np.uint8)
    bits = np.unpackbits(np.arange(count, dtype=np.uint8)[:, None], axis=1)
    images[:, :16] = 255 * bits.repeat(8, axis=1)[:, None, :, None]
    return as_frames(images)


def shown_number(frame):
    return np.packbits(frame.image[8, 4::8, 1] > 127)[0]


def packets(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux() if packet.size]


@pytest.mark.parametrize('turned', [False, True])
@pytest.mark.parametrize('x', [1, -1])
@pytest.mark.parametrize('y', [1, -1])
def test_every_display_matrix(tmp_path, turned, x, y):
    path = encode(tmp_path / 'a.mp4', as_frames([PICTURE] * 2))
    content = bytearray(path.read_bytes())
    start = content.index(b'tkhd') + 44
    matrix = (0, y, 0, x, 0) if turned else (x, 0, 0, 0, y)
    content[start : start + 20] = struct.pack('>5i', *(65536 * value for value in matrix))
    path.write_bytes(content)
    expected = (PICTURE.swapaxes(0, 1) if turned else PICTURE)[::y, ::x]
    assert [cv2.absdiff(f.image, expected.copy()).mean() < 8 for f in FrameSource(path)] == [1, 1]


@pytest.mark.parametrize(('name', 'aspect', 'width'), [('a.mts', '4/3', 64), ('a.mp4', '2/3', 32)])
def test_pixels_become_square(tmp_path, name, aspect, width):
    encode(tmp_path / name, as_frames([PICTURE] * 12), sample_aspect_ratio=Fraction(aspect))
    assert {frame.image.shape for frame in FrameSource(tmp_path)} == {(32, width, 3)}


def pq(nits):
    y = (nits / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375


def hlg(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)


@pytest.mark.parametrize(('code', 'curve'), [(16, pq), (18, hlg)])
def test_hdr_looks_as_the_same_scene_does_in_sdr(tmp_path, code, curve):
    greys = np.tile(np.linspace(30, 250, 64), (32, 1))
    luma = 64 + 876 * curve(203 * (greys / 255) ** 2.4)
    planes = np.stack([luma, *np.full((2, 32, 64), 512)]).round().astype(np.uint16)
    frame = av.VideoFrame(64, 32, 'yuv444p10le')
    for plane, values in zip(frame.planes, planes, strict=True):
        plane.update(values)
    tags = dict(color_trc=code, color_primaries=9, colorspace=9, color_range=1)
    for name, value in tags.items():
        setattr(frame, name, value)
    (shown,) = FrameSource(encode(tmp_path / 'a.mov', [frame], pix_fmt='yuv444p10le', **tags))
    assert np.abs(shown.image - greys[..., None]).mean() < 8


def test_an_hdr_photo_looks_as_it_does_in_sdr(tmp_path):
    greys = np.tile(np.linspace(30, 250, 64), (64, 1))
    coded = Image.fromarray(np.uint8(255 * hlg(203 * (greys / 255) ** 2.4))).convert('RGB')
    tags = dict(transfer_characteristics=18, color_primaries=9, matrix_coefficients=9)
    pillow_heif.from_pillow(coded).save(tmp_path / 'a.hif', quality=95, **tags)
    (shown,) = FrameSource(tmp_path)
    assert np.abs(shown.image - greys[..., None]).mean() < 8


def test_twelve_bits_in_a_sixteen_bit_video(tmp_path):
    frame = av.VideoFrame.from_ndarray(np.full((32, 48), 3000, np.uint16), 'gray16le')
    (shown,) = FrameSource(
        encode(tmp_path / 'a.mkv', [frame], 'ffv1', options=dict(g='1'), pix_fmt='gray16le')
    )
    assert shown.image.mean() == pytest.approx(3000 / 4095 * 255, abs=1)


@pytest.mark.parametrize(
    ('name', 'codec'),
    [
        *((f'a.{suffix}', 'libx264') for suffix in ('mp4', 'mkv', 'ts', 'avi', 'flv', 'h264')),
        ('a.wmv', 'wmv2'),
        ('a.mpg', 'mpeg2video'),
        ('b.avi', 'mpeg4'),
    ],
)
def test_a_whole_video_has_even_times_from_zero(tmp_path, name, codec):
    options = None if codec == 'libx264' else dict(qmax='2')
    source = FrameSource(encode(tmp_path / name, counting(40), codec, options=options))
    frames = [*source]
    assert not source.errors
    assert [frame.index for frame in frames] == [*range(40)]
    assert [*map(shown_number, frames)] == [*range(40)]
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 30, abs=0.002)


@pytest.mark.parametrize('suffix', ['mp4', 'mkv'])
def test_a_pause_and_a_late_start_are_no_damage(tmp_path, suffix):
    times = [*range(3000, 3030), *range(3090, 3120)]
    source = FrameSource(encode(tmp_path / f'a.{suffix}', counting(60), times=times))
    frames = [*source]
    assert not source.errors
    assert [frame.index for frame in frames] == [*range(60)]
    assert [f.time for f in frames] == pytest.approx((np.array(times) - 3000) / 30, abs=0.002)


@pytest.mark.parametrize(
    ('name', 'how'),
    [('a.ts', 'cut'), ('a.ts', 'zero'), ('a.mkv', 'cut'), ('a.mkv', 'zero'), ('a.mp4', 'zero')],
)
def test_a_lost_part_is_named_and_the_rest_keep_their_places(tmp_path, name, how):
    muxer = dict(cluster_time_limit='300') if name == 'a.mkv' else None
    path = encode(tmp_path / name, counting(90), muxer=muxer)
    content, (start, _), (stop, _) = path.read_bytes(), packets(path)[25], packets(path)[55]
    path.write_bytes(content[:start] + bytes((stop - start) * (how == 'zero')) + content[stop:])
    source = FrameSource(path)
    frames = {frame.index: frame for frame in source}
    assert list(frames) == sorted(frames)
    assert 40 < len(frames) < 65
    assert f'{name}: damaged' in source.errors[0]
    for number in (*range(20), *range(70, 90)):
        assert frames[number].time == pytest.approx(number / 30, abs=0.002)
        assert shown_number(frames[number]) == number
    for frame in source.sample(10):
        assert frame.time == frames[frame.index].time


@pytest.mark.parametrize(('name', 'codec'), [('a.avi', 'mpeg4'), ('a.wmv', 'wmv2')])
@pytest.mark.parametrize('how', ['cut', 'zero'])
def test_a_loss_that_the_demuxer_passes_over_is_named(tmp_path, name, codec, how):
    path = encode(tmp_path / name, counting(60), codec, options=dict(qmax='3', g='10'))
    content, (start, _), (stop, _) = path.read_bytes(), packets(path)[20], packets(path)[35]
    path.write_bytes(content[:start] + bytes((stop - start) * (how == 'zero')) + content[stop:])
    source = FrameSource(path)
    *_, last = source
    assert 'damaged' in source.errors[0]
    assert last.index == 59 or (name, how) == ('a.avi', 'cut')


def test_a_transport_stream_that_ends_within_a_packet_is_named(tmp_path):
    path = encode(tmp_path / 'a.ts', counting(20))
    path.write_bytes(path.read_bytes()[: packets(path)[10][0] + 50])
    source = FrameSource(path)
    assert len([*source]) == 10
    assert 'cut off' in source.errors[0]


def test_a_stream_that_starts_between_keyframes_is_named(tmp_path):
    path = encode(tmp_path / 'a.ts', counting(40))
    path.write_bytes(path.read_bytes()[packets(path)[5][0] :])
    source = FrameSource(path)
    assert min(frame.time for frame in source) > 0
    assert 'first near 0.0 s' in source.errors[0]


def test_joined_recordings_keep_counting(tmp_path):
    path = encode(tmp_path / 'a.ts', counting(20))
    path.write_bytes(path.read_bytes() * 2)
    source = FrameSource(path)
    assert [frame.time for frame in source] == pytest.approx(np.arange(40) / 30)
    assert not source.errors


@pytest.mark.parametrize('name', ['a.mp4', 'a.mkv', 'a.ts'])
@pytest.mark.parametrize('count', [3, 20])
def test_a_sample_is_of_the_frames_that_reading_through_gives(tmp_path, name, count):
    times = [300 + tick + tick // 50 * 7 for tick in range(120)] if name != 'a.ts' else None
    source = FrameSource(encode(tmp_path / name, counting(120), rate=3, times=times))
    frames, sample = [*source], [*source.sample(count)]
    assert [frame.index for frame in sample] == [*range(60 // count, 120, 120 // count)]
    for frame in sample:
        assert frame.time == frames[frame.index].time
        assert np.array_equal(frame.image, frames[frame.index].image)


@pytest.mark.parametrize('name', ['a.mjpeg', 'a.stream'])
def test_a_bare_stream_has_times_only_with_a_rate(tmp_path, name):
    (tmp_path / name).write_bytes(cv2.imencode('.jpg', PICTURE)[1].tobytes() * 3)
    assert [frame.time for frame in FrameSource(tmp_path)] == [None] * 3
    assert [frame.time for frame in FrameSource(tmp_path, fps=4)] == [0, 0.25, 0.5]


def test_a_second_video_stream_is_named(tmp_path):
    with av.open(str(tmp_path / 'a.mp4'), 'w') as container:
        for stream in [container.add_stream('libx264', rate=30) for _ in range(2)]:
            container.mux([*stream.encode(as_frames([PICTURE])[0]), *stream.encode()])
    source = FrameSource(tmp_path)
    assert len([*source]) == 1
    assert 'only the first of its 2 video streams' in source.errors[0]
