//! Finds the places that a trace names, by the ends of their paths or by their functions.

mod function;
mod place;

use bstr::ByteSlice;
use foldhash::HashMap;
use rayon::prelude::*;

pub use self::place::marks;
use self::place::{place, sources_of};
use super::search::{Answer, PasteMatch, PasteSearch};
use crate::corpus::FileRef;
use crate::index::{Corruption, OccurrenceKind};
use crate::query::paste::{Frame, MAX_FRAMES};
use crate::search::collect::AbsentFrame;
use crate::search::context::Interrupt;

use crate::search::score::Score;

use crate::syntax::DefinitionKind;
use crate::text::Cancelled;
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
    /// How many names their paths share with the frame's.
    shared: usize,
}

impl PasteSearch<'_> {
    pub(super) fn find_frames(&self, frames: &[Frame]) -> Result<Answer, Interrupt> {
        let paths = Vec::from_iter(frames.iter().filter_map(|frame| frame.path.as_deref()));
        let sources = Vec::from_iter(paths.iter().flat_map(|path| sources_of(path)));
        let namesakes = self.namesakes(sources.iter().map(String::as_str).chain(paths));
        let named = |path: &str| self.longest_suffix(path, &namesakes[file_name(path.as_bytes())]);
        let mut all = Vec::new();
        for frame in frames {
            all.push(match &frame.path {
                Some(path) => {
                    // The file itself, unless what it may be compiled from has more of its path.
                    let choices = sources_of(path)
                        .chain([path.clone()])
                        .map(|path| named(&path));
                    choices.max_by_key(|files| files.shared).unwrap_or_default()
                }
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
            (MAX_FRAMES, absent, _) => {
                format!("read as a trace; of its first {MAX_FRAMES} frames, {absent} not here")
            }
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
            shared,
        }
    }

    fn defining(&self, frame: &Frame) -> Result<FrameFiles, Corruption> {
        let mut files = Vec::new();
        if let Some(name) = function::name(frame) {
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
            ..FrameFiles::default()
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
        let mut found = (self.context).read_each(
            &candidates.files,
            |at| *at,
            |at, open| place(frame, self.context.corpus.file(*at).path, open),
        )?;
        let needed = match frame.function {
            _ if !is_trace || !candidates.is_doubtful => 0.0,
            _ if function::name(frame).is_some() => HAS_FUNCTION + HAS_LINE,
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

/// A package manager adds a version to a folder's name: `zap@v1.2.0`, `serde-1.0.2`.
fn is_same_folder(own: &[u8], pasted: &str) -> bool {
    let version = pasted.as_bytes().strip_prefix(own);
    version.is_some_and(|rest| matches!(rest, [] | [b'@', ..] | [b'-', b'0'..=b'9', ..]))
}
