//! The layout of the source, as docs/architecture.md describes it.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each Rust file in or below a folder, with its text.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            found.push((path, text));
        }
    }
    found
}

#[test]
fn each_module_uses_only_those_above_it_in_the_table() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let modules: Vec<_> = rows.map_while(|row| row.split('`').nth(1)).collect();
    let folders =
        fs::read_dir(root().join("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(modules.len(), folders.count(), "the table lists {modules:?}");
    // In `bin`, which is last, `crate` is not the library.
    for (place, module) in modules.iter().enumerate().filter(|(_, module)| **module != "bin") {
        for (path, text) in sources(&root().join("src").join(module)) {
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            for used in code.flat_map(|line| line.split("crate::").skip(1)) {
                let paths = used.strip_prefix('{').map_or(vec![used], |list| list.split(", ").collect());
                let is_above = |path: &&str| modules[..=place].iter().any(|above| path.starts_with(above));
                assert!(paths.iter().all(is_above), "{} uses crate::{used}", path.display());
            }
        }
    }
}

/// Cargo.toml turns unit tests off, so one would never run.
#[test]
fn no_test_is_written_in_the_source() {
    for (path, text) in sources(&root().join("src")) {
        assert!(!text.contains("#[test]"), "move the tests of {} to tests/engine", path.display());
    }
}
