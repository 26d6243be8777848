//! Tells a logged line's message from what the logger put before it.

use foldhash::{HashMap, HashSet};

use super::frames::{self, Frame};
use super::wrappers::unwrapped;

/// What follows in a longer line is data rather than wording.
const MAX_MESSAGE_BYTES: usize = 2 << 10;

/// Of a longer log, the first lines that differ in more than their numbers are looked up.
const MAX_MESSAGES: usize = 20;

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
