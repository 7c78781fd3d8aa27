"""The head, the features drawn on it, and glasses. Shapes here are in `Body.head_space`."""

import numpy as np

from characters.maths import Array, ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.layers import Binding, Layer, Mark
from characters.sculpt.shapes import (
    Profile,
    ball,
    band,
    blend,
    column,
    intersection,
    loft,
    mirror,
    oval,
    stick,
    trim,
    union,
)

JAW = Profile.of(
    (-0.074, 0.049, 0.090, -0.010),
    (-0.050, 0.062, 0.095, -0.036),
    (-0.020, 0.071, 0.091, -0.052),
    (0.002, 0.073, 0.087, -0.060),
    (0.025, 0.072, 0.089, -0.060),
    (0.045, 0.068, 0.084, -0.060),
)
NEARLY_BLACK = 0.06


def jaw(body: Body) -> Array:
    """The face from brow to chin, without its features."""
    x, y, z = body.head_space
    width = body.build.face.jaw
    cheeks = loft(np.stack([x / (1 + (width - 1) * ramp(0, -0.08, y)), y, z]), JAW, (0.03, 0.03), 2.05)
    return blend(cheeks, ball(body.head_space, (0, -0.086, 0.064), (0.024 * width, 0.020, 0.022)), 0.012)


def skull(body: Body) -> Array:
    return blend(ball(body.head_space, (0, 0.026, -0.004), (0.073, 0.080, 0.090)), jaw(body), 0.008)


def head(body: Body) -> Array:
    face, points, folded = body.build.face, body.head_space, mirror(body.head_space)
    socket = ball(folded, (face.eye_x + 0.002, 0.002, 0.102), (0.022, 0.012, 0.018))
    bridge = stick(points, (0, 0.004, 0.079, 0.006), (0, -0.030, 0.089 + 0.014 * face.nose, 0.008))
    nostrils = ball(points, (0, -0.035, 0.090), (0.011 + 0.005 * face.nose, 0.007, 0.011))
    ear = ball(folded + column(0.45, 0, 0) * folded[2], (0.074, -0.012, -0.004), (0.009, 0.022, 0.014))
    with_nose = blend(trim(skull(body), -socket, 0.016), blend(bridge, nostrils, 0.008), 0.008)
    return blend(with_nose, ear, 0.004)


def features(body: Body) -> list[Mark]:
    """Almond eyes with lashes, brows and a slight smile. Plain dots would stare."""
    face = body.build.face
    x, y, z = mirror(body.head_space)

    def patch(across: Array, up: Array, half_width: float, half_height: float) -> Array:
        return intersection(oval(across, up, half_width, half_height), 0.04 - z)

    from_eye, opening = x - face.eye_x, face.eye_opening
    from_lid = y + 16 * from_eye**2 - face.eye_slant * from_eye
    lashes = patch(from_eye - 0.0005, from_lid - 0.0008, 0.0135, opening + 0.0004)
    white = patch(from_eye, from_lid + 0.0008, 0.0115, opening - 0.0006)
    iris = intersection(white, patch(from_eye + 0.0005, y - 0.001, opening + 0.0012, opening + 0.003))
    brow = patch(from_eye - 0.002, y - 0.0145 - opening + 13 * (from_eye - 0.001) ** 2, 0.019, face.brow_thickness)
    lips = patch(x, y + 0.062 - face.smile * x * x, 0.022, face.lip_thickness)
    return [
        Mark(lashes, NEARLY_BLACK),
        Mark(white, (0.72, 0.68, 0.66), Material.TRIM),
        Mark(iris, NEARLY_BLACK),
        Mark(brow, 0.8, Material.HAIR) if face.hair_shows else Mark(brow, 0.1),
        Mark(lips, face.lip_tint),
    ]


def skin(body: Body) -> Layer:
    below_head = union(blend(body.trunk, body.arm, body.shoulder_fillet), body.leg)
    return Layer(Material.SKIN, blend(below_head, head(body) * body.build.face.size, 0.010), marks=features(body))


def glasses(body: Body) -> list[Layer]:
    """Frames in relief on the face, since free-standing wire would not survive simplification."""
    face = body.build.face
    x, y, z = mirror(body.head_space)
    lens = ((abs(x - face.eye_x - 0.001) / 0.0235) ** 3 + (abs(y + 0.003) / 0.016) ** 3) ** (1 / 3)
    rims = intersection(band((lens - 1) * 0.019, 0, 0.0019), 0.03 - z)
    bridge_and_arms = intersection(band(y, 0.005, 0.002), (1 - lens) * 0.019, -z)
    frames = union(rims, bridge_and_arms)
    # The mask has no bevel to spare, so it is steepened to keep the frames' width.
    relief = (skull(body) - 0.0015) * face.size
    return [Layer(Material.SKIN, relief, frames * 2, binding=Binding.HEAD, tint=NEARLY_BLACK)]
