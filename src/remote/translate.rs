//! From a query's tree to a condition. Zoekt only narrows the files down: every term and filter
//! is tested again on the copies, so what it can't test costs a wider query and nothing else.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::client::PLACEHOLDER;
use super::condition::{Condition, Field, Side};
use super::regex::{RegexWriter, escape};
use super::spelling;
use crate::query::{Expr, Filter, Form, PathPattern, Role, Settings, Term};
use crate::syntax::Language;
use crate::text::is_word_char;
use crate::walk::FileFlags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Usual,
    /// A server has symbols only if it was indexed with ctags.
    WithoutSymbols,
    WithTypos,
}

#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub settings: &'a Settings,
    pub effort: Effort,
}

impl Translator<'_> {
    pub fn expr(self, expr: &Expr, side: Side) -> Condition {
        match expr {
            Expr::And(all) => Condition::all(all.iter().map(|inner| self.expr(inner, side))),
            Expr::Or(all) => Condition::any(all.iter().map(|inner| self.expr(inner, side))),
            Expr::Not(inner) => self.expr(inner, side.opposite()).negated(),
            Expr::Term(term) if side == Side::Wide => self.wanted(term),
            Expr::Term(term) => self.negated(term),
            Expr::Filter(Filter::Repo(pattern)) => {
                let regex = self.regex(pattern.regex.as_str(), self.settings.matches_case, side);
                regex.map_or(side.unknown(), |regex| self.repository(&regex))
            }
            Expr::Filter(Filter::File(pattern)) => self.file(pattern, side),
            Expr::Filter(Filter::Commit(_) | Filter::Is(FileFlags::CHANGED)) => side.unknown(),
            Expr::Filter(Filter::Language(language)) => self.language(*language, side),
            // The text may say so where the path does not.
            Expr::Filter(Filter::Is(FileFlags::GENERATED)) if side == Side::Wide => side.unknown(),
            Expr::Filter(Filter::Is(flags)) => self.path(flags.path_regex(), true, side),
        }
    }

    fn wanted(self, term: &Term) -> Condition {
        let text = term.text.as_str();
        let is_symbol = term.role == Role::Definition && self.effort == Effort::Usual;
        let field = match term.role {
            _ if is_symbol => Field::Symbol,
            Role::Any if matches!(term.form, Form::Word | Form::Literal) => Field::ContentOrPath,
            _ => Field::Content,
        };
        match (&term.form, qualified(term)) {
            (Form::Word, _) if self.settings.matches_case => field.matches(&escape(text)),
            (Form::Word, _) if self.effort == Effort::WithTypos => {
                field.matches_any(spelling::misspelt(text))
            }
            (Form::Word, _) => field.matches_any(spelling::reworded(text)),
            (Form::Spelling, _) => field.matches(&spelling::whole(text)),
            (Form::Literal, Some((owner, name))) => {
                // Without the symbol, this would be any file that has both words.
                let name = match self.effort {
                    Effort::Usual => Field::Symbol.matches(&format!("^{name}$")),
                    _ => Field::Content.matches(name),
                };
                let member = Condition::all([Field::ContentOrPath.matches(owner), name]);
                Condition::any([field.matches(&escape(text)), member])
            }
            (Form::Literal | Form::Phrase, _) => field.matches(&escape(text)),
            (Form::Regex(pattern), _) => {
                let regex = self.writer(field, Side::Wide).write(&pattern.hir);
                regex.map_or(Condition::Always, |regex| self.safely(field, &regex))
            }
        }
    }

    fn negated(self, term: &Term) -> Condition {
        let is_anywhere = term.role == Role::Any && self.settings.zones.is_empty();
        let regex = match &term.form {
            _ if !is_anywhere => None,
            Form::Spelling if !self.settings.matches_case => None,
            Form::Word | Form::Spelling => {
                return Field::Content.matches_any(spelling::surely_whole(&term.text));
            }
            Form::Literal | Form::Phrase => Some(escape(&term.text)),
            // Here a class such as `\s` stops at the end of a line, and there it would not.
            Form::Regex(pattern) if has_class_with_line_break(&pattern.hir) => None,
            Form::Regex(pattern) => self
                .writer(Field::Content, Side::Narrow)
                .write(&pattern.hir),
        };
        regex.map_or(Condition::Never, |regex| {
            self.safely(Field::Content, &regex)
        })
    }

    /// A piece of a path may start in the repository's name.
    fn file(self, pattern: &PathPattern, side: Side) -> Condition {
        let typed = &pattern.typed;
        let matches_case = self.settings.matches_case;
        let source = pattern.regex.as_str();
        let is_piece =
            PathPattern::piece(typed, matches_case).is_ok_and(|own| own.regex.as_str() == source);
        let slashes = source.match_indices('/').filter(|_| is_piece);
        let splits = slashes.map(|(at, _)| (&source[..at], &source[at + 1..]));
        let splits = splits.filter(|(_, path)| !path.is_empty() && side == Side::Wide);
        let in_repository = splits.map(|(repository, path)| {
            Condition::all([
                self.repository(&format!("{repository}$")),
                Field::Path.matches(&format!("^{path}")),
            ])
        });
        Condition::any(std::iter::once(self.path(source, matches_case, side)).chain(in_repository))
    }

    /// By forage's own tables, since Zoekt's `lang:` knows other languages by other rules.
    fn language(self, language: Language, side: Side) -> Condition {
        if language == Language::PLAIN {
            return side.unknown();
        }
        // `.c` and `.C` may be two languages, and one extension to a server that ignores case.
        let is_own = |extension: &&str| {
            let cases = [extension.to_lowercase(), extension.to_uppercase()];
            let is_own = |path: String| {
                Language::of_path(path.as_bytes()) == language
                    || language.shares_extension_of(path.as_bytes())
            };
            side == Side::Wide || cases.iter().all(|case| is_own(format!("a.{case}")))
        };
        let extensions = language.extensions().filter(is_own);
        let extensions = extensions.map(|extension| format!(r"\.(?i:{})$", escape(extension)));
        let names = language.file_names().filter(|_| side == Side::Wide);
        let names = names.map(|name| format!(r"(?:^|/){}(?:\.|$)", escape(name)));
        Condition::any(
            extensions
                .chain(names)
                .map(|pattern| Field::Path.matches(&pattern)),
        )
    }

    fn path(self, source: &str, matches_case: bool, side: Side) -> Condition {
        let regex = self.regex(source, matches_case, side);
        regex.map_or(side.unknown(), |regex| self.safely(Field::Path, &regex))
    }

    /// Zoekt's `case:` does not reach its `repo:`.
    fn repository(self, regex: &str) -> Condition {
        let flags = if self.settings.matches_case {
            ""
        } else {
            "(?i)"
        };
        Field::Repository.matches(&format!("{flags}{regex}"))
    }

    /// Zoekt takes a short cut with a regex that Go has reduced to literals, on which it reads `[Aa]`
    /// as `A` and refuses `sym:a|b`. An optional last character changes no answer, and prevents it.
    fn safely(self, field: Field, regex: &str) -> Condition {
        let is_at_risk =
            (self.settings.matches_case || field == Field::Symbol) && regex.contains(['[', '|']);
        field.matches(&format!("{regex}{}", if is_at_risk { ".?" } else { "" }))
    }

    fn regex(self, source: &str, matches_case: bool, side: Side) -> Option<String> {
        let mut parser = ParserBuilder::new();
        let parser = parser.utf8(false).case_insensitive(!matches_case);
        self.writer(Field::Path, side)
            .write(&parser.build().parse(source).ok()?)
    }

    fn writer(self, field: Field, side: Side) -> RegexWriter {
        RegexWriter {
            side,
            is_for_content: field == Field::Content,
            matches_case: self.settings.matches_case,
        }
    }
}

/// The last two words of `sync.Cond` or `Pass::run`.
pub fn qualified(term: &Term) -> Option<(&str, &str)> {
    let is_name = |c| is_word_char(c) || c == '.';
    let is_qualified =
        matches!(term.form, Form::Literal) && term.text.replace("::", ".").chars().all(is_name);
    let mut words = term.text.rsplit(['.', ':']).filter(|word| !word.is_empty());
    let name = words.next().filter(|_| is_qualified)?;
    Some((words.next()?, name))
}

fn has_class_with_line_break(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&'\n')),
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&b'\n')),
        other => other.subs().iter().any(has_class_with_line_break),
    }
}

/// Without the files that no search shows.
pub(super) fn searchable(condition: Condition) -> Condition {
    let hidden = Field::Path.matches(r"(?:^|/)\.");
    let skipped = Field::Content.matches(&format!(r"\A{PLACEHOLDER}.*\z"));
    Condition::all([condition, hidden.negated(), skipped.negated()])
}
