//! Tells a logged line's message from what the logger put before it.

use foldhash::{HashMap, HashSet};

use super::frames::{self, Frame};
use super::wrappers::unwrapped;

/// What follows in a longer line is data rather than wording.
const MAX_MESSAGE_BYTES: usize = 2 << 10;

/// Of a longer log, the first lines that differ in more than their numbers are looked up.
const MAX_MESSAGES: usize = 20;

const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";

/// How structured logs name their message.
const MESSAGE_KEYS: [&str; 3] = ["\"msg\":\"", "\"message\":\"", " msg=\""];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Without times and process numbers. A level stays, since it may be part of the format.
    pub text: String,
    /// Whether it has the marks of a logger.
    pub is_logged: bool,
    /// The file and line that the logger names.
    pub origin: Option<Frame>,
    /// The log's later lines that differ from it only in their numbers, each once.
    pub variants: Vec<Message>,
}

impl Message {
    pub fn of(line: &str) -> Message {
        let line = line.trim();
        let line = &line[..line.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let mut text = unwrapped(line);
        let is_structured = MESSAGE_KEYS.iter().any(|key| line.contains(key));
        let is_logged = (text.len() < line.len() && !text.is_empty()) || is_structured;
        let origin = is_logged.then(|| frames::mentioned(text)).flatten();
        // glog and its kin: `4711 server.go:12] message`.
        if let Some((header, rest)) = text.split_once("] ")
            && header.split_whitespace().count() <= 2
            && frames::mentioned(header).is_some()
        {
            text = rest;
        }
        Message {
            text: text.into(),
            is_logged,
            origin,
            variants: Vec::new(),
        }
    }
}

/// The first different messages, and how many more there are.
pub fn messages(lines: &[&str]) -> (Vec<Message>, usize) {
    let mut messages: Vec<Message> = Vec::new();
    let mut positions = HashMap::default();
    let mut seen = HashSet::default();
    for message in lines.iter().map(|line| Message::of(line)) {
        let next = positions.len();
        let shape = message.text.replace(char::is_numeric, "");
        let position = *positions.entry(shape).or_insert(next);
        if position < MAX_MESSAGES && seen.insert(message.text.clone()) {
            match messages.get_mut(position) {
                Some(first) => first.variants.push(message),
                None => messages.push(message),
            }
        }
    }
    let unread = positions.len() - messages.len();
    (messages, unread)
}

/// The line from the first thing on that is not a date or a time.
pub fn without_stamps(line: &str) -> &str {
    let mut rest = line.trim_start();
    while let Some(after) = after_stamp(rest) {
        rest = after.trim_start();
        for filler in ["UTC ", "AM ", "PM ", "- ", "| ", ": "] {
            rest = rest.strip_prefix(filler).unwrap_or(rest);
        }
    }
    rest
}

fn after_stamp(text: &str) -> Option<&str> {
    if let Some(inside) = text.strip_prefix('[') {
        let (inside, after) = inside.split_once(']')?;
        let is_uptime = inside.trim_start().split_once('.').is_some_and(|(a, b)| {
            is_number(a) && (b.len() >= 3 || inside.starts_with(' ')) && is_number(b)
        });
        return (is_uptime || inside.split(' ').any(is_time)).then_some(after);
    }
    let (first, after) = split_word(text);
    if first.len() == 3 && MONTHS.split(' ').any(|month| month == first) {
        return after_syslog_header(after);
    }
    let is_glog = first
        .strip_prefix(['I', 'W', 'E', 'F'])
        .is_some_and(is_number);
    let opens_time = (is_glog || is_date(first)) && is_time(split_word(after).0);
    (opens_time || is_time(first)).then_some(after)
}

/// What follows the month: `14 09:26:53 host program[12]:`.
fn after_syslog_header(text: &str) -> Option<&str> {
    let (day, text) = split_word(text);
    let (time, text) = split_word(text);
    let (program, message) = split_word(split_word(text).1);
    (is_number(day) && is_time(time)).then_some(if program.ends_with(':') {
        message
    } else {
        text
    })
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(word: &str) -> bool {
    word.split(['-', '/', '.']).map(is_number).eq([true; 3])
}

/// `09:26:53.589`, with or without a date before it and a zone after it.
fn is_time(word: &str) -> bool {
    let time = match word.split_once('T') {
        Some((date, time)) if is_date(date) => time,
        _ => word,
    };
    match time.as_bytes() {
        [a, b, b':', c, d, b':', e, f, rest @ ..] => {
            [a, b, c, d, e, f].iter().all(|byte| byte.is_ascii_digit())
                && (rest.iter()).all(|byte| byte.is_ascii_digit() || b".,:+-Z".contains(byte))
        }
        _ => false,
    }
}
