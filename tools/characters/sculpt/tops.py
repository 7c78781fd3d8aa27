"""Jackets, jumpers, shirts, coats and dresses."""

import numpy as np

from characters.maths import Array, ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.layers import Layer, Mark
from characters.sculpt.shapes import band, blend, intersection, oval, union
from characters.sculpt.tailoring import (
    SHORT_SLEEVE,
    Cut,
    Top,
    buttons,
    collar,
    crew_neck,
    lapels,
    open_front,
    pocket_flaps,
    scoop_neck,
)

TOP_OF_COLLAR = 1.536


def undershirt(body: Body, hem: float) -> Layer:
    """Only the strip that shows through an open front."""
    mask = intersection(crew_neck(body) + 0.002, hem - body.y, body.x - 0.1, -body.z)
    return Layer(Material.TRIM, body.trunk - 0.005, mask)


def collared_shirt(body: Body, notch: Array, *marks: Mark) -> Layer:
    """The collar and chest of a shirt, open at the throat where `notch` is positive."""
    mask = intersection(body.collar_height - TOP_OF_COLLAR - 0.003, union(notch, body.z), 1.12 - body.y, body.x - 0.1)
    return Layer(Material.TRIM, blend(body.trunk - 0.003, collar(body) - 0.001, 0.004), mask, marks)


def open_jacket(body: Body) -> list[Layer]:
    top = Top(body, Cut(hem=0.925))
    top.add_collar()
    half_gap = 0.026 + 0.032 * ramp(1.16, 1.50, body.y) + 0.022 * ramp(1.10, 0.9, body.y)
    neckline = intersection(body.collar_height - TOP_OF_COLLAR, open_front(body, half_gap))
    return [undershirt(body, 1.01), top.layer(neckline, lapels(body, half_gap, 1.15), pocket_flaps(body, 1.03))]


def suit_jacket(body: Body) -> list[Layer]:
    """Buttoned, over a shirt and tie."""
    x, y, z = body.x, body.y, body.z
    tie_width = np.interp(y, (1.2, 1.43, 1.452, 1.476), (0.03, 0.013, 0.007, 0.017))
    tie = Mark(intersection(x - tie_width, y - 1.488, -z), material=Material.ACCENT)
    shirt = collared_shirt(body, (y - 1.487) * 0.9 - x, tie)

    top = Top(body, Cut(hem=0.875, ease=0.013))
    top.add_collar()
    half_gap = (y - 1.17) * 0.19
    neckline = intersection(body.collar_height - 1.52, open_front(body, half_gap))
    tails = Mark(intersection(x - 0.003 - 0.2 * np.maximum(1.0 - y, 0), y - 1.04, -z), 0.5)
    handkerchief = Mark(intersection(band(body.points[0], 0.108, 0.02), band(y, 1.32, 0.008), -z), 1, Material.TRIM)
    details = (lapels(body, half_gap, 1.16), pocket_flaps(body, 1.0), buttons(body, 0, 1.07, 1.14), tails, handkerchief)
    return [shirt, top.layer(neckline, *details)]


def v_neck(body: Body) -> list[Layer]:
    """A jumper over an open collar."""
    top = Top(body, Cut(hem=0.965, ease=0.010))
    neckline = intersection(body.collar_height - 1.499, open_front(body, (body.y - 1.335) * 0.44))
    return [collared_shirt(body, (body.y - 1.44) * 0.62 - body.x), top.layer(neckline, top.ribbing())]


def cardigan(body: Body) -> list[Layer]:
    top = Top(body, Cut(hem=0.96, sleeve=0.49))
    half_gap = (body.y - 1.27) * 0.34
    neckline = intersection(crew_neck(body), open_front(body, half_gap))
    placket = Mark(intersection(body.x - np.maximum(half_gap, 0) - 0.018, -body.z), 0.74)
    return [undershirt(body, 1.2), top.layer(neckline, top.ribbing(), placket, buttons(body, 0, 1.05, 1.13, 1.21))]


def fitted_top(body: Body) -> list[Layer]:
    top = Top(body, Cut(hem=1.05, sleeve=0.38, ease=0.008))
    return [top.layer(scoop_neck(body), top.cuffs())]


def striped_t_shirt(body: Body) -> list[Layer]:
    top = Top(body, Cut(hem=0.97, sleeve=SHORT_SLEEVE, ease=0.013))
    return [top.layer(crew_neck(body), top.stripe(1.225, 0.03, Material.TRIM))]


def t_shirt(body: Body) -> list[Layer]:
    top = Top(body, Cut(hem=0.94, sleeve=SHORT_SLEEVE + 0.02))
    pocket = Mark(intersection(band(body.points[0], 0.09, 0.032), band(body.y, 1.31, 0.034), -body.z), 0.78)
    return [top.layer(crew_neck(body) - 0.008, top.cuffs(), pocket)]


def baseball_shirt(body: Body) -> list[Layer]:
    """Pale raglan sleeves, and a ring on the chest."""
    top = Top(body, Cut(hem=0.94, sleeve=0.40, ease=0.014))
    raglan = union(-top.off_sleeves, (0.06 + (1.5 - body.y) * 0.55 - body.x))
    ring = intersection(band(oval(body.x, body.y - 1.26, 0.046, 0.046), 0, 0.011), -body.z)
    return [top.layer(crew_neck(body), Mark(raglan, 0.85, Material.TRIM), Mark(ring, 0.85, Material.TRIM))]


def hoodie(body: Body) -> list[Layer]:
    x, y, z = body.x, body.y, body.z
    top = Top(body, Cut(hem=0.915, ease=0.019))
    pouch = Mark(intersection(band(y, 1.06, 0.065), x - 0.115 + 0.35 * (y - 1.0), -z), 0.82)
    strings = Mark(intersection(band(x, 0.03, 0.005), band(y, 1.385, 0.06), -z), 0.9, Material.TRIM)
    return [top.layer(crew_neck(body), top.ribbing(), pouch, strings)]


def long_coat(body: Body) -> list[Layer]:
    """Belted and double-breasted."""
    top = Top(body, Cut(hem=0.57, ease=0.015))
    top.add_collar()
    half_gap = (body.y - 1.31) * 0.27
    neckline = intersection(body.collar_height - TOP_OF_COLLAR, open_front(body, half_gap))
    edge = Mark(intersection(band(body.points[0], 0.02, 0.005), body.y - 1.1, -body.z), 0.5)
    belt = top.stripe(1.115, 0.021, tint=0.55)
    details = (lapels(body, half_gap, 1.24), edge, belt, buttons(body, 0.055, 0.94, 1.03, 1.2), top.cuffs())
    return [undershirt(body, 1.25), top.layer(neckline, *details)]


def dress(body: Body) -> list[Layer]:
    hem = 0.56
    top = Top(body, Cut(hem, sleeve=0.10, ease=0.006, pleats=0.005))
    return [
        top.layer(
            scoop_neck(body), top.stripe(1.125, 0.016, Material.SHOES), top.stripe(hem + 0.05, 0.013, Material.TRIM)
        )
    ]


def tunic(body: Body) -> list[Layer]:
    hem = 0.70
    top = Top(body, Cut(hem, ease=0.014))
    return [top.layer(crew_neck(body), top.cuffs(), top.stripe(hem, 0.045, tint=0.74))]
