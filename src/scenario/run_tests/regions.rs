use crate::scenario::ScenarioLoader;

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
