//! Recognises copied text: a log line, a location, a trace or some code. It only proposes readings;
//! the search takes the first that finds something.

mod frames;
mod log;
mod prose;
pub(super) mod report;
mod rooted;
mod route;
mod snippets;
mod stamps;
#[cfg(test)]
mod tests;
mod wrappers;

pub use frames::{Frame, MAX_FRAMES};
pub use log::Message;
pub use prose::{is_plain_word, is_varied};
pub use route::{METHODS, Request};

use self::report::{Authorship, authorship};
use self::rooted::{is_rooted, rooted_file};
use super::atom::{Atom, Delimiter, quoted};
use super::{
    Expr, FilterName, MAX_QUERY_BYTES, Problem, Query, Token, TokenKind, filter_text,
    parse_language,
};
use crate::syntax::Language;
use crate::text::{Span, is_unspaced_letter};

/// The longest text that is read at all, in bytes.
pub const MAX_PASTE_BYTES: usize = 2 << 20;

/// More filters than this at one end of a text are part of the text.
const MAX_FILTERS: usize = 16;

#[derive(Clone, Debug)]
pub struct Paste {
    /// The likeliest first.
    pub readings: Vec<Interpretation>,
    /// Whether nobody would type this as a query. If not, only a convincing answer counts, and the
    /// query's own results follow it.
    pub is_certain: bool,
    /// The text without the filters at its ends.
    pub span: Span,
    pub filters: Vec<Expr>,
    pub unread: Unread,
    /// A report is read as a question, and these readings only serve a strict search.
    pub authorship: Authorship,
}

/// How much of a long text its readings leave out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unread {
    pub messages: usize,
    pub hunks: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Interpretation {
    Frames(Vec<Frame>),
    /// One piece, or the hunks of a diff.
    Code(Vec<String>),
    Messages(Vec<Message>),
    Request(Request),
}

/// Why a text of more than [`MAX_PASTE_BYTES`] is refused.
pub fn too_long() -> String {
    format!("the text is longer than {} MiB", MAX_PASTE_BYTES >> 20)
}

/// The text without the filters at its ends.
pub fn body(text: &str) -> Span {
    between_filters(text).0
}

/// The words after a lone `path:line`, and the query that would search that file for them. A colon
/// between the two marks a diagnostic, and `+0x` a frame of Go's, whose rest nobody means to look for.
pub fn words_after_location(text: &str) -> Option<(&str, String)> {
    let (place, words) = text.trim().split_once(' ')?;
    let is_typed = place.ends_with(|c: char| c.is_ascii_digit())
        && !place.starts_with(['(', '['])
        && !words.contains('\n')
        && !words.starts_with("+0x");
    let path = frames::of(&[place])
        .frames
        .pop()
        .filter(|_| is_typed)?
        .path?;
    let name = path.rsplit('/').next()?;
    let words = words.trim_start();
    Some((words, format!("{} {words}", filter_text("file", name))))
}

/// The query for just this text, with no syntax in it and nothing read into it.
pub fn plain(text: &str) -> String {
    match text.trim().replace("\r\n", "\n") {
        text if text.is_empty() => text,
        text => quoted(&text),
    }
}

/// The opposite of [`plain`], for a query that is one phrase.
pub fn unquoted(text: &str) -> Option<String> {
    let text = text.trim();
    let atom = sole_atom(text)?;
    (atom.delimiter == Delimiter::Quotes).then(|| atom.content(text))
}

/// The phrase or the regex that is all of the text.
fn sole_atom(text: &str) -> Option<Atom> {
    let atom = text.starts_with(['"', '/']).then(|| Atom::read(text, 0))?;
    let is_closed = match atom.delimiter {
        Delimiter::Quotes => true,
        Delimiter::Slashes => !text.contains('\n'),
        Delimiter::None | Delimiter::OpenQuote => false,
    };
    (is_closed && atom.span.end == text.len()).then_some(atom)
}

impl Paste {
    /// `query` is what the query language made of `text`.
    pub(super) fn recognise(text: &str, query: &Query) -> Option<Paste> {
        let (span, chunks) = between_filters(text);
        let mut paste = Paste::of_span(text, span)?;
        match chunks
            .into_iter()
            .map(|chunk| parse_language(chunk).expr)
            .collect()
        {
            Some(filters) => paste.filters = filters,
            None => paste = Paste::of_whole(text)?,
        }
        // People type filters and regexes at either end. Amid a sentence, a bad one is text.
        let is_amid_prose = |Problem { span, .. }: &Problem| {
            let is_apart = |rest: &str| rest.trim().contains(' ');
            let is_amid = is_apart(&text[..span.start]) && is_apart(&text[span.end..]);
            (is_amid || span.len() == text.len()) && prose::is_varied(text)
        };
        paste.is_certain |= query.problems.first().is_some_and(is_amid_prose);
        let is_deliberate = |token: &Token| {
            let own = &text[token.span.clone()];
            let is_filter = token.kind == TokenKind::FilterName;
            let is_at_an_end = !(text[..token.span.start].trim().contains(' ')
                && text[token.span.end..].trim().contains(' '));
            paste.span.contains(&token.span.start) && ((is_filter && is_at_an_end) || own == "OR")
        };
        (paste.is_certain || !query.tokens.iter().any(is_deliberate)).then_some(paste)
    }

    /// Reads what looks like a filter as part of the text too.
    pub fn of_whole(text: &str) -> Option<Paste> {
        Paste::of_span(text, 0..text.len())
    }

    fn of_span(text: &str, span: Span) -> Option<Paste> {
        // Most queries are one name, and must not pay for any of this.
        let inner = text[span.clone()].trim();
        let is_name = !inner
            .contains(|c: char| c.is_whitespace() || ":(#,".contains(c) || is_unspaced_letter(c));
        if is_name && !is_rooted(inner) || sole_atom(inner).is_some() {
            return None;
        }
        let cleaned = clean(inner);
        let lines: Vec<_> = cleaned
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let mut unread = Unread::default();
        let (readings, is_certain) = match lines[..] {
            [] => return None,
            [line] => read_line(line)?,
            // The first line's indentation tells a diff's context from its changes.
            _ => (
                read_lines(&lines, &clean(&text[span.clone()]), &mut unread),
                true,
            ),
        };
        Some(Paste {
            readings,
            is_certain,
            span,
            filters: Vec::new(),
            unread,
            authorship: authorship(&cleaned),
        })
    }
}

fn read_line(line: &str) -> Option<(Vec<Interpretation>, bool)> {
    let message = Message::of(line);
    let frames::Trace {
        frames,
        frame_lines,
    } = frames::of(&[line]);
    let is_long = line.len() > MAX_QUERY_BYTES;
    let is_certain = frame_lines > 0 || message.is_logged || is_long;
    let mut readings: Vec<_> = Request::of(line)
        .map(Interpretation::Request)
        .into_iter()
        .collect();
    if message.is_logged || prose::is_sentence(&message.text) {
        readings.push(Interpretation::Messages(vec![message.clone()]));
    }
    if let Some(first) = frames.first() {
        // A logger's line number is often of another version, and the message still finds its place.
        let is_loggers = message.origin.is_some() && message.is_logged && first.function.is_none();
        // A complaint about a line of some data is still a message.
        let path = first.path.as_deref().unwrap_or_default();
        let is_about_data =
            frame_lines == 0 && Language::of_path(path.as_bytes()).is_prose_or_data();
        let is_trace = frame_lines > 0 && wrappers::holds_lines(line);
        let position = if (is_loggers || is_about_data) && !is_trace {
            readings.len()
        } else {
            0
        };
        readings.insert(position, Interpretation::Frames(frames));
    } else if let Some(origin) = message.origin.filter(|_| is_certain) {
        readings.push(Interpretation::Frames(vec![origin]));
    } else if let Some(file) = rooted_file(line.trim()) {
        // With an extension it comes before any route, since one such as `/:id` fits every path.
        let has_extension = line
            .rsplit('/')
            .next()
            .is_some_and(|name| name.contains('.'));
        let position = if has_extension { 0 } else { readings.len() };
        readings.insert(position, Interpretation::Frames(vec![file]));
    }
    if is_long {
        readings.insert(0, Interpretation::Code(vec![line.into()]));
    }
    (!readings.is_empty()).then_some((readings, is_certain))
}

fn read_lines(lines: &[&str], text: &str, unread: &mut Unread) -> Vec<Interpretation> {
    let frames::Trace {
        frames,
        frame_lines,
    } = frames::of(lines);
    let (messages, unread_messages) = log::messages(lines);
    let (pieces, unread_hunks) = snippets::of(text);
    *unread = Unread {
        messages: unread_messages,
        hunks: unread_hunks,
    };
    let logged = messages.iter().filter(|message| message.is_logged).count();
    let is_log = 2 * logged > messages.len();
    let code = Interpretation::Code(pieces);
    let messages = Interpretation::Messages(messages);
    // A diagnostic quotes a few lines for each place; code may mention a place in passing.
    let is_trace = frame_lines > 2 || 12 * frame_lines >= lines.len();
    match (Interpretation::Frames(frames), is_log) {
        (Interpretation::Frames(frames), true) if frames.is_empty() => vec![messages, code],
        (Interpretation::Frames(frames), false) if frames.is_empty() => vec![code, messages],
        (frames, _) if is_trace => vec![frames, code, messages],
        (frames, true) if frame_lines == 0 => vec![messages, frames],
        (frames, true) => vec![frames, messages],
        (frames, false) => vec![code, frames, messages],
    }
}

/// Without a byte-order mark or a terminal's colours and links, and with `\n` for every line ending.
pub(super) fn clean(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let plain = anstream::adapter::strip_str(text).to_string();
    plain.replace("\r\n", "\n").replace('\r', "\n")
}

/// Takes the filters that choose files off both ends of the text.
fn between_filters(text: &str) -> (Span, Vec<&str>) {
    let mut span = 0..text.len();
    let mut filters = Vec::new();
    while filters.len() < MAX_FILTERS {
        let rest = text[span.clone()].trim_start_matches(' ');
        match rest.split_once(' ') {
            Some((first, after)) if chooses_files(first) => {
                filters.push(first);
                span.start = span.end - after.len();
            }
            _ => break,
        }
    }
    while filters.len() < MAX_FILTERS {
        let rest = text[span.clone()].trim_end_matches(' ');
        let opening = rest.strip_suffix('"').and_then(|rest| rest.rfind(":\""));
        match rest[..opening.unwrap_or(rest.len())].rfind(' ') {
            Some(space) if chooses_files(&rest[space + 1..]) => {
                filters.push(&rest[space + 1..]);
                span.end = span.start + space;
            }
            _ => break,
        }
    }
    (span, filters)
}

fn chooses_files(chunk: &str) -> bool {
    use FilterName::{File, Is, Lang, Repo};
    let chunk = chunk.strip_prefix('-').unwrap_or(chunk);
    FilterName::starting(chunk).is_some_and(|(name, length)| {
        let value = &chunk[length..];
        matches!(name, Repo | File | Lang | Is)
            && !value.is_empty()
            && !value.starts_with(':')
            && !value.starts_with("//")
            && !value.contains(['\n', '\r'])
    })
}
