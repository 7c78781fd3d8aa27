"""What skin, clothes and hair are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from characters.maths import Array, Triple
from characters.palettes import Material
from characters.sculpt.shapes import trim

Tint = float | Triple
"""Multiplies a material's colour, in linear RGB."""


class Binding(Enum):
    """Which joints a layer follows."""

    BODY = auto()
    """Those of the nearest part of the body."""
    HEAD = auto()
    """The head alone."""
    NAPE = auto()
    """The head above the jaw, and the chest below the collar."""
    TRUNK = auto()
    """The spine, however near an arm is."""
    SKIRT = auto()
    """As BODY, but stretching from one thigh to the other."""


@dataclass(frozen=True)
class Mark:
    """A flat patch of colour where `outline` is negative. Later marks cover earlier ones."""

    outline: Array
    tint: Tint = 1
    material: Material | None = None
    """That of the layer, unless given."""


@dataclass(frozen=True)
class Layer:
    """A solid where both `volume` and `mask` are negative.

    Normals come from the volume alone, so that a hem does not smear the shading around it.
    """

    material: Material
    volume: Array
    mask: Array | None = None
    marks: Sequence[Mark] = ()
    binding: Binding = Binding.BODY
    tint: Tint = 1

    def solid(self) -> Array:
        return self.volume if self.mask is None else trim(self.volume, self.mask, 0.004)
