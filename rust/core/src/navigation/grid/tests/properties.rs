//! Property tests of pathfinding on random grids.

use super::*;

/// Asks `query` on random grids, with edits between the questions. Returns each path's cost over the cheapest.
fn ratios(seeds: u64, sizes: [IVec2; 2], costs: &[f32], query: Query) -> Vec<f64> {
    let (mut search, mut path, mut ratios) = (Search::default(), Path::default(), Vec::new());
    for seed in 0..seeds {
        let random = &mut Random::new(seed);
        let size = sizes[0] + any_cell(random, sizes[1] - sizes[0] + 1);
        let size = if seed % 2 == 0 { size } else { IVec2::new(size.y, size.x) };
        let mut grid = any_grid(random, size, costs);
        for round in 0..4 {
            grid.set_moves(if (seed + round / 3) % 3 == 0 { Moves::Four } else { Moves::Eight });
            let to = any_cell(random, size);
            let cheapest = dijkstra(&grid, &[to], query.agent_size.sides().x as u8);
            for _ in 0..25 {
                let from = any_cell(random, size);
                grid.find(&mut search, [from, to], &query, &mut path);
                assert_eq!(grid.connects(from, to, query.agent_size), cheapest(from).is_finite(), "seed {seed}");
                if cheapest(from).is_infinite() {
                    assert_eq!(path, Path::default(), "seed {seed}: refused with no search");
                    continue;
                }
                assert_eq!(path.outcome, Outcome::Found, "seed {seed}");
                assert_eq!((path.cells[0], path.cells[path.cells.len() - 1]), (from, to));
                assert_same_cost(path.cost, walk(&grid, &path.cells, query.agent_size.sides().x as u8));
                ratios.push(if path.cost == cheapest(from) { 1.0 } else { path.cost / cheapest(from) });
            }
            // Edits on the last path are the ones most likely to matter.
            for edit in 0..1 + random.below(12) {
                let on_path = path.cells.get(random.below(path.cells.len())).filter(|_| edit % 2 == 0);
                let cell = on_path.copied().unwrap_or_else(|| any_cell(random, size));
                match costs.get(random.below(2 * costs.len())) {
                    Some(&cost) => grid.set_cost(cell, cost).unwrap(),
                    None => grid.set_solid(cell, grid.is_open(cell)).unwrap(),
                }
            }
        }
    }
    assert!(ratios.len() as u64 > 3 * seeds, "too few of the questions had a path");
    ratios
}

const SMALL: [IVec2; 2] = [IVec2::ONE, IVec2::new(130, 30)];
const LARGE: [IVec2; 2] = [IVec2::splat(70), IVec2::splat(140)];

fn assert_all_cheapest(ratios: &[f64]) {
    ratios.iter().for_each(|&ratio| assert_same_cost(ratio, 1.0));
}

#[test]
fn jump_point_search_matches_dijkstra_through_edits() {
    assert_all_cheapest(&ratios(300, SMALL, &[], Query::default()));
    assert_all_cheapest(&ratios(20, LARGE, &[], Query::default()));
}

#[test]
fn paths_over_costs_match_dijkstra_through_edits() {
    for costs in [&[2.0, 3.5, 9.0][..], &[0.25, 4.0], &[0.0, 1.5, MAX_COST]] {
        assert_all_cheapest(&ratios(40, SMALL, costs, Query::default()));
    }
}

#[test]
fn paths_for_large_agents_match_dijkstra_through_edits() {
    for agent_size in 2..=4 {
        for costs in [&[][..], &[3.0]] {
            assert_all_cheapest(&ratios(
                20,
                SMALL,
                costs,
                Query { agent_size: Footprint::from(agent_size), ..Query::default() },
            ));
        }
    }
}

#[test]
fn a_weighted_path_costs_at_most_its_weight_times_the_cheapest() {
    for weight in [1.2, 3.0] {
        for costs in [&[][..], &[2.0, 5.0]] {
            let ratios = ratios(30, SMALL, costs, Query { weight, ..Query::default() });
            assert!(ratios.iter().all(|&ratio| ratio <= f64::from(weight) + 1e-7));
        }
    }
}

#[test]
fn hierarchical_paths_stay_within_five_percent_on_average_through_edits() {
    for (costs, agent_size) in [(&[][..], 1), (&[2.0, 4.0, 9.0], 1), (&[0.5, 3.0], 2)] {
        let ratios = ratios(
            12,
            LARGE,
            costs,
            Query { hierarchical: true, agent_size: Footprint::from(agent_size), ..Query::default() },
        );
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("costs {costs:?}: mean {mean}, worst {}", ratios.iter().copied().fold(0.0, f64::max));
        assert!(mean < 1.05, "{mean}");
    }
}

#[test]
fn a_repaired_hierarchy_answers_as_a_new_one_does() {
    let (random, size) = (&mut Random::new(5), IVec2::new(70, 55));
    let mut grid = any_grid(random, size, &[2.0, 6.0]);
    let query = Query { hierarchical: true, ..Query::default() };
    for _ in 0..30 {
        grid.prepare(&mut Search::default(), &query);
        for _ in 0..4 {
            let cell = any_cell(random, size);
            grid.set_solid(cell, grid.is_open(cell)).unwrap();
            grid.set_cost(any_cell(random, size), 1.0 + random.below(9) as f32).unwrap();
        }
        let fresh = Grid::from_bytes(&grid.to_bytes()).unwrap();
        for _ in 0..5 {
            let (from, to) = (any_cell(random, size), any_cell(random, size));
            assert_eq!(find(&grid, from, to, query), find(&fresh, from, to, query));
        }
    }
}

#[test]
fn components_follow_a_long_run_of_edits() {
    let (random, size) = (&mut Random::new(1), IVec2::new(60, 9));
    let mut grid = Grid::new(size).unwrap();
    for _ in 0..1500 {
        let edited = any_cell(random, size);
        grid.set_solid(edited, random.unit() < 0.35).unwrap();
        let to = edited + Cell::X;
        let cheapest = dijkstra(&grid, &[to], 1);
        assert!(cells_in(Cell::ZERO, size).all(|from| grid.connects(from, to, 1) == cheapest(from).is_finite()));
    }
}

#[test]
fn a_pulled_string_is_no_longer_and_touches_no_solid_cell() {
    for seed in 0..200 {
        let (random, size) = (&mut Random::new(seed), IVec2::new(40, 30));
        let grid = any_grid(random, size, &[]);
        let (from, to) = (any_cell(random, size), any_cell(random, size));
        let plain = find(&grid, from, to, Query::default());
        let pulled = find(&grid, from, to, Query { smooth: true, ..Query::default() }).cells;
        assert_eq!((pulled.first(), pulled.last()), (plain.cells.first(), plain.cells.last()));
        let length: f64 = pulled.windows(2).map(|leg| leg[0].as_dvec2().distance(leg[1].as_dvec2())).sum();
        assert!(length <= plain.cost + 1e-6);
        for leg in pulled.windows(2) {
            let along = leg[1] - leg[0];
            let touches = |cell: &Cell| 2 * along.perp_dot(cell - leg[0]).abs() <= along.abs().element_sum();
            let mut touched = cells_in(leg[0].min(leg[1]), leg[0].max(leg[1]) + 1).filter(touches);
            assert!(touched.all(|cell| grid.is_open(cell)), "seed {seed}");
        }
    }
}
