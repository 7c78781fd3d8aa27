//! Families, and leaders with followers.

use crate::support::*;
use glam::DVec2;

const BLOCKS: &str = "world.walkable = [0, 0, 40, 30]
    obstacle = [{ area = [8, 5, 14, 22] }, { area = [20, 10, 32, 14] }, { area = [22, 20, 24, 30] }]\n";

#[test]
fn families_start_together_and_keep_together_among_strangers() {
    // Pedestrians keep a time gap to their kin too, which costs them some pace.
    for (controller, pace) in [("orca", 0.7), ("pedestrian", 0.6)] {
        let crowd = format!("[[crowd]]\ncount = 90\nfamily = 3\ncontroller = '{controller}'");
        let tracks = tracks(&mut simulation(&format!("duration = 120\n{BLOCKS}{crowd}")));
        let spread = |family: &[Vec<DVec2>], step: usize| {
            (0..3).map(|a| family[a][step].distance(family[(a + 1) % 3][step])).fold(0.0, f64::max)
        };
        assert!(tracks.chunks(3).all(|family| spread(family, 0) < 2.0));
        let spreads = tracks.chunks(3).flat_map(|family| (0..2400).map(|step| spread(family, step)));
        let mut spreads = Vec::from_iter(spreads);
        spreads.sort_by(f64::total_cmp);
        let [median, most] = [50, 99].map(|percent| spreads[spreads.len() * percent / 100]);
        assert!(median < 1.6 && most < 5.0, "{controller}: {median}, {most}");
        assert!(tracks.iter().map(|track| length(track)).sum::<f64>() / 90.0 > pace * 1.34 * 120.0, "{controller}");
    }
}

#[test]
fn families_do_not_choke_a_door_by_waiting_behind_it() {
    let time = |family| {
        let mut simulation = simulation(&format!("{}family = {family}", include_str!("../judge/cases/door-0-8.toml")));
        tracks(&mut simulation);
        simulation.time()
    };
    assert!(time(3) < 1.3 * time(1));
}

#[test]
fn a_family_between_two_exits_leaves_by_one() {
    let tracks = tracks(&mut simulation(
        "world.walkable = [0, 0, 30, 40]\nexit = [{ area = [0, 0, 1, 40] }, { area = [29, 0, 30, 40] }]
         crowd = { count = 40, family = 4, area = [14, 0, 16, 40], goals.exit = 'nearest' }",
    ));
    let sides = |family: &[Vec<DVec2>], end: fn(&[DVec2]) -> Option<&DVec2>| {
        family.iter().filter(|track| end(track).unwrap().x > 15.0).count()
    };
    assert!(tracks.chunks(4).any(|family| sides(family, <[_]>::first) % 4 != 0));
    assert!(tracks.chunks(4).all(|family| sides(family, <[_]>::last) % 4 == 0));
}

#[test]
fn followers_take_their_leaders_detour_and_its_exit() {
    let mut simulation = simulation(&format!(
        "duration = 150\n{BLOCKS}exit = [{{ area = [0, 0, 1, 2] }}, {{ name = 'far', area = [39, 0, 40, 3] }}]
         [[crowd]]\nname = 'guide'\npositions = [[3, 3]]\nspeed = 1.1\ngoals = [{{ at = [17, 27] }}, {{ exit = 'far' }}]
         [[crowd]]\ncount = 15\nfollow = 'guide'"
    ));
    let tracks = tracks(&mut simulation);
    assert_eq!(simulation.tally().left_by_exit, [0, 16]);
    assert!(tracks.iter().all(|track| track[0].distance(tracks[0][0]) < 4.0 && track.iter().any(|at| at.y > 23.0)));
}

#[test]
fn a_leader_must_be_someone_else_who_is_there() {
    let others = "{ name = 'b', count = 0 }, { name = 'd', count = 1 }, { name = 'D', count = 1 }";
    for (leaders, reason) in
        [("a", "another crowd"), ("b", "someone in it"), ("c", "which is no crowd"), ("d", "several crowds have")]
    {
        let crowds = format!("crowd = [{{ name = 'a', count = 2, follow = '{leaders}' }}, {others}]");
        assert!(refusal(&format!("{BLOCKS}{crowds}")).contains(reason));
    }
}

#[test]
fn the_followers_of_one_who_dies_walk_to_the_nearest_exit_or_else_stay() {
    let exits = "exit = [{ area = [0, 4, 1, 6] }, { area = [39, 4, 40, 6] }]";
    for (exits, left_by_exit, remaining) in [(exits, &[14, 0][..], 0), ("", &[], 14)] {
        let mut simulation = simulation(&format!(
            "duration = 60\nworld.walkable = [0, 0, 40, 10]\n{exits}\nevent = {{ time = 1, kill = [18, 0, 40, 10] }}
             crowd = [{{ name = 'guide', positions = [[20, 5]], goals.at = [38, 5] }},
                      {{ count = 10, area = [8, 2, 12, 8], follow = 'guide' }}]
             source = {{ count = 4, rate = 1, from = 3, area = [8, 2, 12, 8], follow = 'guide' }}"
        ));
        run_until(&mut simulation, 60.0);
        let tally = simulation.tally();
        assert_eq!((&tally.left_by_exit[..], tally.remaining(), tally.dead), (left_by_exit, remaining, 1));
    }
}
