"""The parts that tops share: a body with sleeves, collars, ribbing and buttons."""

from dataclasses import dataclass

import numpy as np

from characters.maths import Array, ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.layers import Binding, Layer, Mark
from characters.sculpt.legwear import bell, lining
from characters.sculpt.profiles import ARM
from characters.sculpt.shapes import ball, band, blend, intersection, loft, oval, trim, union

LONG_SLEEVE, SHORT_SLEEVE = 0.51, 0.17
CROTCH_HEIGHT = 0.85


@dataclass(frozen=True)
class Cut:
    hem: float
    """Its height. Below the crotch, the top hangs as a skirt."""
    sleeve: float = LONG_SLEEVE
    ease: float = 0.012
    """The gap between skin and cloth."""
    pleats: float = 0
    """The depth of the folds in a skirt."""


class Top:
    """A plain top of some cut, to which a garment adds its neckline and details."""

    def __init__(self, body: Body, cut: Cut) -> None:
        self.body, self.cut = body, cut
        self.has_skirt = cut.hem < CROTCH_HEIGHT
        bodice = body.trunk - cut.ease * (1 - 0.55 * ramp(1.36, 1.47, body.y))
        if self.has_skirt:
            below = bell(body, cut.pleats) - cut.ease * 0.6
        else:
            # Clears the trousers at the hem, and fades into the bodice above it.
            below = body.in_trousers(1.1) - 0.004 + 0.04 * ramp(cut.hem - 0.03, cut.hem + 0.2, body.y)
        bodice = blend(bodice, below, 0.01)

        # A sleeve hangs straighter than the arm inside it.
        girth = body.build.arm_girth
        sleeve = loft(body.arm_space, ARM.scaled(girth * 0.8, 0.013 * girth + cut.ease * 0.2), (0.047 * girth, 0.02))
        self.volume = blend(bodice, sleeve, body.shoulder_fillet)
        self.off_sleeves = bodice - sleeve
        self.past_cuff: Array = body.arm_space[1] - cut.sleeve
        self.past_ends: Array = np.where(sleeve < bodice, self.past_cuff, cut.hem - body.y)

    def layer(self, neckline: Array, *marks: Mark) -> Layer:
        mask = intersection(self.past_ends, neckline)
        if self.has_skirt:
            return Layer(Material.TOP, self.volume, mask, [*marks, lining(self.body, self.cut.hem)], Binding.SKIRT)
        return Layer(Material.TOP, self.volume, mask, marks)

    def add_collar(self) -> None:
        self.volume = blend(self.volume, collar(self.body), 0.006)

    def ribbing(self) -> Mark:
        """At the cuffs and the hem."""
        return Mark(-self.past_ends - 0.045, 0.74)

    def cuffs(self) -> Mark:
        return Mark(intersection(-self.past_cuff - 0.04, -self.off_sleeves), 0.74)

    def stripe(self, height: float, half_width: float, material: Material | None = None, tint: float = 1) -> Mark:
        return Mark(intersection(band(self.body.y, height, half_width), self.off_sleeves), tint, material)


def crew_neck(body: Body) -> Array:
    return body.collar_height - 1.503


def scoop_neck(body: Body) -> Array:
    return trim(crew_neck(body), -ball(body.points, (0, 1.505, 0.05), (0.082, 0.085, 0.10)), 0.02)


def collar(body: Body) -> Array:
    """A band round the neck that flares downwards."""
    height = body.collar_height
    return trim(body.neck - 0.010 - 0.28 * (1.54 - height), band(height, 1.515, 0.025), 0.006)


def open_front(body: Body, half_gap: Array) -> Array:
    """A mask that parts the front of a top."""
    return union(half_gap - body.x, body.z + 0.01)


def lapels(body: Body, half_gap: Array, bottom: float) -> Mark:
    """Lapels beside the opening of a jacket, which run on into its collar."""
    width = np.interp(body.y, (bottom - 0.3, bottom, 1.41, 1.5), (-0.1, -0.004, 0.05, 0.03))
    return Mark(intersection(body.x - half_gap - width, union(-body.z, 1.492 - body.collar_height)), 0.72)


def pocket_flaps(body: Body, height: float) -> Mark:
    return Mark(intersection(band(body.y, height, 0.014), band(body.x, 0.118, 0.038), -body.z), 0.72)


def buttons(body: Body, x: float, *heights: float) -> Mark:
    discs = union(*(oval(body.x - x, body.y - height, 0.011, 0.011) for height in heights))
    return Mark(intersection(discs, -body.z), 0.25)
