//! Finds the places that a trace names, by the ends of their paths or by their functions.

mod dependency;
mod files;
mod function;
mod place;

use rayon::prelude::*;

use self::files::{FrameFiles, MAX_CANDIDATES};
pub use self::place::marks;
use self::place::{is_compiled, place, sources_of};
use super::search::{PasteAnswer, PasteMatch, PasteSearch};
use crate::query::paste::{Frame, MAX_FRAMES};
use crate::search::collect::AbsentFrame;
use crate::search::context::Interrupt;
use crate::search::score::Score;
use crate::sort::MergeSort;
use crate::text::Cancelled;
use crate::walk::{file_name, parent};

/// In a trace, more would bury the other frames.
const MAX_TIES_IN_A_TRACE: usize = 3;

/// Each outweighs all that follow it.
const HAS_FUNCTION: f32 = 40.0;
const HAS_LINE: f32 = 20.0;
const NAMED: f32 = 4.0;
const PER_SHARED_FOLDER: f32 = 0.1;

impl PasteSearch<'_> {
    pub(super) fn find_frames(&self, frames: &[Frame]) -> Result<PasteAnswer, Interrupt> {
        let paths: Vec<_> = frames
            .iter()
            .filter_map(|frame| frame.path.as_deref())
            .collect();
        let sources: Vec<_> = paths.iter().flat_map(|path| sources_of(path)).collect();
        let same_name = self.files_by_name(sources.iter().map(String::as_str).chain(paths));
        let named = |path: &str| self.longest_suffix(path, &same_name[file_name(path.as_bytes())]);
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
        self.drop_namesakes(frames, &mut all);
        let settled = all
            .iter()
            .filter_map(|candidates| match candidates.files[..] {
                [only] => Some(parent(self.context.corpus.file(only).path)),
                _ => None,
            });
        let settled: Vec<_> = settled.collect();
        let is_trace = frames.len() > 1;
        let choose = |(frame, candidates)| self.choose(frame, candidates, &settled, is_trace);
        let chosen: Result<Vec<_>, _> = frames.par_iter().zip(&all).map(choose).collect();

        let mut found = Vec::new();
        let mut absent = Vec::new();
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
        let mut answer = PasteAnswer::new(found, reading);
        answer.absent = absent;
        if frames.len() == MAX_FRAMES {
            answer.offer.leave_out("; any later frames were not read");
        }
        if all.iter().any(|candidates| candidates.is_cut) {
            answer.offer.leave_out(format!(
                "; only {MAX_CANDIDATES} files of one name were tried"
            ));
        }
        Ok(answer)
    }

    /// A frame with no function has only its path to show that a file is the one. Part of a path is
    /// too little where other frames have whole ones, or where the text may be no location at all.
    fn drop_namesakes(&self, frames: &[Frame], all: &mut [FrameFiles]) {
        let has_whole_paths = all.iter().any(|files| files.is_whole && files.shared > 1);
        for (frame, candidates) in frames.iter().zip(all) {
            let is_bare_path = !self.paste.is_certain && frame.line.is_none();
            if (has_whole_paths || is_bare_path)
                && candidates.is_doubtful
                && !candidates.is_whole
                && function::name(frame).is_none()
            {
                let corpus = self.context.corpus;
                (candidates.files).retain(|&at| is_compiled(frame, corpus.file(at).path));
            }
        }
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
        found.merge_sort_by(|a, b| self.compare(a, b));
        let ties = found.len();
        found.truncate(if is_trace { MAX_TIES_IN_A_TRACE } else { ties });
        for (number, PasteMatch { snippet, .. }) in (1..).zip(&mut found) {
            let tie = (ties > 1).then(|| format!("candidate {number} of {ties}"));
            let notes = [frame.function.clone(), snippet.note.take(), tie];
            let notes: Vec<_> = notes.into_iter().flatten().collect();
            snippet.note = (!notes.is_empty()).then(|| notes.join(" · "));
        }
        Ok(found)
    }
}
