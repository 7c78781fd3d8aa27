"""The bare body below the head, and the coordinates in which clothes are cut."""

import math
from functools import cached_property

import numpy as np

from characters.maths import Array, ramp
from characters.sculpt.build import (
    ARM_SPREAD,
    HIP_HEIGHT,
    HIP_X,
    LEG_SPLAY,
    SHOULDER_HEIGHT,
    SHOULDER_Z,
    TO_WRIST,
    Build,
)
from characters.sculpt.profiles import ARM, LEG, SLACKS
from characters.sculpt.shapes import ball, blend, column, loft, mirror, stick, trim


class Body:
    """A build's fields at a batch of points, each worked out when it is first needed."""

    def __init__(self, build: Build, points: Array) -> None:
        self.build = build
        self.points = points
        self.mirrored = mirror(points)
        self.x: Array = self.mirrored[0]
        """The distance from the middle, to either side."""
        self.y: Array = points[1]
        self.z: Array = points[2]

    @cached_property
    def head_space(self) -> Array:
        """From eye level, for a head of size 1 and ordinary shape."""
        face = self.build.face
        x, y, z = (self.points - column(0, face.eye_height, 0.006)) / face.size
        return np.stack([x / face.width, y / (1 + (face.chin - 1) * ramp(0.02, -0.02, y)), z])

    @cached_property
    def arm_space(self) -> Array:
        """Outwards, down the arm, and forwards, from the nearer shoulder."""
        sin, cos = math.sin(math.radians(ARM_SPREAD)), math.cos(math.radians(ARM_SPREAD))
        x, y, z = self.mirrored - column(self.build.shoulder_x, SHOULDER_HEIGHT, SHOULDER_Z)
        return np.stack([x * cos + y * sin, x * sin - y * cos, z])

    @cached_property
    def hand_space(self) -> Array:
        """As `arm_space`, from the wrist of a hand of size 1."""
        return (self.arm_space - column(0, TO_WRIST, 0)) / self.build.hand_size

    @cached_property
    def leg_space(self) -> Array:
        """Outwards from the nearer leg's axis, up from the ground, and forwards."""
        return np.stack([self.x - HIP_X - (HIP_HEIGHT - self.y) * LEG_SPLAY, self.y, self.z])

    @cached_property
    def collar_height(self) -> Array:
        """A height whose levels tilt down to the front, as necklines do. The base of the neck is at 1.5."""
        return self.y + 0.42 * self.z + 0.0205

    @cached_property
    def neck(self) -> Array:
        radius = self.build.neck_radius
        return stick(self.points, (0, 1.46, -0.022, radius + 0.002), (0, 1.63, -0.002, radius - 0.003))

    @cached_property
    def trunk(self) -> Array:
        build = self.build
        shoulder = (build.shoulder_x - 0.022, 1.418, -0.018, 0.040 * build.arm_girth)
        yoke = stick(self.mirrored, (0, 1.470, -0.034, 0.046), shoulder)
        trunk = blend(loft(self.mirrored, build.torso, (0.065, 0.05), 2.25), yoke, 0.025)
        if build.bust:
            front = 0.062 * build.bust
            trunk = blend(trunk, stick(self.mirrored, (0, 1.285, front, 0.052), (0.054, 1.285, front, 0.054)), 0.035)
        return blend(trunk, self.neck, 0.016)

    @cached_property
    def shoulder_fillet(self) -> Array:
        """Only on top of the shoulder, so that no web forms in the armpit."""
        return 0.002 + 0.016 * ramp(1.32, 1.42, self.y)

    @cached_property
    def arm(self) -> Array:
        girth = self.build.arm_girth
        return blend(loft(self.arm_space, ARM.scaled(girth), (0.044 * girth, 0.02)), self.hand, 0.012)

    @cached_property
    def hand(self) -> Array:
        """Relaxed: the palm towards the thigh, four curled fingers that touch, and a free thumb."""
        points = self.hand_space
        hand = ball(points, (0, 0.052, 0), (0.018, 0.056, 0.040))
        for z, reach in ((0.026, 0.97), (0.009, 1), (-0.008, 0.97), (-0.024, 0.88)):
            knuckle, middle = (0.002, 0.08, z, 0.012), (-0.008, 0.130 * reach, z, 0.0105)
            hand = blend(hand, stick(points, knuckle, middle, (-0.032, 0.162 * reach, z * 0.85, 0.009)), 0.008)
        thumb = stick(
            points, (-0.006, 0.025, 0.016, 0.016), (-0.018, 0.062, 0.044, 0.0125), (-0.03, 0.094, 0.047, 0.0095)
        )
        return blend(hand, thumb, 0.01) * self.build.hand_size

    @cached_property
    def leg(self) -> Array:
        return loft(self.leg_space, LEG.scaled(self.build.leg_girth), (0.02, 0.08))

    @cached_property
    def armness(self) -> Array:
        """Positive where an arm is nearer than the trunk."""
        trunk = loft(self.mirrored, self.build.torso, (0.065, 0.07), 2.25)
        return trunk - loft(self.arm_space, ARM.scaled(self.build.arm_girth), (0.03, 0.2))

    def in_trousers(self, looseness: float) -> Array:
        """The trunk and legs, in cloth that is skin-tight at 0 and hangs straight at 1."""
        girth = self.build.leg_girth
        cloth = LEG.scaled(girth, 0.004).towards(SLACKS.scaled(girth), looseness)
        # The legs stop short of the middle, or they would be joined down to the knees.
        legs = trim(loft(self.leg_space, cloth, (0.03, 0.09), 2.15), 0.007 - self.x, 0.012)
        return blend(legs, self.trunk - 0.003, 0.012 + 0.024 * ramp(0.13, 0.04, self.x))
