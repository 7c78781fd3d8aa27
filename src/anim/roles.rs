//! What a clip is for, and finding that out from its name.

use super::animation::Animation;

/// What a clip is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Falling down for good. It does not loop.
    Death,
    /// Standing.
    Idle,
    /// A stroll.
    SlowWalk,
    /// Walking.
    Walk,
    /// Running.
    Run,
    /// A greeting.
    Wave,
    /// One that the scenario asks for in `extra_clips`.
    Other,
}

impl Role {
    /// With their keys in a scenario, in the order in which they are baked.
    pub(crate) const NAMED: [(&'static str, Self); 6] = [
        ("death", Self::Death),
        ("idle", Self::Idle),
        ("slow_walk", Self::SlowWalk),
        ("walk", Self::Walk),
        ("run", Self::Run),
        ("wave", Self::Wave),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, role)| *role == self).map_or("other", |(name, _)| name)
    }

    /// In m/s, for a gait whose own cannot be measured.
    pub(crate) fn usual_speed(self) -> Option<f32> {
        match self {
            Self::SlowWalk => Some(0.7),
            Self::Walk => Some(1.3),
            Self::Run => Some(3.2),
            _ => None,
        }
    }

    /// Best first. Each begins one of a name's words, or all of them run together.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Death => &["death", "die", "dying", "collapse", "fall"],
            Self::Idle => &["idle", "stand", "survey", "breath"],
            Self::SlowWalk => &["walkslow", "slowwalk", "stroll"],
            Self::Walk => &["walk"],
            Self::Run => &["run", "jog", "sprint"],
            Self::Wave => &["wave", "waving"],
            Self::Other => &[],
        }
    }

    /// Of the clips whose names have its best word, the one with the least else in its name.
    pub(super) fn find(self, clips: &[Animation]) -> Option<&Animation> {
        let ranked = clips.iter().filter(|it| it.duration() > 0.0).filter_map(|it| Some((self.rank(&it.name)?, it)));
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, clip)| clip)
    }

    /// Lower is better: whether it goes aside, which word it has, whether it starts otherwise, and its length.
    fn rank(self, name: &str) -> Option<(bool, usize, bool, usize)> {
        const ASIDE: [&str; 9] = ["back", "bwd", "strafe", "left", "right", "jump", "crouch", "sit", "turn"];
        let words = words_of(name);
        let letters = words.concat();
        let starts = words.iter().scan(0, |start, word| Some(std::mem::replace(start, *start + word.len())));
        let has = |wanted: &str| starts.clone().any(|start| letters[start..].starts_with(wanted));
        let word = self.words().iter().position(|word| has(word))?;
        let is_aside = self != Self::Death && ASIDE.into_iter().any(has);
        Some((is_aside, word, !letters.starts_with(self.words()[word]), letters.replacen("ing", "", 1).len()))
    }
}

/// In lower case, split at every sign that is no letter and before a capital that follows a small letter.
fn words_of(name: &str) -> Vec<String> {
    // Exporters put the armature's name before a bar.
    let own_name = name.rsplit('|').find(|part| !part.contains("Layer") && !part.contains("mixamo")).unwrap_or(name);
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in own_name.chars() {
        spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_name_wins_and_only_whole_words_count() {
        let best = |role: Role, names: &[&'static str]| {
            names.iter().filter_map(|&name| Some((role.rank(name)?, name))).min().map(|(_, name)| name)
        };
        assert_eq!(best(Role::Walk, &["WalkJump", "Walking_Backwards", "Rig|WALKING"]), Some("Rig|WALKING"));
        assert_eq!(best(Role::Run, &["Run_Back", "Sprint_Loop", "Jog_Fwd_Loop"]), Some("Jog_Fwd_Loop"));
        assert_eq!(best(Role::Death, &["fall", "die"]), Some("die"));
        assert_eq!(best(Role::SlowWalk, &["walk", "Slow Walk"]), Some("Slow Walk"));
        assert_eq!([Role::Run, Role::Death].map(|role| best(role, &["drunk", "SoldierIdle"])), [None; 2]);
    }

    #[test]
    fn a_name_of_very_many_words_is_ranked_too() {
        assert_eq!(Role::Walk.rank(&("a ".repeat(200_000) + "walk")), Some((false, 0, true, 200_004)));
    }
}
