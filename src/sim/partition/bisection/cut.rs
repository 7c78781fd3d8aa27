//! A straight cut, and the agents that it parts.

use glam::Vec2;

/// A set of regions, with a bit for each.
pub(super) type Regions = u64;

pub(super) fn each(mut regions: Regions) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let first = (regions != 0).then(|| regions.trailing_zeros() as usize);
        regions &= regions.wrapping_sub(1);
        first
    })
}

/// What some cuts make one agent cost.
#[derive(Clone, Copy, Default)]
pub(super) struct Toll {
    pub is_border: bool,
    /// Its share of those who cross the cuts in an update.
    pub flow: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub position: Vec2,
    pub stride: Vec2,
    pub index: u32,
    pub was: u8,
    pub region: u8,
    /// Of the cuts that it has passed on its way down the tree.
    pub toll: Toll,
}

impl Member {
    /// Its toll if a cut with this `normal` comes within `reach` too.
    #[inline]
    pub fn toll_at(&self, normal: Vec2, reach: f32) -> Toll {
        Toll { is_border: true, flow: self.toll.flow + normal.dot(self.stride).abs() / (2.0 * reach).max(1.0) }
    }
}

/// Its low side is where `normal · point < offset`.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub normal: Vec2,
    pub offset: f32,
}

impl Cut {
    #[inline]
    pub fn height(self, point: Vec2) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// Takes its toll, and returns the member's side.
    #[inline]
    pub fn pass(self, member: &mut Member, reach: f32) -> usize {
        let height = self.height(member.position);
        if height.abs() <= reach {
            member.toll = member.toll_at(self.normal, reach);
        }
        usize::from(height >= 0.0)
    }

    /// Passes everyone, puts those on the low side first, and returns both sides.
    pub fn part(self, members: &mut [Member], reach: f32) -> [&mut [Member]; 2] {
        let mut low = 0;
        for next in 0..members.len() {
            let side = self.pass(&mut members[next], reach);
            members.swap(low, next);
            low += 1 - side;
        }
        members.split_at_mut(low).into()
    }
}
