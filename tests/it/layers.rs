//! The rules of docs/architecture.md, read from its own table.

use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_point_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once('`'));
    let modules: Vec<_> = rows.map(|(name, rest)| (name, rest.rsplit('|').nth(1).unwrap())).collect();
    assert_eq!(modules.len(), include_str!("../../src/lib.rs").matches("pub mod").count());
    let signs =
        [("disk", "std::fs"), ("disk", "crate::project"), ("GL", "use glow"), ("GL", "crate::gpu"), ("egui", "eframe")];
    let mut broken = Vec::new();
    for (index, (module, ignores)) in modules.iter().enumerate() {
        let later = modules[index + 1..].iter().map(|(name, _)| format!("crate::{name}"));
        let banned: Vec<_> = signs
            .iter()
            .filter(|(topic, _)| ignores.contains(topic))
            .map(|(_, sign)| sign.to_string())
            .chain(later)
            .collect();
        for path in sources(&root.join("src").join(module)).into_iter().filter(|path| !path.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code: String = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim().starts_with("//"))
                .collect();
            broken.extend(
                banned
                    .iter()
                    .filter(|sign| code.contains(&format!("{sign}::")))
                    .map(|sign| format!("{} uses {sign}", path.display())),
            );
        }
    }
    assert_eq!(broken, [""; 0]);
}
