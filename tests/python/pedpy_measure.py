"""Measures a JuPedSim file in a rectangle with PedPy, and prints the means as JSON."""

import json
import sys
from pathlib import Path

import pedpy


def main() -> None:
    path = Path(sys.argv[1])
    west, south, east, north = map(float, sys.argv[2:])
    area = pedpy.MeasurementArea([(west, south), (east, south), (east, north), (west, north)])
    tracks = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=path)
    floor = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=path)
    cells = pedpy.compute_individual_voronoi_polygons(traj_data=tracks, walkable_area=floor)
    voronoi, inside = pedpy.compute_voronoi_density(individual_voronoi_data=cells, measurement_area=area)
    one_sided = pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    speeds = pedpy.compute_individual_speed(traj_data=tracks, frame_step=5, speed_calculation=one_sided)
    speed = pedpy.compute_voronoi_speed(
        traj_data=tracks, individual_voronoi_intersection=inside, individual_speed=speeds, measurement_area=area
    )
    found = {
        "frames": len(voronoi),
        "floor": floor.area,
        "density": pedpy.compute_classic_density(traj_data=tracks, measurement_area=area)["density"].mean(),
        "voronoi_density": voronoi["density"].mean(),
        "voronoi_speed": speed["speed"].mean(),
    }
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
