//! Controllers in Lua.

use crate::support::*;
use glam::{DVec2, Vec2};
use throng::scenario::ScenarioLoader;
use throng::sim::Simulation;

const ROOM: &str = "duration = 2\nworld.walkable = [0, 0, 10, 6]\nobstacle.area = [5, 0, 5.05, 4]\n";

fn folder(script: &str, crowd: &str) -> Folder {
    Folder::new().with("my/mine.lua", script).with("my/a.toml", format!("{ROOM}[[crowd]]\nspeed = 1\n{crowd}"))
}

fn open(folder: &Folder) -> Simulation {
    ScenarioLoader::new().open(folder.path("my/a.toml")).unwrap_or_else(|error| panic!("{error}")).simulation()
}

/// A script whose third line is `body`.
fn steering(body: &str) -> Folder {
    folder(&format!("-- A title.\nfunction steer(agent, world)\n{body}\nend\n"), "count = 20\ncontroller = 'mine.lua'")
}

#[test]
fn a_script_sees_its_agent_its_goal_neighbours_walls_events_and_parameters() {
    let script = r#"
        range = 2
        local pace, other = parameter("pace", 1, 0, 2), parameter("other", 7)
        local function near(a, b) return (a - b):length() < 1e-4 end
        function steer(agent, world)
            if agent.id ~= 1 then return 0, 0 end
            assert(agent.crowd == "mine" and agent.speed == 1 and math.abs(agent.radius - 0.2) < 1e-6)
            assert(near(agent.position, vec(4, 3)) and near(agent.goal, vec(1, 3)) and near(agent.preferred, vec(-1, 0)))
            assert(agent.distance == 3 and world.time == 0 and world.events.gong == 0 and not world.events.alarm)
            assert(#agent.neighbours == 2 and agent.neighbours[1].id == 4 and near(agent.neighbours[2].offset, vec(0, -1.5)))
            assert(near(agent.neighbours[2].position, vec(4, 1.5)) and near(agent.walls[1].offset, vec(1, 0)))
            return pace, other / 10
        end"#;
    let crowd = "name = 'mine'\npositions = [[4, 3], [4, 1.5], [5.5, 3], [4, 4], [1, 1]]\ngoals.at = [1, 3]
        controller = { name = 'script', file = 'mine.lua', pace = 0.25 }\n[[event]]\ntime = 0\nname = 'gong'";
    let mut simulation = open(&folder(script, crowd));
    run_until(&mut simulation, 0.05);
    assert_eq!(simulation.agent(1).unwrap().velocity(), Vec2::new(0.25, 0.7));
}

#[test]
fn each_agent_keeps_its_own_state_and_nothing_else_lasts() {
    let script = "local calls, seen = 0, {}
        function steer(agent)
            calls += 1
            table.insert(seen, agent.id)
            local kept = agent.state
            kept.log = kept.log or { text = '', way = vec(0, 0), odd = false }
            kept.log = { text = kept.log.text .. 'x', way = kept.log.way + vec(0, agent.id / 100), odd = not kept.log.odd }
            return { x = (#kept.log.text + calls + #seen) / 100, y = if kept.log.odd then kept.log.way.y else 0 }
        end";
    let mut simulation = open(&folder(script, "positions = [[1, 1], [2, 2]]\ncontroller = 'mine.lua'"));
    run_until(&mut simulation, 0.25);
    assert!(simulation.agent(2).unwrap().velocity().abs_diff_eq(Vec2::new(0.07, 0.1), 1e-6));
}

#[test]
fn nan_and_leaps_do_no_harm() {
    for (velocity, moves) in [("0/0, 1", false), ("vec(1/0, 0)", false), ("20000, 0", true), ("1e300, -1e300", false)] {
        let tracks = tracks(&mut open(&steering(&format!("return {velocity}"))));
        let mut strides = tracks.iter().flat_map(|track| track.windows(2)).map(|ends| ends[0].distance(ends[1]));
        assert!(strides.clone().all(|stride| stride < 0.0651) && strides.any(|it| it > 0.0) == moves, "{velocity}");
        for track in &tracks {
            let (first, last) = (track[0], track[40]);
            assert!(last == last.clamp(DVec2::splat(0.199), DVec2::new(9.801, 5.801)));
            assert!(first.y > 3.9 || (first.x < 5.0) == (last.x < 5.0));
        }
    }
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    for (body, cause) in [
        ("while true do end", "does not return"),
        ("while true do pcall(function() while true do end end) end", "does not return"),
        ("local function again() return 1 + again() end again()", "stack overflow"),
        ("return ('a'):rep(40):match(('a*'):rep(40) .. 'b')", "does not return"),
        ("local text = string.rep('x', 1e9)", "32 MB of memory"),
        ("local all = {} for i = 1, 1e5 do all[i] = table.create(1e4, i) end", "32 MB of memory"),
        ("return agent.speeed * 2", "attempt to perform arithmetic"),
        ("return 'north'", "must return a velocity"),
        ("return agent.prefered", "must return a velocity"),
        ("local v = vec(1, 2) v.x = 0 return v", "make a new one"),
        ("error({})", "table"),
        ("total = 1", "keep things in agent.state"),
        ("math.pi = 3", "readonly"),
        ("agent.state.me = agent.state return 0, 0", "holds itself"),
        ("agent.state.call = print return 0, 0", "cannot keep a function"),
        ("return 1 +* 2", "Expected"),
    ] {
        let message = steering(body).refusal("run my/a.toml");
        assert!(message.starts_with("error: my/mine.lua:3: ") && message.contains(cause), "{body}: {message}");
    }
    let crowd = "count = 1\ncontroller = { name = 'mine.lua', pase = 1 }";
    for (script, expected) in [
        ("\nwhile true do end", "my/mine.lua:2: it does not return"),
        ("local function steer() end", "my/mine.lua: it must define"),
        ("\nlocal range = 1\nfunction steer() end", "my/mine.lua:2: Throng cannot see a local `range`"),
        ("parameter('pace', 1) function steer() end", "did you mean `pace`?"),
    ] {
        assert!(folder(script, crowd).refusal("run my/a.toml").contains(expected), "{script}");
    }
}

#[test]
fn an_error_in_a_script_with_no_file_says_where_it_comes_from() {
    let rest = "[[object]]\nname = 'a'\nat = [2, 2]\nattributes.free = true\n\
        [code]\n'own.lua' = 'function steer() error(1) end'";
    for (name, place) in [("shopper.lua", "the built-in shopper.lua:24: "), ("own.lua", "[code] own.lua:1: ")] {
        let crowd = format!("positions = [[2.5, 2]]\ncontroller = '{name}'\n{rest}");
        let message = folder("", &crowd).refusal("run my/a.toml");
        assert!(message.starts_with(&format!("error: {place}")), "{message}");
    }
}

#[test]
fn a_script_has_no_way_to_files_or_the_system() {
    let names =
        "io, os, require, load, loadstring, dofile, loadfile, debug, package, getfenv, setfenv, _G, collectgarbage";
    let mut simulation = open(&steering(&format!("assert(next({{ {names} }}) == nil) return 1, 0")));
    run_until(&mut simulation, 0.05);
    assert_eq!(simulation.steps(), 1);
}

#[test]
fn an_error_pauses_the_run_and_a_save_lets_it_go_on() {
    let folder = steering("assert(world.time < 0.49, 'too late') return 0, 0");
    let mut simulation = open(&folder);
    (0..20).for_each(|_| simulation.step());
    assert!(
        simulation.fault().unwrap().contains("mine.lua:3: too late")
            && simulation.steps() == 10
            && !simulation.refresh()
    );

    let folder = folder.with("my/mine.lua", "function steer(");
    assert!(simulation.refresh());
    simulation.step();
    assert!(simulation.fault().unwrap().contains("mine.lua:1: ") && simulation.steps() == 10);

    let _folder = folder.with("my/mine.lua", "\u{feff}function steer()\r\n return 0, 0.001\r\nend");
    assert!(simulation.refresh() && !simulation.is_finished());
    run_until(&mut simulation, 1.0);
    assert!(simulation.snapshot().velocities.iter().all(|velocity| velocity.y == 0.001));
}

#[test]
fn the_examples_are_short_and_do_what_they_say() {
    let folder = Folder::new();
    for name in ["keep-right.lua", "flock.lua", "startle.lua"] {
        assert!(folder.run(&format!("list {name}")).lines().count() < 30);
    }
    assert_eq!(folder.json("run counterflow --controller keep-right.lua")["left"], 200);

    let hall = "world.walkable = [0, 0, 30, 30]\nexit.area = [29, 0, 30, 30]\ncrowd.count = 60\n";
    let mut flock = simulation(&format!("{hall}crowd.controller = 'flock.lua'"));
    run_until(&mut flock, 40.0);
    let last = flock.snapshot();
    let pairs = (0..60).flat_map(|a| (0..a).map(move |b| (a, b)));
    let close = Vec::from_iter(pairs.filter(|&(a, b)| last.positions[a].distance(last.positions[b]) < 2.0));
    let agreement = close.iter().map(|&(a, b)| last.velocities[a].normalize().dot(last.velocities[b].normalize()));
    assert!(agreement.sum::<f32>() > 0.7 * close.len() as f32 && close.len() > 60);

    let mut startled =
        simulation(&format!("{hall}crowd.controller = 'startle.lua'\nevent = {{ time = 5, alarm = true }}"));
    let [calm, frozen, hurried] = [4.0, 5.5, 9.0].map(|time| {
        run_until(&mut startled, time);
        let velocities = startled.snapshot().velocities;
        velocities.iter().map(|velocity| velocity.length()).sum::<f32>() / velocities.len() as f32
    });
    assert!(frozen < 0.7 * calm && hurried > 1.8 * calm, "{calm}, {frozen}, {hurried}");
}

#[test]
fn of_several_who_fail_the_lowest_id_is_named_with_any_threads() {
    let script = "function steer(agent) if agent.id > 30 then error('lost') end return agent.preferred end";
    let folder = Folder::new().with("bad.lua", script);
    for threads in [1, 3] {
        let said = folder.refusal(&format!("run square --controller bad.lua --threads {threads}"));
        assert!(said.contains("lost (agent 31)"), "{said}");
    }
}

#[test]
fn naming_a_crowds_own_script_keeps_its_parameters_and_another_of_that_name_replaces_it() {
    let script = "local pace = parameter('pace', 1, 0, 2)\nfunction steer() return pace, 0 end";
    let crowd = "positions = [[1, 5]]\ncontroller = { name = 'script', file = 'mine.lua', pace = 0.25 }";
    let folder = folder(script, crowd).with("mine.lua", script);
    let hash = |flags: &str| folder.json(&format!("run my/a.toml {flags}"))["state_hash"].take();
    assert_eq!(hash("--controller my/mine.lua"), hash(""));
    assert_eq!(hash("--controller mine.lua"), hash("--set crowd.0.controller.pace=1"));
}

#[test]
fn times_are_as_they_would_be_typed_and_an_empty_interval_has_no_random_number() {
    let body = "local steps = math.round(world.time * 10)\nassert(world.dt == 0.1 and world.time == steps / 10)
        assert(not pcall(math.random, 0) and not pcall(math.random, 5, 1) and math.random(3, 3) == 3) return 0, 0";
    assert_eq!(steering(body).json("run my/a.toml --set step=0.1")["steps"], 20);
}
