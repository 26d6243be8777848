//! Reads what one segment's postings say of one term.

use bstr::ByteSlice;

use super::Lookup;
use super::corpus::Shelf;
use super::evidence::Evidence;
use super::fit::{Fit, Level, Naming, Sighting};
use super::literal::{Literal, Qualified};
use super::plan::{Matcher, Plan, REGEX_FIT, Term};
use super::word::{Tolerance, WordMatcher};
use crate::index::{Damage, Edges, FileId, Mention, Postings, Requirement, Standing};
use crate::query::Role;
use crate::syntax::DefinitionKind;
use crate::text::Cancel;

pub struct Gatherer<'a> {
    pub plan: &'a Plan,
    pub term: &'a Term,
    pub shelf: &'a Shelf,
    pub cancel: &'a Cancel,
}

impl Gatherer<'_> {
    /// Adds the matches of one level. Doing so twice does no harm, so a cancelled call can be redone.
    pub fn gather(&self, level: Level, evidence: &mut Evidence) -> Result<(), Damage> {
        match &self.term.matcher {
            Matcher::Word(matcher) => self.words(matcher, level, evidence),
            Matcher::Literal(literal) => self.literal(literal, level, evidence),
            _ if level > Level::Whole => Ok(()),
            Matcher::Regex(pattern) => {
                let requirement = Requirement::of(&pattern.hir, Edges::default());
                self.admit(&requirement, |file, standing| {
                    evidence
                        .entry(self.shelf, file)
                        .see_in_text(Sighting::once(REGEX_FIT, standing));
                })
            }
            Matcher::Lookup(lookup) => self.lookup(lookup.as_ref(), evidence),
        }
    }

    /// Calls `visit` with each mention of each word that matches at just this level.
    pub fn mentions(
        &self,
        matcher: &WordMatcher,
        level: Level,
        mut visit: impl FnMut(&[u8], Fit, FileId, Mention),
    ) -> Result<(), Damage> {
        let mut key = Vec::new();
        let mut on_word =
            |word: &[u8], postings: Postings| match matcher.fit_likely(word, level, &mut key) {
                Some((fit, _)) if fit.level == level => postings.for_each(|file, mention| {
                    if self.shelf.files.contains(file) {
                        visit(word, fit, file, mention);
                    }
                }),
                _ => Ok(()),
            };
        for probe in matcher.probes(level) {
            self.shelf.segment.scan(probe, self.cancel, &mut on_word)?;
        }
        Ok(())
    }

    /// The best standing of a mention in the text that the query allows.
    #[inline]
    pub fn standing(&self, mention: Mention) -> Option<Standing> {
        let settings = &self.plan.settings;
        let standing =
            mention.standing(|context| settings.zones.is_empty() || settings.allows(context))?;
        // A file that defines a word may well use it too.
        let may_be_used = self.term.role == Role::Use && standing.definition().is_some();
        let standing = if may_be_used { Standing::Use } else { standing };
        self.term.accepts(standing).then_some(standing)
    }

    fn words(
        &self,
        matcher: &WordMatcher,
        level: Level,
        evidence: &mut Evidence,
    ) -> Result<(), Damage> {
        let shelf = self.shelf;
        self.mentions(matcher, level, |word, fit, file, mention| {
            if let Some(standing) = self.standing(mention) {
                evidence.entry(shelf, file).see_in_text(Sighting {
                    fit,
                    standing,
                    count: mention.count(),
                    spelling: if level == Level::Typo {
                        spelling_of(word)
                    } else {
                        0
                    },
                });
            } else if let Some(role) = mention.path_role().filter(|_| self.term.counts_in_path) {
                // The folders above the root are no part of a file's path.
                let is_below_root = || {
                    let mut is_there = false;
                    crate::index::for_each_path_word(shelf.file(file).path, |own, _| {
                        is_there |= own == word
                    });
                    is_there
                };
                if shelf.scope_bytes == 0 || is_below_root() {
                    evidence
                        .entry(shelf, file)
                        .see_in_path(fit, Naming::Word(role));
                }
            }
        })
    }

    fn literal(
        &self,
        literal: &Literal,
        level: Level,
        evidence: &mut Evidence,
    ) -> Result<(), Damage> {
        let Some(requirement) = literal.requirement(level) else {
            return Ok(());
        };
        self.admit(&requirement, |file, standing| {
            let presence = evidence.entry(self.shelf, file);
            // That one of its words is defined somewhere in the file says little of the whole.
            let is_one_word = !matches!(requirement, Requirement::All(_));
            let standing = if is_one_word {
                standing
            } else {
                standing.min(Standing::Use)
            };
            presence.see_in_text(Sighting::once(literal.best_fit(level), standing));
            if self.term.counts_in_path {
                presence.path = literal.in_path(self.shelf.file(file).path);
            }
        })?;
        match &literal.qualified {
            Some(qualified) if level == Level::Whole => self.qualified(qualified, evidence),
            _ => Ok(()),
        }
    }

    fn qualified(&self, qualified: &Qualified, evidence: &mut Evidence) -> Result<(), Damage> {
        let matcher = |word| WordMatcher::new(word, Tolerance::Whole, false);
        let (mut mentioning, mut owning) = (self.shelf.no_files(), self.shelf.no_files());
        self.mentions(
            &matcher(&qualified.owner),
            Level::Whole,
            |_, _, file, mention| {
                mentioning.insert(file);
                let defines = mention.standing(|_| true).and_then(Standing::definition);
                if defines == Some(DefinitionKind::Type) || mention.path_role().is_some() {
                    owning.insert(file);
                }
            },
        )?;
        self.mentions(
            &matcher(&qualified.name),
            Level::Whole,
            |_, _, file, mention| {
                let standing = mention
                    .standing(|_| true)
                    .filter(|standing| standing.definition().is_some());
                if let Some(standing) = standing.filter(|_| mentioning.contains(file)) {
                    let points = if owning.contains(file) {
                        Qualified::FIT.points
                    } else {
                        -Qualified::FIT.points
                    };
                    let fit = Fit {
                        points,
                        ..Qualified::FIT
                    };
                    evidence
                        .entry(self.shelf, file)
                        .see_in_text(Sighting::once(fit, standing));
                }
            },
        )
    }

    fn lookup(&self, lookup: &dyn Lookup, evidence: &mut Evidence) -> Result<(), Damage> {
        let (shelf, level, kind) = (self.shelf, Level::Whole, lookup.kind());
        let mut see = |file, points, standing| {
            let sighting = Sighting::once(
                Fit {
                    level,
                    kind,
                    points,
                },
                standing,
            );
            evidence.entry(shelf, file).see_in_text(sighting);
        };
        for file in shelf
            .files
            .ones()
            .filter(|&file| lookup.covers(shelf.file(file).language))
        {
            see(file, 0, Standing::Defined(DefinitionKind::Constant));
        }
        lookup
            .clues()
            .into_iter()
            .enumerate()
            .try_for_each(|(clue, word)| {
                let matcher = WordMatcher::new(word, Tolerance::Whole, false);
                self.mentions(&matcher, level, |word, _, file, mention| {
                    let promise = lookup.promise(clue, word, &shelf.file(file).absolute());
                    if let Some((points, standing)) = promise.zip(mention.standing(|_| true)) {
                        see(file, points, standing);
                    }
                })
            })
    }

    fn admit(
        &self,
        requirement: &Requirement,
        mut visit: impl FnMut(FileId, Standing),
    ) -> Result<(), Damage> {
        let admitted = requirement.admitted(&self.shelf.segment, self.cancel)?;
        if !self.cancel.is_cancelled() {
            for file in self.shelf.files.ones() {
                admitted[file]
                    .into_iter()
                    .for_each(|standing| visit(file, standing));
            }
        }
        Ok(())
    }
}

/// The same for a word in any case or style.
fn spelling_of(word: &[u8]) -> u8 {
    let letters = word.bytes().filter(|&byte| byte != b'_');
    letters.fold(0, |hash: u8, byte| {
        hash.wrapping_mul(31)
            .wrapping_add(byte.to_ascii_lowercase())
    })
}
