//! A query made ready to run: a matcher for each term, and the logic that joins them.

mod copied_name;
mod literal;
mod lookup;
mod path;
mod quality;
mod spelling;
pub mod stem;
mod unjudged;
mod word;

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

pub use copied_name::CopiedName;
pub use literal::Literal;
pub use lookup::{Finding, Lookup};
pub use path::{Alignment, PathMatcher, Slips};
pub use quality::{BestMatch, MatchQuality, MatchTier, PathMatch, TermStats, occurrence_points};
pub use spelling::LAZY_CASE;
use unjudged::Unjudged;
pub use word::{Tolerance, WordMatcher};

use super::hit::MatchKind;
use crate::corpus::{File, Place};
use crate::index::{MAX_LOOKUP_BYTES, OccurrenceKind, for_each_path_word};
use crate::query::{self, Expr, Filter, Form, LinePattern, PathPattern, Query, Role, Settings};
use crate::sort::MergeSort;
use crate::text::{continues_word, key, parts};
use crate::walk::FileFlags;

/// More words than this are a sentence, not an identifier.
const MAX_JOINED_WORDS: usize = 10;

/// Working out a file's constants takes about half a millisecond.
pub const MAX_EVALUATED_FILES: usize = 4000;

pub struct Plan {
    pub(super) root: Node,
    pub(super) terms: Vec<Term>,
    pub(super) filters: Vec<Filter>,
    /// The term that stands for several words as one identifier.
    pub(super) joined: Option<TermId>,
    pub(super) settings: Settings,
    /// The kinds of file that the query asks for, which are therefore not ranked down.
    pub(super) requested: FileFlags,
    /// Its `file:` filters that are not negated.
    pub(super) wanted_paths: Vec<PathPattern>,
    pub(super) near: Option<Place>,
    pub unjudged: Unjudged,
}

pub(super) type TermId = usize;

pub(super) enum Node {
    Term(TermId),
    Filter(usize),
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
}

pub(super) struct Term {
    pub matcher: Matcher,
    pub role: Role,
    /// False if it is negated.
    pub is_wanted: bool,
    /// Whether a match in the path will do.
    pub counts_in_path: bool,
}

pub(super) enum Matcher {
    Word(Box<WordMatcher>),
    Literal(Box<Literal>),
    Regex(Arc<LinePattern>),
    Lookup(Box<dyn Lookup>),
}

pub(super) const REGEX_QUALITY: MatchQuality = MatchQuality {
    tier: MatchTier::Whole,
    kind: MatchKind::Regex,
    points: 0,
};

impl Node {
    /// Whether it can't hold without one of the terms that `is_chosen` accepts.
    pub fn requires_any(&self, is_chosen: &impl Fn(TermId) -> bool) -> bool {
        match self {
            Node::Term(term) => is_chosen(*term),
            Node::And(all) => all.iter().any(|node| node.requires_any(is_chosen)),
            Node::Or(choices) => choices.iter().all(|node| node.requires_any(is_chosen)),
            Node::Filter(_) | Node::Not(_) => false,
        }
    }

    /// Terms go first, since the index answers for all files at once and a filter for one.
    fn all(mut nodes: Vec<Node>) -> Node {
        nodes.merge_sort_by_key(Node::has_filter);
        Node::And(nodes)
    }

    fn has_filter(&self) -> bool {
        match self {
            Node::Term(_) => false,
            Node::Filter(_) => true,
            Node::Not(inner) => inner.has_filter(),
            Node::And(all) | Node::Or(all) => all.iter().any(Node::has_filter),
        }
    }
}

impl Plan {
    /// Results nearer to `near` come first.
    pub fn new(query: &Query, lookup: Option<Box<dyn Lookup>>, near: Option<&Place>) -> Plan {
        let mut plan = Plan {
            root: Node::Or(Vec::new()),
            terms: Vec::new(),
            filters: Vec::new(),
            joined: None,
            settings: query.settings.clone(),
            requested: FileFlags::default(),
            wanted_paths: Vec::new(),
            near: near.cloned(),
            unjudged: Unjudged::default(),
        };
        let mut all = match &query.expr {
            Some(Expr::And(clauses)) => plan.add_clauses(clauses),
            other => other.iter().map(|expr| plan.add(expr, true)).collect(),
        };
        all.extend(lookup.map(|lookup| {
            plan.push(Term {
                matcher: Matcher::Lookup(lookup),
                role: Role::Any,
                is_wanted: true,
                counts_in_path: false,
            })
        }));
        if !all.is_empty() {
            plan.root = Node::all(all);
        }
        plan
    }

    pub fn near(&self) -> Option<&Place> {
        self.near.as_ref()
    }

    /// Whether it has nothing to show but files.
    pub(super) fn lists_files(&self) -> bool {
        !self.terms.iter().any(|term| term.is_wanted)
    }

    /// The term and key of the one name that it looks for, if that is all that it does.
    pub(super) fn sole_name(&self) -> Option<(TermId, &[u8])> {
        let mut wanted = (0..self.terms.len()).filter(|&term| self.terms[term].is_wanted);
        let term = self
            .joined
            .or(wanted.next().filter(|_| wanted.next().is_none()))?;
        Some((term, self.terms[term].word()?.key()))
    }

    /// The term as it was typed, if nothing else in the query changes what it matches.
    pub(super) fn plain_word(&self, term: TermId) -> Option<&[u8]> {
        let term = &self.terms[term];
        let is_plain = term.counts_in_path && !self.settings.matches_case;
        let word = term
            .word()
            .filter(|word| word.last_tier() > MatchTier::Whole);
        word.filter(|_| is_plain).map(WordMatcher::typed)
    }

    /// Whether it works out the values of constants.
    pub(super) fn evaluates(&self) -> bool {
        matches!(self.settings.lookup, Some(query::Lookup::Value(_)))
    }

    /// Whether a file has to be parsed or evaluated to tell if it matches.
    pub(super) fn is_costly(&self) -> bool {
        let mut zones = self.settings.zones.iter();
        self.evaluates() || zones.any(|(zone, _)| !matches!(zone, query::Zone::Lexical(_)))
    }

    /// The tier at which a file with these terms matches, if it does.
    pub(super) fn tier_of(&self, file: &File, terms: &[TermStats]) -> Option<MatchTier> {
        let wanted = self
            .terms
            .iter()
            .zip(terms)
            .filter(|(term, _)| term.is_wanted);
        let own = wanted.map(|(_, stats)| stats.own_tier()).min();
        Some(
            self.evaluate(&self.root, file, terms)?
                .max(own.unwrap_or(MatchTier::Whole)),
        )
    }

    /// A hash of all but its text that decides how a file matches up to `tier`. `None` if a term looks
    /// at more than that.
    pub(super) fn view_of(&self, file: &File, tier: MatchTier) -> Option<u64> {
        let reads_only_text = |term: &Term| match &term.matcher {
            Matcher::Word(_) | Matcher::Regex(_) => true,
            Matcher::Literal(literal) => literal.name.is_none(),
            Matcher::Lookup(_) => false,
        };
        self.terms.iter().all(reads_only_text).then(|| {
            let passed: Vec<_> = self
                .filters
                .iter()
                .map(|filter| file.passes(filter))
                .collect();
            let in_path = self.in_path(file.path, tier);
            FixedState::default().hash_one((tier, file.language, passed, in_path))
        })
    }

    /// What a file's path holds of each term.
    pub(super) fn in_path(&self, path: &[u8], max_tier: MatchTier) -> Vec<TermStats> {
        let mut key = Vec::new();
        let of_term = |term: &Term| {
            let mut stats = TermStats::default();
            match &term.matcher {
                _ if !term.counts_in_path => {}
                Matcher::Word(matcher) => for_each_path_word(path, |word, role| {
                    if let Some((quality, _)) = matcher.quality(word, max_tier, &mut key) {
                        stats.record_in_path(quality, PathMatch::Word(role));
                    }
                }),
                Matcher::Literal(literal) => stats.path = literal.in_path(path),
                Matcher::Regex(_) | Matcher::Lookup(_) => {}
            }
            stats
        };
        self.terms.iter().map(of_term).collect()
    }

    fn evaluate(&self, node: &Node, file: &File, terms: &[TermStats]) -> Option<MatchTier> {
        let evaluate = |node| self.evaluate(node, file, terms);
        match node {
            Node::Term(term) => Some(terms[*term].quality()?.tier),
            Node::Filter(filter) => file
                .passes(&self.filters[*filter])
                .then_some(MatchTier::Whole),
            Node::Not(inner) => evaluate(inner).is_none().then_some(MatchTier::Whole),
            Node::Or(choices) => choices.iter().filter_map(evaluate).min(),
            Node::And(all) => all.iter().try_fold(MatchTier::Whole, |worst, node| {
                Some(worst.max(evaluate(node)?))
            }),
        }
    }

    /// The plain words among the clauses may also be met all at once, by one identifier.
    fn add_clauses(&mut self, clauses: &[Expr]) -> Vec<Node> {
        let mut words = Vec::new();
        let mut separate = Vec::new();
        let mut others = Vec::new();
        for clause in clauses {
            let node = self.add(clause, true);
            match clause {
                Expr::Term(query::Term {
                    text,
                    form: Form::Word,
                    role: Role::Any,
                }) if is_indexed(text) => {
                    words.push(text.as_str());
                    separate.push(node);
                }
                _ => others.push(node),
            }
        }
        if (2..=MAX_JOINED_WORDS).contains(&words.len())
            && !self.settings.matches_case
            && is_indexed(&words.concat())
        {
            self.joined = Some(self.terms.len());
            let joined = self.push(Term {
                matcher: Matcher::Word(WordMatcher::joining(&words).into()),
                role: Role::Any,
                is_wanted: true,
                counts_in_path: self.settings.takes_paths(),
            });
            separate = vec![Node::Or(vec![Node::And(separate), joined])];
        }
        separate.into_iter().chain(others).collect()
    }

    fn add(&mut self, expr: &Expr, is_wanted: bool) -> Node {
        let mut add_all = |all: &[Expr]| all.iter().map(|expr| self.add(expr, is_wanted)).collect();
        match expr {
            Expr::And(all) => Node::all(add_all(all)),
            Expr::Or(choices) => Node::Or(add_all(choices)),
            Expr::Not(inner) => Node::Not(Box::new(self.add(inner, !is_wanted))),
            Expr::Filter(filter) => {
                match filter {
                    Filter::Is(flags) if is_wanted => self.requested = self.requested | *flags,
                    Filter::File(pattern) if is_wanted => {
                        self.request_kinds_named_in(&pattern.typed);
                        self.wanted_paths.push(pattern.clone());
                    }
                    _ => {}
                }
                self.filters.push(filter.clone());
                Node::Filter(self.filters.len() - 1)
            }
            Expr::Term(term) => self.add_term(term, is_wanted),
        }
    }

    fn add_term(&mut self, term: &query::Term, is_wanted: bool) -> Node {
        let text = term.text.as_str();
        let matches_case = self.settings.matches_case;
        let word = |tolerance| {
            Some(Matcher::Word(
                WordMatcher::new(text, tolerance, matches_case).into(),
            ))
        };
        let literal = |is_phrase, matches_case| {
            let mut literal = Literal::new(text, is_phrase, matches_case)?;
            if let Some(name) = &mut literal.name {
                name.is_tolerant &= is_wanted && term.role == Role::Any;
            }
            Some(Matcher::Literal(literal.into()))
        };
        let matcher = match &term.form {
            Form::Word if is_indexed(text) && is_wanted => word(Tolerance::Full),
            // Leaving out whatever looks a little like a word would hide too much.
            Form::Word if is_indexed(text) => word(Tolerance::Whole),
            Form::Spelling if is_indexed(text) => word(Tolerance::None),
            Form::Spelling => literal(true, true),
            Form::Word | Form::Phrase => literal(true, matches_case),
            Form::Literal => literal(false, matches_case),
            Form::Regex(pattern) => Some(Matcher::Regex(pattern.clone())),
        };
        if is_wanted {
            self.request_kinds_named_in(text);
        }
        let is_anywhere = term.role == Role::Any && self.settings.takes_paths();
        matcher.map_or(Node::Or(Vec::new()), |matcher| {
            self.push(Term {
                matcher,
                role: term.role,
                is_wanted,
                counts_in_path: is_anywhere && matches!(term.form, Form::Word | Form::Literal),
            })
        })
    }

    fn push(&mut self, term: Term) -> Node {
        self.terms.push(term);
        Node::Term(self.terms.len() - 1)
    }

    /// Whoever types `TestParse` or `file:vendor/` is after such files.
    fn request_kinds_named_in(&mut self, text: &str) {
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            for part in parts(word.as_bytes()) {
                self.requested = self.requested | FileFlags::of_word(&key(word[part].as_bytes()));
            }
        }
    }
}

impl Term {
    pub fn accepts(&self, occurrence: OccurrenceKind) -> bool {
        match self.role {
            Role::Any => true,
            Role::Definition => occurrence.definition().is_some(),
            Role::Use => occurrence == OccurrenceKind::Use,
        }
    }

    pub fn word(&self) -> Option<&WordMatcher> {
        match &self.matcher {
            Matcher::Word(matcher) => Some(matcher),
            _ => None,
        }
    }
}

/// Whether the vocabulary can answer for a word: `__` has no key, a very long one is in pieces, and
/// one that changes script is several.
fn is_indexed(word: &str) -> bool {
    let mut neighbours = word.chars().zip(word.chars().skip(1));
    word.len() <= MAX_LOOKUP_BYTES
        && !key(word.as_bytes()).is_empty()
        && neighbours.all(|(before, after)| continues_word(before, after))
}
