"""Standing idle, and waving."""

import math

from characters.maths import FORWARD, LEFT, UP, aim, cycle, keyed, slerp, turn, vector
from characters.motion.rig import Arm, Clip, Foot, Pose, Rig
from characters.skeleton import Side

IDLE_SECONDS = 6
WAVE_SECONDS = 1.8

# Keys of (phase, value). People hold a stance or a gaze and then change it, which a sine wave never does.
WEIGHT_ON_LEFT = ((0, 0.7), (0.08, 0.9), (0.24, 1), (0.44, -0.85), (0.62, -1), (0.76, -0.9), (1, 0.7))
GAZE_LEFT = (
    (0, 0),
    (0.07, 0),
    (0.16, 32),
    (0.30, 35),
    (0.40, 2),
    (0.52, -2),
    (0.62, -28),
    (0.78, -24),
    (0.89, 0),
    (1, 0),
)
GAZE_DOWN = ((0, 0), (0.1, 1), (0.2, -3), (0.31, -2), (0.43, 9), (0.52, 10), (0.64, -1), (0.78, 0), (0.85, 3), (1, 0))
FIDGET = {
    Side.LEFT: ((0, 0), (0.52, 0), (0.66, 0.6), (0.78, 0.5), (0.96, 0), (1, 0)),
    Side.RIGHT: ((0, 0), (0.1, 0), (0.26, 1), (0.36, 0.9), (0.56, 0), (1, 0)),
}


def standing_foot(rig: Rig, side: Side) -> Foot:
    ahead = 0.035 if side is Side.LEFT else -0.015
    x = side.sign * 0.105 * rig.build.leg_girth
    return Foot(vector(x * rig.build.scale, rig.ankle_height, ahead * rig.build.scale), splay=10)


def stand(rig: Rig, shift: float, breath: float, twist: float = 0, forward: float = 0) -> Pose:
    """Trunk and legs. `shift` runs from -1 with the weight on the right leg to 1 on the left."""
    # The hip over the loaded leg rises, which slackens the other knee, and the shoulders tilt the other way.
    pelvis = turn(0, 4 * shift + twist * 0.3, 4.2 * shift * math.sqrt(rig.manner.sway))
    hips = vector(0.05 * shift, 0, 0.012 + forward) * rig.build.scale
    rises = [rig.headroom(hips + rig.hip_offset(pelvis, side), standing_foot(rig, side).ankle, 5) for side in Side]
    # A soft minimum, so that the pelvis does not jolt as one leg takes over from the other.
    height = (sum(rises) - math.hypot(rises[0] - rises[1], 0.003)) / 2
    pose = rig.upright(hips + UP * height, pelvis, lean=-0.5 - 1.3 * breath, twist=twist - shift, roll=-1.6 * shift)
    for side in Side:
        rig.place_leg(pose, side, standing_foot(rig, side))
    return pose


def hanging_arm(rig: Rig, side: Side, shift: float, breath: float, fidget: float = 0, drift: float = 0) -> Arm:
    loaded = side.sign * shift
    return Arm(
        swing=rig.manner.stoop * 0.8 - 3 + loaded + 1.3 * breath + 2 * fidget + drift,
        spread=rig.manner.arm_clearance + 2 + 2 * loaded + 0.6 * breath,
        elbow=14 + 1.5 * breath + 18 * fidget,
        twist=16 + 8 * fidget,
        curl=18 + 30 * fidget,
        shrug=1.8 * breath,
    )


def idle_pose(rig: Rig, phase: float) -> Pose:
    def track(keys: tuple[tuple[float, float], ...], lag: float = 0) -> float:
        return keyed((phase - lag) % 1, *keys)

    shift, breath = track(WEIGHT_ON_LEFT), -cycle(2 * phase + 0.2)
    # The shoulders follow a glance, late and a little.
    pose = stand(rig, shift, breath, twist=0.2 * track(GAZE_LEFT, lag=0.035), forward=0.008 * cycle(phase + 0.3))
    gaze = turn(track(GAZE_DOWN), track(GAZE_LEFT), 2 * track(WEIGHT_ON_LEFT, lag=0.06))
    pose.rotations["neck"] = slerp(turn(), gaze, 0.45) @ pose.rotations["neck"]
    pose.rotations["head"] = gaze @ pose.rotations["head"]
    for side in Side:
        drift = 2 * cycle(2 * phase + 0.3 * side.sign)
        arm = hanging_arm(rig, side, track(WEIGHT_ON_LEFT, lag=0.02), breath, track(FIDGET[side]), drift)
        rig.place_arm(pose, side, arm)
    return pose


def waving_pose(rig: Rig, phase: float) -> Pose:
    shift, breath = 0.35 + 0.1 * cycle(phase), 0.5 * cycle(phase)
    pose = stand(rig, shift, breath, twist=cycle(3 * phase - 0.1) * 0.7)
    rig.place_arm(pose, Side.LEFT, hanging_arm(rig, Side.LEFT, shift, breath))
    rig.place_arm(pose, Side.RIGHT, Arm(swing=38, spread=34, elbow=108, twist=-38 + 16 * cycle(3 * phase), shrug=9))

    # The palm turns to the front, and the forearm takes half of the twist.
    rotations, forearm = pose.rotations, rig.offset("forearm.R", "hand.R")
    rotations["hand.R"] = aim(rotations["forearm.R"] @ forearm, LEFT) @ aim(forearm, FORWARD).T
    rotations["forearm.R"] = slerp(rotations["forearm.R"], rotations["hand.R"], 0.5)
    rotations["fingers.R"] = rotations["hand.R"] @ turn(roll=-25)
    return pose


def idle(rig: Rig) -> Clip:
    return Clip.looping("idle", IDLE_SECONDS, lambda phase: idle_pose(rig, phase))


def wave(rig: Rig) -> Clip:
    return Clip.looping("wave", WAVE_SECONDS, lambda phase: waving_pose(rig, phase))
