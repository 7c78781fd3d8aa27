"""Hair: a few big locks, trimmed by a hairline. Shapes here are in `Body.head_space`."""

from collections.abc import Sequence

import numpy as np

from characters.maths import Array, curve, ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.head import jaw
from characters.sculpt.layers import Binding, Layer
from characters.sculpt.shapes import Profile, ball, blend, column, intersection, loft, mirror, stick, trim, union

Line = Sequence[tuple[float, float]]
"""A height at each bearing, from 0 degrees at the nose to 180 at the nape."""

ROUND_THE_EAR = ((90, 0.012), (106, 0.008), (125, -0.044), (180, -0.064))
SHORT_SIDES = ((0, 0.058), (35, 0.061), (50, 0.046), (64, 0.022), (72, -0.014), (82, -0.014), *ROUND_THE_EAR)
FRINGE = ((0, 0.046), (35, 0.040), (58, 0.022), (78, -0.010), *ROUND_THE_EAR)
DRAWN_BACK = ((0, 0.066), (25, 0.061), (50, 0.040), (70, 0.008), (80, -0.006), *ROUND_THE_EAR)

CROWN = ((-0.02, 0.089, 0.068, -0.106), (0.03, 0.084, 0.086, -0.105))
BOB = Profile.of((-0.098, 0.088, 0.042, -0.092), (-0.068, 0.094, 0.054, -0.102), *CROWN)
MANE = Profile.of((-0.23, 0.074, -0.07, -0.134), (-0.16, 0.092, -0.01, -0.126), (-0.09, 0.092, 0.036, -0.112), *CROWN)


def above(body: Body, line: Line) -> Array:
    x, y, z = body.head_space
    return np.asarray((curve(np.degrees(np.arctan2(abs(x), z)), line) - y) * 0.8)


def scalp(body: Body) -> Array:
    """Hair that lies flat."""
    top = ball(body.head_space, (0, 0.028, -0.005), (0.080, 0.087, 0.097))
    return blend(top, ball(body.head_space, (0, -0.025, -0.028), (0.060, 0.060, 0.056)), 0.015)


def hair(body: Body, volume: Array, mask: Array, binding: Binding = Binding.HEAD) -> list[Layer]:
    size = body.build.face.size
    return [Layer(Material.HAIR, volume * size, mask * size, binding=binding)]


def cropped(body: Body) -> list[Layer]:
    return hair(body, scalp(body) + 0.001, above(body, SHORT_SIDES))


def side_parting(body: Body) -> list[Layer]:
    volume = scalp(body)
    for z, y, radius in ((0.062, 0.081, 0.026), (0.028, 0.089, 0.026), (-0.008, 0.088, 0.026), (-0.040, 0.077, 0.024)):
        lock = stick(
            body.head_space,
            (0.036, y - 0.008, z - 0.004, radius * 0.8),
            (0, y - 0.001, z + 0.004, radius),
            (-0.034, y - 0.004, z - 0.004, radius * 0.95),
            (-0.060, y - 0.030, z * 0.7 - 0.012, radius * 0.6),
        )
        volume = blend(volume, lock, 0.014)
    return hair(body, volume, above(body, SHORT_SIDES))


def receding(body: Body) -> list[Layer]:
    quiff = ball(body.head_space, (0, 0.088, 0.026), (0.046, 0.030, 0.056))
    temples = ((0, 0.068), (18, 0.072), (38, 0.080), (54, 0.052), (66, 0.020), (74, -0.008), (82, -0.008))
    return hair(body, blend(scalp(body), quiff, 0.012), above(body, (*temples, *ROUND_THE_EAR)))


def bald_on_top(body: Body) -> list[Layer]:
    lower = above(body, ((0, -0.04), (84, -0.04), *ROUND_THE_EAR))
    upper = above(body, ((0, -0.09), (58, -0.09), (72, 0.042), (100, 0.066), (180, 0.070)))
    thinning = 0.002 + 0.004 * ramp(0.03, 0.075, body.head_space[1])
    return hair(body, scalp(body) + thinning, intersection(lower, -upper))


def beard(body: Body) -> list[Layer]:
    x, y, z = body.head_space
    cheeks = above(body, ((0, -0.044), (10, -0.044), (24, -0.054), (45, -0.050), (64, -0.028), (74, 0.004)))
    mouth = ball(body.head_space - column(0, 11, 0) * x * x, (0, -0.0645, 0.09), (0.026, 0.0068, 0.05))
    before_ears = 0.008 - z - 0.3 * np.minimum(y + 0.03, 0)
    return hair(body, jaw(body) - 0.003 - 0.004 * ramp(-0.06, -0.1, y), intersection(-cheeks, -mouth, before_ears))


def afro(body: Body) -> list[Layer]:
    x, y, z = body.head_space
    curls = 0.0015 * np.sin(x * 120) * np.sin(y * 120) * np.sin(z * 120)
    halo = ball(body.head_space, (0, 0.062, -0.016), (0.104, 0.092, 0.114)) + curls
    return hair(body, blend(scalp(body), halo, 0.015), above(body, SHORT_SIDES))


def mop(body: Body) -> list[Layer]:
    volume = blend(scalp(body), ball(body.head_space, (0, 0.052, 0.004), (0.083, 0.072, 0.095)), 0.012)
    for x in (-0.04, -0.005, 0.032):
        tuft = stick(
            body.head_space, (x * 0.5, 0.10, 0, 0.02), (x, 0.086, 0.062, 0.02), (x + 0.012, 0.05, 0.092, 0.009)
        )
        volume = blend(volume, tuft, 0.008)
    ragged = 0.005 * np.sin(170 * body.head_space[0]) * ramp(0.04, 0.07, body.head_space[2])
    return hair(body, volume, above(body, FRINGE) + ragged)


def tied(body: Body, volume: Array, hairline: Array, gathered: Array) -> list[Layer]:
    """Adds hair that the hairline does not cut."""
    return hair(body, blend(volume, gathered, 0.006), union(hairline, gathered - 0.006))


def bunches(body: Body) -> list[Layer]:
    x, _, z = body.head_space
    bunch = stick(
        mirror(body.head_space),
        (0.066, 0.046, -0.044, 0.012),
        (0.092, 0.044, -0.056, 0.019),
        (0.108, 0.014, -0.062, 0.024),
        (0.110, -0.022, -0.060, 0.018),
        (0.102, -0.050, -0.054, 0.007),
    )
    volume = blend(scalp(body), ball(body.head_space, (0, 0.055, 0.036), (0.070, 0.052, 0.062)), 0.012)
    return tied(body, volume, above(body, FRINGE) + 0.13 * x * ramp(0.03, 0.07, z), bunch)


def ponytail(body: Body) -> list[Layer]:
    tail = stick(
        body.head_space,
        (0, 0.062, -0.088, 0.016),
        (0, 0.068, -0.120, 0.020),
        (0, 0.020, -0.144, 0.031),
        (0, -0.055, -0.138, 0.025),
        (0, -0.125, -0.122, 0.008),
    )
    crown = ball(body.head_space, (0, 0.050, 0), (0.085, 0.072, 0.098))
    # A fringe is swept to the right of a side parting.
    x, _, z = body.head_space
    fringe = 0.4 * np.clip(0.022 - x, 0, 0.05) * ramp(0.02, 0.06, z)
    return tied(body, blend(scalp(body), crown, 0.008), above(body, DRAWN_BACK) - fringe, tail)


def bun(body: Body) -> list[Layer]:
    waves = ball(body.head_space, (0, 0.052, 0.004), (0.086, 0.062, 0.090))
    knot = ball(body.head_space, (0, 0.082, -0.088), (0.042, 0.038, 0.036))
    return tied(body, blend(scalp(body), waves, 0.01), above(body, DRAWN_BACK), knot)


def clear_of_face(body: Body, fringe: Array) -> Array:
    """The mask of hair that hangs down on both sides of the face."""
    x, y, z = body.head_space
    return -trim(trim(abs(x) - 0.066, y - fringe, 0.025), -0.03 - z, 0.02)


def bob(body: Body) -> list[Layer]:
    """Swept across the brow from a side parting."""
    points = body.head_space
    ends = ((-0.074, -0.02, 0.036, 0.014), (-0.070, -0.07, 0.016, 0.008))
    sweep = stick(
        points, (0.016, 0.090, 0.046, 0.024), (-0.03, 0.074, 0.058, 0.026), (-0.064, 0.03, 0.052, 0.02), *ends
    )
    ends = ((0.074, -0.02, 0.030, 0.014), (0.070, -0.07, 0.014, 0.008))
    tuck = stick(points, (0.046, 0.078, 0.044, 0.020), (0.068, 0.036, 0.042, 0.018), *ends)
    volume = blend(scalp(body), loft(points, BOB, (0.022, 0.086), 2.15), 0.006)
    from_parting = points[0] - 0.026
    fringe = 0.074 - np.where(from_parting < 0, 0.52, 1.0) * np.hypot(from_parting, 0.008)
    return hair(body, blend(blend(volume, sweep, 0.010), tuck, 0.008), clear_of_face(body, fringe))


def long_hair(body: Body) -> list[Layer]:
    """Parted in the middle, and down to the shoulder blades."""
    points = body.head_space
    curtain = stick(
        mirror(points), (0.022, 0.086, 0.046, 0.024), (0.06, 0.046, 0.048, 0.022), (0.076, -0.04, 0.03, 0.013)
    )
    volume = blend(blend(scalp(body), loft(points, MANE, (0.03, 0.086), 2.15), 0.006), curtain, 0.008)
    return hair(body, volume, clear_of_face(body, 0.076 - 0.7 * np.hypot(points[0], 0.006)), Binding.NAPE)
