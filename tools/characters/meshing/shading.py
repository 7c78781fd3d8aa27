"""Normals and ambient occlusion, taken from the fields since the triangles are too coarse."""

import numpy as np

from characters.maths import Array, Flags, Indices, area_normals, dot, ramp, unit
from characters.person import Person

RAYS = 24
RAY_LENGTHS = (0.02, 0.05, 0.11)
GOLDEN_ANGLE = 2.4
"""In radians."""


def normals(person: Person, vertices: Array, triangles: Indices, layer_of_vertex: Indices) -> Array:
    def volume(points: Array) -> Array:
        volumes = person.sample(points.T, lambda layers: [layer.volume for layer in layers])
        return volumes[layer_of_vertex, np.arange(len(points))]

    step = np.where(vertices[:, 1:2] > 1.55, 0.004, 0.008)  # Finer on the head.
    slopes = [volume(vertices + axis * step) - volume(vertices - axis * step) for axis in np.eye(3)]
    smooth = unit(np.stack(slopes, axis=1))

    # The underside of a hem faces another way than the volume that it was cut from.
    faceted = np.zeros_like(vertices)
    np.add.at(faceted, triangles, area_normals(vertices, triangles)[:, None])
    faceted = unit(faceted)
    return unit(smooth + faceted * 2 * ramp(0.6, 0, dot(smooth, faceted))[:, None])


def occlusion(person: Person, vertices: Array, normals: Array) -> Array:
    """The share of the sky that each vertex sees, by cone tracing."""
    index = np.arange(RAYS) + 0.5
    height = 1 - 2 * index / RAYS
    radius = np.sqrt(1 - height**2)
    sphere = np.c_[radius * np.cos(index * GOLDEN_ANGLE), height, radius * np.sin(index * GOLDEN_ANGLE)]
    rays = unit(normals[:, None] * 1.15 + sphere)
    light = np.ones((len(vertices), RAYS))
    for reach in RAY_LENGTHS:
        ends = (vertices + normals * 0.004)[:, None] + rays * reach
        clearance = person.distance(ends.reshape(-1, 3).T).reshape(light.shape)
        light = np.minimum(light, np.clip(0.5 + 1.6 * clearance / reach, 0, 1))

    # Legs part as they walk, so they shade each other only half as much.
    on_legs = ramp(1, 0.9, vertices[:, 1]) * (abs(vertices[:, 0]) < 0.25)
    return np.asarray(1 - (1 - light.mean(axis=1)) * (1 - 0.5 * on_legs))


def shade(person: Person, vertices: Array, normals: Array, is_skin: Flags) -> Array:
    """A linear RGB factor for each vertex. Creases in skin stay warm."""
    grey = 0.25 + 0.75 * occlusion(person, vertices, normals)[:, None] ** 1.3
    return np.where(is_skin[:, None], grey ** np.array([0.6, 0.9, 1]), grey)
