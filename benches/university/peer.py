"""Runs a scenario in JuPedSim's collision-free speed model, with its defaults, and prints the result as JSON.

usage: peer.py SCENARIO PLAN.wkt START.txt SECONDS
"""

import json
import random
import sys
import time
import tomllib
from pathlib import Path

import jupedsim
import shapely


def main(scenario: str, plan: str, start: str, seconds: str) -> None:
    floor = shapely.union_all(shapely.get_parts(shapely.from_wkt(Path(plan).read_text())))
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor)
    router = jupedsim.RoutingEngine(floor)
    exits = []
    for table in tomllib.loads(Path(scenario).read_text())["exit"]:
        area = shapely.box(*table["area"])
        stage = simulation.add_exit_stage(area)
        exits.append((area.centroid.coords[0], stage, simulation.add_journey(jupedsim.JourneyDescription([stage]))))

    dice = random.Random(1)
    for row in Path(start).read_text().splitlines()[2:]:
        x, y = map(float, row.split()[2:4])
        lengths = [shapely.LineString(router.compute_waypoints((x, y), middle)).length for middle, _, _ in exits]
        _, stage, journey = exits[lengths.index(min(lengths))]
        speed = min(max(dice.gauss(1.34, 0.26), 0.69), 1.99)
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                position=(x, y), journey_id=journey, stage_id=stage, desired_speed=speed, radius=0.199
            )
        )

    began = time.perf_counter()
    while simulation.agent_count() > 0 and simulation.elapsed_time() < float(seconds):
        simulation.iterate(10)
    result = {
        "name": f"JuPedSim {jupedsim.__version__}",
        "wall_seconds": time.perf_counter() - began,
        "seconds": simulation.elapsed_time(),
        "remaining": simulation.agent_count(),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
