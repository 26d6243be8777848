//! Small trees for the languages' tests. The first file of each is the one asked about.

use super::{Constant, Constants};
use crate::files::Files;
use crate::text::Cancel;

/// Expects `A=1 B:Kind=2 C=?` of the file's definitions.
#[track_caller]
pub fn check(files: &[(&str, &str)], expected: &str) {
    assert_eq!(summary(&ask(files, None)), expected);
}

/// Expects the same of the line that is marked `// here`.
#[track_caller]
pub fn check_line(files: &[(&str, &str)], expected: &str) {
    let row = files[0]
        .1
        .lines()
        .position(|line| line.ends_with("// here"));
    assert_eq!(
        summary(&ask(files, Some(row.unwrap() + 1))),
        expected,
        "{}",
        files[0].1
    );
}

pub fn ask(files: &[(&str, &str)], line: Option<usize>) -> Vec<Constant> {
    let tree = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = tree.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let path = tree.path().join(files[0].0);
    let document = Files::default().whole(&path).unwrap();
    let cancel = Cancel::default();
    match line {
        Some(line) => Constants::default().on_line(&path, &document, line, &cancel),
        None => Constants::default().defined_in(&path, &document, &cancel),
    }
}

fn summary(constants: &[Constant]) -> String {
    let describe = |constant: &Constant| {
        let of_type = constant.type_name.as_ref().map(|name| format!(":{name}"));
        let value = constant
            .value
            .as_ref()
            .map_or("?".into(), ToString::to_string);
        format!("{}{}={value}", constant.name, of_type.unwrap_or_default())
    };
    constants.iter().map(describe).collect::<Vec<_>>().join(" ")
}
