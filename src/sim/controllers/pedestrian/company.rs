//! A walker, and what it makes of each neighbour.

use super::CROSSED;
use crate::sim::controllers::block::Block;
use crate::sim::controllers::senses::Other;
use crate::sim::controllers::{Intent, Scene};
use crate::sim::simd::{Lanes, Vector};

pub(super) struct Walker<V: Lanes> {
    pub velocity: Vector<V>,
    pub preferred: Vector<V>,
    /// That of its route; zero if it wants to stand.
    pub direction: Vector<V>,
    /// Its usual speed, whatever it wants just now.
    pub speed: V,
    /// See [`Intent::turn`].
    pub turn: V,
    pub rests: V::Mask,
    is_impatient: V::Mask,
    id: V,
}

/// In the lanes that do not see it, it is straight behind and far away, so it has no effect.
#[derive(Clone, Copy)]
pub(super) struct Neighbour<V: Lanes> {
    /// From the walker to it; and that with length one.
    pub apart: Vector<V>,
    pub towards: Vector<V>,
    pub velocity: Vector<V>,
    pub radii: V,
    /// Between the bodies.
    pub gap: V,
    /// From 0 for someone bound the same way to 1 for an oncomer.
    pub opposition: V,
    /// From 0 for someone beside or behind the walker to 1 for someone straight along its route.
    pub ahead: V,
    /// Its turn comes before the walker's.
    pub leads: V::Mask,
    pub rests: V::Mask,
    /// It will not stop for the walker.
    pub is_heedless: V::Mask,
}

/// Two have other goals if their turns differ by this much more or less than their places, in metres.
const OTHER_GOAL: f32 = 0.3;
/// Less of a lead than this is none, in metres.
const ABREAST: f32 = 1e-3;
/// The gap to someone who is not there, in metres.
const FAR: f32 = 1e3;

impl<V: Lanes> Neighbour<V> {
    #[inline(always)]
    pub fn nobody() -> Self {
        let (zero, nowhere, no) = (V::zero(), Vector::zero(), V::no_lanes());
        Self {
            apart: nowhere,
            towards: nowhere,
            velocity: nowhere,
            radii: zero,
            gap: zero,
            opposition: zero,
            ahead: zero,
            leads: no,
            rests: no,
            is_heedless: no,
        }
    }
}

impl<V: Lanes> Walker<V> {
    #[inline(always)]
    pub fn new(own: &Block<'_, V>, scene: &Scene<'_>) -> Self {
        let ([x, y, turn, id], &Block { velocity, preferred, speed, .. }) = (own.intent(scene), own);
        let (direction, is_impatient, turn) = (Vector::new(x, y), turn.lt(V::zero()), turn.magnitude());
        Self { velocity, preferred, direction, speed, turn, rests: is_at_rest(turn), is_impatient, id }
    }

    /// Bodies count as larger by a `margin`.
    #[inline(always)]
    pub fn meet(&self, other: &Other<V>, [x, y, turn, id]: [V; 4], margin: V) -> Neighbour<V> {
        let (half, is_seen, radii) = (V::splat(0.5), other.is_seen, other.radii + margin);
        let (apart, distance) = (other.apart.only(is_seen), other.apart.length());
        let towards = (other.apart * (V::splat(1.0) / distance)).only(is_seen);
        let (is_impatient, turn) = (turn.lt(V::zero()), turn.magnitude());
        let (direction, rests, is_heedless) = (Vector::new(x, y), is_at_rest(turn), is_heedless(turn));
        let opposition = half - half * self.direction.dot(direction);
        let is_crossed = V::splat(CROSSED).lt(opposition);
        let has_less_to_go = turn.lt(self.turn) | (!self.turn.lt(turn) & id.lt(self.id));
        // With other goals beyond one door, the metres left say nothing of who is nearer to that door.
        let lead = half * (self.direction + direction).dot(other.apart);
        let has_other_goal = V::splat(OTHER_GOAL).lt((self.turn - turn - lead).magnitude());
        let is_in_line = !(is_crossed | rests | self.rests | is_heedless) & V::splat(ABREAST).lt(lead.magnitude());
        let goes_by_place = has_other_goal & is_in_line;
        let is_first = (goes_by_place & V::zero().lt(lead)) | (!goes_by_place & has_less_to_go);
        // Otherwise one who wants out of a queue would be wedged in it by all whose turn is first.
        let insists = is_crossed & is_impatient & !self.is_impatient;
        let is_overruled = is_crossed & self.is_impatient & !is_impatient;
        Neighbour {
            apart,
            towards,
            velocity: other.velocity,
            radii,
            gap: V::select(is_seen, distance - radii, V::splat(FAR)),
            opposition,
            ahead: towards.dot(self.direction).max(V::zero()),
            leads: is_seen & (insists | (is_first & !is_overruled)),
            rests,
            is_heedless,
        }
    }
}

#[inline(always)]
fn is_at_rest<V: Lanes>(turn: V) -> V::Mask {
    !turn.lt(V::splat(Intent::AT_REST))
}

#[inline(always)]
fn is_heedless<V: Lanes>(turn: V) -> V::Mask {
    !V::splat(Intent::HEEDLESS).lt(turn)
}
