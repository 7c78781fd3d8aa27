"""What tells walking from running. A cycle is two steps, and starts as the left heel lands."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class SwingKey:
    progress: float
    """From 0 at toe-off to 1 at heel strike."""
    thigh: float
    """Degrees forwards from hanging."""
    knee: float


@dataclass(frozen=True)
class Gait:
    """Angles are in degrees, and phases are shares of the cycle."""

    name: str
    seconds: float
    """Of a cycle, for a leg of 0.85 m."""
    stride: float
    """In leg lengths."""
    half_step_width: float
    heel_off: float
    """The phase at which the heel starts to rise."""
    toe_off: float
    strike_pitch: float
    """How far the toes point up at heel strike."""
    push_pitch: float
    """How far they point down at toe-off."""
    straightest_knee: float
    swing: Sequence[SwingKey]
    bob: float
    """Of the pelvis, in leg lengths."""
    lowest_at: float
    """The phase at which the pelvis is lowest."""
    lean: float
    twist: float
    """Of the pelvis, which the chest counters."""
    arm_swing: float
    elbow: float
    elbow_swing: float
    finger_curl: float = 15

    @property
    def is_run(self) -> bool:
        return self.toe_off < 0.5


WALK = Gait(
    "walk",
    seconds=1.02,
    stride=1.55,
    half_step_width=0.062,
    heel_off=0.38,
    toe_off=0.6,
    strike_pitch=21,
    push_pitch=62,
    straightest_knee=6,
    swing=(SwingKey(0.33, 11, 61), SwingKey(0.62, 26, 42), SwingKey(0.86, 25, 9)),
    bob=0.02,
    lowest_at=0.028,
    lean=3.5,
    twist=6,
    arm_swing=17,
    elbow=19,
    elbow_swing=11,
)
SLOW_WALK = Gait(
    "walk_slow",
    seconds=1.32,
    stride=1.2,
    half_step_width=0.07,
    heel_off=0.42,
    toe_off=0.64,
    strike_pitch=14,
    push_pitch=48,
    straightest_knee=6,
    swing=(SwingKey(0.33, 11, 53), SwingKey(0.62, 25, 42), SwingKey(0.86, 24, 13)),
    bob=0.013,
    lowest_at=0.04,
    lean=2.5,
    twist=4,
    arm_swing=10,
    elbow=15,
    elbow_swing=7,
)
RUN = Gait(
    "run",
    seconds=0.72,
    stride=2.75,
    half_step_width=0.05,
    heel_off=0.15,
    toe_off=0.33,
    strike_pitch=9,
    push_pitch=64,
    straightest_knee=15,
    swing=(SwingKey(0.2, -16, 64), SwingKey(0.45, 14, 102), SwingKey(0.72, 44, 68), SwingKey(0.9, 35, 27)),
    bob=0.036,
    lowest_at=0.195,
    lean=11,
    twist=7,
    arm_swing=31,
    elbow=101,
    elbow_swing=11,
    finger_curl=85,
)
GAITS = (WALK, SLOW_WALK, RUN)
