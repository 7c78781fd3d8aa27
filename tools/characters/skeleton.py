"""The 23 joints that everyone has. Every bind rotation is the identity."""

import math
from dataclasses import dataclass
from enum import Enum

from characters.maths import Array, vector
from characters.sculpt.build import (
    ANKLE_HEIGHT,
    ANKLE_X,
    ARM_SPREAD,
    HIP_HEIGHT,
    HIP_X,
    KNEE_HEIGHT,
    LEG_SPLAY,
    SHOULDER_HEIGHT,
    SHOULDER_Z,
    TO_BALL_OF_FOOT,
    TO_ELBOW,
    TO_WRIST,
    Build,
)


class Side(Enum):
    LEFT = 1
    RIGHT = -1

    @property
    def sign(self) -> int:
        """Of x on this side."""
        return self.value

    def joint(self, name: str) -> str:
        return f"{name}.{self.name[0]}"

    def place(self, on_left: Array) -> Array:
        return on_left * vector(self.sign, 1, 1)


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: Array
    """In the bind pose, in metres from the ground between the feet."""


def skeleton(build: Build) -> dict[str, Joint]:
    """By name, with parents before their children."""
    joints: dict[str, Joint] = {}

    def add_chain(parent: str | None, chain: dict[str, Array]) -> None:
        for name, position in chain.items():
            joints[name] = Joint(parent, build.final_size(position))
            parent = name

    spine = {
        "hips": vector(0, 0.97, 0),
        "spine": vector(0, 1.09, -0.01),
        "chest": vector(0, 1.25, -0.015),
        "neck": vector(0, 1.49, -0.025),
        "head": vector(0, 1.6, -0.005),
    }
    shoulder = vector(build.shoulder_x, SHOULDER_HEIGHT, SHOULDER_Z)
    down_arm = vector(math.sin(math.radians(ARM_SPREAD)), -math.cos(math.radians(ARM_SPREAD)), 0)
    arm = {
        "clavicle": vector(0.03, 1.45, -0.01),
        "upper_arm": shoulder,
        "forearm": shoulder + down_arm * TO_ELBOW,
        "hand": shoulder + down_arm * TO_WRIST,
        "fingers": shoulder + down_arm * (TO_WRIST + 0.09 * build.hand_size),
    }
    leg = {
        "thigh": vector(HIP_X, HIP_HEIGHT, 0),
        "shin": vector(HIP_X + (HIP_HEIGHT - KNEE_HEIGHT) * LEG_SPLAY, KNEE_HEIGHT, 0),
        "foot": vector(ANKLE_X, ANKLE_HEIGHT, 0),
        "toe": vector(ANKLE_X, 0.012, TO_BALL_OF_FOOT * build.foot_size),
    }
    add_chain(None, spine)
    for side in Side:
        for parent, limb in (("chest", arm), ("hips", leg)):
            add_chain(parent, {side.joint(name): side.place(position) for name, position in limb.items()})
    return joints
