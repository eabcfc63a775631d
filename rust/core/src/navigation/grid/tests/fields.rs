//! Tests of flow fields.

use glam::Vec2;

use super::*;

fn field(grid: &Grid, goals: &[Cell]) -> FlowField {
    let mut field = FlowField::new(goals, 1);
    field.update(grid);
    field
}

#[test]
fn a_field_matches_dijkstra_to_many_goals_through_edits() {
    for seed in 0..80 {
        let (random, size) = (&mut Random::new(seed), IVec2::new(37, 23));
        let mut grid =
            any_grid(random, size, [&[][..], &[2.0, 300.0], &[0.3, 4.0], &[0.0, MAX_COST]][seed as usize % 4]);
        grid.set_moves(if seed % 3 == 0 { Moves::Four } else { Moves::Eight });
        let agent_size = 1 + u8::from(seed % 5 == 0);
        let goals: Vec<_> = (0..=random.below(3)).map(|_| any_cell(random, size)).collect();
        let mut field = FlowField::new(&goals, agent_size);
        for _ in 0..2 {
            field.update(&grid);
            let usable: Vec<_> = goals.iter().filter_map(|&goal| grid.nearest_open(goal, agent_size)).collect();
            let cheapest = dijkstra(&grid, &usable, agent_size);
            for cell in cells_in(Cell::ZERO, size).filter(|&cell| fits(&grid, cell, agent_size)) {
                assert_same_cost(field.cost(cell), cheapest(cell));
                match field.next(cell) {
                    None => assert!(cheapest(cell).is_infinite()),
                    Some(next) if next == cell => assert!(usable.contains(&cell)),
                    Some(next) => {
                        assert_same_cost(walk(&grid, &[cell, next], agent_size) + cheapest(next), cheapest(cell))
                    }
                }
            }
            let cell = any_cell(random, size);
            grid.set_solid(cell, grid.is_open(cell)).unwrap();
        }
    }
}

#[test]
fn a_horde_rounds_walls_without_entering_them_or_piling_up() {
    let grid = Grid::from_fn(IVec2::new(40, 20), |cell| cell.x != 15 || cell.y > 15).unwrap();
    let layout = Layout { origin: Vec2::new(-100.0, 30.0), cell_size: Vec2::splat(16.0), shape: Shape::Square };
    let goal = Cell::new(30, 8);
    let field = field(&grid, &[goal]);
    let (mut horde, mut positions) = (Horde::default(), vec![layout.centre(Cell::new(3, 3)); 200]);
    for _ in 0..1200 {
        horde.advance(&field, &layout, &mut positions, |_| 1.5, 10.0);
        assert!(positions.iter().all(|&position| grid.is_open(layout.cell_at(position))));
    }
    assert!(positions.iter().all(|position| position.distance(layout.centre(goal)) < 160.0));
    let gap = |id: usize| {
        let others = positions.iter().enumerate().filter(|other| other.0 != id);
        others.map(|other| other.1.distance(positions[id])).fold(f32::MAX, f32::min)
    };
    let mean = (0..200).map(gap).sum::<f32>() / 200.0;
    assert!(mean > 7.0, "{mean}");
}

#[test]
fn a_long_move_follows_the_field_and_stops_on_the_goal() {
    let field = field(&drawn(&[".#.", ".#.", "..."]), &[Cell::new(2, 0)]);
    let (outside, lost) = (Vec2::new(-7.0, f32::MAX), Vec2::INFINITY);
    let mut positions = [Vec2::splat(0.5), Vec2::new(1.5, 0.5), outside, lost];
    Horde::default().advance(&field, &Layout::default(), &mut positions, |_| 50.0, 0.0);
    assert_eq!(positions, [Vec2::new(2.5, 0.5), Vec2::new(2.5, 0.5), outside, lost]);
}

#[test]
fn positions_before_the_origin_are_in_negative_cells() {
    let layout = Layout { origin: Vec2::new(10.0, 0.0), cell_size: Vec2::new(2.0, 4.0), shape: Shape::Square };
    assert_eq!(layout.cell_at(Vec2::new(9.9, -4.0)), Cell::new(-1, -1));
    assert_eq!(layout.cell_at(layout.centre(Cell::new(7, 3))), Cell::new(7, 3));
    assert_eq!(layout.for_agent(2).centre(Cell::ZERO), Vec2::new(12.0, 4.0));
}
