"""The measurements that tell one body from another, and the landmarks that all share."""

from dataclasses import dataclass

import numpy as np

from characters.maths import Array
from characters.sculpt.layers import Tint
from characters.sculpt.shapes import Profile

ARM_SPREAD = 30
"""Degrees from hanging in the bind pose: enough to clear the ribs."""
SHOULDER_HEIGHT, HIP_HEIGHT, KNEE_HEIGHT, ANKLE_HEIGHT = 1.406, 0.935, 0.51, 0.085
SHOULDER_Z = -0.015
TO_ELBOW, TO_WRIST = 0.28, 0.525
"""Along the arm from the shoulder."""
HIP_X, LEG_SPLAY = 0.086, 0.06
"""A leg's axis starts at HIP_X, and moves out by LEG_SPLAY for each metre down."""
ANKLE_X = HIP_X + (HIP_HEIGHT - ANKLE_HEIGHT) * LEG_SPLAY
TO_BALL_OF_FOOT = 0.125


@dataclass(frozen=True)
class Face:
    """The first five are factors, and the lengths are for a head of size 1."""

    size: float = 1.07
    width: float = 1
    jaw: float = 1
    chin: float = 1
    """Shortening the lower face is what makes a child."""
    nose: float = 1
    eye_x: float = 0.032
    eye_opening: float = 0.005
    eye_slant: float = 0
    """The slope from the inner corner to the outer."""
    brow_thickness: float = 0.0036
    lip_thickness: float = 0.0032
    lip_tint: Tint = (0.66, 0.46, 0.46)
    smile: float = 10
    """The curvature of the mouth, per metre."""
    hair_shows: bool = True
    """If not, the brows cannot take its colour."""

    @property
    def eye_height(self) -> float:
        return 1.540 + 0.1 * self.size * self.chin - 0.035 * (self.size - 1)


@dataclass(frozen=True)
class Build:
    """Lengths are on the reference frame. The rest are factors."""

    torso: Profile
    face: Face
    scale: float = 1
    leg_length: float = 1
    shoulder_x: float = 0.174
    neck_radius: float = 0.054
    bust: float = 0
    arm_girth: float = 1
    leg_girth: float = 1
    hand_size: float = 0.96
    foot_size: float = 1

    def final_size(self, points: Array) -> Array:
        """Takes points of shape (..., 3) from the reference frame to metres: stretches the legs, then scales all."""
        top_of_shoe = 0.11
        stretched = points.copy()
        stretched[..., 1] += (self.leg_length - 1) * (np.clip(points[..., 1], top_of_shoe, HIP_HEIGHT) - top_of_shoe)
        return stretched * self.scale
