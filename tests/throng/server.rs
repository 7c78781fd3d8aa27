//! The action server: strict collisions, the four actions, capacity and replicas.

use crate::support::*;
use std::collections::{HashMap, HashSet};
use throng::sim::{Actions, AgentController, Batch, Command, ControllerKind, Entity, Simulation, Value};
use throng::{Registry, scenario::ScenarioLoader};

const TAKE: &str = "[[object]]\nname = 'cup'\nat = [5, 5]\nattributes = { free = true }\n\
    [[action]]\nname = 'take'\nparameters = ['it']\nwithin = 3\nneeds = { it.free = true }\n\
    delete = ['it.free']\nadd = { it.on = 'self', self.holds = 'it' }\n";

fn scripted(script: &str, positions: &str, rest: &str) -> Simulation {
    simulation(&format!(
        "{rest}\n[world]\nwalkable = [0, 0, 100, 10]\n[[crowd]]\npositions = {positions}\ncontroller = 'it.lua'\n\
         [code]\n'it.lua' = '''\nfunction steer(agent, world)\n{script}\nreturn 0, 0\nend'''"
    ))
}

fn attribute(simulation: &Simulation, id: u32, key: &str) -> Option<Value> {
    simulation.database().attribute(Entity::Agent(id), key).cloned()
}

/// The depth of each overlap, by the pair's ids.
fn overlaps(simulation: &Simulation) -> HashMap<[u32; 2], f32> {
    let agents = Vec::from_iter(simulation.snapshot().ids.into_iter().filter_map(|id| simulation.agent(id)));
    let pairs = agents.iter().enumerate().flat_map(|(index, a)| agents[..index].iter().map(move |b| (a, b)));
    let depths = pairs.map(|(a, b)| ([a.id(), b.id()], a.radius() + b.radius() - a.position().distance(b.position())));
    depths.filter(|&(_, depth)| depth > 1e-5).collect()
}

#[test]
fn in_strict_mode_no_two_bodies_newly_overlap_and_those_placed_on_each_other_part() {
    let mut refused = Vec::new();
    for (seed, controller) in (1..).zip(["wander", "orca", "social-force", "reynolds", "wander-avoid", "pedestrian"]) {
        let mut simulation = simulation(&format!(
            "seed = {seed}\nstep = {}\nserver = {{ collisions = 'strict', regions = {seed} }}\nworld.walkable = [0, 0, 12, 12]\n\
             [[crowd]]\ncount = 100\nradius = {{ mean = 0.22, sd = 0.04 }}\ncontroller = '{controller}'\n\
             [[crowd]]\npositions = [[6, 6], [6, 6], [6.1, 6]]\ncontroller = '{controller}'",
            0.25 / f64::from(seed)
        ));
        let mut before = overlaps(&simulation);
        assert!(before.len() >= 3);
        while simulation.time() < 30.0 {
            simulation.step();
            let now = overlaps(&simulation);
            assert!(
                now.iter().all(|(pair, depth)| before.get(pair).is_some_and(|was| *depth <= was + 1e-5)),
                "{controller}"
            );
            before = now;
        }
        assert!(before.is_empty(), "{controller}: {before:?}");
        refused.push(simulation.tally().moves.accepted < simulation.tally().moves.requests);
    }
    assert_eq!(refused, [true, true, true, true, true, false], "only `pedestrian` keeps clear by itself");
}

#[test]
fn strict_collisions_do_not_lock_a_crowd_in() {
    for scenario in ["bottleneck", "office", "counterflow"] {
        let result = Folder::new().json(&format!("run {scenario} --set server.collisions=strict --duration 400"));
        assert_eq!(result["remaining"], 0, "{scenario}");
    }
}

#[test]
fn an_object_is_granted_to_one_of_those_who_ask_and_each_gets_an_answer() {
    let script = "if world.time == 0 then act.attempt('take', 'cup') end\n\
        for _, it in agent.answers do act.motor(`{it.action} {it.arguments[1]} {it.accepted}`) end";
    let mut winners = HashSet::new();
    for seed in 1..=24 {
        let rest = format!("seed = {seed}\nserver.regions = {}\n{TAKE}", 1 + seed % 4);
        let mut simulation = scripted(script, "[[4, 5], [6, 5], [5, 7], [9, 5]]", &rest);
        run_until(&mut simulation, 0.2);
        let holders = Vec::from_iter((1..=4).filter(|&id| attribute(&simulation, id, "holds") == Some("cup".into())));
        let [winner] = holders[..] else { panic!("{holders:?} hold it") };
        for id in 1..=4 {
            assert_eq!(attribute(&simulation, id, "motor"), Some(format!("take cup {}", id == winner).as_str().into()));
        }
        let cup = simulation.database().object("cup").unwrap();
        assert_eq!(
            (cup.attribute("free"), cup.attribute("on"), cup.position()),
            (None, Some(&f64::from(winner).into()), None)
        );
        winners.insert(winner);

        simulation.send(Command::kill([winner]));
        let spot = simulation.agent(winner).unwrap().position();
        simulation.step();
        assert_eq!(simulation.database().object("cup").unwrap().position(), Some(spot.extend(0.0)));
    }
    assert_eq!(winners, [1, 2, 3].into(), "the fourth is out of reach");
}

#[test]
fn a_message_lands_in_the_next_step_however_far_and_is_seen_once() {
    let script = "if world.time == 0 and agent.id == 1 then act.tell(2, 'hello'); act.tell(2, 7); act.tell(99, true) end\n\
        for _, it in agent.messages do\n\
        agent.state.heard = `{agent.state.heard or ''}{it.from} {it.content} {math.round(world.time / world.dt)};`\n\
        act.motor(agent.state.heard) end";
    for server in ["", "server.regions = 2"] {
        let mut simulation = scripted(script, "[[1, 5], [99, 5]]", server);
        run_until(&mut simulation, 1.0);
        assert_eq!(simulation.snapshot().motors, [(2, "1 hello 1;1 7 1;".into())]);
    }
}

#[test]
fn in_the_market_nothing_is_held_twice_and_a_replica_keeps_up() {
    for (seed, capacity) in [("1", ""), ("2", "60"), ("3", "")] {
        let source = "[{ area = [1, 1, 9, 4], rate = 2, controller = 'shopper.lua', goals = [{ wait = 6 }, { exit = 'here' }] }]";
        let loader = ScenarioLoader::new().set("seed", seed).set("server.capacity", capacity).set("source", source);
        let mut simulation = loader.open("market").unwrap().simulation();
        let mut replica = simulation.replica();
        for step in 0..500 {
            simulation.send(Command::kill((step % 40 == 0).then_some(step / 10)));
            simulation.step();
            replica.apply(&simulation.update_list());
            assert!(replica == simulation.replica(), "step {step}");
            let (database, mut held) = (simulation.database(), HashSet::new());
            for (id, _) in replica.positions() {
                let Some(Value::Text(name)) = database.attribute(Entity::Agent(id), "holds") else { continue };
                assert!(held.insert(name), "{name} is held twice");
                assert_eq!(database.object(name).unwrap().attribute("on"), Some(&f64::from(id).into()));
            }
        }
        let tally = simulation.tally();
        assert!(tally.strips.accepted > 40 && tally.left() > 0 && tally.dead > 0, "{tally:?}");
        assert!(tally.messages.accepted > 0 && tally.motors.accepted > 0, "{tally:?}");
    }
}

#[test]
fn beyond_the_capacity_requests_wait_their_turn() {
    let mut simulation = simulation(
        "server.capacity = 25\nworld.walkable = [0, 0, 90, 90]\n[[crowd]]\ncount = 100\ncontroller = 'wander'",
    );
    let mut turns = HashMap::<u32, Vec<u32>>::new();
    for step in 0..40 {
        simulation.step();
        let snapshot = simulation.snapshot();
        let movers = snapshot.ids.iter().zip(&snapshot.velocities).filter(|(_, velocity)| velocity.length() > 0.0);
        movers.for_each(|(&id, _)| turns.entry(id).or_default().push(step));
        assert_eq!(simulation.deferred(), 75);
    }
    assert_eq!((turns.len(), simulation.tally().moves.requests), (100, 1000));
    assert!(turns.values().all(|steps| steps.len() == 10 && steps.windows(2).all(|pair| pair[1] - pair[0] == 4)));
    // The first hundred wait 0 to 3 cycles, and all later ones 3.
    assert_eq!(simulation.tally().cycles_deferred, 25 * 6 + 900 * 3);
}

struct Grabber;

impl AgentController for Grabber {
    fn range(&self) -> f32 {
        2.0
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let mut objects = Vec::new();
        for agent in batch.agents() {
            batch.objects(agent, &mut objects);
            objects.iter().for_each(|object| actions.attempt(agent, "take", &[object.entity()]));
            batch.answers(agent).filter(|answer| answer.is_accepted).for_each(|_| actions.tell(agent, 2, "mine"));
            batch.messages(agent).for_each(|(from, _)| actions.motor(agent, (from == 1).then_some("wave")));
        }
    }
}

#[test]
fn a_controller_in_rust_sends_every_kind_of_action() {
    let mut registry = Registry::default();
    registry.add_controller(ControllerKind::new("grabber", "", &[], |_| Grabber));
    let text = format!(
        "world.walkable = [0, 0, 10, 10]\n[[crowd]]\npositions = [[3.5, 5], [7.5, 5]]\ncontroller = 'grabber'\n{TAKE}"
    );
    let mut simulation = ScenarioLoader::new().registry(registry).parse(&text).unwrap().simulation();
    run_until(&mut simulation, 1.0);
    assert_eq!(
        [attribute(&simulation, 1, "holds"), attribute(&simulation, 2, "motor")],
        [Some("cup".into()), Some("wave".into())]
    );
    assert_eq!(simulation.tally().strips.requests, 1);
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("server.regions = 65", "server.regions is 65, but must be a whole number from 1 to 64"),
        ("server.partitioner = 'hul'", "did you mean `hull`?"),
        ("server.capacity = 0", "server.capacity is 0"),
        ("object = [{ name = 'a' }]", "object.0 needs `at`, `area`"),
        ("object = [{ name = 'a', at = [1, 1] }, { name = 'a', at = [2, 1] }]", "a second object named \"a\""),
        ("object = [{ name = 'a', at = [1, 1], attributes = { b = [1] } }]", "object.0.attributes.b is [1]"),
        ("action = [{ name = 'a', parameters = ['thing'], needs = { thin.b = 1 } }]", "did you mean `thing`?"),
        ("object = [{ name = 'a', attributes.on = 'b' }]", "object.0.attributes.on is \"b\""),
        ("action = [{ name = 'a', parameters = ['thing'], add.thing.on = 'slef' }]", "did you mean `self`?"),
        ("action = [{ name = 'a', delete = 'free' }]", "action.0.delete must name an attribute"),
    ] {
        let message = refusal(&format!("{text}\nworld.walkable = [0, 0, 9, 9]\ncrowd.count = 1"));
        assert!(message.starts_with("scenario:1: ") && message.contains(words), "{message}");
    }
    for (call, words) in [
        ("act.attempt('tak', 'cup')", "did you mean `take`?"),
        ("act.attempt('take')", "take(it), but is given 0"),
        ("attribute('mug', 'free')", "no [[object]] named \"mug\""),
        ("act.tell(1, {})", "a finite number"),
        ("for _ = 1, 99 do act.motor() end", "limit of 64 actions"),
    ] {
        let mut simulation = scripted(call, "[[1, 1]]", &format!("server.regions = 2\n{TAKE}"));
        simulation.step();
        let fault = simulation.fault().unwrap();
        assert!(fault.starts_with("[code] it.lua:2") && fault.contains(words), "{fault}");
        assert_eq!((simulation.steps(), simulation.deferred()), (0, 0));
    }
}

#[cfg(feature = "graphics")]
#[test]
fn a_motor_action_changes_the_picture_and_a_carried_object_goes_along() {
    let placed = |script: &str, node: &str| {
        let text = format!(
            "world.walkable = [0, 0, 10, 10]\ncamera = {{ from = [4, 0, 1], at = [4, 5, 1] }}\n\
             render.nodes.crowds = {{ {node} }}\n\
             code.'it.lua' = '''function steer(agent) {script} return 0, 0 end'''\n\
             [[crowd]]\npositions = [[4, 5]]\ncontroller = 'it.lua'\n{}",
            TAKE.replace("at = [5, 5]", "at = [5, 5]\ncolour = '#ff00ff'")
        );
        Folder::new().with("it.toml", text).render("it.toml --size 300x200 --at 1.5")
    };
    let picture = |script| placed(script, "");
    let cup = |picture: &image::RgbImage| {
        let mut pixels = picture.enumerate_pixels();
        pixels.find(|(.., it)| it[0] > 120 && it[2] > 120 && it[1] < 70).map(|(x, y, _)| (x, y))
    };
    let (standing, waving) = (picture(""), picture("act.motor('wave')"));
    assert!(standing.pixels().zip(waving.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 30).count() > 50);
    assert!(standing == picture("act.motor('no such clip')"));
    let take = "act.attempt('take', 'cup')";
    let [lying, carried] = [standing, picture(take)].map(|picture| cup(&picture).unwrap());
    assert!(lying.0 > 170 && lying.1 > 110 && carried.0.abs_diff(150) < 15 && carried.1 < 80, "{lying:?} {carried:?}");
    // From 5 m away, a metre takes up 55 pixels.
    let moved = cup(&placed(take, "offset = [1, 0, 0]")).unwrap();
    assert!(moved.0.abs_diff(carried.0 + 55) < 5, "{moved:?} {carried:?}");
    assert_eq!(cup(&placed(take, "shown = false")), None);
}
