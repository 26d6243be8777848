use super::*;
use crate::query::{parse, parse_strictly};

/// The first reading in a few words, after a `?` if the text may also be a query.
fn reading(text: &str) -> String {
    let Some(paste) = parse(text).paste else {
        return "query".into();
    };
    let (kind, pieces) = match &paste.readings[0] {
        Interpretation::Frames(frames) => ("at", frames.iter().map(Frame::to_string).collect()),
        Interpretation::Request(request) => ("route", request.segments.clone()),
        Interpretation::Code(pieces) => ("code", pieces.clone()),
        Interpretation::Messages(all) => ("said", all.iter().map(|one| one.text.clone()).collect()),
    };
    let doubt = if paste.is_certain { "" } else { "?" };
    format!("{doubt}{kind} {}", pieces.join(" | "))
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(reading(text), *expected, "{text}");
    }
}

#[test]
fn what_people_type_stays_a_query() {
    for text in [
        "kettle",
        "boil kettle",
        "boil the kettle now",
        "std::fmt",
        "value:17",
        "10.0.0.1:8080",
        "https://example.invalid",
        "/pot|jug/",
        "res.send(404)",
        "index.html 404",
        "file: handle",
        "struct kettle *pot",
        "if err != nil {",
        "\"failed to boil: 17\"",
        "\"kettle.go:12\"",
        "/failed to boil: 17/",
        "failed to boil in:string",
        "sym:boil is not here",
        "failed OR unable to boil",
        "boil kettle lang:go",
    ] {
        assert_eq!(reading(text), "query", "{text}");
    }
}

#[test]
fn a_loggers_prefix_comes_off() {
    for prefix in [
        "E0102 15:04:05.123456    4711 pot.go:12] ",
        "2031/01/02 15:04:05 ",
        "2031-01-02 15:04:05,123 - ",
        "2031-01-02T15:04:05.123+01:00 ",
        "[    7.001234] ",
        "[Thu Jan  2 15:04:05 2031] ",
        "Jan  2 15:04:05 host kernel: [ 7.001234] ",
        "\u{feff}\x1b[1;31m15:04:05\x1b[0m ",
    ] {
        assert_eq!(reading(&format!("{prefix}dry pot\r\n")), "said dry pot");
    }
}

#[test]
fn a_sentence_may_be_a_message() {
    check(&[
        ("cannot boil water", "?said cannot boil water"),
        ("Dry pot 17", "?said Dry pot 17"),
        ("pot \"a\" needs -v lang:go", "query"),
        ("pot \"a\" is -v lang:go", "?said pot \"a\" is -v"),
        (
            "the pot has value:lots of tea",
            "said the pot has value:lots of tea",
        ),
    ]);
    assert!(parse_strictly("the pot is dry lang:rsut").is_err());
}

#[test]
fn places_are_read_in_each_form() {
    check(&[
        ("tea/pot.go:311", "at tea/pot.go:311"),
        ("Makefile:3", "at Makefile:3"),
        ("pot.c:12:5: error: expected ';'", "at pot.c:12"),
        ("  --> src/pot.rs:4:9", "at src/pot.rs:4"),
        ("(pot.go:7)", "at pot.go:7"),
        (r"C:\My Tea\pot.cpp:9", "at C:/My Tea/pot.cpp:9"),
        (r"src\pot.ts(3,14): error TS2304: no", "at src/pot.ts:3"),
        ("[ERROR] /b/Pot.java:[12,5] no", "at /b/Pot.java:12"),
        ("In file included from pot.h:2,", "at pot.h:2"),
        ("at file:///a/my%20pot.mjs:3:1", "at /a/my pot.mjs:3"),
        (
            "https://example.invalid/o/r/blob/v1/a%20b.c?plain=1#L5-L9",
            "at o/r/a b.c:5",
        ),
        ("https://example.invalid/o/r/-/blob/main/a.c", "at o/r/a.c"),
        (
            "at a.b.Pot.pour(Native Method)",
            "at a/b/Pot.java a.b.Pot.pour",
        ),
        ("#2  0x00007f in raise () from /lib/libc.so.6", "at raise"),
        (
            "#1 Pot::pour(int) /a/pot.cc:3:7 (pot+0x12)",
            "at /a/pot.cc:3 Pot::pour(int)",
        ),
        ("[ 1.234567]  ? pour.isra.0+0x1a/0x30 [pot]", "at pour"),
        ("kernel BUG at fs/pot.c:12!", "at fs/pot.c:12"),
    ]);
}

#[test]
fn a_path_and_a_number_are_found_in_any_punctuation() {
    check(&[
        (
            "#0 /var/www/src/Pay.php(3): boom()",
            "at /var/www/src/Pay.php:3",
        ),
        (
            "PHP Fatal error:  Uncaught Error in /var/www/src/Pay.php on line 3",
            "at /var/www/src/Pay.php:3",
        ),
        (
            "   at Pay.Run() in /app/src/Pay.cs:line 3",
            "at /app/src/Pay.cs:3 Pay.Run()",
        ),
        (
            r"at Pay.Run(Int32 a) in C:\My Shop\Pay.cs:line 3",
            "at C:/My Shop/Pay.cs:3 Pay.Run(Int32 a)",
        ),
        (
            "    at pay (http://localhost:5173/src/pay.js?t=1:3:3)",
            "at /src/pay.js:3 pay",
        ),
        (
            "pay@https://example.invalid/src/pay.js:3:3",
            "at /src/pay.js:3 pay",
        ),
        (
            "at pay (webpack-internal:///./src/pay.js:3:3)",
            "at /./src/pay.js:3 pay",
        ),
        (
            "    at render (/app/src/app/(shop)/[id]/page.js:3:9)",
            "at /app/src/app/(shop)/[id]/page.js:3 render",
        ),
        (" ❯ pay src/pay.js:3:3", "at src/pay.js:3 pay"),
        ("     # ./src/pay.rb:3:in `pay'", "at ./src/pay.rb:3 pay"),
        (
            "from pay.rb:3:in 'block in Till#pay'",
            "at pay.rb:3 Till#pay",
        ),
        (
            "thread 'main' panicked at 'boom', src/main.rs:3:29",
            "at src/main.rs:3",
        ),
        (
            "[   12.3][ T123] pour (drivers/x/drv.c:3)",
            "at drivers/x/drv.c:3 pour",
        ),
        (
            " pour drivers/x/drv.c:3 [inline]",
            "at drivers/x/drv.c:3 pour",
        ),
        (
            "File \"my shop/pay.py\", line 3, in pay",
            "at my shop/pay.py:3 pay",
        ),
        ("(shop 0.1.0) lib/pay.ex:3: Pay.run/1", "?at lib/pay.ex:3"),
        (
            "#0      pay (package:shop/pay.dart:3:5)",
            "at package:shop/pay.dart:3 pay",
        ),
        ("{file,\"src/pay.erl\"},{line,3}", "at src/pay.erl:3"),
        ("died at lib/Pay.pm line 3.", "at lib/Pay.pm:3"),
        (
            "FAILED tests/test_pay.py::Till::test_pay[1] - assert 0",
            "at tests/test_pay.py Till::test_pay",
        ),
        ("see pay.go:3 for more", "?at pay.go:3"),
        (
            "cannot parse shop.yaml:3: bad key",
            "?said cannot parse shop.yaml:3: bad key",
        ),
    ]);
}

#[test]
fn what_a_collector_puts_around_a_line_comes_off() {
    let frame = "    at pay (/app/src/pay.js:3:3)";
    for line in [
        format!("web-1  | {frame}"),
        format!("[pod/web-7d/app] 2031-01-02T15:04:05Z stderr F {frame}"),
        format!("2031-01-02T15:04:05+00:00 app[web.1]: {frame}"),
        format!("<4>[ 1.234567][    C0] {frame}"),
        format!(r#"{{"level":50,"stack":"Error: \"no\"\n{frame}","msg":"failed to pay"}}"#),
        format!(r#"{{"log":"{{\"stack\":\"Error\\n{frame}\"}}\n","stream":"stderr"}}"#),
        format!(r#"level=error stack="Error\n\t{frame}""#),
    ] {
        assert_eq!(reading(&line), "at /app/src/pay.js:3 pay", "{line}");
    }
}

#[test]
fn a_frame_that_a_terminal_cut_is_joined_again() {
    let frame = format!("#0  pour (cups={}) at kitchen/kettle.c:5", "7".repeat(50));
    let (first, second) = frame.split_at(80);
    assert_eq!(
        reading(&format!("{first}\n{second}")),
        "at kitchen/kettle.c:5 pour"
    );
}

#[test]
fn a_url_or_a_path_may_be_a_request() {
    check(&[
        ("/users/42", "?route users | 42"),
        ("https://example.invalid/a%20b/7?x=1#top", "?route a b | 7"),
        (
            "::1 - - \"POST /users/42 HTTP/1.1\" 200",
            "?route users | 42",
        ),
    ]);
}

#[test]
fn a_recursion_is_one_frame() {
    let trace = "main.pour(0x1)\n\t/a/pot.go:3 +0x1d\n".repeat(9) + "main.main()\n\t/a/pot.go:9";
    assert_eq!(
        reading(&trace),
        "at /a/pot.go:3 main.pour | /a/pot.go:9 main.main"
    );
}

#[test]
fn code_loses_its_wrapping() {
    check(&[
        ("```go\na()\r\nb()\n```", "code a()\nb()"),
        ("> a()\n> b()", "code  a()\n b()"),
        (" 9 | a()\n10 | b()", "code  a()\n b()"),
        (
            "--- a/p\n+++ b/p\n@@ -1 +1 @@\n-a()\n+b()\n@@ -9 +9 @@ f\n c()",
            "code a()\nb() |  c()",
        ),
        (
            "a() // See pot.go:12.\nb()",
            "code a() // See pot.go:12.\nb()",
        ),
    ]);
}

#[test]
fn plain_text_is_a_phrase_and_comes_back_whole() {
    let text = "15:04:05 say \"a\\\" OR\n/b/ lang:go";
    let query = parse(&plain(text));
    assert!(query.paste.is_none());
    assert_eq!(query.expr.unwrap().to_string(), format!("\"{text}\""));
    assert_eq!(unquoted(&plain(text)).as_deref(), Some(text));
}

#[test]
fn the_limit_is_on_the_whole_text() {
    let text = "pour();\n".repeat(MAX_PASTE_BYTES / 8);
    assert!(parse_strictly(&text).is_ok());
    assert!(parse_strictly(&(text + "x")).unwrap_err().contains("2 MiB"));
}

#[test]
fn a_terminals_links_and_colours_are_no_part_of_a_paste() {
    let linked =
        "\x1b]8;;file:///a/tea.c\x1b\\pot.c\x1b]8;;\x1b\\:12:5: \x1b[38:5:9merror\x1b[m: dry";
    assert_eq!(reading(linked), "at pot.c:12");
}
