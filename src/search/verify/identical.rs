//! Lets a file take its matches, unread, from an identical one that was read a moment ago.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{FileMatches, VerifiedFile};
use crate::corpus::FileRef;
use crate::search::context::OpenFile;
use crate::search::plan::{MatchTier, Plan};

/// Identical files have much the same estimate, so they come close together.
const KEPT_FILES: usize = 48;

/// The text of each is held, outside the budget for documents.
const MAX_TEXT_BYTES: usize = 256 << 10;

/// How a file matches.
pub struct Verdict {
    pub file: VerifiedFile,
    pub matches: FileMatches,
    /// The last tier that was looked for.
    pub max_tier: MatchTier,
}

/// The latest files of one search.
#[derive(Default)]
pub struct IdenticalFiles(Mutex<VecDeque<Original>>);

#[derive(Clone)]
struct Original {
    hash: u64,
    at: FileRef,
    tier: MatchTier,
    /// The inner `None` is a verdict that is not to be shared.
    verdict: Arc<OnceLock<Option<Arc<Verdict>>>>,
}

impl IdenticalFiles {
    /// What `read` makes of a file that is expected in `tier`, or made of an identical one.
    pub fn verdict(
        &self,
        open: &OpenFile,
        plan: &Plan,
        tier: MatchTier,
        read: impl Fn() -> Option<Verdict>,
    ) -> Option<Arc<Verdict>> {
        let read = || read().map(Arc::new);
        let corpus = open.corpus();
        let segment = &corpus.segments[open.at.segment as usize].segment;
        // Damage is left for the next lookup to report.
        let Ok(hash) = segment.content_hash(open.at.file as usize) else {
            return read();
        };
        let original = self.original(hash, open.at, tier);
        let is_alike = original.at == open.at
            || (plan.sees_alike(&corpus.file(original.at), &open.file)
                && corpus.is_as_indexed(original.at)
                && corpus.is_as_indexed(open.at));
        if !is_alike {
            return read();
        }
        // Whichever of them comes first reads, and the others wait for it.
        let mut own = None;
        let shared = original.verdict.get_or_init(|| {
            let verdict = own.insert(read()).clone()?;
            let is_small = verdict.matches.document.text.len() <= MAX_TEXT_BYTES;
            (is_small && !open.is_cut_short()).then_some(verdict)
        });
        own.unwrap_or_else(|| shared.clone().or_else(read))
    }

    /// The first file with this text, which may be this very one.
    fn original(&self, hash: u64, at: FileRef, tier: MatchTier) -> Original {
        let mut latest = self.0.lock();
        let known = (latest.iter()).position(|known| known.hash == hash && known.tier == tier);
        let original = known.and_then(|index| latest.remove(index));
        let original = original.unwrap_or_else(|| Original {
            hash,
            at,
            tier,
            verdict: Arc::default(),
        });
        latest.truncate(KEPT_FILES - 1);
        latest.push_front(original.clone());
        original
    }
}
