//! `ref:` with a qualified name: the uses of that very thing, as the resolver finds them.

use std::path::Path;
use std::sync::{Arc, Weak};

use bstr::ByteSlice;

use crate::corpus::Corpus;
use crate::engine::Engine;
use crate::engine::navigation::{Error, Site, Subject};
use crate::query::{Query, Use, Uses};
use crate::search::{Finding, Lookup, MatchKind, MatchTier};
use crate::sort::MergeSort;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Cancelled, is_word_char};

/// The latest name, which the count and the preview of its search ask for again.
pub struct ResolvedName {
    name: String,
    corpus: Weak<Corpus>,
    /// `None` if the roots don't define it.
    uses: Option<Arc<Uses>>,
}

pub struct ByUse(pub Arc<Uses>);

impl Engine {
    /// The query with the uses of its qualified name in place of that. A name that the roots don't
    /// define, such as `fmt.Println` or `self.count`, stays text.
    pub(in crate::engine) fn with_uses(
        self: &Arc<Self>,
        query: &Query,
        cancel: &Cancel,
    ) -> Result<Query, Cancelled> {
        let name = query.qualified_use();
        let Some((name, subject)) = name.and_then(|name| Some((name, Subject::of_name(name)?)))
        else {
            return Ok(query.clone());
        };
        let corpus = Arc::downgrade(&self.corpus());
        let is_current = |known: &&ResolvedName| known.name == name && known.corpus.ptr_eq(&corpus);
        let known = self
            .resolved
            .lock()
            .as_ref()
            .filter(is_current)
            .map(|known| known.uses.clone());
        let uses = match known.map_or_else(|| self.find_uses(&subject, cancel), Ok) {
            Ok(uses) => uses,
            Err(Error::Cancelled(cancelled)) => return Err(cancelled),
            Err(error) => {
                let notes = vec![error.to_string()];
                return Ok(query.with_uses(Arc::new(Uses {
                    notes,
                    is_incomplete: true,
                    ..Uses::default()
                })));
            }
        };
        let resolved = uses
            .clone()
            .map_or_else(|| query.clone(), |uses| query.with_uses(uses));
        let is_sound = uses.iter().all(|uses| !uses.is_incomplete);
        *self.resolved.lock() = is_sound.then(|| ResolvedName {
            name: name.into(),
            corpus,
            uses,
        });
        Ok(resolved)
    }

    /// [`Engine::with_uses`], if a search has just done the work.
    pub(in crate::engine) fn with_known_uses(&self, query: &Query) -> Option<Query> {
        let known = self.resolved.lock();
        let known = known
            .as_ref()
            .filter(|known| Some(&*known.name) == query.qualified_use())?;
        Some(query.with_uses(known.uses.clone()?))
    }

    fn find_uses(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Option<Arc<Uses>>, Error> {
        if self.definition(subject, cancel)?.sites.is_empty() {
            return Ok(None);
        }
        let answer = self.uses(subject, false, cancel, &mut |_| {})?;
        let mut uses = Uses {
            notes: answer.notes,
            is_incomplete: answer.is_incomplete,
            ..Uses::default()
        };
        for site in answer.sites {
            let note = site.labels();
            let Site {
                place,
                line,
                column,
                name,
                is_certain,
                ..
            } = site;
            uses.by_file.entry(place.absolute).or_default().push(Use {
                line,
                column,
                name,
                is_certain,
                note,
            });
        }
        uses.by_file
            .values_mut()
            .for_each(|all| all.merge_sort_by_key(|used| (used.line, used.column)));
        Ok(Some(Arc::new(uses)))
    }
}

impl Lookup for ByUse {
    fn kind(&self) -> MatchKind {
        MatchKind::Exact
    }

    fn covers(&self, _: Language) -> bool {
        false
    }

    /// An import may have given it other names.
    fn terms(&self) -> Vec<&str> {
        let all = self.0.by_file.values().flatten();
        let mut words: Vec<_> = all
            .filter_map(|used| {
                used.name
                    .split(|c| !is_word_char(c))
                    .find(|word| !word.is_empty())
            })
            .collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    fn estimate(&self, _: usize, _: &[u8], path: &Path) -> Option<i8> {
        self.0.by_file.contains_key(path).then_some(0)
    }

    fn find(&self, path: &Path, document: &Document, _: &Cancel) -> Vec<Finding> {
        let finding = |used: &Use| {
            let (within, ..) = document
                .line(used.line)
                .char_indices()
                .nth(used.column - 1)?;
            let start = document.span_of(used.line).start + within;
            // The file may have changed since.
            document.text[start..]
                .starts_with(used.name.as_bytes())
                .then(|| Finding {
                    span: start..start + used.name.len(),
                    tier: if used.is_certain {
                        MatchTier::Whole
                    } else {
                        MatchTier::Part
                    },
                    points: 0,
                    note: used.note.clone(),
                })
        };
        self.0
            .by_file
            .get(path)
            .into_iter()
            .flatten()
            .filter_map(finding)
            .collect()
    }
}
