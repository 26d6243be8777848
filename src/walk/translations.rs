//! Recognises the translations of one page by their paths: `docs/fr/a.md`, `docs/a.zh-CN.md`.

/// The languages that documentation is often translated into, by ISO 639-1. Sorted.
const LANGUAGES: [&[u8; 2]; 36] = [
    b"ar", b"az", b"bg", b"bn", b"ca", b"cs", b"da", b"de", b"el", b"en", b"es", b"fa", b"fi",
    b"fr", b"he", b"hi", b"hu", b"id", b"it", b"ja", b"ko", b"nb", b"nl", b"pl", b"pt", b"ro",
    b"ru", b"sk", b"sr", b"sv", b"th", b"tr", b"uk", b"ur", b"vi", b"zh",
];

/// Folders that only hold the languages' own.
const HOLDERS: [&[u8]; 4] = [b"translations", b"i18n", b"l10n", b"locales"];

/// Whether the path names a language other than English.
pub(super) fn is_translation(path: &[u8]) -> bool {
    names(path).any(|name| is_locale(name) && !name.starts_with(b"en"))
}

/// The names in the path that its translations have too.
pub fn untranslated(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    names(path).filter(|name| !is_locale(name) && !HOLDERS.contains(name))
}

/// Those of the folders, and the pieces of the file's name before its extension.
fn names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let stem = &path[..memchr::memrchr(b'.', path).unwrap_or(path.len())];
    stem.split(|byte| matches!(byte, b'/' | b'.'))
}

/// `fr`, `pt-BR`, `zh_Hans`.
fn is_locale(name: &[u8]) -> bool {
    name.split_first_chunk().is_some_and(|(language, rest)| {
        let is_variant = match rest {
            [] | [b'-' | b'_', _, _] => true,
            [b'-' | b'_', script @ ..] => {
                script.len() == 4 && script[..3].eq_ignore_ascii_case(b"han")
            }
            _ => false,
        };
        is_variant && LANGUAGES.binary_search(&language).is_ok()
    })
}
