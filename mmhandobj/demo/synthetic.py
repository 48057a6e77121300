"""Drawn first-person scenes, in two domains that differ in colour, clutter and noise."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..io.images import write_image

WIDTH, HEIGHT = 128, 96


@dataclass(frozen=True)
class Domain:
    skin: tuple[int, int, int]
    table: tuple[int, int, int]
    clutter: int
    noise: float


SOURCE = Domain(skin=(140, 170, 220), table=(150, 130, 100), clutter=5, noise=3)
TARGET = Domain(skin=(110, 130, 180), table=(90, 105, 95), clutter=9, noise=8)


def _colour_near(
    colour: tuple[int, int, int], spread: float, rng: np.random.Generator
) -> list[float]:
    return np.clip(rng.normal(colour, spread), 0, 255).tolist()


def _hand_mask(x: float, rng: np.random.Generator) -> np.ndarray:
    """A forearm from the bottom edge near `x`, with a palm and five fingers."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    size, tilt = rng.uniform(7, 10), rng.uniform(-0.35, 0.35)

    def stroke(start: np.ndarray, angle: float, length: float, width: float) -> np.ndarray:
        end = start + length * np.array([np.sin(angle), -np.cos(angle)])
        cv2.line(mask, start.astype(int).tolist(), end.astype(int).tolist(), (1,), round(width))
        return end

    wrist = stroke(np.array([x, HEIGHT]), tilt, rng.uniform(15, 45), 1.3 * size)
    palm = stroke(wrist, tilt, 0.6 * size, 1.9 * size)
    for spread in (-1.1, -0.5, -0.1, 0.3, 0.7):
        stroke(palm, tilt + spread, size * rng.uniform(1.6, 2.1), 0.35 * size)
    return mask


def draw_scene(
    domain: Domain, hands: int, rng: np.random.Generator
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Returns the image and a mask for each of up to two hands."""
    image = np.full((HEIGHT, WIDTH, 3), _colour_near(domain.table, 15, rng), np.uint8)
    for _ in range(domain.clutter):
        corner = rng.integers((WIDTH, HEIGHT))
        far_corner = corner + rng.integers(-25, 25, 2)
        cv2.rectangle(
            image, corner.tolist(), far_corner.tolist(), _colour_near(domain.table, 45, rng), -1
        )
    masks = [_hand_mask(x + rng.uniform(-8, 8), rng) for x in rng.permutation([30, 98])[:hands]]
    for mask in masks:
        image[mask > 0] = _colour_near(domain.skin, 12, rng)
    noisy = rng.normal(cv2.GaussianBlur(image, (3, 3), 0), domain.noise)
    return np.clip(noisy, 0, 255).astype(np.uint8), masks


def write_split(root: Path, split: str, domain: Domain, count: int, seed: int) -> None:
    """Writes `<split>/` images, `<split>annot/` masks and `<split>.json` COCO boxes."""
    rng = np.random.default_rng(seed)
    images: list[dict] = []
    annotations: list[dict] = []
    for index in range(count):
        image, masks = draw_scene(domain, int(rng.integers(1, 3)), rng)
        name = f'{index:04d}.png'
        write_image(root / split / name, image)
        write_image(root / f'{split}annot' / name, np.max(masks, axis=0) * 255)
        images.append(dict(id=index, file_name=name, width=WIDTH, height=HEIGHT))
        for mask in masks:
            box = dict(bbox=cv2.boundingRect(mask), area=int(mask.sum()), iscrowd=0)
            annotations.append(dict(id=len(annotations) + 1, image_id=index, category_id=1, **box))
    coco = dict(images=images, annotations=annotations, categories=[dict(id=1, name='hand')])
    (root / f'{split}.json').write_text(json.dumps(coco))


def write_demo_data(root: Path, train: int = 160, test: int = 32) -> None:
    """Writes `source/`, `target/` and hand-free `backgrounds/`."""
    for seed, (name, domain) in enumerate(dict(source=SOURCE, target=TARGET).items()):
        write_split(root / name, 'train', domain, train, 2 * seed)
        write_split(root / name, 'test', domain, test, 2 * seed + 1)
    rng = np.random.default_rng(4)
    for index in range(test):
        write_image(root / 'backgrounds' / f'{index:04d}.png', draw_scene(TARGET, 0, rng)[0])
