//! Values for a filter that is being typed.

use std::cmp::Reverse;

use bstr::ByteSlice;
use foldhash::HashMap;

use crate::corpus::{Corpus, SegmentView};
use crate::index::{OccurrenceKind, TermQuery};
use crate::query::{FilterName, filter_text};
use crate::sort::MergeSort;
use crate::text::{Cancel, key};

const MAX_CHOICES: usize = 50;

/// Fewer letters start too many names to choose from.
const MIN_NAME_BYTES: usize = 3;

/// The values that start like `typed`, the most common first, quoted where they need to be.
pub fn completions(corpus: &Corpus, filter: FilterName, typed: &str) -> Vec<String> {
    let mut counts: HashMap<Vec<u8>, usize> = HashMap::default();
    let mut count = |value: &[u8]| match counts.get_mut(value) {
        Some(count) => *count += 1,
        None => drop(counts.insert(value.into(), 1)),
    };
    let starts_like = |value: &[u8]| {
        value
            .get(..typed.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(typed.as_bytes()))
    };
    let files = corpus
        .segments
        .iter()
        .flat_map(|view| view.files.ones().map(|file| view.file(file)));
    let known = filter.values().into_iter().chain(
        corpus
            .origins
            .iter()
            .map(|origin| &*origin.name)
            .filter(|_| filter == FilterName::Repo),
    );
    known
        .map(str::as_bytes)
        .filter(|value| starts_like(value))
        .for_each(&mut count);
    match filter {
        FilterName::Lang => files
            .map(|file| file.language.name().as_bytes())
            .filter(|name| starts_like(name))
            .for_each(count),
        FilterName::File => files
            .filter_map(|file| path_ending(file.path, typed.len(), starts_like))
            .for_each(count),
        FilterName::Sym | FilterName::Def | FilterName::Ref | FilterName::Word
            if typed.len() >= MIN_NAME_BYTES =>
        {
            let prefix = key(typed.as_bytes());
            for view in corpus.segments.iter().filter(|_| !prefix.is_empty()) {
                for_each_name(view, &prefix, filter != FilterName::Word, |word| {
                    if starts_like(word) {
                        count(word);
                    }
                });
            }
        }
        _ => {}
    }
    let mut values: Vec<_> = counts.into_iter().collect();
    values.merge_sort_by(|a, b| {
        (Reverse(a.1), a.0.len(), &a.0).cmp(&(Reverse(b.1), b.0.len(), &b.0))
    });
    let texts = values.iter().filter_map(|(value, _)| value.to_str().ok());
    // With no name, a filter is a colon and then its quoted value.
    texts
        .take(MAX_CHOICES)
        .map(|value| filter_text("", value).split_off(1))
        .collect()
}

/// Visits the words near `prefix` in the vocabulary, once for each file that has them.
fn for_each_name(
    view: &SegmentView,
    prefix: &[u8],
    must_be_defined: bool,
    mut visit: impl FnMut(&[u8]),
) {
    let query = TermQuery::Prefix(prefix);
    // A damaged segment only costs some choices; the search sees to its repair.
    let _ = view
        .segment
        .scan(query, &Cancel::default(), &mut |word, postings| {
            postings.for_each(|file, posting| {
                let is_defined = matches!(
                    posting.occurrence(|_| true),
                    Some(OccurrenceKind::Defined(_))
                );
                if view.files.contains(file) && (is_defined || !must_be_defined) {
                    visit(word);
                }
            })
        });
}

/// What completes the typed text in this path: `net/http/` for `net/h` in `src/net/http/url.go`.
fn path_ending(
    path: &[u8],
    typed_bytes: usize,
    starts_like: impl Fn(&[u8]) -> bool,
) -> Option<&[u8]> {
    let starts = std::iter::once(0).chain(path.find_iter("/").map(|slash| slash + 1));
    let rest = starts
        .map(|start| &path[start..])
        .find(|rest| starts_like(rest))?;
    let end = rest[typed_bytes..]
        .find_byte(b'/')
        .map_or(rest.len(), |slash| typed_bytes + slash + 1);
    Some(&rest[..end])
}
