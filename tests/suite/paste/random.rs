use super::pipe;
use crate::sandbox::Sandbox;

#[rustfmt::skip]
const PIECES: [&str; 40] = [
    "\"", "\"", "\"", "'", "`", "%", "%s", "%d", "%%", "{", "}", "${", "\\", "\\n", "\\x", "\n", " ", " ",
    " + ", " << ", ", ", ": ", "(", ")", "pot ", "is ", "dry", "not ", "é", "設", "17", "a.c:1", ":9",
    "at ", "#1 ", "15:04:05 ", "@@ ", "-", "PRIx64", " file:a",
];

#[test]
fn no_mix_of_marks_in_a_paste_or_a_source_is_fatal() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = |most| {
        (0..random.usize(3..most))
            .filter_map(|_| random.choice(PIECES))
            .collect::<String>()
    };
    let sandbox = Sandbox::new();
    for name in ["a.c", "a.go", "a.py", "a.js", "a.rs", "a.sh"] {
        sandbox.write(name, text(4000));
    }
    let mut found = 0;
    for round in 0..60 {
        let paste = ["15:04:05 ", ""][round % 2].to_owned() + &text(16);
        let run = pipe(&sandbox, &[], &paste);
        assert!(
            matches!(run.status, Some(0..=2)),
            "{paste:?}: {}",
            run.stderr
        );
        found += usize::from(run.text().contains("\"message\""));
    }
    assert!(found > 0);
}
