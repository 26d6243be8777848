use crate::query::paste::MAX_PASTE_BYTES;
use crate::tui::decoder::Decoder;
use crate::tui::event::Event;

/// The events of these reads, and of the silence after them.
fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut decoder = Decoder::default();
    let mut events: Vec<_> = reads
        .into_iter()
        .flat_map(|bytes| decoder.feed(bytes))
        .collect();
    if decoder.timeout().is_some() {
        events.extend(decoder.flush());
    }
    let describe = |event| match event {
        Event::Key(key) => key.to_string(),
        Event::Paste(text) => format!("paste({text})"),
        Event::Mouse(gesture, at) => format!("{gesture:?}{at}"),
        _ => unreachable!(),
    };
    events
        .into_iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(" ")
}

/// However the bytes are split.
fn check(bytes: impl AsRef<[u8]>, expected: &str) {
    let bytes = bytes.as_ref();
    for size in 1..=bytes.len() {
        let text = bytes.escape_ascii();
        assert_eq!(decode(bytes.chunks(size)), expected, "{text} by {size}");
    }
}

#[test]
fn a_sequence_is_one_key() {
    check("\x1b[B\x1bOA\x1b[1;5D\x1b[17~", "down up ctrl-left f6");
    check(
        "\x1b[[A\x1b[Z\x1bb\x1b\x7f",
        "f1 shift-tab alt-b alt-backspace",
    );
    check("é設\x1bé\x1d", "é 設 alt-é ctrl-]");
    check("\x1b[<0;12;3M\x1b[<0;12;3m", "Click(11, 2)");
    check("\x1b[M !\"", "Click(0, 1)");
    check("\x1b[200~a\r\x1b[Bb\x1b[201~c", "paste(a\r\x1b[Bb) c");
    check("\x1b\x1b[D", "alt-left");
    check("\x1b]", "alt-]");
}

#[test]
fn each_escape_counts() {
    check("\x1b", "esc");
    check("\x1b\x1b", "esc esc");
    check("\x1b\x1b\x1b\x1b[B", "esc esc esc down");
}

#[test]
fn replies_and_unknown_keys_type_nothing() {
    for sequence in [
        "\x1b]11;rgb:1e1e/1e1e/1e1e\x07",
        "\x1b]52;c;YQ==\x1b\\",
        "\x1bP>|tmux 3.4\x1b\\",
        "\x1b_Gi=1;OK\x1b\\",
        "\x1b[?62;22c",
        "\x1b[>0;276;0c",
        "\x1b[?2026;2$y",
        "\x1b[4;2$y",
        "\x1b[?997;1n",
        "\x1b[12;1R",
        "\x1b[8;24;80t",
        "\x1b[I",
        "\x1b[E",
        "\x1b[3$",
        "\x1bO2P",
    ] {
        check(format!("a{sequence}b"), "a b");
    }
}

#[test]
fn a_broken_sequence_costs_no_later_key() {
    check("\x1b[1;\x1b[B", "down");
    check("\x1b]11;rgb\x1b[B", "down");
    check(b"\xe8a\xffb", "a b");
    check("\x1b\x03", "esc ctrl-c");
    for start in ["\x1b[1", "\x1b]11;", "\x1b[M", "\x1b[200~text"] {
        assert_eq!(decode([start.as_bytes(), b"\x03"]), "ctrl-c");
    }
}

#[test]
fn an_endless_paste_is_kept_only_as_far_as_shows_it_too_long() {
    let text = vec![b'x'; 3 * MAX_PASTE_BYTES];
    let decoded = decode([b"\x1b[200~", &text[..], b"\x1b[201~a"]);
    assert!(decoded.ends_with("x) a"));
    assert!((MAX_PASTE_BYTES + 10..text.len()).contains(&decoded.len()));
}
