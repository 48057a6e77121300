"""Images, folders and videos as users really have them."""

import struct

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from support import cli, lines, write_video

from mmhandobj.datasets.detection import DohVocDataset
from mmhandobj.datasets.transforms import LoadHandMask, LoadUprightImage
from mmhandobj.io import image_decoding
from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import image_size, read_image, write_image
from mmhandobj.utils.errors import InputError

RGB = np.zeros((32, 48, 3), np.uint8)
RGB[:16, :32], RGB[16:] = (204, 51, 0), (0, 102, 255)


def sideways(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RGB)).save(path, exif=exif)


def converted(mode):
    return lambda path: Image.fromarray(RGB).convert(mode).save(path)


@pytest.mark.parametrize(
    ('name', 'save'),
    [
        *((f'a.{suffix}', converted('RGB')) for suffix in ('JPG', 'PNG', 'webp', 'bmp', 'tiff')),
        ('rgba.png', converted('RGBA')),
        ('palette.png', converted('P')),
        ('cmyk.jpg', converted('CMYK')),
        ('cmyk.tif', converted('CMYK')),
        *(
            (name, lambda path: write_image(path, np.uint16(RGB[..., ::-1]) * 257))
            for name in ('16.png', '16.tif')
        ),
        *((f'rotated.{suffix}', sideways) for suffix in ('jpg', 'png', 'webp', 'tif')),
    ],
)
def test_every_kind_of_image_reads_as_the_clean_one(tmp_path, name, save):
    save(tmp_path / name)
    (frame,) = FrameSource(tmp_path)
    assert image_size(tmp_path / name) == (48, 32)
    assert np.abs(frame.image[..., ::-1].astype(int) - RGB).mean() < 6
    assert np.array_equal(
        LoadUprightImage()(dict(img_path=str(tmp_path / name)))['img'], frame.image
    )


@pytest.mark.parametrize('code', range(1, 9))
def test_every_exif_orientation(tmp_path, code):
    exif = Image.Exif()
    exif[0x0112] = code
    Image.fromarray(RGB).save(tmp_path / 'a.png', exif=exif)
    upright = ImageOps.exif_transpose(Image.open(tmp_path / 'a.png'))
    assert np.array_equal(read_image(tmp_path / 'a.png')[..., ::-1], upright)


def test_grey_becomes_three_channels(tmp_path):
    converted('L')(tmp_path / 'a.png')
    assert np.ptp(read_image(tmp_path / 'a.png'), axis=2).tolist() == np.zeros((32, 48)).tolist()


@pytest.mark.parametrize('suffix', ['jpg', 'png'])
def test_a_cut_off_image_is_an_error(tmp_path, suffix):
    path = tmp_path / f'a.{suffix}'
    write_image(path, np.random.randint(256, size=(200, 200, 3), dtype=np.uint8))
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match='not a readable image'):
        read_image(path)


@pytest.mark.parametrize(
    ('size', 'limit'), [((30_000, 30_000), '250 megapixels'), ((40_000, 9), '32000 pixels a side')]
)
def test_a_huge_image_is_refused_from_its_header(tmp_path, monkeypatch, size, limit):
    write_image(tmp_path / 'a.bmp', RGB)
    content = bytearray((tmp_path / 'a.bmp').read_bytes())
    content[18:26] = struct.pack('<ii', *size)
    (tmp_path / 'a.bmp').write_bytes(content)
    monkeypatch.setattr(image_decoding, '_pillow_pixels', None)
    with pytest.raises(InputError, match=limit):
        read_image(tmp_path / 'a.bmp')


def test_a_mask_drawn_without_the_rotation_names_both_files(tmp_path):
    write_image(tmp_path / 'mask.png', np.zeros((48, 32), np.uint8))
    results = dict(
        img_path='photo.jpg', seg_map_path=str(tmp_path / 'mask.png'), ori_shape=(32, 48)
    )
    with pytest.raises(InputError, match=r'mask\.png .*photo\.jpg .*EXIF'):
        LoadHandMask()(results)


def test_no_two_frames_share_a_stem(tmp_path):
    for name in ('a.jpg', 'A.png', 'a.jpg.png', 'v/000000.png', 'take [1]/手 2.png'):
        write_image(tmp_path / name, RGB)
    write_video(tmp_path / 'v.mp4', [RGB])
    assert len({frame.stem.casefold() for frame in FrameSource(tmp_path)}) == 6
    assert [frame.file for frame in FrameSource(tmp_path / 'take [1]/*.png')] == ['手 2.png']


def test_tiny_odd_and_4k_images_with_any_name_get_masks_of_their_size(tmp_path):
    sizes = {'1': (1, 1), '2': (3, 2001), '10': (2160, 3840), f'a [b]/{"手" * 82}': (37, 51)}
    for stem, size in sizes.items():
        write_image(tmp_path / f'in/{stem}.png', cv2.resize(RGB, size[::-1]))
    cli('predict', tmp_path / 'in', '--out', tmp_path / 'out')
    masks = [read_image(tmp_path / 'out' / line['mask']) for line in lines(tmp_path / 'out')]
    assert [mask.shape[:2] for mask in masks] == [*sizes.values()]


def counting_frames(count, size=(48, 32)):
    return [np.full((*size[::-1], 3), index, np.uint8) for index in range(count)]


@pytest.mark.parametrize(
    ('name', 'options', 'times'),
    [
        ('a: b.mp4', {}, [0, 0.1, 0.2]),
        ('uneven.mp4', dict(times=[0, 1, 7]), [0, 0.1, 0.7]),
        ('a.webm', dict(codec='libvpx-vp9'), [0, 0.1, 0.2]),
    ],
)
def test_videos_keep_their_frames_and_times(tmp_path, name, options, times):
    size = (47, 33) if 'codec' in options else (48, 32)
    source = FrameSource(write_video(tmp_path / name, counting_frames(3, size), **options))
    assert [float(frame.time) for frame in source] == pytest.approx(times)
    assert {frame.image.shape[1::-1] for frame in source} == {size}
    assert not source.errors


def test_a_phone_video_is_turned_upright(tmp_path):
    path = write_video(tmp_path / 'a.mp4', [np.ascontiguousarray(np.rot90(RGB))])
    content = bytearray(path.read_bytes())
    matrix = content.index(b'tkhd') + 44
    content[matrix : matrix + 20] = struct.pack('>5i', 0, 65536, 0, -65536, 0)
    path.write_bytes(content)
    (frame,) = FrameSource(path)
    assert cv2.absdiff(frame.image, RGB).mean() < 8


@pytest.mark.parametrize(
    ('name', 'options'), [('a.mp4', dict(movflags='faststart')), ('a.mkv', {})]
)
def test_a_cut_off_video_gives_its_frames_and_is_reported(tmp_path, name, options):
    noise = list(np.random.randint(256, size=(40, 32, 48, 3), dtype=np.uint8))
    path = write_video(tmp_path / name, noise, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    source = FrameSource(path)
    assert 10 < len([*source]) < 30
    with pytest.raises(InputError, match='cut off'):
        source.raise_errors()


@pytest.mark.parametrize('count', [4, 40, 500])
def test_a_sample_spreads_over_a_video(tmp_path, count):
    frames = [*FrameSource(write_video(tmp_path / 'a.mp4', counting_frames(240))).sample(count)]
    indices = [frame.index for frame in frames]
    assert len(set(indices)) == min(count, 240)
    assert np.diff([0, *indices, 240]).max() <= 1.5 * 240 / count + 1
    assert [frame.image.mean() for frame in frames] == pytest.approx(indices, abs=5)


def test_xml_cannot_pull_in_other_files(tmp_path):
    (tmp_path / 'Annotations').mkdir()
    (tmp_path / 'list.txt').write_text('a')
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "list.txt").as_uri()}">]>'
    (tmp_path / 'Annotations/a.xml').write_text(f'{entity}<annotation>&e;</annotation>')
    with pytest.raises(InputError, match=r'a\.xml: undefined entity'):
        DohVocDataset(data_root=str(tmp_path), ann_file='list.txt')
