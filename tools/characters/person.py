"""Everything that describes one kind of person."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from characters.maths import Array
from characters.palettes import EVERYDAY, Material
from characters.sculpt.body import Body
from characters.sculpt.build import Build
from characters.sculpt.head import skin
from characters.sculpt.layers import Layer
from characters.sculpt.shapes import union

Piece = Callable[[Body], list[Layer]]
"""A garment, hairstyle or accessory."""

POINTS_PER_BATCH = 16_000
"""Few enough for a batch's fields to stay in the processor's cache."""


@dataclass(frozen=True)
class Manner:
    """How someone carries themselves."""

    stoop: float = 0
    """In degrees."""
    vigour: float = 1
    """Scales the swing of the arms, and below 1 shortens the stride."""
    sway: float = 1
    """Scales the roll of the hips."""
    arm_clearance: float = 7
    """Degrees by which hanging arms are held out, to miss the hips and clothes."""


@dataclass(frozen=True)
class Person:
    name: str
    build: Build
    pieces: Sequence[Piece]
    """Innermost first."""
    manner: Manner = Manner()
    palettes: Mapping[Material, str] = field(default_factory=dict)
    """Those that differ from `palettes.EVERYDAY`."""
    share: float = 1
    """How common they are in a crowd, where an ordinary adult is 1."""

    def palette(self, material: Material) -> list[str]:
        return {**EVERYDAY, **self.palettes}[material].split()

    def layers(self, points: Array) -> list[Layer]:
        body = Body(self.build, points)
        return [skin(body), *(layer for piece in self.pieces for layer in piece(body))]

    def sample(self, points: Array, fields: Callable[[list[Layer]], list[Array]]) -> Array:
        """The fields that are picked from the layers, one row each, at any number of points."""
        batches = np.array_split(points, points.shape[1] // POINTS_PER_BATCH + 1, axis=1)
        return np.hstack([np.array(fields(self.layers(batch))) for batch in batches])

    def distance(self, points: Array) -> Array:
        """To the outermost surface."""
        return self.sample(points, lambda layers: [union(*(layer.solid() for layer in layers))]).ravel()
