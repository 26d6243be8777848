//! One keypress, and the ways it is written.

use std::fmt;
use std::str::FromStr;

use terminput::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

const NAMES: [(&str, KeyCode); 15] = [
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("space", KeyCode::Char(' ')),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("insert", KeyCode::Insert),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

const MODIFIERS: [(&str, KeyModifiers); 3] = [
    ("ctrl-", KeyModifiers::CTRL),
    ("alt-", KeyModifiers::ALT),
    ("shift-", KeyModifiers::SHIFT),
];

impl Key {
    /// Gives one form to keys that a terminal sends as the same bytes.
    fn new(code: KeyCode, mut modifiers: KeyModifiers) -> Key {
        let code = match code {
            KeyCode::Char(c) => {
                let is_shifted = modifiers.contains(KeyModifiers::SHIFT);
                modifiers.remove(KeyModifiers::SHIFT);
                KeyCode::Char(match (c, modifiers.contains(KeyModifiers::CTRL)) {
                    ('4', true) => '\\',
                    ('5', true) => ']',
                    ('6', true) => '^',
                    ('7' | '/', true) => '_',
                    (_, true) => c.to_ascii_lowercase(),
                    _ if is_shifted => c.to_ascii_uppercase(),
                    _ => c,
                })
            }
            other => other,
        };
        Key { code, modifiers }
    }

    pub fn of_char(c: char) -> Key {
        Key::new(KeyCode::Char(c), KeyModifiers::NONE)
    }

    /// The character that this key types.
    pub fn text(self) -> Option<char> {
        match self.code {
            KeyCode::Char(c) if self.modifiers.is_empty() => Some(c),
            _ => None,
        }
    }

    /// The short form for hints: `^G` for `ctrl-g`.
    pub fn label(self) -> String {
        match (self.code, self.modifiers) {
            // Terminals send these for the keys that people press.
            (KeyCode::Char('_'), KeyModifiers::CTRL) => "ctrl-/".into(),
            (KeyCode::Char('^'), KeyModifiers::CTRL) => "ctrl-6".into(),
            (KeyCode::Up, KeyModifiers::NONE) => "↑".into(),
            (KeyCode::Down, KeyModifiers::NONE) => "↓".into(),
            (KeyCode::Left, KeyModifiers::NONE) => "←".into(),
            (KeyCode::Right, KeyModifiers::NONE) => "→".into(),
            (KeyCode::F(number), KeyModifiers::NONE) => format!("F{number}"),
            _ => self.to_string(),
        }
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Key {
        Key::new(event.code, event.modifiers)
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Key, String> {
        let mut modifiers = KeyModifiers::NONE;
        let mut rest = text;
        while let Some((prefix, modifier)) = MODIFIERS.iter().find(|(prefix, _)| {
            let start = rest.get(..prefix.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        }) {
            modifiers |= *modifier;
            rest = &rest[prefix.len()..];
        }
        let name = rest.to_ascii_lowercase();
        let named = NAMES.iter().find(|(known, _)| *known == name);
        let function = name
            .strip_prefix('f')
            .and_then(|digits| digits.parse().ok());
        let code = match (named, function, rest.parse()) {
            (Some((_, code)), ..) => *code,
            (_, Some(number @ 1..=24), _) => KeyCode::F(number),
            (.., Ok(c)) => KeyCode::Char(c),
            _ => {
                return Err(format!(
                    "`{text}` is not a key; write keys like ctrl-g, alt-left, f2 or d"
                ));
            }
        };
        Ok(Key::new(code, modifiers))
    }
}

/// The form that the configuration uses.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (prefix, modifier) in MODIFIERS {
            if self.modifiers.contains(modifier) {
                out.write_str(prefix)?;
            }
        }
        match (NAMES.iter().find(|(_, code)| *code == self.code), self.code) {
            (Some((name, _)), _) => out.write_str(name),
            (_, KeyCode::F(number)) => write!(out, "f{number}"),
            (_, KeyCode::Char(c)) => write!(out, "{c}"),
            (_, other) => write!(out, "{other:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_terminal_sends_equals_what_people_write() {
        for (code, modifiers, written) in [
            (KeyCode::Char('5'), KeyModifiers::CTRL, "ctrl-]"),
            (KeyCode::Char('g'), KeyModifiers::CTRL, "Ctrl-G"),
            (KeyCode::Char('N'), KeyModifiers::SHIFT, "N"),
            (KeyCode::Char('N'), KeyModifiers::SHIFT, "shift-n"),
            (KeyCode::Char('-'), KeyModifiers::ALT, "alt--"),
            (KeyCode::Tab, KeyModifiers::SHIFT, "shift-tab"),
            (KeyCode::F(2), KeyModifiers::NONE, "F2"),
        ] {
            assert_eq!(written.parse(), Ok(Key::new(code, modifiers)));
        }
        for wrong in ["", "ctrl-", "f0", "ctrl+g", "設定"] {
            assert!(wrong.parse::<Key>().is_err(), "{wrong}");
        }
    }
}
