//! The Moving AI benchmark problems, from the folder that `WITS_GRID_MAPS` names. `cargo xtask test` runs this
//! when that is set.

use std::fs;

use super::*;

#[test]
#[ignore = "WITS_GRID_MAPS names no folder of .map and .map.scen files"]
fn every_published_problem_gets_its_optimal_length() {
    let folder = std::env::var_os("WITS_GRID_MAPS").expect("WITS_GRID_MAPS is not set");
    let (mut search, mut path, mut total) = (Search::default(), Path::default(), 0);
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "map")) {
        let map = fs::read_to_string(&file).unwrap().replace(|mark| !".G\r\n".contains(mark), "#");
        let grid = drawn(&map.lines().skip(4).collect::<Vec<_>>());
        let mut ratios = Vec::new();
        for (number, line) in fs::read_to_string(file.with_extension("map.scen")).unwrap().lines().skip(1).enumerate() {
            let fields: Vec<f64> = line.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
            let ends = [0, 2].map(|at| Cell::new(fields[at] as i32, fields[at + 1] as i32));
            grid.find(&mut search, ends, &Query::default(), &mut path);
            assert_eq!([path.cells[0], path.cells[path.cells.len() - 1]], ends);
            let length = walk(&grid, &path.cells, 1);
            assert!((length - fields[4]).abs() <= 1e-5 * fields[4], "{line}: got {length}");
            total += 1;
            if number % 10 == 0 && length > 0.0 {
                grid.find(&mut search, ends, &Query { hierarchical: true, ..Query::default() }, &mut path);
                assert_eq!(path.cells.last(), Some(&ends[1]));
                ratios.push(walk(&grid, &path.cells, 1) / length);
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{}: hierarchical paths are {mean:.4} of optimal", file.display());
        assert!(mean < 1.05);
    }
    println!("{total} problems");
    assert!(total > 0, "the folder holds no problems");
}
