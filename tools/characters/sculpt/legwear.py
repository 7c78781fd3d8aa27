"""Trousers, skirts, socks and shoes."""

import numpy as np

from characters.maths import Array, ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.build import ANKLE_X
from characters.sculpt.layers import Binding, Layer, Mark
from characters.sculpt.shapes import Profile, band, blend, intersection, loft, trim

SKIRT = Profile.of(
    (0.45, 0.218, 0.128, -0.118),
    (0.65, 0.202, 0.116, -0.120),
    (0.85, 0.184, 0.098, -0.120),
    (0.94, 0.170, 0.086, -0.117),
    (1.03, 0.140, 0.078, -0.096),
)
SHOE = Profile.of(
    (-0.034, 0.033, 0.098, -0.030),
    (0.020, 0.036, 0.104, -0.030),
    (0.075, 0.042, 0.070, -0.030),
    (0.125, 0.046, 0.049, -0.020),
    (0.160, 0.041, 0.042, -0.012),
)
"""From heel to toe, so that its front is the top of the foot."""


def trousers(
    body: Body,
    looseness: float = 1,
    cuff: float = 0.088,
    waist: float = 1.02,
    belt: bool = False,
    turn_ups: bool = False,
    material: Material = Material.TROUSERS,
) -> list[Layer]:
    """`cuff` and `waist` are heights."""
    over_shoe = 0.14 * body.z if cuff < 0.12 else 0
    marks = []
    if belt:
        marks.append(Mark(waist - 0.032 - body.y, 0.4, Material.SHOES))
    if turn_ups:
        marks.append(Mark(body.y - cuff - 0.035, 0.7))
    return [
        Layer(material, body.in_trousers(looseness), intersection(cuff + over_shoe - body.y, body.y - waist), marks)
    ]


def bell(body: Body, pleats: float = 0) -> Array:
    """The volume of a skirt, with folds of the given depth.

    It is solid: the legs start at its underside, so there are none inside to poke through. Its hem must be above the
    knees, to let the shins swing beneath it.
    """
    hips = float(body.build.torso.sections[1, 1] / SKIRT.sections[3, 1])
    cone = loft(body.mirrored, SKIRT.scaled(hips * 1.02), (0.05, 0.05), 2.5)
    folds = pleats * np.cos(11 * np.arctan2(body.x, body.z * 1.5)) * ramp(0.95, 0.6, body.y)
    return blend(cone + folds, body.in_trousers(0.6) - 0.002, 0.006)


def lining(body: Body, hem: float) -> Mark:
    """Darkens the underside of a `bell`, so that it looks hollow."""
    return Mark(body.y - hem - 0.002, 0.25)


def skirt(body: Body, hem: float = 0.53) -> list[Layer]:
    mask = intersection(hem - body.y, body.y - 1.04)
    return [Layer(Material.TROUSERS, bell(body, 0.002), mask, [lining(body, hem)], Binding.SKIRT)]


def socks(body: Body) -> list[Layer]:
    return [Layer(Material.TRIM, body.leg - 0.001, body.y - 0.17)]


def shoes(body: Body, pale_soles: bool = False, laces: bool = True) -> list[Layer]:
    size, y = body.build.foot_size, body.y
    across, along = (body.x - ANKLE_X + 0.03 * body.z) / size, body.z / size
    last = loft(np.stack([across, along, y]), SHOE, (0.032, 0.042), 2.5) * size
    above_sole = 0.008 * ramp(0.14, 0.22, along) - y
    marks = [Mark(y - 0.02, 0.8 if pale_soles else (0.12, 0.09, 0.07), Material.TRIM)]
    if laces:
        marks.append(Mark(intersection(abs(across) - 0.014, band(along, 0.07, 0.045), 0.035 - y), 0.6))
    return [Layer(Material.SHOES, trim(last, above_sole, 0.006), y - 0.088 - 0.2 * body.z, marks)]


def boots(body: Body) -> list[Layer]:
    shaft = Layer(Material.SHOES, body.leg - 0.010, band(body.y, 0.22, 0.16))
    return [shaft, *shoes(body, laces=False)]
