"""Every picture among the inputs is read once, or named."""

import shutil

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from support import cli, write_video

from mmhandobj.datasets.transforms import LoadUprightImage
from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import image_size, list_images, read_image, write_image
from mmhandobj.utils.errors import InputError

PICTURE = np.zeros((32, 48, 3), np.uint8)
PICTURE[:16, :32], PICTURE[16:] = (40, 90, 255), (180, 120, 60)
NOISE = np.random.default_rng(0).integers(256, size=(96, 96, 3), dtype=np.uint8)


def pil(picture=PICTURE):
    return Image.fromarray(picture[..., ::-1].copy())


def heic(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    pillow_heif.from_pillow(pil(np.rot90(PICTURE))).save(path, quality=95, exif=exif.tobytes())


def deep(bits):
    return lambda path: write_image(path, np.uint16(PICTURE / 255 * (2**bits - 1)))


@pytest.mark.parametrize(
    ('name', 'save'),
    [
        ('a.HEIC', heic),
        ('heic_inside.jpg', heic),
        *((f'a.{suffix}', lambda path: pil().save(path)) for suffix in ('avif', 'gif', 'jfif')),
        ('no_suffix', lambda path: pil().save(path, 'png')),
        ('preview.jpg', lambda path: pil().save(path, 'mpo', save_all=True, append_images=[pil()])),
        *((f'{bits}.{kind}', deep(bits)) for bits in (10, 12, 14) for kind in ('png', 'tif')),
        ('12.ppm', deep(12)),
    ],
)
def test_a_picture_reads_alike_in_prediction_and_training(tmp_path, name, save):
    save(path := tmp_path / name)
    (frame,) = FrameSource(tmp_path)
    assert cv2.absdiff(frame.image, PICTURE).mean() < 6
    assert image_size(path) == (48, 32)
    assert np.array_equal(LoadUprightImage()(dict(img_path=str(path)))['img'], frame.image)


@pytest.mark.parametrize('levels', [np.uint16([0, 2048, 4095]), np.float32([0, 0.502, 1])])
def test_deep_grey_fills_the_range(tmp_path, levels):
    Image.fromarray(levels[None]).save(tmp_path / 'a.tif')
    assert read_image(tmp_path / 'a.tif')[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    ('suffix', 'times'),
    [('tif', [None] * 3), *((suffix, [0, 0.1, 0.3]) for suffix in ('gif', 'png', 'webp'))],
)
def test_every_page_is_a_frame(tmp_path, suffix, times):
    first, *rest = (pil(np.full_like(PICTURE, level)) for level in (0, 100, 200))
    first.save(
        tmp_path / f'a.{suffix}', save_all=True, append_images=rest, duration=[100, 200, 100]
    )
    frames = [*FrameSource(tmp_path)]
    assert [frame.image.mean() for frame in frames] == pytest.approx([0, 100, 200], abs=2)
    assert [frame.time and float(frame.time) for frame in frames] == times
    assert [frame.stem for frame in FrameSource(tmp_path, stride=2)] == ['a/000000', 'a/000002']


@pytest.mark.parametrize(
    ('change', 'damaged'),
    [
        (lambda data: data[:3000] + bytes(len(data) - 3000), True),
        (lambda data: data[:3000] + data[5000:], True),
        (lambda data: data[:-2] + data[3000:4000].replace(b'\xff', b'') + data[-2:], True),
        (lambda data: data[:-2] + bytes(500) + data[-2:], False),
        (lambda data: data[:20] + bytes(2) + data[20:], False),
        (lambda data: data + b'a video, as in a motion photo', False),
    ],
)
def test_a_jpeg_is_refused_only_if_its_pixels_are_wrong(tmp_path, capfd, change, damaged):
    write_image(path := tmp_path / 'a.jpg', NOISE)
    whole = read_image(path)
    path.write_bytes(change(path.read_bytes()))
    if damaged:
        with pytest.raises(InputError, match=r'a\.jpg: not a readable image'):
            read_image(path)
    else:
        assert np.array_equal(read_image(path), whole)
    assert not capfd.readouterr().err


def test_a_folder_gives_its_pictures_whatever_their_names(tmp_path):
    write_image(tmp_path / 'a.png', PICTURE)
    write_video(tmp_path / 'b.mp4', [PICTURE]).rename(tmp_path / 'b.lrv')
    (tmp_path / 'c.DNG').write_bytes(b'II*\0')
    (tmp_path / 'd.jpg').symlink_to('nowhere')
    for name in ('notes.txt', 'meta.json', 'README', 'list.m3u8', 'log.nfo'):
        (tmp_path / name).write_text('#EXTM3U\nb.lrv\n' * 200)
    (tmp_path / 'imu.bin').write_bytes(np.arange(4000.0).tobytes())
    source = FrameSource(tmp_path)
    assert [frame.file for frame in source] == ['a.png', 'b.lrv']
    with pytest.raises(InputError, match=r'2 unreadable.*c\.DNG: .*d\.jpg: '):
        source.raise_errors()


def test_nothing_is_read_twice_through_a_link(tmp_path):
    for name in ('in/real/a.png', 'elsewhere/b.png', 'outside.png'):
        write_image(tmp_path / name, PICTURE)
    links = dict(alias='real', loop='.', up='..', far='../elsewhere', far_again='../elsewhere')
    for name, target in (links | {'0.png': 'real/a.png'}).items():
        (tmp_path / 'in' / name).symlink_to(target)
    source = FrameSource([tmp_path / 'in', tmp_path / 'in/real/a.png'])
    assert [frame.file for frame in source] == ['far/b.png', 'real/a.png']


def test_a_command_takes_what_the_shell_makes_of_a_glob(tmp_path):
    for name in ('a/1.png', 'b/1.png', 'c.png'):
        write_image(tmp_path / 'in' / name, PICTURE)
    (tmp_path / 'in/notes.txt').write_text('notes')
    out = tmp_path / 'out'
    cli('frames', *sorted((tmp_path / 'in').iterdir()), '--out', out, '--stride', 1)
    assert list_images(out) == [str(out / name) for name in ('a/1.jpg', 'b/1.jpg', 'c.jpg')]
    with pytest.raises(SystemExit, match=r'typo\.png: no such file'):
        cli('frames', tmp_path / 'in', tmp_path / 'typo.png', '--out', tmp_path / 'other')


def test_rotate_and_mirror_undo_a_camera_without_tags(tmp_path):
    write_image(tmp_path / 'a.png', np.rot90(PICTURE[:, ::-1]))
    cli('frames', tmp_path / 'a.png', '--rotate', 90, '--mirror', '--out', tmp_path / 'out')
    assert cv2.absdiff(read_image(tmp_path / 'out/a.jpg'), PICTURE).mean() < 6


def test_numbered_frames_are_a_video_in_which_a_missing_one_keeps_its_place(tmp_path):
    for number in (5, 10, 15, 25, 30):
        write_image(tmp_path / f'take/cam2_{number}.png', PICTURE)
    shutil.copy(__file__, tmp_path / 'take/cam2_15.png')
    for folder in (tmp_path, tmp_path / 'take'):
        source = FrameSource(folder, fps='2')
        found = [(frame.file, frame.index, frame.time) for frame in source]
        assert found == [('take', number, number / 2) for number in (0, 1, 4, 5)]
        assert 'cam2_15.png' in source.errors[0]
    with pytest.raises(InputError, match='fps is a number'):
        FrameSource(tmp_path, fps='fast')


@pytest.mark.filterwarnings('ignore:Corrupt EXIF')
def test_a_cut_off_stack_gives_its_whole_pages_and_names_the_next(tmp_path):
    cv2.imwritemulti(str(path := tmp_path / 'a.tif'), [NOISE] * 4)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    source = FrameSource(path)
    assert [np.array_equal(frame.image, NOISE) for frame in source] == [True, True]
    assert 'a.tif, page 3: not a readable image' in source.errors[0]


def test_frames_with_uneven_numbers_are_counted(tmp_path):
    for number in (7, 8, 40, 95, 300):
        write_image(tmp_path / f'{number}.png', PICTURE)
    assert [frame.time for frame in FrameSource(tmp_path, fps=1)] == [0, 1, 2, 3, 4]
