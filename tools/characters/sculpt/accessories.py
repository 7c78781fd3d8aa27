"""Things worn over hair and clothes."""

from characters.maths import ramp
from characters.palettes import Material
from characters.sculpt.body import Body
from characters.sculpt.layers import Binding, Layer, Mark
from characters.sculpt.shapes import Profile, ball, band, blend, column, intersection, loft, oval, stick

SCARF = Profile.of(
    (-0.100, 0.056, 0.082, -0.072),
    (-0.060, 0.075, 0.090, -0.086),
    (-0.015, 0.087, 0.092, -0.106),
    (0.030, 0.084, 0.096, -0.114),
)
PACK = Profile.of((1.10, 0.118, -0.06, -0.195), (1.22, 0.128, -0.06, -0.205), (1.35, 0.108, -0.06, -0.190))


def cap(body: Body) -> list[Layer]:
    """In the colour of the shoes."""
    x, y, z = points = body.head_space
    size = body.build.face.size
    crown = ball(points, (0, 0.036, -0.003), (0.085, 0.086, 0.102))
    arched = points + column(0, 1, 0) * (3.2 * x * x + 0.12 * (z - 0.09))
    peak = ball(arched, (0, 0.054, 0.098), (0.068, 0.007, 0.072))
    rim = 0.032 + 0.16 * z - y
    badge = Mark(intersection(oval(x, y - 0.082, 0.02, 0.012), -z), 0.9, Material.TRIM)
    return [
        Layer(Material.SHOES, crown * size, rim * size, [badge], Binding.HEAD),
        Layer(Material.SHOES, peak * size, binding=Binding.HEAD, tint=0.75),
    ]


def headscarf(body: Body) -> list[Layer]:
    """Wrapped round the face and neck, and draped over the shoulders."""
    x, y, z = body.head_space
    size = body.build.face.size
    crown = loft(body.head_space, SCARF, (0.03, 0.088), 2.1) * size
    wrap = blend(body.neck - 0.018, body.trunk - 0.023, 0.03)
    opening = intersection(oval(x, y + 0.019, 0.061, 0.076), 0.02 - z) * size
    hem = 1.345 + 6.5 * body.x**2 - body.y
    mask = intersection(-opening, hem)
    under_cap = Mark(intersection(opening - 0.012, 0.025 - y), 0.6)
    return [Layer(Material.ACCENT, blend(crown, wrap, 0.02), mask, [under_cap], Binding.NAPE)]


def hood(body: Body) -> list[Layer]:
    """Worn down."""
    roll = stick(
        body.mirrored,
        (0.012, 1.455, 0.066, 0.012),
        (0.066, 1.496, 0.016, 0.022),
        (0.066, 1.516, -0.062, 0.030),
        (0, 1.512, -0.104, 0.036),
    )
    pouch = ball(body.points, (0, 1.468, -0.104), (0.094, 0.070, 0.048))
    return [Layer(Material.TOP, blend(roll, pouch, 0.02), binding=Binding.TRUNK, tint=0.88)]


def rucksack(body: Body) -> list[Layer]:
    """In the colour of the shoes."""
    x, y, z = body.x, body.y, body.z
    pocket = Mark(intersection(band(y, 1.16, 0.055), x - 0.08, z + 0.17), 0.6)
    pack = loft(body.mirrored, PACK, (0.04, 0.06), 3)
    straps = intersection(band(x, 0.102 + 0.055 * ramp(1.34, 1.14, y), 0.02), 1.16 - y)
    return [
        Layer(Material.SHOES, body.trunk - 0.025 + 0.009 * ramp(1.36, 1.47, y), straps, tint=0.7),
        Layer(Material.SHOES, pack, marks=[pocket], binding=Binding.TRUNK),
    ]
