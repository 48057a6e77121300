"""Background Mixup, Eq. 1 and 2."""

from pathlib import Path

import cv2
import mmcv
import numpy as np
import torch
from mmdet.registry import DATASETS, TRANSFORMS

from ...io.images import list_images
from ...utils.errors import InputError
from .background_pool import BackgroundPool
from .blending import BaseMix, blend


def _in_units_of(background: np.ndarray, image: np.ndarray, norm: dict | None) -> np.ndarray:
    """The uint8 BGR background with the channels, range and normalisation of the image."""
    if image.ndim == 2 or image.shape[2] == 1:
        background = cv2.cvtColor(background, cv2.COLOR_BGR2GRAY)
    elif image.shape[2] != 3:
        raise InputError(f'BackgroundMixUp takes grey or BGR images, not the shape {image.shape}')
    if norm is not None:
        return mmcv.imnormalize(background, norm['mean'], norm['std'], norm['to_rgb'])
    if image.dtype.kind == 'f' and 0 < image.max() <= 1:
        return background / np.float32(255)
    return background


def _images_without_boxes(dataset: dict) -> list[str]:
    built = DATASETS.build(dict(dataset, pipeline=[], _scope_='mmdet'))
    infos = map(built.get_data_info, range(len(built)))
    # Where a class is unlabelled, an image without a box may still show it.
    empty = (
        info for info in infos if not info['instances'] and not any(info.get('unlabelled', ()))
    )
    if paths := [info['img_path'] for info in empty]:
        return paths
    raise InputError('BackgroundMixUp: no image of the dataset `backgrounds` is known to be empty')


@TRANSFORMS.register_module()
class BackgroundMixUp(BaseMix):
    """Blends the image with a random background that shows no hand. Labels stay as they are.

    The result is `lambda * image + (1 - lambda) * background`, with lambda ~ Beta(alpha, beta).
    The paper gives no values for them; these defaults are this project's.

    Args:
        backgrounds: A folder, searched with its sub-folders, a text file that lists images, or the
            config of a detection dataset, whose images without a box are taken.
        alpha, beta: The image keeps `alpha / (alpha + beta)` of the mix on average.
        prob: The share of images that are mixed.
        cache_mb: The memory for decoded backgrounds in each loader process. With 0, every mix
            decodes a new one.
        reuse: The number of mixes that a decoded background serves before another replaces it.
    """

    def __init__(
        self,
        backgrounds: str | Path | dict,
        alpha: float = 8.0,
        beta: float = 2.0,
        prob: float = 0.5,
        cache_mb: float = 256,
        reuse: int = 8,
    ) -> None:
        super().__init__(alpha, beta, prob)
        if reuse < 1:
            raise InputError(f'BackgroundMixUp: reuse must be at least 1, not {reuse}')
        if isinstance(backgrounds, dict):
            paths = _images_without_boxes(backgrounds)
        else:
            paths = list_images(backgrounds, natural=False)
        self.pool = BackgroundPool(paths, reuse if cache_mb > 0 else 1, cache_mb * 2**20)

    def mix(self, results: dict, weight: float, rng: np.random.Generator) -> dict:
        if 'img' in results:
            results['img'] = self._mixed(results['img'], results.get('img_norm_cfg'), weight, rng)
        elif isinstance(results.get('inputs'), torch.Tensor):  # after PackDetInputs
            mixed = self._mixed(results['inputs'].permute(1, 2, 0).numpy(), None, weight, rng)
            results['inputs'] = torch.from_numpy(mixed).permute(2, 0, 1).contiguous()
        else:
            raise InputError('BackgroundMixUp found no image: put it after LoadImageFromFile')
        return results

    def _mixed(
        self, image: np.ndarray, norm: dict | None, weight: float, rng: np.random.Generator
    ) -> np.ndarray:
        background = self.pool.draw(image.shape[0], image.shape[1], rng)
        return blend(image, _in_units_of(background, image, norm), weight)
