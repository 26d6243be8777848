//! What a server is asked for pasted text: files with a few of its words in a row, or with a name
//! that one of its frames has. Zoekt puts first the files that meet most of the alternatives.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::condition::{Condition, Field};
use super::regex::escape;
use crate::query::paste::{Frame, Interpretation, Paste};
use crate::text::is_word_char;

/// A run of this many words is nearly unique, but may well take in a value that was filled in.
const RUNS: [usize; 3] = [5, 3, 2];

const MAX_ALTERNATIVES: usize = 40;

/// A shorter run is in too many files, and a longer one is a blob.
const RUN_BYTES: RangeInclusive<usize> = 8..=400;

/// The narrowest first.
pub fn conditions(paste: &Paste) -> Vec<Condition> {
    let of_reading = |reading: &Interpretation| match reading {
        Interpretation::Frames(frames) => [3, 2, 1].map(|depth| of_frames(frames, depth)),
        Interpretation::Code(pieces) => RUNS.map(|length| of_texts(pieces.iter(), length)),
        Interpretation::Request(request) => RUNS.map(|_| {
            let named = request
                .segments
                .iter()
                .filter(|segment| segment.starts_with(char::is_alphabetic));
            first_few(
                named.map(|segment| Field::Content.matches(&format!("[/\"']{}", escape(segment)))),
            )
        }),
        Interpretation::Messages(all) => {
            RUNS.map(|length| of_texts(all.iter().map(|message| &message.text), length))
        }
    };
    let by_reading: Vec<_> = paste.readings.iter().map(of_reading).collect();
    let at = |step: usize| Condition::any(by_reading.iter().map(|steps| steps[step].clone()));
    (0..RUNS.len()).map(at).collect()
}

/// By the last `depth` names of each path, since the rest is another machine's.
fn of_frames(frames: &[Frame], depth: usize) -> Condition {
    let of_frame = |frame: &Frame| match (&frame.path, &frame.function) {
        (Some(path), _) => {
            let start = path
                .rmatch_indices('/')
                .nth(depth - 1)
                .map_or(0, |(at, _)| at + 1);
            Some(Field::Path.matches(&format!("(?:^|/){}$", escape(&path[start..]))))
        }
        (None, function) => {
            let mut words = function.as_ref()?.rsplit(|c| !is_word_char(c));
            let name = escape(words.find(|word| !word.is_empty())?);
            Some(match depth {
                1 => Field::Content.matches(&name),
                _ => Field::Symbol.matches(&format!("^{name}$")),
            })
        }
    };
    first_few(frames.iter().filter_map(of_frame))
}

fn of_texts<'a>(texts: impl Iterator<Item = &'a String>, length: usize) -> Condition {
    let runs = texts.flat_map(|text| text.lines()).flat_map(|line| {
        let words: Vec<_> = line.split_whitespace().collect();
        // A line that is too short for a run is one itself.
        let length = length.min(words.len()).max(1);
        (length..=words.len()).map(move |end| words[end - length..end].join(" "))
    });
    let distinctive = runs.filter_map(|run| {
        let run = run.trim_matches(|c| !is_word_char(c));
        (RUN_BYTES.contains(&run.len())).then(|| Field::Content.matches(&escape(run)))
    });
    first_few(distinctive)
}

fn first_few(alternatives: impl Iterator<Item = Condition>) -> Condition {
    Condition::any(alternatives.unique().take(MAX_ALTERNATIVES))
}
