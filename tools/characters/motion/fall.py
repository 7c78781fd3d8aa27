"""A fall: the knees buckle, the feet go from under, and the body sits down hard and rolls onto its back.

Nothing skids, because each part meets the ground in turn. The feet lift before they travel, the seat rolls without
slipping, and the back, head, arms and heels each land only once what carries them has stopped. Times are in seconds.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from characters.maths import UP, Array, Flags, ease, keyed, slerp, turn, vector
from characters.meshing.mesh import Mesh
from characters.motion.rig import KEYS_PER_SECOND, Arm, Clip, Foot, Pose, Rig
from characters.motion.standing import idle_pose, standing_foot
from characters.skeleton import Side

SECONDS = 1.5
SEAT_LANDS, PELVIS_STOPS, BACK_LANDS, HEAD_LANDS = 0.62, 0.9, 1.02, 1.16
PRESSED_IN = 0.004
"""How far, in metres, what lies on the ground is pressed into it."""


@dataclass(frozen=True)
class Limbs:
    """What one side does. The sides differ, since a symmetrical fall looks like an exercise."""

    foot_lifts: float
    heel_lands: float
    leg_reach: float
    """From the root joint to the ankle at the end, in leg lengths."""
    arm_lands: float
    arm_at_rest: Arm


LIMBS = {
    Side.LEFT: Limbs(
        foot_lifts=0.16,
        heel_lands=1.2,
        leg_reach=1.025,
        arm_lands=1.22,
        arm_at_rest=Arm(swing=0, spread=48, elbow=14, twist=-50, curl=25),
    ),
    Side.RIGHT: Limbs(
        foot_lifts=0.40,
        heel_lands=1.3,
        leg_reach=0.98,
        arm_lands=1.3,
        arm_at_rest=Arm(swing=0, spread=32, elbow=12, twist=50, curl=5),
    ),
}
# The joints that move each part which comes to rest on the ground.
PARTS = {
    "seat": ("hips", "thigh.L", "thigh.R"),
    "back": ("spine", "chest", "clavicle.L", "clavicle.R"),
    "head": ("neck", "head"),
    **{side.joint("arm"): tuple(map(side.joint, ("forearm", "hand", "fingers"))) for side in Side},
    **{side.joint("heel"): tuple(map(side.joint, ("shin", "foot", "toe"))) for side in Side},
}


class Fall:
    def __init__(self, rig: Rig, mesh: Mesh) -> None:
        self.rig, self.mesh = rig, mesh
        self.start = idle_pose(rig, 0)
        strongest_joint = np.array(list(rig.joints))[mesh.weights.argmax(axis=1)]
        self.parts: dict[str, Flags] = {part: np.isin(strongest_joint, joints) for part, joints in PARTS.items()}
        # Where each part comes to rest: a pitch or swing in degrees, or the height of an ankle in metres.
        self.rest = {"back": -90.0, "head": -90.0, "arm.L": 0.0, "arm.R": 0.0, "heel.L": 0.08, "heel.R": 0.08}
        for side in Side:
            self.settle(side.joint("heel"), 0, 0.3)
        self.settle("back", -110, -45)
        self.settle("head", min(self.rest["back"], -90) - 25, -40)
        for side in Side:
            self.settle(side.joint("arm"), -65, 30)

    def settle(self, part: str, low: float, high: float) -> None:
        """Finds the value of `rest` at which this body's part lies on the ground, or comes nearest to it."""

        def gap(value: float) -> float:
            self.rest[part] = value
            vertices = self.rig.skinned(self.mesh, self.seated(SECONDS, vector(0, 0.1, 0)))
            return float(vertices[self.parts[part], 1].min()) + PRESSED_IN

        self.rest[part] = low if gap(low) > 0 else brentq(gap, low, high, xtol=1e-4)

    def clip(self) -> Clip:
        landing = self.seated(SEAT_LANDS, vector(0, 0.1, -0.13 * self.rig.leg))
        poses: list[Pose] = []
        for time in np.linspace(0, SECONDS, round(SECONDS * KEYS_PER_SECOND) + 1):
            poses.append(self.dropping(time, landing.hips) if time < SEAT_LANDS else self.rolling(time, poses[-1]))
        return Clip("fall", SECONDS, poses)

    def dropping(self, time: float, landing: Array) -> Pose:
        progress = time / SEAT_LANDS
        back, down = ease(0, 1, progress), progress**2.6
        return self.pose(time, self.start.hips + (landing - self.start.hips) * vector(back, down, back))

    def seated(self, time: float, hips: Array) -> Pose:
        """With the hips raised or lowered to rest the seat on the ground."""
        for _ in range(3):  # Moving the hips turns the thighs, which reshapes the seat.
            vertices = self.rig.skinned(self.mesh, self.pose(time, hips))
            hips = hips - UP * (vertices[self.parts["seat"], 1].min() + PRESSED_IN)
        return self.pose(time, hips)

    def rolling(self, time: float, previous: Pose) -> Pose:
        """With the hips moved so that what touches the ground stays where it was in the previous pose."""
        pose = self.seated(time, previous.hips)
        before, after = self.rig.skinned(self.mesh, previous), self.rig.skinned(self.mesh, pose)
        touching = self.parts["seat"] & (after[:, 1] < 0.005)
        slip = (after - before)[touching].mean(axis=0) * vector(1, 0, 1)
        return self.pose(time, pose.hips - slip)

    def pose(self, time: float, hips: Array) -> Pose:
        pose = Pose(hips, self.trunk(time))
        for side in Side:
            self.rig.place_arm(pose, side, self.arm(time, side))
        for name, rotation in pose.rotations.items():
            pose.rotations[name] = slerp(self.start.rotations[name], rotation, ease(0, 0.3, time))
        for side in Side:
            self.rig.place_leg(pose, side, self.foot(time, side, hips))
        return pose

    def trunk(self, time: float) -> dict[str, Array]:
        """The chest slumps and trails behind the pelvis, and the head behind the chest."""
        back, skull = self.rest["back"], self.rest["head"]
        seat = max(back - 6, -88)  # On a rucksack, the pelvis cannot lie quite flat.
        tilt = keyed(time, (0, 0), (0.28, 4), (SEAT_LANDS, -38), *arriving(PELVIS_STOPS, seat, 6))
        lean = keyed(time, (0, 0), (0.3, 20), (SEAT_LANDS, 0), (0.72, -14), *arriving(BACK_LANDS, back, 4))
        nod = keyed(time, (0, 0), (0.2, -6), (0.74, 12), (BACK_LANDS, skull + 17), (HEAD_LANDS, skull))
        twist = keyed(time, (0, 0), (0.45, -12), (0.85, 0))
        loll = ease(SEAT_LANDS, HEAD_LANDS - 0.06, time)
        pelvis, chest = turn(tilt), turn(lean) @ turn(yaw=twist)
        neck, head = turn(nod) @ turn(yaw=18 * loll), turn(nod) @ turn(yaw=42 * loll)
        return {"hips": pelvis, "spine": slerp(pelvis, chest, 0.6), "chest": chest, "neck": neck, "head": head}

    def arm(self, time: float, side: Side) -> Arm:
        """Thrown forwards for balance, then dropped."""
        lands, at_rest = LIMBS[side].arm_lands, LIMBS[side].arm_at_rest
        thrown, dropped = 68 + 10 * side.sign, arriving(lands, self.rest[side.joint("arm")], 5)
        return replace(
            at_rest,
            swing=keyed(time, (0, 0), (0.5, thrown), (0.72, thrown - 14), (0.98, 34), *dropped),
            spread=keyed(time, (0, 10), (0.45, 36), (lands - 0.12, at_rest.spread)),
            elbow=keyed(time, (0, 15), (0.4, 48), (0.7, 30), (1.0, 42), (lands, at_rest.elbow)),
            twist=keyed(time, (0, 15), (0.7, 10), (lands - 0.1, at_rest.twist)),
        )

    def foot(self, time: float, side: Side, hips: Array) -> Foot:
        """Lifted, flung forwards, then dropped."""
        leg, limbs, planted = self.rig.leg, LIMBS[side], standing_foot(self.rig, side)
        lifts, lands, ground = limbs.foot_lifts, limbs.heel_lands, self.rig.ankle_height
        lifted, flung = ground + 0.07 * leg, ground + (0.3 + 0.05 * side.sign) * leg
        dropped = arriving(lands, self.rest[side.joint("heel")], 0.03)
        height = keyed(time, (0, ground), (lifts, ground), (lifts + 0.12, lifted), (0.94, flung), *dropped)
        travel = keyed(time, (0, 0), (lifts + 0.05, 0), (0.68, 0.76), (lands - 0.12, 1), (lands, 1))
        end = hips + vector(side.sign * 0.2, 0, limbs.leg_reach) * leg
        x, _, z = planted.ankle + (end - planted.ankle) * travel
        pitch = -58 * ease(lifts + 0.05, PELVIS_STOPS, time)
        return Foot(vector(x, height, z), pitch, pitch, planted.splay + 8 * travel)


def arriving(time: float, value: float, short_by: float) -> list[tuple[float, float]]:
    """The last two keys of a track that stops abruptly, as a part does when it hits the ground."""
    return [(time - 0.05, value + short_by), (time, value)]
