//! What a format that fits a message scores, in the units of a word, which is worth about 6.

use super::align::FormatAlignment;
use super::line::MessageLine;
use crate::query::paste::Frame;
use crate::search::hit::Signal;
use crate::search::score::Score;
use crate::walk::file_name;

const OPENS_MESSAGE: f32 = 3.0;
const TAKES_VALUES: f32 = 6.0;
const NAMED_IN_MESSAGE: f32 = 5.0;
const LOGGERS_FILE: f32 = 20.0;
const LOGGERS_LINE: f32 = 5.0;

/// `is_named` is whether the rest of the message names the format's file, or something defined in it.
pub fn of_alignment(
    alignment: &FormatAlignment,
    line: &MessageLine,
    is_named: bool,
) -> Vec<Signal> {
    let mut signals = Vec::new();
    signals.add("wording", alignment.found);
    signals.add("differences", -alignment.cost);
    let before = &line.tokens[..alignment.tokens[0]];
    let opens = before.iter().all(|token| !token.is_prose || token.is_level);
    signals.add("opens the message", OPENS_MESSAGE * f32::from(opens));
    let takes_values = alignment.is_whole && !alignment.substitutions.is_empty();
    signals.add("takes its values", TAKES_VALUES * f32::from(takes_values));
    signals.add(
        "named in the message",
        NAMED_IN_MESSAGE * f32::from(is_named),
    );
    signals
}

/// For a format on this line of this file, if the logger names the file.
pub fn of_logger(origin: Option<&Frame>, path: &[u8], line: usize) -> Vec<Signal> {
    let mut signals = Vec::new();
    if let Some(Frame {
        path: Some(logged),
        line: logged_line,
        ..
    }) = origin
        && file_name(logged.as_bytes()) == file_name(path)
    {
        let distance = logged_line.map_or(usize::MAX, |logged| logged.abs_diff(line));
        let nearness = LOGGERS_LINE / (1.0 + distance as f32 / 20.0);
        signals.add("logger's file", LOGGERS_FILE + nearness);
    }
    signals
}
