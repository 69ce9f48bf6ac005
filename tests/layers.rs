//! Imports point down only: from a folder to those in later rows, never to a peer or upwards.
//! Within a folder, no files import each other in a circle.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const SEARCH: &[&[&str]] = &[
    &["engine"],
    &["sparring", "threads"],
    &["worker"],
    &["mate", "tree"],
    &["eval", "ordering", "tablebases", "tt"],
    &["base", "system"],
];
const ENGINE: &[&[&str]] = &[
    &["cli"],
    &["annotate", "board", "perft", "play", "uci"],
    &["page", "practice"],
    &["report"],
    &["notes"],
    &["counting", "openings", "review", "setup"],
];

/// What a source file names at the top of its crate, whether by `crate::` or by enough `super::`.
fn imports(source: &str, depth: usize) -> Vec<String> {
    // A file's tests are one module further down.
    let (product, tests) = source.split_once("mod tests {").unwrap_or((source, ""));
    let mut names = Vec::new();
    for (text, depth) in [(product, depth), (tests, depth + 1)] {
        let code: String = text.lines().filter_map(|line| line.split("//").next()).collect();
        let code = code.replace(&"super::".repeat(depth), "crate::");
        for path in code.split("crate::").skip(1) {
            let group = path.strip_prefix('{').and_then(|rest| rest.split(';').next());
            for item in group.map_or(vec![path], |group| group.split(',').collect()) {
                let mut words = item.trim().split(|symbol: char| !symbol.is_alphanumeric());
                names.extend(words.next().filter(|name| !name.is_empty()).map(String::from));
            }
        }
    }
    names
}

/// The imports of a file that do not point down. Its path is relative to `src`.
fn faults(rows: &[&[&str]], path: &Path, source: &str) -> Vec<String> {
    let module = path.with_extension("");
    let mut parts: Vec<_> = module.iter().map(|part| part.to_str().unwrap()).collect();
    parts.retain(|&part| part != "mod");
    let row_of = |name: &str| rows.iter().position(|row| row.contains(&name));
    let own = row_of(parts[0]).unwrap_or_else(|| panic!("{} is in no layer", path.display()));
    let mut names = imports(source, parts.len());
    names.retain(|name| name != parts[0] && row_of(name).is_none_or(|row| row <= own));
    names
}

/// Of a folder's modules, each with its source: those that are in a circle, or import from one.
fn circling(modules: &BTreeMap<String, String>) -> Vec<&String> {
    let mut left: Vec<_> = modules.keys().collect();
    loop {
        let imports_one = |own: &&&String| {
            imports(&modules[**own], 1).iter().any(|it| it != **own && left.contains(&it))
        };
        let rest: Vec<_> = left.iter().filter(imports_one).copied().collect();
        if rest.len() == left.len() {
            return left;
        }
        left = rest;
    }
}

fn check(rows: &[&[&str]], source: &Path, folder: &Path) {
    let mut modules = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.strip_prefix(source).unwrap();
        let is_root = ["lib.rs", "main.rs"].map(Path::new).contains(&name);
        if path.is_dir() {
            check(rows, source, &path);
        } else if path.extension().is_some_and(|extension| extension == "rs") && !is_root {
            let text = fs::read_to_string(&path).unwrap();
            let faults = faults(rows, name, &text);
            modules.insert(
                path.file_stem().unwrap().display().to_string(),
                text.replace("crate::", ""),
            );
            assert!(faults.is_empty(), "{} may not import {faults:?}", path.display());
        }
    }
    assert_eq!(circling(&modules), [""; 0], "in {}", folder.display());
}

#[test]
fn a_circle_is_found() {
    let modules =
        [("a", "use super::b::B;"), ("b", "use super::{c, a::A};"), ("c", "use super::D;")];
    assert_eq!(
        circling(&modules.map(|(name, text)| (name.into(), text.into())).into()),
        ["a", "b"]
    );
}

#[test]
fn imports_point_down() {
    for (rows, source) in [(SEARCH, "../search/src"), (ENGINE, "src")] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
        check(rows, &source, &source);
    }
}

#[test]
fn an_import_from_above_or_from_a_peer_is_found() {
    for (path, source, expected) in [
        ("tree/search.rs", "use crate::worker::Job;", &["worker"][..]),
        ("tree/search.rs", "use crate::{base, threads::Pool};", &["threads"]),
        ("tree/search.rs", "let engine = crate::Engine::new();", &["Engine"]),
        ("tt/mod.rs", "use super::eval::Network;", &["eval"]),
        ("eval/nnue/head.rs", "use super::super::super::tree;", &["tree"]),
        ("tree/search.rs", "use super::Node; use crate::tt::Entry; // crate::Engine", &[]),
    ] {
        assert_eq!(faults(SEARCH, Path::new(path), source), expected, "{source}");
    }
}
