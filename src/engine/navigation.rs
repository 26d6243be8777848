//! Definitions, uses, callers, callees and implementations of a name.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::Engine;
use super::answer_cache::{AnswerKind, stat_of};
pub use super::site_filter::SiteFilter;
use crate::insight::condition_of;
use crate::resolve::{self, Workspace};
pub use crate::resolve::{Answer, Chains, Error, Kinship, Role, Signature, Site, Subject};
use crate::search::Interrupt;
use crate::text::Cancel;

/// How many functions one tree of callers is unfolded from.
const MAX_UNFOLDED: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    Callers,
    Callees,
}

/// Each finds files by the indexes as they stand. An answer is kept until those change.
impl Engine {
    /// Where the name is defined, the best first. Where inference stops, the sites are namesakes
    /// that are not certain.
    pub fn definition(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        self.navigate(cancel, |workspace| {
            resolve::installed_definition(
                workspace,
                subject,
                resolve::definition(workspace, subject)?,
            )
        })
    }

    /// Every use of that very thing, without its definition. `report` is given each batch of
    /// certain ones as it is found, the nearest first. The answer starts with those again, in the
    /// same order, and goes on to the undecided ones. With `lists_all`, the word's other occurrences follow.
    pub fn uses(
        self: &Arc<Self>,
        subject: &Subject,
        lists_all: bool,
        cancel: &Cancel,
        report: &mut dyn FnMut(&[Site]),
    ) -> Result<Answer, Error> {
        // After the repair of an index the search starts again, and finds the same uses first.
        let mut reported = 0;
        self.answer(
            AnswerKind::Uses { lists_all },
            subject,
            cancel,
            |workspace| {
                let mut found = 0;
                resolve::uses(workspace, subject, lists_all, &mut |batch| {
                    let new = &batch[batch.len().min(reported - found)..];
                    found += batch.len();
                    reported += new.len();
                    if !new.is_empty() {
                        report(new);
                    }
                })
            },
        )
    }

    /// The calls of the function that is named at the place, or else of the one around it. To go
    /// up a level, ask again with a site's [`Site::function`].
    pub fn callers(self: &Arc<Self>, subject: &Subject, cancel: &Cancel) -> Result<Answer, Error> {
        self.answer(AnswerKind::Callers, subject, cancel, |workspace| {
            resolve::callers(workspace, subject)
        })
    }

    /// The calls in that function, in the order of its source. For a member of an interface or a
    /// pointer, what it may run. To go down a level, ask again with a site's [`Site::function`].
    pub fn callees(self: &Arc<Self>, subject: &Subject, cancel: &Cancel) -> Result<Answer, Error> {
        self.answer(AnswerKind::Callees, subject, cancel, |workspace| {
            resolve::callees(workspace, subject)
        })
    }

    /// Fills in the condition of a callee, which takes a parse of its whole file.
    pub fn with_condition(&self, mut site: Site, cancel: &Cancel) -> Site {
        if let Some(callee) = site.callee.as_mut().filter(|_| site.role.is_some()) {
            let document = self.files.whole(&site.place.absolute).ok();
            callee.condition =
                document.and_then(|document| condition_of(&document, site.line, cancel));
        }
        site
    }

    /// `progress` is told how many functions have been looked at.
    pub fn chains(
        self: &Arc<Self>,
        from: &Subject,
        to: &Subject,
        cancel: &Cancel,
        progress: &dyn Fn(usize),
    ) -> Result<Chains, Error> {
        self.navigate(cancel, |workspace| {
            resolve::chains(workspace, from, to, progress)
        })
    }

    /// For a method: what it implements and, with `takes_fellows`, what else does.
    pub fn relatives(
        self: &Arc<Self>,
        subject: &Subject,
        takes_fellows: bool,
        cancel: &Cancel,
    ) -> Result<Vec<Site>, Error> {
        self.navigate(cancel, |workspace| {
            resolve::relatives(workspace, subject, takes_fellows)
        })
    }

    /// Shows `visit` each call and its level, from 1 to `depth`, until that returns false. A function's
    /// own calls follow its first row only, which also ends recursion. The answer has the first level.
    pub fn call_tree(
        self: &Arc<Self>,
        calls: Calls,
        subject: &Subject,
        depth: usize,
        filter: &SiteFilter,
        cancel: &Cancel,
        visit: &mut dyn FnMut(&Site, usize) -> bool,
    ) -> Result<Answer, Error> {
        let level_of = |function: &Subject| match calls {
            Calls::Callers => self.callers(function, cancel),
            Calls::Callees => self.callees(function, cancel),
        };
        let mut top = filter.apply(level_of(subject)?);
        let mut pending: Vec<_> = top
            .sites
            .iter()
            .rev()
            .map(|site| (site.clone(), 1))
            .collect();
        let mut unfolded = HashSet::new();
        while let Some((site, level)) = pending.pop().filter(|(site, level)| visit(site, *level)) {
            let is_new = |subject: &Subject| {
                level < depth && unfolded.insert(subject.clone()) && unfolded.len() <= MAX_UNFOLDED
            };
            if let Some(function) = site.function.filter(is_new) {
                let above = filter.apply(level_of(&function)?);
                if above.is_incomplete && !top.is_incomplete {
                    top.is_incomplete = true;
                    top.notes.extend(above.notes);
                }
                // What follows from a guess is no more certain than it is.
                let below = |other: Site| Site {
                    is_certain: other.is_certain && site.is_certain,
                    ..other
                };
                pending.extend(
                    above
                        .sites
                        .into_iter()
                        .rev()
                        .map(|site| (below(site), level + 1)),
                );
            }
        }
        if unfolded.len() > MAX_UNFOLDED {
            top.notes.push(format!(
                "the tree is cut: only {MAX_UNFOLDED} functions were unfolded"
            ));
        }
        Ok(top)
    }

    /// What implements, extends, overrides or is assigned to it.
    pub fn implementations(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        self.answer(AnswerKind::Implementations, subject, cancel, |workspace| {
            resolve::implementations(workspace, subject)
        })
    }

    /// The head and the first doc sentence of the name's best definition, if it has one.
    pub fn signature(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Option<Signature>, Error> {
        self.navigate(cancel, |workspace| resolve::signature(workspace, subject))
    }

    fn answer(
        self: &Arc<Self>,
        kind: AnswerKind,
        subject: &Subject,
        cancel: &Cancel,
        ask: impl FnMut(&Workspace) -> Result<Answer, Error>,
    ) -> Result<Answer, Error> {
        cancel.check()?;
        let corpus = self.corpus();
        if let Some(answer) = self.answers.lock().about(&corpus).answer(kind, subject) {
            return Ok(answer);
        }
        let stat = stat_of(subject);
        let answer = self.navigate(cancel, ask)?;
        if !answer.is_incomplete && Arc::ptr_eq(&corpus, &self.corpus()) {
            self.answers
                .lock()
                .about(&corpus)
                .keep(kind, subject, stat, &answer);
        }
        Ok(answer)
    }

    pub(super) fn navigate<T>(
        self: &Arc<Self>,
        cancel: &Cancel,
        mut ask: impl FnMut(&Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let repaired = self.with_repairs(cancel, |corpus| {
            let learnt = self
                .answers
                .lock()
                .about(corpus)
                .learnt
                .pop()
                .unwrap_or_default();
            let reach = self.reach();
            let workspace = Workspace::new(corpus, &self.files, &reach, &learnt, cancel);
            let outcome = ask(&workspace);
            if workspace.is_sound() {
                self.answers.lock().about(corpus).learnt.push(learnt);
            }
            match outcome {
                Err(Error::Corrupt(corruption)) => Err(corruption.into()),
                settled => Ok(settled),
            }
        });
        repaired.unwrap_or_else(|interrupt| match interrupt {
            Interrupt::Cancelled(cancelled) => Err(cancelled.into()),
            Interrupt::Corrupt(corruption) => Err(corruption.into()),
        })
    }
}

impl Site {
    /// Such as `guess call in Server.Serve`; perhaps empty. It is also the note of a `ref:` hit.
    pub fn labels(&self) -> String {
        let within = self.within.as_ref().map(|name| format!("in {name}"));
        let through = self
            .through
            .as_ref()
            .map(|member| format!("through {member}"));
        let labels = [
            (!self.is_certain).then_some("guess"),
            self.is_installed.then_some("installed"),
            self.role.map(Role::name),
            within.as_deref(),
            through.as_deref(),
        ];
        labels.into_iter().flatten().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;

    /// An engine over one file, and the place of the last occurrence of a word in it.
    fn at_last(word: &str, name: &str, text: &str) -> (tempfile::TempDir, Arc<Engine>, Subject) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let engine = Engine::open(&[folder.path().into()], Options { cache: None }).unwrap();
        engine.refresh(&|_| {});
        let before: Vec<_> = text[..text.rfind(word).unwrap()].split('\n').collect();
        let line = before.len();
        let column = before[before.len() - 1].len() + 1;
        (folder, Arc::new(engine), Subject::At { path, line, column })
    }

    #[test]
    fn a_signature_is_the_head_and_the_first_sentence() {
        for (name, text, head, summary) in [
            (
                "a.go",
                "package a\n\n// Other.\n\n// run starts\n// it. Then more.\nfunc run(\n\tn int, // count\n) any {\n\treturn run(n)\n}\n",
                "func run(n int) any",
                Some("run starts it."),
            ),
            (
                "a.go",
                "package a\n\ntype T struct {\n\trun bool // is it on\n}\n\nvar _ = T{}.run\n",
                "run bool",
                Some("is it on"),
            ),
            (
                "a.py",
                "def run(n: int) -> str:\n    \"\"\"Start it.\n\n    More.\"\"\"\nrun(1)\n",
                "def run(n: int) -> str",
                Some("Start it."),
            ),
            (
                "a.rs",
                "/// Starts it\n#[inline]\npub fn run() {}\nfn b() { run() }\n",
                "pub fn run()",
                Some("Starts it"),
            ),
            (
                "a.c",
                "/**\n * Starts it.\n */\nstatic int\nrun(void)\n{\n\treturn run();\n}\n",
                "static int run(void)",
                Some("Starts it."),
            ),
            (
                "a.ts",
                "// Not this.\nfunction f(a: A, run: B) { run }\n",
                "run: B",
                None,
            ),
        ] {
            let (_folder, engine, subject) = at_last("run", name, text);
            let found = engine
                .signature(&subject, &Cancel::default())
                .unwrap()
                .unwrap();
            assert_eq!((&*found.text, found.summary.as_deref()), (head, summary));
        }
    }

    #[test]
    fn a_cancelled_question_has_no_answer_and_spoils_no_later_one() {
        let (_folder, engine, subject) = at_last("run", "a.py", "def run(): ...\nrun()\n");
        let cancel = Cancel::default();
        let mut reported = Vec::new();
        cancel.cancel();
        assert!(matches!(
            engine.definition(&subject, &cancel),
            Err(Error::Cancelled(_))
        ));
        let answer = engine.uses(&subject, false, &Cancel::default(), &mut |sites| {
            reported.extend_from_slice(sites)
        });
        assert_eq!(reported.len(), 1);
        assert_eq!(answer.unwrap().sites, reported);
    }
}
