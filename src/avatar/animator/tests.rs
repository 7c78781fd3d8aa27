use super::*;
use crate::anim::testing::palette_of;
use crate::scenario::ScenarioLoader;
use crate::sim::{Command, Simulation};
use std::collections::{HashMap, HashSet};

fn stage(text: &str) -> (Cast, Simulation) {
    let scenario = ScenarioLoader::new().set("render.levels", "['skinned']").parse(text).unwrap();
    (Cast::load(&scenario.casting).unwrap(), scenario.simulation())
}

#[test]
fn figures_stay_with_their_agents_and_seats_are_used_again() {
    let source = "[[source]]\narea = [1, 1, 3, 9]\nrate = RATE\navatar = 'man'\ngoals.exit = 'nearest'\n";
    let text = "world.walkable = [0, 0, 12, 10]\nexit.area = [11, 0, 12, 10]\n".to_owned();
    let (cast, mut simulation) = stage(&(text + &source.replace("RATE", "1") + &source.replace("RATE", "3")));
    let (mut animator, mut known, mut most) = (Animator::default(), HashMap::new(), 0);
    while simulation.time() < 60.0 {
        simulation.step();
        let snapshot = simulation.snapshot();
        animator.advance(&cast, &snapshot, snapshot.time, Viewer::EVERYWHERE);
        for (id, figure) in snapshot.ids.iter().zip(animator.figures()) {
            assert_eq!(*known.entry(*id).or_insert((figure.seat, figure.dice)), (figure.seat, figure.dice));
        }
        most = most.max(snapshot.ids.len());
        assert_eq!(HashSet::<u32>::from_iter(animator.figures().iter().map(|it| it.seat)).len(), snapshot.ids.len());
    }
    assert!(known.len() > 200 && animator.seats() == most, "{} seats for {most}", animator.seats());
}

#[test]
fn children_are_a_small_share_and_heights_and_colours_vary() {
    let (cast, simulation) = stage("world.walkable = [0, 0, 99, 99]\ncrowd.count = 4000");
    let mut animator = Animator::default();
    animator.advance(&cast, &simulation.snapshot(), 0.0, Viewer::EVERYWHERE);
    let figures = animator.figures();
    let heights = figures.iter().map(|it| it.scale * cast.avatars[usize::from(it.avatar)].character.height());
    assert!((120..400).contains(&heights.clone().filter(|&height| height < 1.45).count()));
    assert!(HashSet::<u32>::from_iter(heights.map(|height| (height * 100.0) as u32)).len() > 40);
    assert!(HashSet::<u8>::from_iter(figures.iter().map(|it| it.avatar)).len() >= 8);
    assert!(HashSet::<u16>::from_iter(figures.iter().map(|it| it.dice)).len() > 3800);
}

#[test]
fn cheaper_controllers_take_over_by_distance_without_flicker() {
    let (cast, simulation) = stage(
        "world.walkable = [-9, -9, 9, 9]\ncrowd = { positions = [[0, 0]], avatar = 'man' }
         render.animation = [{ name = 'locomotion', within = 10 }, { name = 'one-clip', within = 50 }, 'frozen']",
    );
    let (mut animator, snapshot) = (Animator::default(), simulation.snapshot());
    let levels = [5.0, 10.5, 11.5, 10.5, 9.5, 60.0, 52.0, 49.0].map(|distance| {
        animator.advance(&cast, &snapshot, 0.0, Viewer { eye: Vec3::Z * distance, focal: 1000.0, detail: 1.0 });
        animator.figures()[0].animation_level
    });
    assert_eq!(levels, [0, 0, 1, 1, 0, 2, 2, 1]);
}

#[test]
fn a_stride_gets_as_far_in_turns_as_it_does_in_every_frame() {
    let phases = ["'one-clip'", "[{ name = 'frozen', within = 1 }, 'one-clip']"].map(|levels| {
        let crowd = "crowd = { positions = [[0, 0]], avatar = 'man', speed = 1.3, goals.at = [8, 0] }";
        let (cast, mut simulation) =
            stage(&format!("world.walkable = [-9, -9, 9, 9]\n{crowd}\nrender.animation = {levels}"));
        simulation.step();
        let (mut animator, snapshot) = (Animator::default(), simulation.snapshot());
        let phases = (0..=121).map(|frame| {
            animator.advance(
                &cast,
                &snapshot,
                f64::from(frame) / 60.0,
                Viewer { eye: Vec3::Z * 50.0, focal: 1.0, detail: 1.0 },
            );
            animator.figures()[0].pose.stride_phase
        });
        let mut phases = Vec::from_iter(phases);
        phases.dedup();
        phases
    });
    assert_eq!([phases[0].len(), phases[1].len()], [122, 31]);
    assert!((phases[0][120] - phases[1][30]).abs() < 1e-3, "{phases:?}");
}

#[test]
fn the_dead_fall_and_stay_down() {
    let (cast, mut simulation) = stage("world.walkable = [-9, -9, 9, 9]\ncrowd.count = 60");
    let (mut animator, mut crowns) = (Animator::default(), Vec::new());
    for step in 0..200 {
        if step == 20 {
            simulation.send(Command::kill(1..=59));
        }
        simulation.step();
        let snapshot = simulation.snapshot();
        animator.advance(&cast, &snapshot, snapshot.time, Viewer::EVERYWHERE);
        let crown = |figure: &Figure| {
            let character = &cast.avatars[usize::from(figure.avatar)].character;
            let palette = palette_of(character, &figure.pose);
            character.vertices().iter().map(|it| it.skinned(&palette).z).fold(0.0, f32::max) / character.height()
        };
        crowns.extend([21, 120, 199].contains(&step).then(|| Vec::from_iter(animator.figures().iter().map(crown))));
    }
    assert!(crowns[0].iter().all(|&crown| crown > 0.85), "{:?}", crowns[0]);
    assert!(crowns[1][..59].iter().all(|&crown| crown < 0.3) && crowns[1][59] > 0.85, "{:?}", crowns[1]);
    assert_eq!(crowns[1][..59], crowns[2][..59]);
}
