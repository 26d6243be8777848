//! What the postings say of the words and the identifiers of a question.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::chosen_files::{Choice, choose, guess_frequency};
use super::meant::{Meant, meant, passages_with};
use super::mentions::mentioned_files;
use crate::corpus::{Corpus, SegmentView};
use crate::index::{Corruption, OccurrenceKind, PassageId, TermQuery};
use crate::query::{Mentions, Question};
use crate::search::context::Interrupt;
use crate::search::plan::stem::{self, Form, MIN_PARTIAL_BYTES, PARTLY};
use crate::search::score::question::{
    Evidence, Forms, Frequency, NameInFile, Occurrence, QuestionScorer, TermPostings,
};
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;
use crate::text::{Cancel, key};
use crate::walk::FileFlags;

/// Of a report's body, so many words are weighed, and of those so many looked up.
const MAX_WEIGHED_TERMS: usize = 256;
const MAX_BODY_TERMS: usize = 72;
const MAX_NAMES: usize = 48;

/// The words of a report's body are looked up until they have about this many postings.
const MAX_BODY_POSTINGS: usize = 1_200_000;

/// The longer word of a compound has at least so many more letters.
const MIN_COMPOUND_REST: usize = 3;

/// A question's words as they are looked up.
pub struct Lookups {
    /// For each term. One that is passed over has none.
    pub forms: Vec<Vec<Form>>,
    /// For each segment.
    pub evidence: Vec<Evidence>,
    /// For each term.
    pub frequencies: Vec<Frequency>,
    /// Whether some files that have a word of the question were left out.
    pub is_cut: bool,
}

impl Lookups {
    pub fn scorer<'a>(
        &'a self,
        corpus: &'a Corpus,
        question: &'a Question,
        requested: FileFlags,
    ) -> QuestionScorer<'a> {
        QuestionScorer::new(
            corpus,
            question,
            &self.evidence,
            &self.frequencies,
            requested,
        )
    }
}

/// `requested` are the kinds of file that the question names.
pub fn look_up(
    corpus: &Corpus,
    question: &Question,
    requested: FileFlags,
    cancel: &Cancel,
) -> Result<Lookups, Interrupt> {
    let forms = forms_meant(corpus, question, cancel)?;
    let names = telling_names(question);
    let of_segment = |view| {
        let terms = question.terms.iter().zip(&forms);
        let stems = terms.map(|(term, forms)| stems_of(view, forms, term.mentions.title > 0.0));
        let stems = stems.collect::<Result<Vec<_>, _>>()?;
        let mut evidence = Evidence {
            files: view.files.clone(),
            names: vec![Vec::new(); question.names.len()],
            ..Evidence::default()
        };
        for &name in &names {
            evidence.names[name] = read_name(view, &question.names[name].key, cancel)?;
        }
        Ok((stems, evidence))
    };
    let views = corpus.segments.par_iter().with_max_len(1);
    let (stems, mut evidence): (Vec<_>, Vec<_>) =
        views.map(of_segment).collect::<Result<_, Corruption>>()?;
    for (file, mention) in mentioned_files(corpus, question, cancel)? {
        evidence[file.segment as usize]
            .mentions
            .push((file.file as usize, mention));
    }

    let guessed: Vec<_> = (0..forms.len())
        .map(|term| guess_frequency(&stems, term))
        .collect();
    let scorer = QuestionScorer::new(corpus, question, &evidence, &guessed, requested);
    let Choice {
        files,
        is_cut,
        frequencies,
    } = choose(corpus, &scorer, &guessed, &stems, cancel)?;
    evidence
        .iter_mut()
        .for_each(|segment| segment.files.clear());
    for file in files {
        evidence[file.segment as usize]
            .files
            .insert(file.file as usize);
    }

    let segments = (&mut evidence, &corpus.segments, &stems)
        .into_par_iter()
        .with_max_len(1);
    segments.try_for_each(|(evidence, view, stems)| {
        cancel.check()?;
        evidence.terms = read_terms(view, stems, &evidence.files)?;
        Ok::<_, Interrupt>(())
    })?;
    cancel.check()?;
    Ok(Lookups {
        forms,
        evidence,
        frequencies,
        is_cut,
    })
}

/// For each term, once slips and half-typed words are mended.
fn forms_meant(
    corpus: &Corpus,
    question: &Question,
    cancel: &Cancel,
) -> Result<Vec<Vec<Form>>, Corruption> {
    let mut forms = stem::forms(question);
    let titled = question
        .terms
        .par_iter()
        .zip(&mut forms)
        .filter(|(term, _)| term.mentions.title > 0.0);
    titled.try_for_each(|(term, forms)| {
        // A report's odd word is likelier to be a name from elsewhere than a slip.
        if !question.is_report() {
            match meant(corpus, term, cancel)? {
                Meant::AsTyped => {}
                Meant::Stem(stem) => {
                    *forms = vec![Form {
                        stem,
                        strength: 1.0,
                    }]
                }
                Meant::Word(word) => forms.extend(stem::forms_of_word(&word)),
                Meant::Undecided => forms.clear(),
            }
        }
        Ok::<_, Corruption>(())
    })?;
    keep_telling_terms(corpus, question, &mut forms)?;
    Ok(forms)
}

fn telling_names(question: &Question) -> Vec<usize> {
    let mut names: Vec<_> = (0..question.names.len()).collect();
    let worth = |name: &usize| {
        emphasis(question.names[*name].mentions)
            * question.names[*name].part_count.clamp(1, 3) as f32
    };
    names.merge_sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    names.truncate(MAX_NAMES);

    names
}

fn emphasis(mentions: Mentions) -> f32 {
    4.0 * mentions.title + mentions.body / (mentions.body + 1.5)
}

/// Passes over the words of a long body that are common, or that it says only in passing.
fn keep_telling_terms(
    corpus: &Corpus,
    question: &Question,
    forms: &mut [Vec<Form>],
) -> Result<(), Corruption> {
    let terms = &question.terms;
    let mut body: Vec<_> = (0..terms.len())
        .filter(|&term| terms[term].mentions.title == 0.0)
        .collect();
    body.merge_sort_by(|&a, &b| terms[b].mentions.body.total_cmp(&terms[a].mentions.body));
    let passages = 16.0 * corpus.file_count as f32;
    let weigh = |&term: &usize| {
        let count = passages_with(corpus, terms[term].stem.as_bytes())?;
        let rarity = (1.0 + passages / count.max(1) as f32).ln();
        Ok((
            f32::from(count > 0) * rarity * emphasis(terms[term].mentions),
            count,
            term,
        ))
    };
    let weighed = body[..body.len().min(MAX_WEIGHED_TERMS)]
        .par_iter()
        .map(weigh);
    let mut weighed = weighed.collect::<Result<Vec<_>, Corruption>>()?;
    weighed.merge_sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut room = MAX_BODY_POSTINGS;
    let fits = |(_, count, _): &&(f32, usize, usize)| {
        room.checked_sub(*count).map(|left| room = left).is_some()
    };
    let kept: Vec<_> = weighed
        .iter()
        .filter(fits)
        .take(MAX_BODY_TERMS)
        .map(|(.., term)| *term)
        .collect();
    for term in body.into_iter().filter(|term| !kept.contains(term)) {
        forms[term].clear();
    }
    Ok(())
}

fn stems_of<'a>(
    view: &'a SegmentView,
    forms: &[Form],
    takes_compounds: bool,
) -> Result<Forms<'a>, Corruption> {
    let mut stems = Forms::new();
    for form in forms {
        stems.extend(
            view.segment
                .stem(form.stem.as_bytes())?
                .map(|stem| (stem, form.strength)),
        );
    }
    let own = forms.first().map(|form| form.stem.as_bytes());
    if let Some(own) = own.filter(|own| takes_compounds && own.len() >= MIN_PARTIAL_BYTES) {
        for stem in view.segment.stems_from(own)? {
            let stem = stem?;
            match stem.text.strip_prefix(own) {
                None => break,
                Some(rest) if rest.len() >= MIN_COMPOUND_REST => stems.push((stem, PARTLY)),
                Some(_) => {}
            }
        }
    }
    stems.merge_sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(stems)
}

/// Each term's postings in just these files.
fn read_terms(
    view: &SegmentView,
    terms: &[Forms],
    files: &FixedBitSet,
) -> Result<Vec<TermPostings>, Corruption> {
    if files.is_clear() {
        return Ok(Vec::new());
    }
    let passage_files = view.segment.passage_files()?;
    let mut wanted = FixedBitSet::with_capacity(view.segment.passage_count());
    for file in files.ones() {
        let own = view.segment.passage_ids(file)?;
        wanted.insert_range(own.start as usize..own.end as usize);
    }
    let has_wanted = |block: RangeInclusive<PassageId>| {
        let end = wanted.len().min(*block.end() as usize + 1);
        wanted.contains_any_in_range(end.min(*block.start() as usize)..end)
    };
    let read_term = |forms: &Forms| {
        let mut occurrences = Vec::new();
        for (stem, strength) in forms {
            let strength = Occurrence::strength(*strength);
            stem.for_each(has_wanted, |passage, posting| {
                if wanted.contains(passage as usize) {
                    occurrences.push(Occurrence::new(passage, posting, strength));
                }
            })?;
        }
        // This sort merges the runs that it finds.
        occurrences.sort_by_key(|occurrence| occurrence.passage);
        occurrences.dedup_by(|later, kept| kept.absorb(later));
        Ok(TermPostings::new(occurrences, passage_files))
    };
    terms.iter().map(read_term).collect()
}

/// In order of file.
fn read_name(
    view: &SegmentView,
    wanted: &[u8],
    cancel: &Cancel,
) -> Result<Vec<NameInFile>, Corruption> {
    let mut found = Vec::new();
    view.segment
        .scan(TermQuery::Key(wanted), cancel, &mut |word, postings| {
            if key(word) != wanted {
                return Ok(());
            }
            postings.for_each(|file, posting| {
                let occurrence = posting
                    .occurrence(|_| true)
                    .filter(|_| view.files.contains(file));
                found.extend(occurrence.map(|occurrence| NameInFile {
                    file,
                    count: posting.count(),
                    is_defined: occurrence >= OccurrenceKind::Defined(DefinitionKind::Variable),
                }));
            })
        })?;
    found.sort_by_key(|name| (name.file, !name.is_defined, std::cmp::Reverse(name.count)));
    found.dedup_by_key(|name| name.file);
    Ok(found)
}
