"""Signed distance fields, which are negative inside a shape. Points are arrays of shape (3, n)."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np

from characters.maths import Array, Triple, curve

Knot = tuple[float, float, float, float]
"""x, y, z and radius."""

Section = tuple[float, float, float, float]
"""Position along an axis, half width, front and back."""


@dataclass(frozen=True)
class Profile:
    """The outline of a limb or trunk, as cross-sections in order along its axis."""

    sections: Array

    @staticmethod
    def of(*sections: Section) -> "Profile":
        return Profile(np.array(sections))

    def scaled(self, girth: float, ease: float = 0) -> "Profile":
        """Multiplies each section by `girth`, then adds `ease` all round."""
        return Profile(self.sections * np.array([1, girth, girth, girth]) + np.array([0, ease, ease, -ease]))

    def towards(self, other: "Profile", share: float) -> "Profile":
        return Profile(self.sections + (other.sections - self.sections) * share)


def column(x: float, y: float, z: float) -> Array:
    return np.array([[x], [y], [z]], dtype=float)


def length(points: Array) -> Array:
    return np.asarray(np.sqrt((points * points).sum(axis=0)) + 1e-9)


def mirror(points: Array) -> Array:
    """Folds the right side onto the left, so that one shape serves both."""
    return np.stack([abs(points[0]), points[1], points[2]])


def union(*fields: Array) -> Array:
    return np.asarray(reduce(np.minimum, fields))


def intersection(*fields: Array) -> Array:
    return np.asarray(reduce(np.maximum, fields))


def blend(a: Array, b: Array, fillet: float | Array) -> Array:
    """A union whose crease is filled in."""
    return np.asarray(np.minimum(a, b) - np.maximum(fillet - abs(a - b), 0) ** 2 / (4 * fillet))


def trim(a: Array, b: Array, bevel: float) -> Array:
    """An intersection whose edge is rounded off."""
    return -blend(-a, -b, bevel)


def band(values: Array, middle: float | Array, half_width: float | Array) -> Array:
    return abs(values - middle) - half_width


def oval(x: Array, y: Array, half_width: float, half_height: float) -> Array:
    return np.asarray((np.hypot(x / half_width, y / half_height) - 1) * min(half_width, half_height))


def ball(points: Array, centre: Triple, radii: Triple) -> Array:
    scaled = (points - column(*centre)) / column(*radii)
    radius = length(scaled)
    return radius * (radius - 1) / length(scaled / column(*radii))


def stick(points: Array, *knots: Knot) -> Array:
    """A chain of tapered capsules."""
    links = []
    for start, end in pairwise(knots):
        offset, axis = points - column(*start[:3]), column(*end[:3]) - column(*start[:3])
        along = np.clip((offset * axis).sum(axis=0) / (axis * axis).sum(), 0, 1)
        links.append(length(offset - axis * along) - (start[3] + (end[3] - start[3]) * along))
    return union(*links)


def loft(points: Array, profile: Profile, domes: tuple[float, float], squareness: float = 2) -> Array:
    """Superellipses along the second axis, closed at each end by a dome of the given height."""
    x, along, z = points
    rows = profile.sections

    def beyond(end: Array, neighbour: Array, dome: float) -> Array:
        """The taper carries on into a dome, or it leaves a kink."""
        return np.asarray(end + (end - neighbour) * 0.5 * dome / abs(end[0] - neighbour[0]))

    table = np.vstack([beyond(rows[0], rows[1], domes[0]), rows, beyond(rows[-1], rows[-2], domes[1])])
    half_width, front, back = (curve(along, list(zip(table[:, 0], table[:, i]))) for i in (1, 2, 3))
    z, half_depth = z - (front + back) / 2, (front - back) / 2
    before, after = np.maximum(rows[0, 0] - along, 0) / domes[0], np.maximum(along - rows[-1, 0], 0) / domes[1]
    across = (abs(x / half_width) ** squareness + abs(z / half_depth) ** squareness) ** (1 / squareness)
    radius = length(np.stack([across, before, after]))
    slope = length(np.stack([x / half_width**2, z / half_depth**2, before / domes[0] + after / domes[1]]))
    return np.asarray((radius - 1) * np.minimum(radius / slope, half_width + half_depth))
