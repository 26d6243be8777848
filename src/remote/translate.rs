//! From a query to what a server is asked. Zoekt only narrows the files down: every term and filter
//! is tested again on the copies, so what it can't test costs a wider question and nothing else.

use regex_syntax::ParserBuilder;

use super::condition::{Condition, Field, Side};
use super::regex::{Writer, escape};
use super::spelling::{self, MIN_MISSPELT_CHARS};
use crate::query::{Expr, Filter, Form, PathPattern, Query, Role, Settings, Term};
use crate::syntax::Language;
use crate::text::is_word_char;
use crate::walk::Traits;

/// From this length, a word has near spellings in local files.
const MIN_LOCALLY_MISSPELT_CHARS: usize = 4;

/// Queries in Zoekt's language. A server sends only its best files for each, by a ranking of its
/// own, so the narrower ones go first, for the files that forage would rank highest.
#[derive(Debug)]
pub struct Questions {
    pub usual: Vec<String>,
    /// For when those find nothing.
    pub last_resorts: Vec<String>,
    /// What a reader who gets no results should know.
    pub shortcoming: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Whole,
    Anywhere,
    Misspelt,
}

#[derive(Clone, Copy)]
struct Translator<'a> {
    settings: &'a Settings,
    fit: Fit,
    /// A server has symbols only if it was indexed with ctags.
    trusts_symbols: bool,
}

impl Questions {
    /// The error says why a server can't be asked.
    pub fn of(query: &Query) -> Result<Questions, &'static str> {
        let Some(expr) = &query.expr else {
            return Err("can't be searched by value: or op: alone; add a word or a file:");
        };
        let condition = |fit, trusts_symbols| {
            let translator = Translator {
                settings: &query.settings,
                fit,
                trusts_symbols,
            };
            translator.expr(expr, Side::Wide)
        };
        let names = names(expr);
        let (whole, anywhere) = (condition(Fit::Whole, true), condition(Fit::Anywhere, true));
        let with = |narrower| Condition::all([anywhere.clone(), narrower]);
        let together = spelling::side_by_side(&names);
        let defined = || with(Field::Symbol.matches(&format!("^_*{together}_*$")));
        let adjacent = || with(Field::Content.matches(&together));
        let usual = [
            (!names.is_empty()).then(defined),
            (names.len() > 1).then(adjacent),
            Some(whole),
            Some(anywhere.clone()),
        ];
        let last_resorts = [
            condition(Fit::Whole, false),
            condition(Fit::Anywhere, false),
            condition(Fit::Misspelt, false),
        ];

        let mut asked = Vec::new();
        let mut write = |condition| {
            let visible = Condition::all([condition, Field::Path.matches(r"(?:^|/)\.").negated()]);
            let text = visible.query(query.settings.matches_case)?;
            (!asked.contains(&text)).then(|| {
                asked.push(text.clone());
                text
            })
        };
        let too_short = MIN_LOCALLY_MISSPELT_CHARS..MIN_MISSPELT_CHARS;
        let is_too_short = |name: &&str| too_short.contains(&name.chars().count());
        Ok(Questions {
            usual: usual.into_iter().flatten().filter_map(&mut write).collect(),
            last_resorts: last_resorts.into_iter().filter_map(write).collect(),
            shortcoming: names.iter().any(is_too_short).then(|| {
                format!("servers find near spellings only from {MIN_MISSPELT_CHARS} characters")
            }),
        })
    }
}

impl Translator<'_> {
    fn expr(self, expr: &Expr, side: Side) -> Condition {
        match expr {
            Expr::And(all) => Condition::all(all.iter().map(|it| self.expr(it, side))),
            Expr::Or(all) => Condition::any(all.iter().map(|it| self.expr(it, side))),
            Expr::Not(inner) => self.expr(inner, side.opposite()).negated(),
            Expr::Term(term) if side == Side::Wide => self.wanted(term),
            Expr::Term(term) => self.negated(term),
            Expr::Filter(Filter::Repo(pattern)) => {
                let regex = self.regex(pattern.regex.as_str(), self.settings.matches_case, side);
                regex.map_or(side.unknown(), |regex| self.repository(&regex))
            }
            Expr::Filter(Filter::File(pattern)) => self.file(pattern, side),
            Expr::Filter(Filter::Language(language)) => self.language(*language, side),
            // The text may say so where the path does not.
            Expr::Filter(Filter::Is(Traits::GENERATED)) if side == Side::Wide => side.unknown(),
            Expr::Filter(Filter::Is(traits)) => self.path(traits.path_regex(), true, side),
        }
    }

    fn wanted(self, term: &Term) -> Condition {
        let text = term.text.as_str();
        let is_symbol = term.role == Role::Definition && self.trusts_symbols;
        let field = match term.role {
            _ if is_symbol => Field::Symbol,
            Role::Any if matches!(term.form, Form::Word | Form::Literal) => Field::ContentOrPath,
            _ => Field::Content,
        };
        let spellings = || match self.settings.matches_case {
            true => escape(text),
            false if self.fit == Fit::Misspelt => spelling::misspelt(text),
            false => spelling::reworded(text),
        };
        match (&term.form, qualified(term)) {
            (Form::Word, _) if self.fit == Fit::Whole => {
                field.matches(&spelling::whole(&spellings(), text))
            }
            (Form::Word, _) => field.matches(&spellings()),
            (Form::Spelling, _) => field.matches(&spelling::whole(&escape(text), text)),
            (Form::Literal, Some((owner, name))) if is_symbol || self.fit != Fit::Whole => {
                let name = field.matches(&spelling::whole(&escape(name), name));
                let member = Condition::all([Field::ContentOrPath.matches(&escape(owner)), name]);
                Condition::any([field.matches(&escape(text)), member])
            }
            (Form::Literal | Form::Phrase, _) => field.matches(&escape(text)),
            (Form::Regex(pattern), _) => {
                let regex = self.writer(Side::Wide).write(&pattern.hir);
                regex.map_or(Condition::Always, |regex| self.safely(field, &regex))
            }
        }
    }

    fn negated(self, term: &Term) -> Condition {
        let is_anywhere = term.role == Role::Any && self.settings.zones.is_empty();
        let regex = match &term.form {
            _ if !is_anywhere => None,
            Form::Spelling if !self.settings.matches_case => None,
            Form::Word | Form::Spelling => Some(spelling::surely_whole(&term.text)),
            Form::Literal | Form::Phrase => Some(escape(&term.text)),
            // Here a class such as `\s` stops at the end of a line, and there it would not.
            Form::Regex(pattern) if has_class_with_line_break(&pattern.hir) => None,
            Form::Regex(pattern) => self.writer(Side::Narrow).write(&pattern.hir),
        };
        regex.map_or(Condition::Never, |it| self.safely(Field::Content, &it))
    }

    /// A piece of a path may start in the repository's name.
    fn file(self, pattern: &PathPattern, side: Side) -> Condition {
        let (typed, matches_case) = (&pattern.typed, self.settings.matches_case);
        let source = pattern.regex.as_str();
        let is_piece =
            PathPattern::piece(typed, matches_case).is_ok_and(|it| it.regex.as_str() == source);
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
        Condition::any(extensions.chain(names).map(|it| Field::Path.matches(&it)))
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
        self.writer(side).write(&parser.build().parse(source).ok()?)
    }

    fn writer(self, side: Side) -> Writer {
        Writer {
            side,
            matches_case: self.settings.matches_case,
        }
    }
}

/// The names that every result must hold, and whose definition would be the best result.
fn names(expr: &Expr) -> Vec<&str> {
    match expr {
        Expr::And(all) => all.iter().flat_map(names).collect(),
        Expr::Term(term) if term.role != Role::Use => match term.form {
            Form::Word | Form::Spelling => vec![&term.text],
            _ => Vec::from_iter(qualified(term).map(|(_, name)| name)),
        },
        _ => Vec::new(),
    }
}

/// The last two words of `sync.Cond` or `Pass::run`.
fn qualified(term: &Term) -> Option<(&str, &str)> {
    let is_name = |c| is_word_char(c) || c == '.';
    let is_qualified =
        matches!(term.form, Form::Literal) && term.text.replace("::", ".").chars().all(is_name);
    let mut words = term.text.rsplit(['.', ':']).filter(|word| !word.is_empty());
    let name = words.next().filter(|_| is_qualified)?;
    Some((words.next()?, name))
}

fn has_class_with_line_break(hir: &regex_syntax::hir::Hir) -> bool {
    use regex_syntax::hir::{Class, HirKind};
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .any(|it| (it.start()..=it.end()).contains(&'\n')),
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .any(|it| (it.start()..=it.end()).contains(&b'\n')),
        other => other.subs().iter().any(has_class_with_line_break),
    }
}
