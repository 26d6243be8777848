//! How each language finds other files, from the marked-up trees in `fixtures/modules`.

use super::{ask, check};
use crate::sandbox::Sandbox;

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let fixture = include_str!(concat!("../../fixtures/modules/", stringify!($name), ".txt"));
            check(fixture);
            check(&with_manifests_saved_on_windows(fixture));
        }
    )*};
}

fixtures!(c, cargo, go, java, packages, python, tsconfig);

/// Each file without marks gets a byte order mark and CRLF.
fn with_manifests_saved_on_windows(fixture: &str) -> String {
    let saved = |file: &str| {
        let (path, text) = file.split_once('\n').unwrap();
        match text.contains(['‹', '«']) {
            true => format!("=== {file}"),
            false => format!("=== {path}\n\u{feff}{}", text.replace('\n', "\r\n")),
        }
    };
    fixture.split("=== ").skip(1).map(saved).collect()
}

#[cfg(unix)]
#[test]
fn an_installed_link_is_followed_and_ignored_output_leads_to_its_source() {
    let sandbox = Sandbox::with(&[
        (".ignore", "node_modules\ndist\n"),
        ("kit/package.json", r#"{"main": "dist/tools.js"}"#),
        ("kit/dist/tools.js", "export function saw() {}\n"),
        ("kit/src/tools.ts", "export function saw() {}\n"),
        ("app/node_modules/.keep", ""),
        ("app/main.js", "import { saw } from 'linked';\n"),
    ]);
    let link = sandbox.tree().join("app/node_modules/linked");
    std::os::unix::fs::symlink("../../kit", link).unwrap();
    let (rows, _) = ask(&sandbox, "definition", "app/main.js:1:10");
    assert_eq!(rows, [("kit/src/tools.ts:1:17".to_owned(), true)]);
}
