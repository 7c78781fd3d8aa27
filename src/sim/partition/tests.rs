use super::*;
use geo::{Distance, Euclidean, Geometry, LineString, Point, Polygon};

const GROUND: Bounds = Bounds { min: Vec2::splat(-60.0), max: Vec2::splat(60.0) };

fn partitions(regions: usize) -> impl Iterator<Item = Partition> {
    kinds().into_iter().map(move |kind| Partition::new(&kind.with_defaults(), regions))
}

fn update(partition: &mut Partition, positions: &[Vec2], step: u32) {
    // The first leave, so that ids and places differ.
    let ids = Vec::from_iter((step..).take(positions.len()));
    partition.update(Headcount { ids: &ids, positions, ground: GROUND, seed: 1, step }, Fitness::default());
}

fn clumps(count: usize, random: &mut Random) -> Vec<Vec2> {
    let centres = Vec::from_iter((0..6).map(|_| random.in_disc() * 30.0));
    (0..count).map(|number| centres[number % 6] + random.in_disc() * 15.0).collect()
}

/// By `geo`, which shares no code with [`Shape::meets`].
fn distance(shape: &Shape, point: Vec2) -> f64 {
    let corners = LineString::from_iter(shape.corners.iter().map(|it| (f64::from(it.x), f64::from(it.y))));
    let geometry: Geometry = match corners.0[..] {
        [] => return f64::INFINITY,
        [only] => Point(only).into(),
        [_, _] => corners.into(),
        _ => Polygon::new(corners, Vec::new()).into(),
    };
    Euclidean.distance(&Geometry::from(Point::new(f64::from(point.x), f64::from(point.y))), &geometry)
}

#[test]
fn the_score_agrees_with_a_brute_force_count() {
    let mut random = Random::for_test(1);
    for mut partition in [2, 5, 16].into_iter().flat_map(partitions) {
        let (mut positions, mut before) = (clumps(600, &mut random), Vec::<Standing>::new());
        for step in 1..=8 {
            positions.remove(0);
            positions.iter_mut().for_each(|position| *position += random.in_disc());
            update(&mut partition, &positions, step);
            let Partition { name, shapes, standings, score, .. } = &partition;
            let meeting = |point, reach| shapes.iter().filter(|shape| distance(shape, point) <= reach).count();
            let border = |reach| positions.iter().filter(|&&point| meeting(point, reach) > 1).count() as f64;
            assert!((border(1.9999)..=border(2.0001)).contains(&score.border_agents), "{name}");
            assert!(
                positions.iter().zip(standings).all(|(&at, it)| distance(&shapes[usize::from(it.region)], at) < 1e-3)
            );

            let loads = Vec::from_iter(
                (0..shapes.len() as u8).map(|k| standings.iter().filter(|it| it.region == k).count() as f64),
            );
            let mean_square = loads.iter().map(|load| load * load).sum::<f64>() / loads.len() as f64;
            let sd = (mean_square - (positions.len() as f64 / loads.len() as f64).powi(2)).max(0.0).sqrt();
            assert!((score.fitness - 0.6 * score.border_agents - 0.4 * sd).abs() < 1e-4, "{name}");
            let moved = before.iter().skip(1).zip(standings).filter(|(was, is)| was.region != is.region).count();
            assert_eq!(score.migrations, moved as f64, "{name}");
            before.clone_from(standings);
        }
    }
}

#[test]
fn every_method_copes_with_a_line_a_spot_a_few_and_nobody() {
    let line = |along: Vec2| Vec::from_iter((0..300).map(|it| along * (it as f32 / 6.0)));
    let crowds = [
        line(Vec2::X),
        line(Vec2::ONE),
        line(Vec2::Y),
        vec![Vec2::ONE; 300],
        line(Vec2::X)[..3].into(),
        vec![Vec2::ZERO],
        vec![],
    ];
    for (first, regions) in (0..crowds.len()).flat_map(|first| [1, 2, 5, 64].map(|regions| (first, regions))) {
        for mut partition in partitions(regions) {
            for (step, positions) in (1..).zip(crowds.iter().cycle().skip(first).take(crowds.len() + 1)) {
                update(&mut partition, positions, step);
                let Partition { name, shapes, standings, loads, score, .. } = &partition;
                assert_eq!(
                    (loads.iter().sum::<usize>(), standings.len()),
                    (positions.len(), positions.len()),
                    "{name}"
                );
                let is_held = |(&at, it): (&Vec2, &Standing)| shapes[usize::from(it.region)].meets(at, 0.01);
                assert!(score.fitness.is_finite() && positions.iter().zip(standings).all(is_held), "{name}, {regions}");
            }
        }
    }
}

#[test]
fn every_method_finds_the_gaps_between_equal_clumps() {
    let mut random = Random::for_test(2);
    let positions = Vec::from_iter((0..900).map(|it| Vec2::X * 45.0 * (it % 3 - 1) as f32 + random.in_disc() * 5.0));
    for mut partition in partitions(3) {
        (1..4).for_each(|step| update(&mut partition, &positions, step));
        assert_eq!((partition.score.fitness, &partition.loads[..]), (0.0, &[300; 3][..]), "{}", partition.name);
    }
}

#[test]
fn bisection_never_overlaps_and_keeps_its_loads_within_bounds() {
    let mut random = Random::for_test(3);
    for regions in [2, 5, 16, 64] {
        let (mut partition, mut positions) =
            (Partition::new(&bisection::kind().with_defaults(), regions), clumps(6400, &mut random));
        for step in 1..=20 {
            positions.iter_mut().for_each(|position| *position = *position * 0.98 + 0.3 * random.in_disc());
            update(&mut partition, &positions, step);
            let Partition { score, shapes, .. } = &partition;
            assert!(score.max_load <= 1.4 * score.mean_load && !partition.loads.contains(&0), "{:?}", partition.loads);
            let area = |corners: Vec<Vec2>| shape::sides(&corners).map(|it| 0.5 * it.start.perp_dot(it.end)).sum();
            for (number, shape) in shapes.iter().enumerate() {
                let shared: f32 = shapes[..number].iter().map(|other| -> f32 { area(shape.overlap(other)) }).sum();
                assert!(shared.abs() < 0.01 && area(shape.overlap(shape)) > 1.0, "{regions} regions share {shared} m²");
            }
        }
    }
}
