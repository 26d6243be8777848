//! When two spellings of a path name the same file.

use std::borrow::Cow;
use std::path::Path;

use bstr::{ByteSlice, ByteVec};
use unicode_normalization::UnicodeNormalization;

/// How a file system compares names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRules {
    /// Byte for byte.
    Exact,
    /// Whatever their case, and whether an accent is composed with its letter or follows it. A
    /// folder lists a name as it was created, so git and a server may each spell it another way.
    Folded,
}

impl NameRules {
    /// Those of this system's usual file system.
    pub const NATIVE: NameRules = match cfg!(any(target_os = "macos", windows)) {
        true => NameRules::Folded,
        false => NameRules::Exact,
    };

    /// The same for all the spellings of one path.
    pub fn key(self, path: &[u8]) -> Cow<'_, [u8]> {
        if self == NameRules::Folded
            && let Ok(text) = path.to_str()
        {
            let folded: String = text.nfd().flat_map(char::to_lowercase).collect();
            return Cow::Owned(folded.into());
        }
        Cow::Borrowed(path)
    }

    pub fn path_key(self, path: &Path) -> Vec<u8> {
        self.key(&slash_separated(path)).into_owned()
    }
}

/// A relative path's bytes, with `/` between its names.
pub fn slash_separated(path: &Path) -> Vec<u8> {
    let bytes = Vec::from_path_lossy(path);
    match cfg!(windows) {
        true => bytes.replace("\\", "/"),
        false => bytes.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folded_names_agree_whatever_their_case_and_composition() {
        let is_same =
            |rules: NameRules, a, b| rules.path_key(Path::new(a)) == rules.path_key(Path::new(b));
        let composed = ".github/CAF\u{c9}.md";
        let decomposed = ".GitHub/cafe\u{301}.md";
        assert!(is_same(NameRules::Folded, composed, decomposed));
        assert!(!is_same(NameRules::Folded, composed, ".github/cafe.md"));
        assert!(!is_same(NameRules::Exact, composed, decomposed));
    }
}
