"""GrabCut (Rother et al. 2004), which fits a predicted mask to the colours of its image."""

import cv2
import numpy as np
import torch
from torch import Tensor

# Pixels outside these probabilities keep their label. Masks may shrink more than they may grow,
# because each round of self-training fattens them.
_BACKGROUND, _HAND = 0.3, 0.97
# Each colour model has five Gaussians, which need some pixels to be fitted to.
_MIN_PIXELS = 50


def refined_mask(image: np.ndarray, probs: Tensor) -> Tensor:
    """Maps a uint8 BGR image of any size and (H, W) hand probabilities to an (H, W) 0/1 mask."""
    values = probs.cpu().numpy()
    labels = np.array([cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD, cv2.GC_FGD], np.uint8)
    mask = labels[np.digitize(values, [_BACKGROUND, 0.5, _HAND], right=True)]
    if _MIN_PIXELS < (values > 0.5).sum() < values.size - _MIN_PIXELS:
        cv2.setRNGSeed(0)  # its k-means would make labels depend on the images before
        resized, (background, hand) = cv2.resize(image, mask.shape[::-1]), np.zeros((2, 1, 65))
        cv2.grabCut(resized, mask, (0, 0, 0, 0), background, hand, 1, cv2.GC_INIT_WITH_MASK)
    return torch.from_numpy(np.isin(mask, labels[2:])).to(probs)
