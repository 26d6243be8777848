//! Whether some code is for the platform that forage runs on. That copy of a definition comes first.

use std::env::consts::{ARCH, FAMILY, OS};
use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashMap;

use crate::text::for_each_word;

/// Each system or architecture as Rust names it, then as paths and C's macros do.
const SYSTEMS: [(&str, &str); 11] = [
    ("linux", "linux"),
    ("macos", "darwin macos osx apple mach"),
    ("windows", "win win32 win64 windows msc_ver mingw32 cygwin"),
    ("freebsd", "freebsd"),
    ("netbsd", "netbsd"),
    ("openbsd", "openbsd"),
    ("dragonfly", "dragonfly"),
    ("solaris", "solaris sunos sun"),
    ("aix", "aix ibmi pase"),
    ("android", "android"),
    ("zos", "zos os390 mvs"),
];
const ARCHITECTURES: [(&str, &str); 7] = [
    ("x86_64", "x86 x86_64 amd64"),
    ("aarch64", "arm64 aarch64"),
    ("arm", "arm"),
    ("riscv64", "riscv riscv64"),
    ("powerpc64", "powerpc ppc64 ppc64le"),
    ("s390x", "s390 s390x"),
    ("loongarch64", "loongarch loong64"),
];

/// Whether a word names this platform, if it names one at all.
pub fn is_ours(word: &str) -> Option<bool> {
    static WORDS: LazyLock<HashMap<&str, bool>> = LazyLock::new(|| {
        let mut words = HashMap::default();
        words.extend(["unix", "posix"].map(|word| (word, FAMILY == "unix")));
        for (name, spellings) in SYSTEMS.iter().chain(&ARCHITECTURES) {
            let is_ours = [OS, ARCH].contains(name);
            words.extend(spellings.split(' ').map(|word| (word, is_ours)));
        }
        words
    });
    WORDS.get(word.to_ascii_lowercase().as_str()).copied()
}

/// Whether a folder or the end of the name puts a file on another platform.
pub fn is_foreign(path: &[u8]) -> bool {
    let path = path.to_str_lossy();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let stem = name.split('.').next().unwrap_or_default();
    let mut above = "";
    let is_foreign_folder = |folder| match std::mem::replace(&mut above, folder) {
        "arch" => is_ours(folder) != Some(true),
        // A header's folder names a project, as in `linux/fs.h`.
        "include" => false,
        _ => is_ours(folder) == Some(false) && !["sun", "apple", "android"].contains(&folder),
    };
    folders.split('/').any(is_foreign_folder)
        || stem.rsplit(['_', '-']).next().and_then(is_ours) == Some(false)
}

/// The value of an `#if`, where the platform's macros settle it.
pub fn c_condition(condition: &str) -> Option<bool> {
    let condition = condition.split("/*").next()?.split("//").next()?;
    let term = |term: &str| {
        let mut words = Vec::new();
        for_each_word(term.as_bytes(), |word| words.push(&term[word]));
        words.retain(|word| *word != "defined");
        let value = match words[..] {
            ["0"] => Some(false),
            [name] if name.starts_with('_') || name == "WIN32" => is_ours(name.trim_matches('_')),
            _ => None,
        };
        value.map(|value| value != term.contains('!'))
    };
    // Without parsing the parentheses, only a plain list of terms can be judged.
    match (condition.contains("&&"), condition.contains("||")) {
        _ if condition.contains("!(") => None,
        (true, true) => None,
        (true, false) => all(condition.split("&&").map(term)),
        (false, _) => any(condition.split("||").map(term)),
    }
}

/// The value of what is inside `#[cfg(...)]`, without spaces, where the platform settles it.
pub fn rust_cfg(condition: &str) -> Option<bool> {
    /// Deeper nesting than anyone writes is left undecided.
    const MAX_BYTES: usize = 512;
    let Some((operator, list)) = condition
        .strip_suffix(')')
        .and_then(|call| call.split_once('('))
    else {
        return match condition.trim_end_matches('"').split_once("=\"") {
            Some(("target_os", name)) => Some(name == OS),
            Some(("target_arch", name)) => Some(name == ARCH),
            Some(("target_family", name)) => Some(name == FAMILY),
            None if ["unix", "windows"].contains(&condition) => Some(condition == FAMILY),
            _ => None,
        };
    };
    let mut depth = 0;
    let items = list.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    let mut values = items
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(rust_cfg);
    match operator {
        _ if condition.len() > MAX_BYTES => None,
        "not" => values.next()?.map(|value| !value),
        "all" => all(values),
        _ => any(values),
    }
}

fn any(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let values: Vec<_> = values.collect();
    let is_settled = values.contains(&Some(true)) || !values.contains(&None);
    is_settled.then(|| values.contains(&Some(true)))
}

fn all(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    any(values.map(|value| value.map(|holds| !holds))).map(|holds| !holds)
}
