"""A small orthographic rasteriser for previews."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from characters.maths import Array, Indices, turn, unit, vector

TO_SUN = unit(vector(0.45, 0.72, 0.55))
"""In the camera's axes, before it tilts."""
SUN, SKY, BOUNCE = vector(0.95, 0.88, 0.78), vector(0.56, 0.61, 0.70), vector(0.36, 0.32, 0.28)
BACKDROP, SHADOW = vector(1.3, 1.3, 1.25), vector(0.5, 0.54, 0.6)
SUPERSAMPLING = 2


@dataclass(frozen=True)
class Camera:
    width: int
    height: int
    span: float
    """Metres from the bottom of the picture to its top."""
    centre_height: float
    yaw: float = 0
    """Degrees by which the model is turned."""
    tilt: float = 8

    def project(self, points: Array) -> Array:
        """To pixels right and down, and nearness."""
        x, y, z = turn(self.tilt) @ (points - vector(0, self.centre_height, 0)).T
        scale = self.height / self.span
        return np.asarray(np.c_[self.width / 2 + x * scale, self.height / 2 - y * scale, z] * SUPERSAMPLING)


def draw(camera: Camera, positions: Array, normals: Array, colours: Array, triangles: Indices) -> Image.Image:
    """Draws a mesh with linear RGB vertex colours, and its shadow on the ground."""
    positions, normals = positions @ turn(yaw=camera.yaw).T, normals @ turn(yaw=camera.yaw).T
    width, height = camera.width * SUPERSAMPLING, camera.height * SUPERSAMPLING
    picture = np.tile(BACKDROP, (width * height, 1))

    flattened = positions - TO_SUN * positions[:, 1:2] / TO_SUN[1]
    pixels, _, _ = rasterise(camera.project(flattened), triangles, width, height)
    picture[pixels] = SHADOW

    pixels, corners, shares = rasterise(camera.project(positions), triangles, width, height)
    normal, colour = (np.einsum("pc,pci->pi", shares, values[corners]) for values in (normals, colours))
    normal = unit(normal)
    ambient = BOUNCE + (SKY - BOUNCE) * (normal[:, 1:2] + 1) / 2
    picture[pixels] = colour * (ambient + SUN * np.maximum(normal @ TO_SUN, 0)[:, None])

    rolled_off = picture / np.sqrt(1 + picture**2)
    encoded = (255 * rolled_off.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)
    return Image.fromarray(encoded.reshape(height, width, 3)).reduce(SUPERSAMPLING)


def rasterise(projected: Array, triangles: Indices, width: int, height: int) -> tuple[Indices, Indices, Array]:
    """For each covered pixel: its index, the corners of the nearest front face, and the share of each corner."""
    corners = projected[triangles]
    low = np.ceil(corners[..., :2].min(axis=1)).clip(0, (width, height)).astype(int)
    high = np.ceil(corners[..., :2].max(axis=1)).clip(0, (width, height)).astype(int)

    # Every pixel in every triangle's bounding box is a candidate.
    counts = (high - low).prod(axis=1)
    owner = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(np.arange(len(owner)) - (counts.cumsum() - counts)[owner], (high - low)[owner, 0])
    x, y = low[owner, 0] + column, low[owner, 1] + row
    dx, dy = corners[owner, :, 0] - x[:, None], corners[owner, :, 1] - y[:, None]
    areas = dy[:, [1, 2, 0]] * dx[:, [2, 0, 1]] - dx[:, [1, 2, 0]] * dy[:, [2, 0, 1]]
    inside = (areas >= 0).all(axis=1) & (areas.sum(axis=1) > 0)

    owner, pixels, areas = owner[inside], (y * width + x)[inside], areas[inside]
    shares = areas / areas.sum(axis=1, keepdims=True)
    nearest_first = np.argsort(-(shares * corners[owner, :, 2]).sum(axis=1))
    covered, first = np.unique(pixels[nearest_first], return_index=True)
    return covered, triangles[owner[nearest_first[first]]], shares[nearest_first[first]]
