//! The dates and times that open a logged line.

const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";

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
                && rest
                    .iter()
                    .all(|byte| byte.is_ascii_digit() || b".,:+-Z".contains(byte))
        }
        _ => false,
    }
}
