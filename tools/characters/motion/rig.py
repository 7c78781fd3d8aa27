"""Poses, and the ways to place a trunk, an arm and a leg in one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from characters.maths import FORWARD, LEFT, Array, aim, cross, norm, slerp, turn, unit
from characters.meshing.mesh import Mesh
from characters.person import Person
from characters.sculpt.build import ARM_SPREAD
from characters.skeleton import Side, skeleton

KEYS_PER_SECOND = 60
MOST_KEYS = 90


@dataclass
class Pose:
    hips: Array
    """The position of the root joint."""
    rotations: dict[str, Array]
    """Of each joint from its bind pose, in the world's axes."""


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    poses: Sequence[Pose]
    """Evenly spaced from start to end."""
    speed: float = 0
    """In m/s, of the ground under a gait that plays in place."""

    @staticmethod
    def looping(name: str, seconds: float, pose_at: Callable[[float], Pose], speed: float = 0) -> "Clip":
        """`pose_at` takes a phase from 0 to 1."""
        count = min(round(seconds * KEYS_PER_SECOND), MOST_KEYS)
        poses = [pose_at(key / count) for key in range(count)]
        return Clip(name, seconds, [*poses, poses[0]], speed)


@dataclass(frozen=True)
class Arm:
    """Angles from hanging straight down, relative to the chest."""

    swing: float
    """Forwards."""
    spread: float
    elbow: float
    twist: float = 8
    """Inwards, about the upper arm."""
    curl: float = 15
    """Of the fingers."""
    shrug: float = 0


@dataclass(frozen=True)
class Foot:
    ankle: Array
    pitch: float = 0
    """Positive with the heel up."""
    toe_pitch: float = 0
    splay: float = 0
    """Outwards, about the vertical."""


class Rig:
    """A person's skeleton at its final size."""

    def __init__(self, person: Person) -> None:
        self.build, self.manner = person.build, person.manner
        self.joints = skeleton(person.build)
        self.thigh = float(norm(self.offset("thigh.L", "shin.L")))
        self.shin = float(norm(self.offset("shin.L", "foot.L")))
        self.leg = self.thigh + self.shin
        self.ankle_height = float(self.joints["foot.L"].position[1])

    def offset(self, start: str, end: str) -> Array:
        """Between two joints in the bind pose."""
        return self.joints[end].position - self.joints[start].position

    def hip_offset(self, pelvis: Array, side: Side) -> Array:
        """From the root joint to the top of a leg."""
        return pelvis @ self.offset("hips", side.joint("thigh"))

    def headroom(self, hip: Array, ankle: Array, knee: float) -> float:
        """How far a hip can rise before the knee is bent by only `knee` degrees."""
        reach_squared = self.thigh**2 + self.shin**2 + 2 * self.thigh * self.shin * math.cos(math.radians(knee))
        x, y, z = ankle - hip
        return float(y + math.sqrt(reach_squared - x * x - z * z))

    def upright(self, hips: Array, pelvis: Array, lean: float, twist: float, roll: float) -> Pose:
        """A trunk with the chest at the given angles, and the head looking ahead."""
        stoop = self.manner.stoop
        chest = turn(lean + stoop, twist, roll)
        neck, head = turn(lean * 0.8 + stoop * 1.6, twist / 2), turn(lean * 0.3 + stoop * 0.1)
        spine = slerp(pelvis, chest, 0.5)
        return Pose(hips, {"hips": pelvis, "spine": spine, "chest": chest, "neck": neck, "head": head})

    def place_arm(self, pose: Pose, side: Side, arm: Arm) -> None:
        chest, sign = pose.rotations["chest"], side.sign
        hang = turn(roll=-sign * ARM_SPREAD)
        upper = chest @ turn(-arm.swing, roll=sign * arm.spread) @ turn(yaw=-sign * arm.twist)
        lower = upper @ turn(-arm.elbow)
        palm = lower @ turn(0, -sign * 8, sign * arm.curl * 0.15)
        pose.rotations |= {
            side.joint("clavicle"): chest @ turn(0, -sign * arm.swing * 0.15, sign * (arm.shrug - 3)),
            side.joint("upper_arm"): upper @ hang,
            side.joint("forearm"): lower @ hang,
            side.joint("hand"): palm @ hang,
            side.joint("fingers"): palm @ turn(roll=-sign * arm.curl) @ hang,
        }

    def place_leg(self, pose: Pose, side: Side, foot: Foot) -> None:
        """Two-bone inverse kinematics, with the knee pointing where the foot points."""
        sole = turn(foot.pitch, side.sign * foot.splay)
        hinge = sole @ LEFT
        to_ankle = foot.ankle - pose.hips - self.hip_offset(pose.rotations["hips"], side)
        span = min(float(norm(to_ankle)), self.leg - 1e-5)
        along = (self.thigh**2 - self.shin**2 + span**2) / (2 * span)
        to_knee = unit(to_ankle) * along + unit(cross(to_ankle, hinge)) * math.sqrt(self.thigh**2 - along**2)
        from_bind = aim(self.offset(side.joint("thigh"), side.joint("foot")), FORWARD).T
        for name, bone in (("thigh", to_knee), ("shin", to_ankle - to_knee)):
            pose.rotations[side.joint(name)] = aim(bone, cross(bone, hinge)) @ from_bind
        pose.rotations[side.joint("foot")] = sole
        pose.rotations[side.joint("toe")] = turn(foot.toe_pitch, side.sign * foot.splay)

    def skinned(self, mesh: Mesh, pose: Pose) -> Array:
        """The positions of a mesh's vertices."""
        places: dict[str, Array] = {}
        matrices = []
        for name, joint in self.joints.items():
            if parent := joint.parent:
                places[name] = places[parent] + pose.rotations[parent] @ self.offset(parent, name)
            else:
                places[name] = pose.hips
            matrices.append(np.c_[pose.rotations[name], places[name] - pose.rotations[name] @ joint.position].ravel())
        blended = (mesh.weights @ np.array(matrices)).reshape(-1, 3, 4)
        return np.asarray(np.einsum("vij,vj->vi", blended[..., :3], mesh.positions) + blended[..., 3])
