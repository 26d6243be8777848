//! The dates that `since:` and `until:` take.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Span, Timestamp};

/// The first and the last day of `2024`, `2024-03` or `2024-03-15`, or the day that is `3w` ago.
pub(super) fn days(text: &str) -> Option<[Date; 2]> {
    let numbers: Option<Vec<i16>> = text.split('-').map(|part| part.parse().ok()).collect();
    let date = |year, month, day| Date::new(year, i8::try_from(month).ok()?, day).ok();
    match numbers.as_deref() {
        Some(&[year @ 1000..=9999]) => Some([date(year, 1, 1)?, date(year, 12, 31)?]),
        Some(&[year @ 1000..=9999, month]) => {
            date(year, month, 1).map(|first| [first, first.last_of_month()])
        }
        Some(&[year @ 1000..=9999, month, day]) => {
            Some([date(year, month, day.try_into().ok()?)?; 2])
        }
        Some(_) => None,
        None => {
            let today = Offset::UTC.to_datetime(Timestamp::now()).date();
            let ago = time_ago(&text.to_ascii_lowercase())?;
            Some([today.checked_sub(ago).ok()?; 2])
        }
    }
}

fn time_ago(text: &str) -> Option<Span> {
    let (count, unit) = match text {
        "today" => ("0", "d"),
        "yesterday" => ("1", "d"),
        _ => text.split_at(text.find(|c: char| !c.is_ascii_digit())?),
    };
    let count = count.parse::<i64>().ok()?;
    let span = Span::new();
    let unit = unit.trim_end_matches("ago").trim_matches([' ', '.']);
    let span = match unit.strip_suffix('s').unwrap_or(unit) {
        "d" | "day" => span.try_days(count),
        "w" | "week" => span.try_weeks(count),
        "m" | "month" => span.try_months(count),
        "y" | "year" => span.try_years(count),
        _ => return None,
    };
    span.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_ago_counts_from_today() {
        let day = |text| days(text).unwrap()[0];
        assert_eq!(day("2w"), day("14 days ago"));
        assert!(day("1y") < day("11m") && day("yesterday") < day("today"));
    }
}
