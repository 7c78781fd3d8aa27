"""Skin weights: share each vertex among trunk and limbs, then ramp along each chain of joints."""

from collections.abc import Mapping, Sequence

import numpy as np

from characters.maths import Array, Flags, ramp
from characters.meshing.surface import Surface
from characters.sculpt.body import Body
from characters.sculpt.build import KNEE_HEIGHT, TO_BALL_OF_FOOT, TO_ELBOW, Build
from characters.sculpt.head import jaw
from characters.sculpt.layers import Binding
from characters.skeleton import Side, skeleton

MOST_WEIGHTS = 4


def skin_weights(build: Build, surface: Surface, bound: Mapping[Binding, Flags]) -> Array:
    """A row for each vertex and a column for each joint. `bound` says which vertices have each binding."""
    body = Body(build, surface.vertices.T)
    x, y, z = body.x, body.y, body.z
    head = head_share(body, bound)
    off_arms = bound[Binding.TRUNK] | bound[Binding.NAPE]
    arm = ramp(-1, 1, body.armness / (0.012 + 0.03 * ramp(1.28, 1.4, y))) * (y > 0.7) * (1 - head)
    arm *= np.where(off_arms, ramp(0.10, 0.16, x) * (z > -0.08), 1)
    groin = 0.85 + 0.55 * np.minimum(x, 0.16) + 0.12 * np.minimum(z, 0)
    leg = (1 - arm) * ramp(0.08, -0.11, y - groin)
    clavicle = 0.8 * (1 - arm) * (1 - head) * ramp(0.05, 0.15, x) * ramp(1.3, 1.42, y) * ramp(1.54, 1.5, y)

    spine_ramps = [ramp(0.98, 1.14, y), ramp(1.14, 1.32, y), np.maximum(ramp(1.48, 1.55, y + 0.2 * z), head), head]
    weights = along_chain(1 - arm - leg - clavicle, ["hips", "spine", "chest", "neck", "head"], spine_ramps)

    # The sides mix only above the crotch, and across a skirt as far as the insides of the knees.
    mixing = np.where(bound[Binding.SKIRT], 0.07, 0.001 + 0.04 * ramp(0.78, 0.88, y))
    for side in Side:
        here = ramp(-1, 1, side.sign * body.points[0] / mixing)
        weights[side.joint("clavicle")] = clavicle * here
        arm_joints = [side.joint(name) for name in ("upper_arm", "forearm", "hand", "fingers")]
        leg_joints = [side.joint(name) for name in ("thigh", "shin", "foot", "toe")]
        weights |= along_chain(arm * here, arm_joints, arm_ramps(body))
        weights |= along_chain(leg * here, leg_joints, leg_ramps(body, bound[Binding.SKIRT]))

    table = np.stack([weights[name] for name in skeleton(build)], axis=1)
    return strongest(blurred(table, surface, where=(y > 0.7) & (y < 1.5)))


def head_share(body: Body, bound: Mapping[Binding, Flags]) -> Array:
    """The skull and jaw are rigid. Only the throat and nape stretch."""
    _, y, z = body.head_space
    skull = np.maximum(ramp(-0.125, -0.085, y + 0.5 * np.minimum(z - 0.01, 0)), ramp(0.012, 0.002, jaw(body)))
    hanging = np.maximum(ramp(-0.17, -0.06, y), skull)
    return np.where(bound[Binding.HEAD], 1, np.where(bound[Binding.NAPE], hanging, skull))


def arm_ramps(body: Body) -> list[Array]:
    """Across the elbow, wrist and knuckles."""
    out, along, forward = body.hand_space
    thumb = ramp(0.034, 0.042, forward - 0.35 * np.minimum(out + 0.008, 0)) * (along < 0.12)
    elbow = ramp(-0.045, 0.045, body.arm_space[1] - TO_ELBOW)
    return [elbow, ramp(-0.02, 0.025, along), ramp(0.07, 0.12, along) * (1 - thumb)]


def leg_ramps(body: Body, in_skirt: Flags) -> list[Array]:
    """Across the knee, ankle and ball of the foot. A skirt hangs from the thighs alone."""
    toe = ramp(-0.02, 0.02, body.z - TO_BALL_OF_FOOT * body.build.foot_size)
    return [ramp(0.06, -0.06, body.y - KNEE_HEIGHT) * ~in_skirt, ramp(0.135, 0.07, body.y), toe]


def along_chain(share: Array, joints: Sequence[str], ramps: Sequence[Array]) -> dict[str, Array]:
    """Each joint keeps the part of the share that its ramp does not pass on to the next."""
    weights = {}
    for joint, passed_on in zip(joints, ramps):
        weights[joint], share = share * (1 - passed_on), share * passed_on
    return weights | {joints[-1]: share}


def blurred(weights: Array, surface: Surface, where: Flags) -> Array:
    """Mixes with neighbours on the surface, so that no weight leaks across the air between limbs."""
    neighbours = surface.neighbours()
    mean = neighbours @ weights / np.asarray(neighbours.sum(axis=1))
    return np.where(where[:, None], (weights + mean) / 2, weights)


def strongest(weights: Array) -> Array:
    """Keeps as many weights as the renderer takes, summing to one."""
    rank = np.argsort(np.argsort(-weights, axis=1, kind="stable"), axis=1)
    kept = np.where((rank < MOST_WEIGHTS) & (weights > 0.004), weights, 0)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))
