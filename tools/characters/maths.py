"""Array types, ramps and rotations."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Triple = tuple[float, float, float]


def vector(x: float, y: float, z: float) -> Array:
    return np.array([x, y, z], dtype=float)


LEFT, UP, FORWARD = vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)


def norm(vectors: Array) -> Array:
    """Lengths along the last axis."""
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b).sum(axis=-1))


def cross(a: Array, b: Array) -> Array:
    return np.asarray(np.cross(a, b))


def unit(vectors: Array) -> Array:
    return vectors / (norm(vectors)[..., None] + 1e-20)


def area_normals(vertices: Array, triangles: Indices) -> Array:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = (vertices[corner] for corner in triangles.T)
    return cross(b - a, c - a)


def ramp(start: float, end: float, values: Array) -> Array:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the smaller of the two."""
    t = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def ease(start: float, end: float, value: float) -> float:
    """`ramp` for one number."""
    return float(ramp(start, end, np.array(value)))


def curve(values: Array, knots: Sequence[tuple[float, float]]) -> Array:
    """Passes smoothly through (input, output) knots without overshoot, and holds its ends."""
    inputs, outputs = zip(*knots)
    # A table is several times faster than the spline on large arrays.
    table = np.linspace(inputs[0], inputs[-1], 400)
    return np.asarray(np.interp(values, table, PchipInterpolator(inputs, outputs)(table)))


def keyed(time: float, *keys: tuple[float, float]) -> float:
    """`curve` for one number, through (time, value) keys."""
    return float(curve(np.array(time), keys))


def cycle(phase: float) -> float:
    """A cosine with a period of 1."""
    return math.cos(2 * math.pi * phase)


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Array:
    """A rotation matrix that tips an upright body forwards, turns it to its left, and leans it to its right."""
    return np.asarray(Rotation.from_euler("YXZ", (yaw, pitch, roll), degrees=True).as_matrix())


def aim(direction: Array, forward: Array) -> Array:
    """The rotation that takes +Y to `direction`, and +Z as near to `forward` as it can."""
    along, side = unit(direction), unit(cross(direction, forward))
    return np.stack([side, along, cross(side, along)], axis=1)


def slerp(start: Array, end: Array, share: float) -> Array:
    difference = Rotation.from_matrix(start.T @ end).as_rotvec()
    return np.asarray(start @ Rotation.from_rotvec(difference * share).as_matrix())
