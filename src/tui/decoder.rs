//! Turns the terminal's bytes into events, however they are split between reads. This file finds
//! where each ECMA-48 sequence ends, and terminput says what it means. One that it does not know,
//! such as a terminal's reply, is dropped whole.

use std::mem;
use std::time::Duration;

use ratatui::layout::Position;
use terminput::{KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use terminput::{KeyEvent, ScrollDirection};

use super::event::{Event, Gesture};
use super::keymap::Direction;
use crate::query::paste::MAX_PASTE_BYTES;

const ESC: u8 = 0x1b;
const BELL: u8 = 0x07;
const CTRL_C: u8 = 0x03;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";

/// How long bytes that are a key in themselves, as ESC is, wait to become part of a longer one.
const KEY_TIMEOUT: Duration = Duration::from_millis(100);
/// Nobody is waiting on half a sequence, so it can outlast a stall of the link.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(1);
/// Enough for a paste that is cut here to be refused as too long, even once CRLF has become LF.
const MAX_SEQUENCE_BYTES: usize = 2 * MAX_PASTE_BYTES + 64;

#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence.
    pending: Vec<u8>,
    /// Whether an ESC came straight before `pending`.
    follows_escape: bool,
    events: Vec<Event>,
}

/// What the last byte does to a sequence.
enum ByteEffect {
    Continues,
    Completes,
    /// This many bytes at the end are the start of something else.
    Interrupts(usize),
}

impl Decoder {
    /// Takes the bytes of one read.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Event> {
        // A paste has no timeout, so this is the way out of one whose end was lost.
        if bytes == [CTRL_C] && self.pending.starts_with(PASTE_START) {
            self.pending.clear();
        }
        bytes.iter().for_each(|&byte| self.push(byte));
        mem::take(&mut self.events)
    }

    /// After this long without a byte, call [`Decoder::flush`].
    pub fn timeout(&self) -> Option<Duration> {
        match self.pending[..] {
            [] => None,
            // The rest of a stalled paste must not be taken for keys.
            _ if self.pending.starts_with(PASTE_START) => None,
            [ESC, b'[' | b'O'] => Some(SEQUENCE_TIMEOUT),
            [ESC] | [ESC, _] => Some(KEY_TIMEOUT),
            _ => Some(SEQUENCE_TIMEOUT),
        }
    }

    /// Ends the sequence with what it has.
    pub fn flush(&mut self) -> Vec<Event> {
        self.finish();
        mem::take(&mut self.events)
    }

    fn push(&mut self, byte: u8) {
        if self.pending == [ESC] && byte == ESC {
            if mem::replace(&mut self.follows_escape, true) {
                self.events.push(escape());
            }
            return;
        }
        if self.pending.len() == MAX_SEQUENCE_BYTES {
            self.pending.remove(MAX_SEQUENCE_BYTES - PASTE_END.len());
        }
        self.pending.push(byte);
        match last_byte_effect(&self.pending) {
            ByteEffect::Continues => {}
            ByteEffect::Completes => self.finish(),
            ByteEffect::Interrupts(count) => {
                let next = self.pending.split_off(self.pending.len() - count);
                self.finish();
                next.into_iter().for_each(|byte| self.push(byte));
            }
        }
    }

    fn finish(&mut self) {
        let mut parsed = match mem::take(&mut self.pending)[..] {
            // The cursor's position, which looks like F3 with modifiers.
            [ESC, b'[', b'0'..=b'9', .., b'R'] => None,
            [ESC, b']' | b'P' | b'X' | b'^' | b'_', _, ..] => None,
            ref sequence => terminput::Event::parse_from(sequence).ok().flatten(),
        };
        if mem::take(&mut self.follows_escape) {
            match &mut parsed {
                // rxvt and macOS's terminals send Alt with these arrows as an ESC in front.
                Some(terminput::Event::Key(key))
                    if matches!(key.code, KeyCode::Left | KeyCode::Right) =>
                {
                    key.modifiers |= KeyModifiers::ALT;
                }
                _ => self.events.push(escape()),
            }
        }
        self.events.extend(parsed.and_then(translate));
    }
}

fn last_byte_effect(sequence: &[u8]) -> ByteEffect {
    let complete_if = |is_complete| match is_complete {
        true => ByteEffect::Completes,
        false => ByteEffect::Continues,
    };
    match *sequence {
        _ if sequence.starts_with(PASTE_START) => complete_if(sequence.ends_with(PASTE_END)),
        [ESC] | [ESC, b'[' | b'O' | b']' | b'P' | b'X' | b'^' | b'_'] => ByteEffect::Continues,
        [_, .., CTRL_C] => ByteEffect::Interrupts(1),
        // A control string: OSC, DCS, SOS, PM or APC.
        [ESC, b']' | b'P' | b'X' | b'^' | b'_', ref text @ ..] => match text {
            [.., BELL] | [.., ESC, b'\\'] => ByteEffect::Completes,
            [.., ESC, _] => ByteEffect::Interrupts(2),
            _ => ByteEffect::Continues,
        },
        // The oldest form of mouse report, and the Linux console's function keys.
        [ESC, b'[', b'M', ref report @ ..] => complete_if(report.len() == 3),
        [ESC, b'[', b'['] => ByteEffect::Continues,
        // rxvt ends a shifted key with what is elsewhere an intermediate byte.
        [ESC, b'[', b'0'..=b'9', b'$'] | [ESC, b'[', b'0'..=b'9', b'0'..=b'9', b'$'] => {
            ByteEffect::Completes
        }
        [ESC, b'[' | b'O', .., last] => match last {
            b' '..=b'?' => ByteEffect::Continues,
            b'@'..=b'~' => ByteEffect::Completes,
            _ => ByteEffect::Interrupts(1),
        },
        [ESC, ref character @ ..] | ref character => match str::from_utf8(character) {
            Ok(_) => ByteEffect::Completes,
            Err(error) if error.error_len().is_none() => ByteEffect::Continues,
            Err(_) if character.len() > 1 => ByteEffect::Interrupts(1),
            Err(_) => ByteEffect::Completes,
        },
    }
}

fn escape() -> Event {
    Event::Key(KeyEvent::new(KeyCode::Esc).into())
}

fn translate(event: terminput::Event) -> Option<Event> {
    Some(match event {
        terminput::Event::Key(key) if key.kind != KeyEventKind::Release => Event::Key(key.into()),
        terminput::Event::Paste(text) => Event::Paste(text),
        terminput::Event::Mouse(mouse) => {
            let gesture = match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Gesture::Click,
                MouseEventKind::Down(MouseButton::Right) => Gesture::RightClick,
                MouseEventKind::Scroll(ScrollDirection::Up) => Gesture::Wheel(Direction::Back),
                MouseEventKind::Scroll(ScrollDirection::Down) => Gesture::Wheel(Direction::Forward),
                _ => return None,
            };
            Event::Mouse(gesture, Position::new(mouse.column, mouse.row))
        }
        _ => return None,
    })
}
