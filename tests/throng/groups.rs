//! Families, and leaders with followers.

use crate::support::*;
use glam::DVec2;

const BLOCKS: &str = "world.walkable = [0, 0, 40, 30]
    obstacle = [{ area = [8, 5, 14, 22] }, { area = [20, 10, 32, 14] }, { area = [22, 20, 24, 30] }]\n";

#[test]
fn families_start_together_and_keep_together_among_strangers() {
    // Pedestrians keep a time gap to their kin too, which costs them some pace.
    for (controller, pace, seed) in (1..=4).map(|seed| ("orca", 0.7, seed)).chain([("pedestrian", 0.6, 1)]) {
        let crowd = format!("[[crowd]]\ncount = 90\nfamily = 3\ncontroller = '{controller}'");
        let tracks = tracks(&mut simulation(&format!("seed = {seed}\nduration = 120\n{BLOCKS}{crowd}")));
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

#[test]
fn followers_go_round_a_fire_and_round_poor_ground() {
    let fire = "event = { time = 0, hazard = { at = [14, 3], inner = 3.5, grows = 0.1, up_to = 5 } }";
    for ground in [fire, "preference = { area = [10, 0, 18, 7], value = 0.01 }"] {
        let mut simulation = simulation(&format!(
            "duration = 60\nworld.walkable = [0, 0, 30, 12]\n{ground}
             crowd = [{{ name = 'guide', positions = [[25, 2]], goals.wait = 99 }},
                      {{ count = 6, area = [2, 1, 6, 3], follow = 'guide' }}]"
        ));
        for track in &tracks(&mut simulation)[1..] {
            assert!(track.iter().any(|at| at.y > 6.5) && track.last().unwrap().x > 21.0, "{ground}");
        }
    }
}

#[test]
fn a_family_that_a_door_parts_does_not_reach_its_goal_through_it() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 30, 10]\nwall.points = [[15, 0], [15, 10]]\ndoor = { name = 'd', area = [14.8, 4, 15.2, 6] }
         event = [{ time = 1, shut = 'd' }, { time = 10, open = 'd' }]
         [[crowd]]\npositions = [[14.4, 5], [13.4, 5], [12.9, 5.5]]\nspeed = 1\nfamily = 3
         goals = [{ at = [16, 5] }, { exit = 'here' }]",
    );
    for (time, left) in [(9.0, 1), (20.0, 3)] {
        run_until(&mut simulation, time);
        assert_eq!(simulation.tally().left(), left);
    }
}

#[test]
fn a_source_across_a_wall_puts_each_family_on_one_side() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 30, 10]\nwall.points = [[15, 0], [15, 10]]
         source = { rate = 9, count = 45, family = 3, area = [13, 0, 17, 10], goals.wait = 99 }",
    );
    run_until(&mut simulation, 8.0);
    let places = positions(&simulation.snapshot());
    assert!(places.len() == 45 && places.chunks(3).all(|it| it.iter().filter(|at| at.x < 15.0).count() % 3 == 0));
}

#[test]
fn followers_who_stand_round_their_leader_draw_back_from_a_growing_fire() {
    let mut simulation = simulation(
        "world.walkable = [0, 0, 40, 10]
         event = { time = 0, hazard = { at = [14, 3], inner = 3.5, grows = 0.1, up_to = 7 } }
         crowd = [{ name = 'guide', positions = [[22, 2]], goals.wait = 99 },
                  { count = 10, area = [19, 1, 22, 5], follow = 'guide' }]",
    );
    run_until(&mut simulation, 50.0);
    assert_eq!(simulation.tally().dead, 0);
}
