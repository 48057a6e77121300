"""mmengine and mmcv pull opencv-python, which needs system libraries that slim servers lack."""

import importlib


def apply() -> None:
    try:
        importlib.import_module('cv2')
    except ImportError as error:
        if 'cannot open shared object file' not in str(error):
            raise
        raise ImportError(
            f'OpenCV cannot load a system library ({error}). Install it with '
            '`apt-get install libgl1 libglib2.0-0`, or use the build that needs none: '
            '`pip uninstall -y opencv-python && '
            'pip install --force-reinstall --no-deps opencv-python-headless`.'
        ) from None
