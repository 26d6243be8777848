//! The opening of a comment or a paragraph.

const MAX_SUMMARY_CHARS: usize = 300;

pub fn first_sentence(comment: &str) -> Option<String> {
    let lines = comment.lines().map(|line| {
        let line = line
            .trim()
            .trim_end_matches("*/")
            .trim_end_matches("\"\"\"")
            .trim_end_matches("'''");
        line.trim_start_matches(['/', '*', '#', '!', '-', ';', '"', '\''])
            .trim()
    });
    let paragraph = lines
        .skip_while(|line| line.is_empty())
        .take_while(|line| !line.is_empty() && !line.starts_with('@'));
    let text = on_one_line(&paragraph.collect::<Vec<_>>().join(" "));
    let mut stops = text.match_indices(". ").map(|(at, _)| at + 1);
    let end = stops.find(|&at| {
        !["e.g.", "i.e."]
            .iter()
            .any(|abbreviation| text[..at].ends_with(abbreviation))
    });
    let sentence = &text[..end.unwrap_or(text.len())];
    Some(match sentence.char_indices().nth(MAX_SUMMARY_CHARS) {
        Some((cut, _)) => format!("{}…", &sentence[..cut]),
        None => sentence.into(),
    })
    .filter(|sentence| !sentence.is_empty())
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
