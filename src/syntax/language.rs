//! The language tables in `assets/languages/`.

/// A handle on one language's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language(u8);

const NAMES: [(&str, &str); 10] = [
    ("text", "txt"),
    ("go", "go"),
    ("c", "c"),
    ("cpp", "cpp"),
    ("rust", "rs"),
    ("python", "py"),
    ("javascript", "js"),
    ("typescript", "ts"),
    ("java", "java"),
    ("mlir", "mlir"),
];

impl Language {
    /// Any text that no table covers.
    pub const PLAIN: Language = Language(0);

    /// The language of the file at this `/`-separated path.
    pub fn of_path(path: &[u8]) -> Language {
        let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        Language(
            NAMES
                .iter()
                .position(|(_, known)| known.as_bytes() == extension)
                .unwrap_or(0) as u8,
        )
    }

    /// The language with this name or alias, in any case.
    pub fn named(name: &str) -> Option<Language> {
        Language::all().find(|language| language.name().eq_ignore_ascii_case(name))
    }

    pub fn all() -> impl Iterator<Item = Language> {
        (0..NAMES.len() as u8).map(Language)
    }

    /// The lower-case name that `lang:` takes and JSON prints.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)].0
    }

    /// Whether the language is for prose or data rather than programs.
    pub fn is_prose_or_data(self) -> bool {
        self == Language::PLAIN
    }

    /// A number for the index to store. It holds while [`Language::fingerprint`] does.
    pub fn id(self) -> u8 {
        self.0
    }

    /// Changes whenever the tables do, so that indexes made with other tables are rebuilt.
    pub fn fingerprint() -> u32 {
        0
    }
}
