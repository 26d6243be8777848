//! Breaks the matching files down by repository, folder, language, kind and spelling.

use std::cmp::Reverse;
use std::hash::Hash;

use bstr::ByteSlice;
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::counts::{Facet, FacetGroup};
use crate::corpus::{Corpus, File, SegmentView};
use crate::index::Corruption;
use crate::query::filter_text;
use crate::search::plan::{MatchTier, Plan, Term, Tolerance, WordMatcher};
use crate::search::retrieve::PostingsReader;
use crate::sort::MergeSort;
use crate::text::{Cancel, Cancelled};
use crate::walk::{FileFlags, file_name, parent};

const MAX_IN_GROUP: usize = 10;

/// The folders that are listed are the first that hold less than this share of the matches.
const DOMINANT_SHARE: f32 = 0.6;

/// How many neighbouring files are alike, and the first of them.
type Alike<'a> = (usize, File<'a>);

/// `matching` has a set of files for each segment.
pub fn of_files(
    corpus: &Corpus,
    matching: &[FixedBitSet],
    cancel: &Cancel,
) -> Result<Vec<Facet>, Cancelled> {
    let mut files: Vec<Alike> = Vec::new();
    for (view, ids) in corpus.segments.iter().zip(matching) {
        cancel.check()?;
        let all = ids.ones().map(|file| view.file(file));
        files.extend(all.dedup_by_with_count(is_alike));
    }
    let has_repositories = corpus.origins.len() > 1;
    let mut facets = Vec::new();
    if has_repositories {
        let names = count_by(&files, |file| Some(&*file.origin.name));
        facets.extend(largest(FacetGroup::Repository, names, |name| {
            repository_filter(corpus, name)
        }));
    }
    cancel.check()?;
    let folders = folders(&files, has_repositories);
    facets.extend(largest(FacetGroup::Folder, folders, |folder| {
        filter_text("file", &format!("^{folder}"))
    }));
    cancel.check()?;
    facets.extend(largest(FacetGroup::Language, languages(&files), |name| {
        filter_text("lang", name)
    }));
    let kinds = FileFlags::NAMED
        .map(|(name, flags)| (name, count_with(&files, |file| file.flags.has(flags))));
    facets.extend(largest(FacetGroup::Kind, kinds, |name| {
        filter_text("is", name)
    }));
    Ok(facets)
}

/// Whether two files of one root count for just the same facets.
fn is_alike(a: &File, b: &File) -> bool {
    let extension = |path| <[u8]>::rsplit(file_name(path), |&byte| byte == b'.').next();
    (a.language, a.flags) == (b.language, b.flags)
        && (parent(a.path), extension(a.path)) == (parent(b.path), extension(b.path))
}

/// The words that the query's words match most often, as they are written.
pub fn of_spellings(
    plan: &Plan,
    corpus: &Corpus,
    matching: &[FixedBitSet],
    cancel: &Cancel,
) -> Result<Vec<Facet>, Corruption> {
    let segments = || {
        corpus
            .segments
            .par_iter()
            .zip(matching)
            .filter(|(_, files)| !files.is_clear())
    };
    let count =
        |(view, files): (&SegmentView, &FixedBitSet), term: &Term, matcher: &WordMatcher, tier| {
            let reader = PostingsReader {
                plan,
                term,
                view,
                cancel,
            };
            let mut counts: Vec<(Vec<u8>, usize)> = Vec::new();
            reader.postings(matcher, tier, |word, _, file, posting| {
                match counts.last_mut() {
                    _ if !files.contains(file) || reader.occurrence(posting).is_none() => {}
                    Some((last, count)) if last == word => *count += 1,
                    _ => counts.push((word.into(), 1)),
                }
            })?;
            counts.merge_sort_by_key(|(_, count)| Reverse(*count));
            counts.truncate(2 * MAX_IN_GROUP);
            Ok(counts)
        };
    let mut spellings: HashMap<String, usize> = HashMap::default();
    let words = plan
        .terms
        .iter()
        .filter(|term| term.is_wanted)
        .filter_map(|term| Some((term, term.word()?)));
    for (term, matcher) in words {
        let mut common: HashMap<Vec<u8>, usize> = HashMap::default();
        // Looser spellings would crowd out the close ones, so they only fill what room is left.
        for tier in MatchTier::ALL {
            if common.len() >= MAX_IN_GROUP && (tier > MatchTier::Part || matcher.key().len() < 3) {
                break;
            }
            let counts: Vec<_> = segments()
                .map(|view| count(view, term, matcher, tier))
                .collect::<Result<_, _>>()?;
            for (word, count) in counts.into_iter().flatten() {
                *common.entry(word).or_default() += count;
            }
        }
        // Each segment gave only its own largest, so the totals are counted afresh.
        let common = common
            .iter()
            .filter_map(|(word, count)| Some((word.to_str().ok()?, *count)));
        for Facet { label, .. } in largest(FacetGroup::Spelling, common, str::to_owned) {
            let exact = WordMatcher::new(&label, Tolerance::None, true);
            let counts: Vec<_> = segments()
                .map(|view| count(view, term, &exact, MatchTier::Whole))
                .collect::<Result<_, _>>()?;
            spellings.insert(label, counts.iter().flatten().map(|(_, count)| count).sum());
        }
    }
    Ok(largest(FacetGroup::Spelling, spellings, |word| {
        filter_text("word", word)
    }))
}

/// Anchored only where the name is a piece of another root's.
fn repository_filter(corpus: &Corpus, name: &str) -> String {
    let lower = name.to_lowercase();
    let names = corpus
        .origins
        .iter()
        .map(|origin| origin.name.to_lowercase());
    match names.filter(|other| other.contains(&lower)).count() {
        ..=1 => filter_text("repo", name),
        _ => filter_text("repo", &format!("^{name}$")),
    }
}

/// A file also counts for each language that shares its extension, as `lang:` would keep it.
fn languages(files: &[Alike]) -> impl Iterator<Item = (&'static str, usize)> {
    let counts = count_by(files, |file| Some(file.language));
    counts.into_iter().map(move |(language, own)| {
        let is_shared =
            |file: &File| file.language != language && language.shares_extension_of(file.path);
        (language.name(), own + count_with(files, is_shared))
    })
}

/// The top folders. One that holds most of the files is replaced by the folders in it.
fn folders(files: &[Alike], names_repo: bool) -> Vec<(String, usize)> {
    let total = count_with(files, |_| true);
    let mut listed = Vec::new();
    let mut inside = files.to_vec();
    let mut depth = 0;
    loop {
        let counts = count_by(&inside, |file| folder_below(file, depth));
        let dominant = counts
            .iter()
            .find(|(_, count)| **count as f32 > DOMINANT_SHARE * total as f32);
        let dominant = dominant.map(|(folder, _)| *folder);
        let is_split = |&(repo, folder): &(&str, &[u8])| {
            inside.iter().any(|(_, file)| {
                &*file.origin.name == repo
                    && parent(file.path).len() >= folder.len()
                    && file.path.starts_with(folder)
            })
        };
        let dominant = dominant.filter(is_split);
        for ((repo, folder), count) in counts
            .into_iter()
            .filter(|(folder, _)| Some(*folder) != dominant)
        {
            let repo = if names_repo {
                format!("{repo}/")
            } else {
                String::new()
            };
            listed.extend(
                folder
                    .to_str()
                    .map(|folder| (format!("{repo}{folder}"), count)),
            );
        }
        let Some(dominant) = dominant else {
            return listed;
        };
        inside.retain(|(_, file)| folder_below(file, depth) == Some(dominant));
        depth = dominant.1.len();
    }
}

/// The file's path up to the first `/` from `start` on, with its repository.
fn folder_below<'a>(file: &File<'a>, start: usize) -> Option<(&'a str, &'a [u8])> {
    let end = start + file.path[start..].find_byte(b'/')?;
    Some((&file.origin.name, &file.path[..=end]))
}

fn count_by<'a, T: Hash + Eq>(
    files: &[Alike<'a>],
    key: impl Fn(&File<'a>) -> Option<T>,
) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    for (count, file) in files {
        if let Some(key) = key(file) {
            *counts.entry(key).or_default() += count;
        }
    }
    counts
}

fn count_with(files: &[Alike], passes: impl Fn(&File) -> bool) -> usize {
    let passing = files.iter().filter(|(_, file)| passes(file));
    passing.map(|(count, _)| count).sum()
}

fn largest<L: AsRef<str>>(
    group: FacetGroup,
    counts: impl IntoIterator<Item = (L, usize)>,
    filter: impl Fn(&str) -> String,
) -> Vec<Facet> {
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, files)| *files > 0).collect();
    counts.merge_sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.as_ref().cmp(b.0.as_ref())));
    let facet = |(label, files): (L, usize)| Facet {
        group,
        label: label.as_ref().into(),
        files,
        filter: filter(label.as_ref()),
    };
    counts.into_iter().take(MAX_IN_GROUP).map(facet).collect()
}
