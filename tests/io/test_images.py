from pathlib import Path

import numpy as np
import pytest

from mmhandobj.io.images import list_images, read_image, write_image
from mmhandobj.utils.errors import InputError

NAMES = ['frame_2.JPG', 'frame_10.png', 'sub [1]/手.webp']


@pytest.fixture
def folder(tmp_path):
    for name in [*NAMES, '._frame_2.JPG', '.thumbnails/a.png']:
        write_image(tmp_path / name, np.zeros((4, 4, 3), np.uint8))
    (tmp_path / 'Thumbs.db').touch()
    return tmp_path


def test_a_folder_lists_in_natural_order_without_clutter(folder):
    assert list_images(folder) == [str(folder / name) for name in NAMES]
    assert all(read_image(path).shape == (4, 4, 3) for path in list_images(folder))


@pytest.mark.parametrize(
    'text',
    [
        'frame_2.JPG\nframe_10.png\nsub [1]/手.webp',
        '\ufeffframe_2.JPG\r\nframe_10.png\r\nsub [1]\\手.webp\r\n\r\n',
        '# kitchen\n  ./frame_2.JPG \n\n"{folder}/frame_10.png"\nsub [1]/手.webp\n',
    ],
)
def test_list_files_as_people_save_them(folder, text):
    (folder / 'list.txt').write_bytes(text.format(folder=folder).encode())
    assert [*map(Path, list_images(folder / 'list.txt'))] == [folder / name for name in NAMES]


@pytest.mark.parametrize(
    ('content', 'message'),
    [
        (b'\n', 'the list is empty'),
        (b'frame_10.png\nabsent.png', r'line 2: no such image: .*absent\.png'),
        ('frame_10.png'.encode('utf-16'), 'not UTF-8'),
    ],
)
def test_faulty_lists(folder, content, message):
    (folder / 'list.txt').write_bytes(content)
    with pytest.raises(InputError, match=message):
        list_images(folder / 'list.txt')


@pytest.mark.parametrize('content', [b'', b'not an image'])
def test_an_unreadable_image_is_named(tmp_path, content):
    (tmp_path / 'a.jpg').write_bytes(content)
    with pytest.raises(InputError, match=r'a\.jpg: not a readable image'):
        read_image(tmp_path / 'a.jpg')
