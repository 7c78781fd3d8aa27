use crate::scenario::ScenarioLoader;
use crate::sim::story::{Journal, Take};

#[test]
fn every_agent_has_one_server_whose_replicas_are_right() {
    for (regions, method) in [("2", "hull"), ("7", "kmeans"), ("64", "genetic")] {
        let loader = ScenarioLoader::new().set("server.regions", regions).set("server.partitioner", method);
        let loader =
            loader.set("source", "[{ area = [1, 1, 5, 5], rate = 5, goals = [{ wait = 2 }, { exit = 'here' }] }]");
        let mut simulation = loader.open("market").unwrap().simulation();
        for _ in 0..120 {
            let before = simulation.replica();
            simulation.step();
            let mut owned = Vec::from_iter(simulation.residents());
            owned.sort_by_key(|&(id, _)| id);
            assert!(owned.iter().map(|&(id, _)| id).eq(before.positions().map(|(id, _)| id)));
            assert!(owned.iter().all(|&(id, at)| simulation.agent(id).is_none_or(|own| own.position() == at)));
            assert!(simulation.replicas().all(|replica| replica == before.database()));
        }
        assert!(simulation.partition_score().unwrap().migrations > 0.0 && simulation.tally().left() > 0);
    }
}

#[test]
fn a_rewind_finds_the_regions_as_they_were() {
    for method in ["bisection", "kmeans", "hull", "rtree", "genetic"] {
        let loader = ScenarioLoader::new().set("server.regions", "5").set("server.partitioner", method);
        let loader = loader.set("source", "[{ area = [1, 1, 5, 5], rate = 7, goals.wait = 99 }]");
        let mut take = Take::new(Journal::new(loader.open("market").unwrap().setup)).rewindable();
        let step = |_| {
            take.improvise();
            take.snapshot().regions
        };
        let regions = Vec::from_iter((0..130).map(step));
        for step in [129, 80, 101] {
            take.seek(step);
            assert_eq!(take.snapshot().regions, regions[step as usize - 1], "{method} at step {step}");
        }
    }
}
