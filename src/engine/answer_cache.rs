//! What has been worked out about names, for as long as the files stay as they are.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::corpus::Corpus;
use crate::resolve::{Answer, Learnt, Subject};
use crate::walk::{FileStat, Timestamp};

/// A change to a manifest that no index covers, such as a build's, is seen after this long.
const LIFETIME: Duration = Duration::from_secs(120);

/// Some 30 MB. The latest answer stays whatever its length, since its next page may be wanted.
const MAX_SITES: usize = 40_000;
const MAX_ANSWERS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerKind {
    Uses { lists_all: bool },
    Callers,
    Callees,
    Implementations,
}

#[derive(Default)]
pub struct AnswerCache {
    of: Option<(Weak<Corpus>, Instant)>,
    /// A lookup takes one while it runs, and puts it back only if it went well.
    pub learnt: Vec<Learnt>,
    /// The oldest first.
    answers: Vec<CachedAnswer>,
}

struct CachedAnswer {
    kind: AnswerKind,
    subject: Subject,
    /// The file that the place is in may have changed a moment ago, or be in no index.
    stat: Option<FileStat>,
    answer: Answer,
}

impl AnswerCache {
    /// Forgets everything, unless it is about this corpus.
    pub fn about(&mut self, corpus: &Arc<Corpus>) -> &mut AnswerCache {
        let is_current = self.of.as_ref().is_some_and(|(own, since)| {
            own.as_ptr() == Arc::as_ptr(corpus) && since.elapsed() < LIFETIME
        });
        if !is_current {
            *self = AnswerCache {
                of: Some((Arc::downgrade(corpus), Instant::now())),
                ..AnswerCache::default()
            };
        }
        self
    }

    pub fn answer(&self, kind: AnswerKind, subject: &Subject) -> Option<Answer> {
        let kept = self
            .answers
            .iter()
            .rfind(|kept| kept.kind == kind && kept.subject == *subject)?;
        let is_current = kept
            .stat
            .is_none_or(|then| stat_of(subject).is_some_and(|now| then.is_valid_for(&now)));
        is_current.then(|| kept.answer.clone())
    }

    /// `stat` is from before the answer was worked out.
    pub fn keep(
        &mut self,
        kind: AnswerKind,
        subject: &Subject,
        stat: Option<FileStat>,
        answer: &Answer,
    ) {
        let mut room = MAX_SITES.saturating_sub(answer.sites.len());
        let fits = |kept: &&CachedAnswer| {
            room.checked_sub(kept.answer.sites.len())
                .inspect(|rest| room = *rest)
                .is_some()
        };
        let staying = self
            .answers
            .iter()
            .rev()
            .take(MAX_ANSWERS)
            .take_while(fits)
            .count();
        self.answers.drain(..self.answers.len() - staying);
        self.answers.push(CachedAnswer {
            kind,
            subject: subject.clone(),
            stat,
            answer: answer.clone(),
        });
    }
}

pub fn stat_of(subject: &Subject) -> Option<FileStat> {
    let now = Timestamp::now();
    match subject {
        Subject::At { path, .. } => FileStat::at(path).map(|stat| stat.as_of(now)),
        Subject::Named(_) => None,
    }
}
