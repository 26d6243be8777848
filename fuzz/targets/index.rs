//! An index with any bytes changed, and sound checksums, is read without a panic or a hang.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use forage::harness::Specimen;

/// Enough words for several blocks, one of them long, and a file of each common kind.
static SPECIMEN: LazyLock<Specimen> = LazyLock::new(|| {
    let tree = tempfile::Builder::new()
        .prefix("specimen")
        .tempdir()
        .unwrap();
    let entries: String = (0..70).map(|n| format!("entry_in{n} ")).collect();
    fs::create_dir_all(tree.path().join("src/deep")).unwrap();
    for (path, text) in [
        ("a.txt", entries.as_str()),
        ("b.bin", "\0"),
        ("src/deep/long.js", &"re".repeat(200)),
        ("src/main.rs", "// entin\nfn rent() { return \"Журнал\" }"),
    ] {
        fs::write(tree.path().join(path), text).unwrap();
    }
    Specimen::of(tree.path()).unwrap()
});

libfuzzer_sys::fuzz_target!(|changes: &[u8]| SPECIMEN.read_changed(changes));
