//! Finds the places that a trace names, by the ends of their paths or by their functions.

use std::cmp::Reverse;

use bstr::ByteSlice;
use foldhash::HashMap;
use rayon::prelude::*;

use super::search::{Answer, PasteMatch, PasteSearch};
use crate::corpus::{FileRef, Place};
use crate::index::{Corruption, OccurrenceKind};
use crate::query::paste::Frame;
use crate::search::collect::AbsentFrame;
use crate::search::context::{Interrupt, OpenFile};
use crate::search::hit::MatchKind;
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::syntax::{Context, Definition, DefinitionKind, Document};
use crate::text::{Cancelled, Span, for_each_word, is_word_char, word_at};
use crate::walk::{file_name, parent};

/// The most files that are read for one frame.
const MAX_CANDIDATES: usize = 64;

/// In a trace, more would bury the other frames.
const MAX_TIES_IN_A_TRACE: usize = 3;

/// Each outweighs all that follow it.
const HAS_FUNCTION: f32 = 40.0;
const HAS_LINE: f32 = 20.0;
const NAMED: f32 = 4.0;
const PER_SHARED_FOLDER: f32 = 0.1;

/// The files that a frame may mean.
#[derive(Default)]
struct FrameFiles {
    files: Vec<FileRef>,
    /// Whether the paths have little in common, as any two crates have `src/lib.rs`.
    is_doubtful: bool,
}

impl PasteSearch<'_> {
    pub(super) fn find_frames(&self, frames: &[Frame]) -> Result<Answer, Interrupt> {
        let namesakes = self.namesakes(frames.iter().filter_map(|frame| frame.path.as_deref()));
        let mut all = Vec::new();
        for frame in frames {
            all.push(match &frame.path {
                Some(path) => self.longest_suffix(path, &namesakes[file_name(path.as_bytes())]),
                None => self.defining(frame)?,
            });
        }
        let settled = all
            .iter()
            .filter_map(|candidates| match candidates.files[..] {
                [only] => Some(parent(self.context.corpus.file(only).path)),
                _ => None,
            });
        let (settled, is_trace) = (Vec::from_iter(settled), frames.len() > 1);
        let choose = |(frame, candidates)| self.choose(frame, candidates, &settled, is_trace);
        let chosen: Result<Vec<_>, _> = frames.par_iter().zip(&all).map(choose).collect();

        let (mut found, mut absent) = (Vec::new(), Vec::new());
        for (frame, places) in frames.iter().zip(chosen?) {
            absent.extend(places.is_empty().then(|| AbsentFrame {
                position: found.len(),
                frame: frame.clone(),
            }));
            found.extend(places);
        }
        let reading = match (frames.len(), absent.len(), found.len()) {
            (1, _, 0) => "read as a location, but no file here has that name".into(),
            (1, _, 1) => "read as a location".into(),
            (1, _, ties) => format!("read as a location, with {ties} candidates"),
            (all, 0, _) => format!("read as a trace of {all} frames"),
            (all, absent, _) => format!("read as a trace of {all} frames, {absent} not here"),
        };
        // A lone location that leads nowhere leaves the list to the query's own results.
        absent.retain(|_| is_trace);
        let mut answer = Answer::new(found, reading);
        answer.pasted.absent = absent;
        Ok(answer)
    }

    /// The files whose paths have the longest end in common with this one.
    pub(super) fn files_named(&self, path: &str) -> Vec<FileRef> {
        let namesakes = self.namesakes(std::iter::once(path));
        self.longest_suffix(path, &namesakes[file_name(path.as_bytes())])
            .files
    }

    /// For the name that ends each path, the files that have it.
    fn namesakes<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
    ) -> HashMap<&'a [u8], Vec<FileRef>> {
        let mut found =
            HashMap::from_iter(paths.map(|path| (file_name(path.as_bytes()), Vec::new())));
        let is_needed = !found.is_empty();
        for at in self.context.corpus.files().take_while(|_| is_needed) {
            let path = self.context.corpus.segments[at.segment as usize]
                .segment
                .path(at.file as usize);
            if let Some(files) = found
                .get_mut(file_name(path))
                .filter(|_| self.admits(&self.context.corpus.file(at)))
            {
                files.push(at);
            }
        }
        found
    }

    fn longest_suffix(&self, path: &str, namesakes: &[FileRef]) -> FrameFiles {
        let pasted = path.rsplit('/').take_while(|&name| name != "..");
        let pasted = Vec::from_iter(pasted.filter(|name| !matches!(*name, "" | ".")));
        let fit = |&at: &FileRef| {
            let file = self.context.corpus.file(at);
            let absolute = file.absolute();
            let own = absolute.iter().rev().map(|name| name.as_encoded_bytes());
            let shared = own
                .zip(&pasted)
                .take_while(|(own, name)| is_same_folder(own, name));
            let shared = shared.count();
            (shared, shared > file.path.find_iter("/").count())
        };
        let fits = Vec::from_iter(namesakes.iter().map(fit));
        let Some(&(shared, is_whole)) = fits.iter().max() else {
            return FrameFiles::default();
        };
        // That a file lies at the top of its root counts only against a path from elsewhere.
        let is_best =
            |fit: (usize, bool)| fit.0 == shared && (fit.1 == is_whole || shared == pasted.len());
        let best = namesakes
            .iter()
            .zip(&fits)
            .filter(|(_, fit)| is_best(**fit));
        FrameFiles {
            files: self.likeliest(best.map(|(at, _)| *at).collect()),
            is_doubtful: shared <= 2 && shared < pasted.len(),
        }
    }

    fn defining(&self, frame: &Frame) -> Result<FrameFiles, Corruption> {
        let mut files = Vec::new();
        if let Some(name) = function_name(frame) {
            self.context
                .corpus
                .postings(name.as_bytes(), self.context.cancel, |at, posting| {
                    let defines = posting
                        .occurrence(|_| true)
                        .and_then(OccurrenceKind::definition);
                    if defines >= Some(DefinitionKind::Macro)
                        && self.admits(&self.context.corpus.file(at))
                    {
                        files.push(at);
                    }
                })?;
        }
        Ok(FrameFiles {
            files: self.likeliest(files),
            is_doubtful: false,
        })
    }

    fn likeliest(&self, mut files: Vec<FileRef>) -> Vec<FileRef> {
        let depth = |at| self.context.corpus.file(at).depth;
        files.sort_by(|&a, &b| {
            depth(a)
                .cmp(&depth(b))
                .then_with(|| self.context.corpus.order(a, b))
        });
        files.truncate(MAX_CANDIDATES);
        files
    }

    /// `settled` are the folders of the frames that have one candidate.
    fn choose(
        &self,
        frame: &Frame,
        candidates: &FrameFiles,
        settled: &[&[u8]],
        is_trace: bool,
    ) -> Result<Vec<PasteMatch>, Cancelled> {
        let mut found =
            (self.context).read_each(&candidates.files, |at| *at, |_, open| place(frame, open))?;
        let needed = match frame.function {
            _ if !is_trace || !candidates.is_doubtful => 0.0,
            _ if function_name(frame).is_some() => HAS_FUNCTION + HAS_LINE,
            _ => HAS_LINE,
        };
        let best = found
            .iter()
            .map(|found| found.snippet.score())
            .fold(needed, f32::max);
        found.retain(|found| found.snippet.score() >= best);
        for found in &mut found {
            let snippet = &mut found.snippet;
            let folder = parent(self.context.corpus.file(found.file).path);
            let folders = |path| <[u8]>::split(path, |&byte| byte == b'/');
            let shared = |other| {
                folders(folder)
                    .zip(folders(other))
                    .take_while(|(a, b)| a == b)
                    .count()
            };
            let nearest = settled.iter().copied().map(shared).max().unwrap_or(0);
            snippet.signals.add("named", NAMED);
            snippet
                .signals
                .add("near other frames", PER_SHARED_FOLDER * nearest as f32);
            self.add_priors(found);
        }
        found.sort_by(|a, b| self.compare(a, b));
        let ties = found.len();
        found.truncate(if is_trace { MAX_TIES_IN_A_TRACE } else { ties });
        for (number, PasteMatch { snippet, .. }) in (1..).zip(&mut found) {
            let tie = (ties > 1).then(|| format!("candidate {number} of {ties}"));
            let notes = [frame.function.clone(), snippet.note.take(), tie];
            let notes = Vec::from_iter(notes.into_iter().flatten());
            snippet.note = (!notes.is_empty()).then(|| notes.join(" · "));
        }
        Ok(found)
    }
}

/// The frame's line in this file, or failing a line its function.
fn place(frame: &Frame, open: &OpenFile) -> Option<PasteMatch> {
    let name = function_name(frame);
    let mut document = None;
    for window in open.windows() {
        let is_here = match (frame.line, name) {
            (Some(line), _) => line <= *window.lines().end(),
            (None, Some(name)) => definition(&window, name).is_some(),
            (None, None) => true,
        };
        document = Some(window);
        if is_here {
            break;
        }
    }
    let document = document?;
    let last = *document.lines().end();
    let mark = mark(frame, &document)?;
    let line = document.line_of(mark.start);
    let has_line = frame.line.is_none_or(|line| line <= last);
    let has_function = name.is_some_and(|name| uses_name(&document, name));
    let mut signals = Vec::new();
    signals.add("has the line", HAS_LINE * f32::from(has_line));
    signals.add("has the function", HAS_FUNCTION * f32::from(has_function));
    let snippet = Snippet {
        defines: None,
        lines: line..=frame.end_line.unwrap_or(line).clamp(line, last),
        offset: mark.start,
        marks: Vec::from_iter(Some(mark).filter(|mark| !mark.is_empty())),
        kind: MatchKind::Location,
        note: (!has_line).then(|| format!("the file ends at line {last}")),
        signals,
        document,
    };
    Some(PasteMatch {
        file: open.at,
        snippet,
    })
}

/// The word at the frame's column, or else its line, or else its function's name.
fn mark(frame: &Frame, document: &Document) -> Option<Span> {
    if frame.path.is_none() {
        return Some(definition(document, function_name(frame)?)?.name.clone());
    }
    let (first, last) = document.lines().into_inner();
    let line = frame.line.unwrap_or(first).clamp(first, last);
    let (start, text) = (document.span_of(line).start, document.line(line));
    let pointed = frame
        .column
        .and_then(|column| word_at(text, column.checked_sub(1)?));
    let own = pointed.unwrap_or(text.len() - text.trim_ascii_start().len()..text.len());
    Some(start + own.start..start + own.end)
}

pub fn marks(
    frames: &[Frame],
    place: &Place,
    document: &Document,
    offset: usize,
) -> Option<Vec<Span>> {
    let name = file_name(place.relative.as_os_str().as_encoded_bytes());
    let may_be_here = |frame: &&Frame| {
        frame
            .path
            .as_ref()
            .is_none_or(|path| file_name(path.as_bytes()) == name)
    };
    let mut all = frames
        .iter()
        .filter(may_be_here)
        .filter_map(|frame| mark(frame, document));
    let here = all.find(|mark| mark.start == offset)?;
    Some(Vec::from_iter(Some(here).filter(|mark| !mark.is_empty())))
}

/// A package manager adds a version to a folder's name: `zap@v1.2.0`, `serde-1.0.2`.
fn is_same_folder(own: &[u8], pasted: &str) -> bool {
    let version = pasted.as_bytes().strip_prefix(own);
    version.is_some_and(|rest| matches!(rest, [] | [b'@', ..] | [b'-', b'0'..=b'9', ..]))
}

/// The last name in the frame's function that the source would have: `run` of
/// `main.(*Server).run.func1` and of `Pass::run(int)`.
fn function_name(frame: &Frame) -> Option<&str> {
    let function = frame.function.as_deref()?;
    let (mut depth, mut start, mut names) = (0, 0, Vec::new());
    for (at, c) in function.char_indices().chain([(function.len(), ' ')]) {
        if !is_word_char(c) {
            names.extend((depth <= 0 && start < at).then(|| &function[start..at]));
            depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
            start = at + c.len_utf8();
        }
    }
    let is_made_up = |name: &str| {
        let is_hash = name.len() == 17 && name[1..].bytes().all(|byte| byte.is_ascii_hexdigit());
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        is_hash
            || [
                "",
                "func",
                "gowrap",
                "deferwrap",
                "const",
                "Object",
                "Module",
            ]
            .contains(&stem)
    };
    names
        .into_iter()
        .rfind(|name| !name.is_ascii() || !is_made_up(name))
}

fn definition<'a>(document: &'a Document, name: &str) -> Option<&'a Definition> {
    let all = document.markup().definitions.iter();
    let named = all.filter(|found| &document.text[found.name.clone()] == name.as_bytes());
    let with_a_body = named
        .filter(|found| matches!(found.kind, DefinitionKind::Function | DefinitionKind::Macro));
    with_a_body.min_by_key(|found| Reverse(found.kind))
}

fn uses_name(document: &Document, name: &str) -> bool {
    document.text.find_iter(name).any(|at| {
        let around =
            &document.text[at.saturating_sub(1)..document.text.len().min(at + name.len() + 1)];
        let mut is_whole = false;
        for_each_word(around, |word| is_whole |= word.len() == name.len());
        is_whole && document.markup().context_at(at) == Context::Code
    })
}
