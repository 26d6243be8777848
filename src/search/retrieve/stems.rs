//! What the postings say of the words and the identifiers of a question.

use rayon::prelude::*;

use super::meant::{Meant, meant, passages_with};
use super::mentions::mentioned_files;
use crate::corpus::{Corpus, SegmentView};
use crate::index::{Corruption, OccurrenceKind, Stem, TermQuery};
use crate::query::{Mentions, Question};
use crate::search::context::Interrupt;
use crate::search::plan::stem::{self, Form, MIN_PARTIAL_BYTES, PARTLY};
use crate::search::score::question::{Evidence, NameInFile, Occurrence, TermPostings};
use crate::syntax::DefinitionKind;
use crate::text::{Cancel, key};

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
}

pub fn look_up(
    corpus: &Corpus,
    question: &Question,
    cancel: &Cancel,
) -> Result<Lookups, Interrupt> {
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
    let mut names: Vec<_> = (0..question.names.len()).collect();
    let worth = |name: &usize| {
        emphasis(question.names[*name].mentions)
            * question.names[*name].part_count.clamp(1, 3) as f32
    };
    names.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    names.truncate(MAX_NAMES);

    let of_segment = |view: &SegmentView| {
        let mut evidence = Evidence::default();
        for (term, forms) in question.terms.iter().zip(&forms) {
            cancel.check()?;
            evidence
                .terms
                .push(read_term(view, forms, term.mentions.title > 0.0)?);
        }
        evidence.names.resize_with(question.names.len(), Vec::new);
        for &name in &names {
            evidence.names[name] = read_name(view, &question.names[name].key, cancel)?;
        }
        Ok(evidence)
    };
    let views = corpus.segments.par_iter().with_max_len(1);
    let mut evidence = views
        .map(of_segment)
        .collect::<Result<Vec<_>, Interrupt>>()?;
    for (file, mention) in mentioned_files(corpus, question, cancel)? {
        evidence[file.segment as usize]
            .mentions
            .push((file.file as usize, mention));
    }
    cancel.check()?;
    Ok(Lookups { forms, evidence })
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
    body.sort_by(|&a, &b| terms[b].mentions.body.total_cmp(&terms[a].mentions.body));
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
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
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

fn read_term(
    view: &SegmentView,
    forms: &[Form],
    takes_compounds: bool,
) -> Result<TermPostings, Corruption> {
    let mut stems: Vec<(Stem, f32)> = Vec::new();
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
    let mut occurrences =
        Vec::with_capacity(stems.iter().map(|(stem, _)| stem.approximate_len()).sum());
    for (stem, strength) in &stems {
        let strength = Occurrence::strength(*strength);
        stem.for_each(|passage, posting| {
            occurrences.push(Occurrence::new(passage, posting, strength))
        })?;
    }
    if stems.len() > 1 {
        // This sort merges the runs that it finds.
        occurrences.sort_by_key(|occurrence| occurrence.passage);
        occurrences.dedup_by(|later, kept| kept.absorb(later));
    }
    TermPostings::new(occurrences, view)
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
