//! Imports point down only, in core and in the extension. Each crate's `lib.rs` lists its layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// For each top-level module, the others that it names, each with one file that does so.
type Imports = BTreeMap<String, BTreeMap<String, PathBuf>>;

/// The layer of each module: the index of its paragraph in `lib.rs`.
fn layers(lib: &str) -> BTreeMap<String, usize> {
    let module = |line: &str| Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')?.to_owned());
    let paragraphs = lib.split("\n\n").enumerate();
    paragraphs.flat_map(|(layer, text)| text.lines().filter_map(module).map(move |name| (name, layer))).collect()
}

/// The names that `code`, which is `depth` modules below its crate's root, takes from that root.
fn names_from_root(code: &str, depth: usize) -> BTreeSet<String> {
    let first_word = |path: &str| path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut names = BTreeSet::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for path in code.split(&root).skip(1) {
            names.insert(first_word(path));
            let mut nesting = 0;
            for (at, letter) in path.char_indices() {
                nesting += i32::from(letter == '{') - i32::from(letter == '}');
                match (nesting, letter) {
                    (0, _) => break,
                    (1, '{' | ',') => names.extend([first_word(&path[at + 1..])]),
                    _ => {}
                }
            }
        }
    }
    names
}

/// Tests are left out: they build whole worlds.
fn read_imports(path: &Path, depth: usize, found: &mut BTreeMap<String, PathBuf>) {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return;
    }
    for entry in fs::read_dir(path).into_iter().flatten() {
        let inner = entry.unwrap().path();
        read_imports(&inner, depth + usize::from(!inner.ends_with("mod.rs")), found);
    }
    if path.is_file() && path.extension().is_some_and(|it| it == "rs") {
        let text = fs::read_to_string(path).unwrap();
        let source = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        found.extend(names_from_root(&code, depth).into_iter().map(|name| (name, path.to_owned())));
    }
}

fn read_crate(folder: &str) -> (BTreeMap<String, usize>, Imports) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
    let layers = layers(&fs::read_to_string(source.join("lib.rs")).unwrap().replace('\r', ""));
    let mut imports = Imports::new();
    for module in layers.keys() {
        let found = imports.entry(module.clone()).or_default();
        read_imports(&source.join(module), 1, found);
        read_imports(&source.join(module).with_extension("rs"), 1, found);
        found.retain(|name, _| name != module && layers.contains_key(name));
    }
    (layers, imports)
}

/// The modules that are in a cycle, or that import one that is.
fn caught_in_cycles(imports: &Imports) -> Vec<&String> {
    let mut left: Vec<&String> = imports.keys().collect();
    while let Some(leaf) = left.iter().position(|&it| imports[it].keys().all(|other| !left.contains(&other))) {
        left.remove(leaf);
    }
    left
}

#[test]
fn imports_point_down_and_form_no_cycle() {
    for folder in ["core", "godot"] {
        let (layers, imports) = read_crate(folder);
        assert!(imports.values().flatten().count() > layers.len(), "no imports were read in {folder}");
        let pairs = imports.iter().flat_map(|(module, found)| found.iter().map(move |(to, file)| (module, to, file)));
        let upward: Vec<_> = pairs.filter(|&(module, to, _)| layers[to] > layers[module]).collect();
        assert!(upward.is_empty(), "these import from a higher layer: {upward:#?}");
        let caught = caught_in_cycles(&imports);
        assert!(caught.is_empty(), "there is a cycle among {caught:?} in {folder}");
    }
}

#[test]
fn decide_knows_no_game_system() {
    let (_, imports) = read_crate("core");
    assert_eq!(imports["decide"].keys().collect::<Vec<_>>(), ["base", "records"]);
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let names = names_from_root("use crate::{a, b::{x, y}, c::z}; crate::d::f(); super::super::e::g(); super::h", 2);
    assert_eq!(names.iter().filter(|it| !it.is_empty()).collect::<Vec<_>>(), ["a", "b", "c", "d", "e"]);
}

#[test]
fn a_cycle_is_seen() {
    let import = |from: &str, to: &str| (from.to_owned(), BTreeMap::from([(to.to_owned(), PathBuf::new())]));
    assert_eq!(caught_in_cycles(&Imports::from([import("a", "b"), import("b", "a"), import("c", "d")])), ["a", "b"]);
}
