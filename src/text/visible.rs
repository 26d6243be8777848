//! Text from files, names and servers must not drive the terminal.

use bstr::ByteSlice;

/// A printable stand-in for a character that would move the cursor, start an escape sequence or
/// reorder the text around it. A tab is left to the caller, who knows the column.
pub fn stand_in(c: char) -> Option<String> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' => None,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).map(String::from),
        '\x7f' => Some("␡".into()),
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{feff}' => Some(format!("<U+{:04X}>", c as u32)),
        _ => None,
    }
}

/// The text with stand-ins, and with `�` for bytes that are not UTF-8.
pub fn visible(text: &[u8]) -> String {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t');
    if text.iter().all(is_plain) {
        return String::from_utf8_lossy(text).into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match stand_in(c) {
            Some(stand_in) => shown.push_str(&stand_in),
            None => shown.push(c),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_and_bidirectional_marks_become_visible() {
        let text = ["a\x1b[2J\x07\r\u{9b}\u{202e}\tz".as_bytes(), b"\xe9"].concat();
        assert_eq!(super::visible(&text), "a␛[2J␇␍<U+009B><U+202E>\tz�");
    }
}
