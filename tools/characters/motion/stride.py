"""Plays a gait, feet first: a planted foot rolls over its heel and ball, which move back at exactly the clip's speed.

The left leg is worked out, and the right is its mirror image half a cycle later.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline

from characters.maths import UP, Array, cycle, ease, norm, turn, vector
from characters.motion.gaits import Gait
from characters.motion.rig import Arm, Clip, Foot, Pose, Rig
from characters.skeleton import Side

SPLAY = 5
SWING_CLEARANCE = 0.014
"""The least height of the sole in mid-swing, in metres."""


class Stride:
    def __init__(self, rig: Rig, gait: Gait) -> None:
        self.rig, self.gait = rig, gait
        self.effort = 0.55 + 0.45 * min(rig.manner.vigour, 1)
        self.length = gait.stride * rig.leg * self.effort
        self.foot_size = rig.build.foot_size * rig.build.scale
        self.ankle_to_heel = vector(0, -rig.ankle_height, -0.062 * self.foot_size)
        self.ankle_to_ball = rig.offset("foot.L", "toe.L")

        # To avoid a crouch, the foot lands wherever lets the pelvis ride highest.
        landings = np.linspace(0.22, 0.48, 40) * rig.leg * self.effort
        stance = [(self.hip(phase), self.planted(phase, 0).ankle) for phase in np.linspace(0, gait.toe_off, 30)]
        self.height, self.landing = max(
            (min(rig.headroom(hip, ankle + vector(0, 0, ahead), gait.straightest_knee) for hip, ankle in stance), ahead)
            for ahead in landings
        )
        self.swing = self.swing_spline()

    def clip(self) -> Clip:
        seconds = self.gait.seconds * math.sqrt(self.rig.leg / 0.85)  # A leg swings like a pendulum.
        return Clip.looping(self.gait.name, seconds, self.pose, self.length / seconds)

    def pelvis(self, phase: float) -> Array:
        roll = 3 * self.rig.manner.sway * cycle(phase - 0.16)
        return turn(self.gait.lean * 0.6, -self.gait.twist * cycle(phase), roll)

    def centre(self, phase: float) -> Array:
        """The root joint, before `height` is added."""
        gait = self.gait
        sideways = (0.0064 if gait.is_run else 0.016) * cycle(phase - gait.toe_off / 2)
        return vector(sideways, -gait.bob * self.effort**2 * cycle(2 * (phase - gait.lowest_at)), 0) * self.rig.leg

    def hip(self, phase: float) -> Array:
        return self.centre(phase) + self.rig.hip_offset(self.pelvis(phase), Side.LEFT)

    def planted(self, phase: float, landing: float) -> Foot:
        rig, gait = self.rig, self.gait
        striking = max(1 - phase / (0.17 * gait.toe_off), 0)
        pushing = max((phase - gait.heel_off) / (gait.toe_off - gait.heel_off), 0)
        pitch = self.effort * (gait.push_pitch * pushing**2.3 - gait.strike_pitch * striking**1.7)
        pivot = self.ankle_to_heel if pitch < 0 else self.ankle_to_ball
        x = gait.half_step_width * rig.build.scale * rig.build.leg_girth / rig.manner.sway**0.4
        flat = vector(x, rig.ankle_height, landing - self.length * phase)
        return Foot(flat + turn(yaw=SPLAY) @ (pivot - turn(pitch) @ pivot), pitch, min(pitch, 0), SPLAY)

    def planted_angles(self, phase: float) -> Array:
        """The thigh's swing, the knee's bend, the foot's pitch, and the ankle's offset sideways from the hip."""
        foot = self.planted(phase, self.landing)
        x, y, z = to_ankle = foot.ankle - self.hip(phase) - UP * self.height
        knee = 2 * math.degrees(math.acos(norm(to_ankle) / self.rig.leg))
        return np.array([math.degrees(math.atan2(z, -y)) + knee / 2, knee, foot.pitch, x])

    def swing_spline(self) -> CubicSpline:
        """Through the angles of `planted_angles`, leaving the stance without a jolt and slowing to meet it."""
        gait, instant = self.gait, 1e-3
        start, end = self.planted_angles(gait.toe_off), self.planted_angles(0)
        keys = []
        for key in gait.swing:
            thigh, knee = key.thigh * self.effort**0.5, key.knee * self.effort**0.3
            pointing = (28 if gait.is_run else 14) * (1 - key.progress) ** 2 - 3
            keys.append([thigh, knee, knee - thigh + pointing, start[3] + (end[3] - start[3]) * key.progress])
        phases = gait.toe_off + (1 - gait.toe_off) * np.array([0, *(key.progress for key in gait.swing), 1])
        leaving = (start - self.planted_angles(gait.toe_off - instant)) / instant
        arriving = (self.planted_angles(instant) - end) / instant * np.array([0.5, 0.5, 0.3, 1])
        return CubicSpline(phases, [start, *keys, end], bc_type=((1, leaving), (1, arriving)))

    def swinging(self, phase: float) -> Foot:
        toe_off = self.gait.toe_off
        thigh, knee, pitch, x = self.swing(phase)
        span = math.sqrt((self.rig.leg * math.cos(math.radians(knee / 2))) ** 2 - x * x)
        slant = math.radians(thigh - knee / 2)
        ankle = self.hip(phase) + vector(x, self.height - span * math.cos(slant), span * math.sin(slant))
        toe_pitch = pitch - self.gait.push_pitch * self.effort * ease(toe_off + 0.11, toe_off, phase)

        tip = turn(pitch) @ self.ankle_to_ball + turn(toe_pitch) @ vector(0, -0.004, 0.08 * self.foot_size)
        lowest = ankle[1] + min(tip[1], (turn(pitch) @ self.ankle_to_heel)[1])
        clearance = SWING_CLEARANCE * math.sqrt(math.sin(math.pi * (phase - toe_off) / (1 - toe_off)))
        return Foot(ankle + UP * max(clearance - lowest, 0), pitch, toe_pitch, SPLAY)

    def arm(self, phase: float) -> Arm:
        gait, manner = self.gait, self.rig.manner
        phase += 0.07 if gait.is_run else -0.02
        back = cycle(phase)
        return Arm(
            swing=manner.stoop * 0.8 - (8 if gait.is_run else 3.5) - gait.arm_swing * manner.vigour * back,
            spread=manner.arm_clearance + (5.5 if gait.is_run else 0),
            elbow=gait.elbow - gait.elbow_swing * manner.vigour * cycle(phase - 0.06),
            twist=15 - 14 * back if gait.is_run else 6,
            curl=gait.finger_curl,
        )

    def pose(self, phase: float) -> Pose:
        rig, gait = self.rig, self.gait
        pose = rig.upright(
            self.centre(phase) + UP * self.height,
            self.pelvis(phase),
            lean=gait.lean + 0.6 * cycle(2 * phase - 0.2),
            twist=gait.twist * cycle(phase - 0.02),
            roll=-1.2 * cycle(phase - 0.2),
        )
        for side, own_phase in ((Side.LEFT, phase), (Side.RIGHT, (phase + 0.5) % 1)):
            foot = self.planted(own_phase, self.landing) if own_phase <= gait.toe_off else self.swinging(own_phase)
            rig.place_leg(pose, side, replace(foot, ankle=side.place(foot.ankle)))
            rig.place_arm(pose, side, self.arm(own_phase))
        return pose
