//! A name as people copy it from code, with its qualifier, sigil, arguments or dashes. The code that
//! defines such a name seldom spells it that way.

use bstr::ByteSlice;

use super::quality::{MatchQuality, MatchTier};
use super::spelling;
use super::word::{Tolerance, WordMatcher};
use crate::search::hit::MatchKind;
use crate::syntax::{Definition, DefinitionKind, Document, Language, keys_named};
use crate::text::{Span, for_each_word, for_each_word_with, is_word_char, key, parts};
use crate::walk::{file_name, parent};

/// These qualify a name without saying whose it is.
const SELVES: [&str; 6] = ["this", "self", "Self", "super", "static", "cls"];

/// What joins a name to its qualifier, besides a dot. Each comes before those that it contains.
const JOINERS: [&str; 9] = ["?->", "!!.", "?.", "!.", "&.", "::", "->", "#", "\\"];

const SIGILS: [char; 10] = ['$', '@', ':', '#', '&', '*', '.', '\\', '-', '>'];

pub struct CopiedName {
    pub name: WordMatcher,
    /// What follows the last dash of a name that has one.
    pub last_piece: Option<WordMatcher>,
    pub owner: Option<WordMatcher>,
    /// All its names, if only dots join them.
    dotted: Option<Vec<String>>,
    /// Whether its definition is a better answer than the text as typed. `$HOME` and `--force` are
    /// mostly looked for as they stand.
    wants_definition: bool,
    /// Whether a mere mention of the name is likely to be about what was typed, as `force` for
    /// `--force` is not.
    is_distinctive: bool,
    /// Whether a match need not have the owner.
    pub is_tolerant: bool,
}

impl CopiedName {
    pub const OWNED: MatchQuality =
        quality(MatchTier::Whole, MatchKind::Reworded, spelling::QUALIFIED);
    pub const KEY: MatchQuality =
        quality(MatchTier::Whole, MatchKind::Reworded, spelling::NESTED_KEY);

    pub fn of(typed: &str, matches_case: bool) -> Option<CopiedName> {
        let text = typed.trim_end_matches([';', ',']);
        let joined = JOINERS
            .iter()
            .fold(text.to_owned(), |text, mark| text.replace(mark, "."));
        let bare = without_brackets(&joined)?;
        let is_called = bare.len() < joined.len();
        // Lua calls a method as `cart:add()`.
        let bare = match is_called {
            true => bare.replace(':', "."),
            false => bare,
        };
        let unmarked = bare.trim_start_matches(SIGILS);
        let sigil = &text[..text.len() - text.trim_start_matches(SIGILS).len()];
        // Alone, `done?` is likelier to end a question.
        let joined = match is_called || unmarked.contains('.') {
            true => without_suffix(unmarked),
            false => unmarked,
        };
        let names: Vec<_> = joined
            .split('.')
            .map(|name| name.trim_start_matches('$'))
            .collect();
        let is_name = |name: &&str| {
            name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && name.chars().all(|c| is_word_char(c) || c == '-')
        };
        let (name, qualifiers) = names
            .split_last()
            .filter(|_| sigil != "-" && names.iter().all(is_name))?;
        let matcher =
            |name: &str| WordMatcher::new(&name.replace('-', "_"), Tolerance::Whole, matches_case);
        let is_file_name =
            !qualifiers.is_empty() && Language::of_path(typed.as_bytes()) != Language::PLAIN;
        let copied = CopiedName {
            name: matcher(name),
            last_piece: name.rsplit_once('-').map(|(_, piece)| matcher(piece)),
            owner: qualifiers
                .last()
                .filter(|qualifier| !SELVES.contains(qualifier))
                .map(|qualifier| matcher(qualifier)),
            dotted: (joined == typed && names.len() > 1)
                .then(|| names.iter().map(|&name| name.into()).collect()),
            wants_definition: !qualifiers.is_empty() || is_called || sigil == ":",
            is_distinctive: parts(name.replace('-', "_").as_bytes()).nth(1).is_some()
                || !name.contains(char::is_lowercase),
            is_tolerant: !is_file_name,
        };
        (!key(name.as_bytes()).is_empty()).then_some(copied)
    }

    /// What the name is worth where nothing ties it to its owner, given what it defines there.
    pub fn alone(&self, defines: Option<DefinitionKind>) -> Option<MatchQuality> {
        let (tier, kind) = match (&self.owner, defines) {
            _ if !self.is_tolerant => return None,
            // As with a part left out of one word, it may be another thing.
            (Some(_), Some(kind)) if kind >= DefinitionKind::Variable => {
                (MatchTier::Typo, MatchKind::Typo)
            }
            (Some(_), _) => return None,
            (None, Some(_)) if self.wants_definition => (MatchTier::Whole, MatchKind::Reworded),
            (None, None) if !self.is_distinctive => return None,
            (None, _) => (MatchTier::Part, MatchKind::Reworded),
        };
        Some(quality(tier, kind, 0))
    }

    pub fn may_be_key_in(&self, language: Language) -> bool {
        self.dotted.is_some() && matches!(language.name(), "yaml" | "json" | "toml")
    }

    /// In the order of the text.
    pub fn find(
        &self,
        path: &[u8],
        document: &Document,
        mut visit: impl FnMut(MatchQuality, Span),
    ) {
        let text = &document.text[..];
        if let Some(names) = self
            .dotted
            .as_ref()
            .filter(|_| self.may_be_key_in(document.language))
        {
            return keys_named(document, names)
                .into_iter()
                .for_each(|key| visit(CopiedName::KEY, key));
        }
        let Some(owner) = &self.owner else {
            let visit = |word: Span| {
                if is_spelling_of(&self.name, &text[word.clone()]) {
                    let defines = document
                        .markup()
                        .definition_at(word.start)
                        .map(|definition| definition.kind);
                    self.alone(defines)
                        .into_iter()
                        .for_each(|quality| visit(quality, word.clone()));
                }
            };
            return match self.name.needles(MatchTier::Whole) {
                Some(needles) => for_each_word_with(text, needles, visit),
                None => for_each_word(text, visit),
            };
        };
        let stem = file_name(path).split_str(".").next().unwrap_or_default();
        let modules = [Some(stem), Some(file_name(parent(path))), namespace(text)];
        let is_module = modules
            .into_iter()
            .flatten()
            .any(|module| is_spelling_of(owner, module));
        let mut follows_owner = false;
        for Definition { name, kind } in &document.markup().definitions {
            let before = || {
                let line_start = document.span_of(document.line_of(name.start)).start;
                &text[line_start.max(name.start.saturating_sub(200))..name.start]
            };
            if is_spelling_of(
                &self.name,
                text[name.clone()].trim_end_with(|c| "?!".contains(c)),
            ) {
                let before = before();
                let mut names_owner = false;
                for_each_word(before, |word| {
                    names_owner |= is_spelling_of(owner, &before[word])
                });
                let is_nested = before.first().is_some_and(u8::is_ascii_whitespace);
                let is_owned = names_owner
                    || (follows_owner && is_nested)
                    || (is_module && *kind != DefinitionKind::Member);
                let quality = is_owned
                    .then_some(CopiedName::OWNED)
                    .or(self.alone(Some(*kind)));
                quality
                    .into_iter()
                    .for_each(|quality| visit(quality, name.clone()));
            }
            if *kind == DefinitionKind::Type {
                follows_owner = is_spelling_of(owner, &text[name.clone()]);
            }
        }
    }
}

const fn quality(tier: MatchTier, kind: MatchKind, points: i8) -> MatchQuality {
    MatchQuality { tier, kind, points }
}

fn is_spelling_of(matcher: &WordMatcher, word: &[u8]) -> bool {
    matcher
        .quality(word, MatchTier::Whole, &mut Vec::new())
        .is_some()
}

/// `Models` of a file that starts with `namespace App\Models;`.
fn namespace(text: &[u8]) -> Option<&[u8]> {
    const HEAD_LINES: usize = 60;
    let name = text
        .lines()
        .take(HEAD_LINES)
        .find_map(|line| line.strip_prefix(b"namespace "))?;
    let name = name.trim_end_with(|c| !is_word_char(c));
    Some(&name[name.rfind_byteset(b".\\").map_or(0, |mark| mark + 1)..])
}

/// Without the arguments of calls, indexes and generic types. `None` if they are not closed, or if
/// they do not end a name.
fn without_brackets(text: &str) -> Option<String> {
    // Go prints a method as `http.(*Server).Serve`.
    let text = match text.contains("(*") {
        true => &text.replacen("(*", "", 1).replacen(").", ".", 1),
        false => text,
    };
    let mut bare = String::new();
    let mut depth = 0_usize;
    let mut has_closed = false;
    for c in text.chars() {
        match c {
            '(' | '<' | '[' => {
                // Rust's `parse::<u8>`.
                if depth == 0 && bare.ends_with('.') {
                    bare.pop();
                }
                depth += 1;
            }
            ')' | '>' | ']' if depth > 0 => {
                depth -= 1;
                has_closed = true;
            }
            _ if depth > 0 => {}
            _ if std::mem::take(&mut has_closed) && !".:?!".contains(c) => return None,
            _ => bare.push(c),
        }
    }
    (depth == 0).then_some(bare)
}

/// Without the `?` or `!` of Ruby's methods and Rust's macros, or the `/2` of Elixir's arities.
fn without_suffix(name: &str) -> &str {
    let arity = name.rsplit_once('/');
    let arity = arity.filter(|(_, count)| matches!(count.as_bytes(), [b'0'..=b'9']));
    arity
        .map_or(name, |(name, _)| name)
        .trim_end_matches(['?', '!'])
}
