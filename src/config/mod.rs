//! The optional configuration file. It is only ever read.
//!
//! This module checks the file's shape. What a key, theme or editor name means is for the browser
//! to say, so each value keeps its position for [`Config::mistake`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, io};

use etcetera::BaseStrategy;
use serde::Deserialize;
pub use toml::Spanned;

use crate::text::{Lines, Span, read_whole};

#[derive(Debug, Default)]
pub struct Config {
    pub settings: Settings,
    path: PathBuf,
    lines: Lines,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub theme: Option<Spanned<String>>,
    pub editor: Option<Spanned<String>>,
    pub mouse: Option<bool>,
    /// The template for permanent links.
    pub link: Option<Spanned<String>>,
    /// Each action with the keys that replace its own.
    pub keys: BTreeMap<String, Spanned<OneOrMore>>,
    /// Changes to the theme.
    pub styles: BTreeMap<String, Spanned<String>>,
    /// Globs for what is not searched at all.
    pub exclude: Vec<Spanned<String>>,
    /// Globs for each kind of file, beside the conventions that forage knows.
    pub tests: Vec<Spanned<String>>,
    pub generated: Vec<Spanned<String>>,
    pub vendored: Vec<Spanned<String>>,
    pub tools: Vec<Spanned<String>>,
    roots: BTreeMap<String, Spanned<OneOrMore>>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMore {
    One(String),
    More(Vec<String>),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}:{line}: {message}", path.display())]
    Mistake {
        path: PathBuf,
        line: usize,
        message: String,
    },
    #[error("no roots named `{name}` under [roots] in {}{known}", path.display())]
    UnknownRoots {
        path: PathBuf,
        name: String,
        known: String,
    },
}

impl Config {
    /// Reads `$FORAGE_CONFIG`, which must exist, or the platform's file, which need not.
    pub fn load() -> Result<Config, Error> {
        if let Some(path) = env::var_os("FORAGE_CONFIG").filter(|path| !path.is_empty()) {
            return Config::read(path.as_ref());
        }
        let Ok(folders) = etcetera::choose_base_strategy() else {
            return Ok(Config::default());
        };
        let path = folders.config_dir().join("forage/config.toml");
        if path.exists() {
            Config::read(&path)
        } else {
            Config::parse(&path, b"")
        }
    }

    fn read(path: &Path) -> Result<Config, Error> {
        let text = read_whole(path).map_err(|cause| Error::Unreadable {
            path: path.into(),
            cause,
        })?;
        Config::parse(path, &text)
    }

    pub fn parse(path: &Path, text: &[u8]) -> Result<Config, Error> {
        let mut config = Config {
            settings: Settings::default(),
            path: path.into(),
            lines: Lines::of(text),
        };
        let text = str::from_utf8(text).map_err(|error| {
            let at = error.valid_up_to();
            config.mistake(at..at, "this is not UTF-8; save the file as UTF-8")
        })?;
        config.settings = toml::from_str(text)
            .map_err(|error| config.mistake(error.span().unwrap_or_default(), error.message()))?;
        Ok(config)
    }

    /// An error that names the file and the line of `span`.
    pub fn mistake(&self, span: Span, message: impl Into<String>) -> Error {
        Error::Mistake {
            path: self.path.clone(),
            line: self.lines.row_of(span.start) + 1,
            message: message.into(),
        }
    }

    /// A named set of roots. `~` is the home folder, and relative paths start beside the file.
    pub fn roots(&self, name: &str) -> Result<Vec<PathBuf>, Error> {
        let sets = &self.settings.roots;
        let set = sets.get(name).ok_or_else(|| Error::UnknownRoots {
            path: self.path.clone(),
            name: name.into(),
            known: suggestion(name, sets.keys().map(String::as_str)),
        })?;
        let roots = set.get_ref().as_slice();
        if roots.is_empty() {
            return Err(self.mistake(set.span(), format!("`{name}` lists no folders")));
        }
        Ok(roots.iter().map(|root| self.resolve(root)).collect())
    }

    fn resolve(&self, root: &str) -> PathBuf {
        match (Path::new(root).strip_prefix("~"), env::home_dir()) {
            _ if is_url(root.as_ref()) => root.into(),
            (Ok(below), Some(home)) => home.join(below),
            _ => self.path.parent().unwrap_or(Path::new("")).join(root),
        }
    }
}

impl OneOrMore {
    pub fn as_slice(&self) -> &[String] {
        match self {
            OneOrMore::One(one) => std::slice::from_ref(one),
            OneOrMore::More(more) => more,
        }
    }
}

/// Whether a root, or a path printed below one, is a server's.
pub fn is_url(root: &Path) -> bool {
    let bytes = root.as_os_str().as_encoded_bytes();
    bytes.starts_with(b"http://") || bytes.starts_with(b"https://")
}

/// The end of a message about an unknown name: the closest known one, if there is any.
pub fn suggestion<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> String {
    known
        .min_by_key(|name| strsim::damerau_levenshtein(unknown, name))
        .map(|name| format!("; the closest is `{name}`"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &[u8]) -> Result<Config, String> {
        Config::parse(Path::new("/etc/c.toml"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, start) in [
            (
                &b"\n\nthem = 'x'"[..],
                "/etc/c.toml:3: unknown field `them`",
            ),
            (b"\r\nmouse = 'no'", "/etc/c.toml:2: invalid type"),
            (b"[keys]\nquit = 3", "/etc/c.toml:2: expected a string or"),
            (b"\n# caf\xe9", "/etc/c.toml:2: this is not UTF-8"),
            (b"theme = dark", "/etc/c.toml:1: "),
        ] {
            let message = parse(text).unwrap_err();
            assert!(message.starts_with(start), "{message}");
        }
    }

    #[test]
    fn roots_start_beside_the_file() {
        let config = parse(b"[roots]\nwork = ['/a', 'b']\nnone = []").unwrap();
        assert_eq!(
            config.roots("work").unwrap(),
            ["/a", "/etc/b"].map(Path::new)
        );
        let message = |name| config.roots(name).unwrap_err().to_string();
        assert_eq!(message("none"), "/etc/c.toml:3: `none` lists no folders");
        assert!(message("wrok").ends_with("the closest is `work`"));
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}mouse = false\r\n").unwrap();
        assert_eq!(
            Config::read(file.path()).unwrap().settings.mouse,
            Some(false)
        );
    }
}
