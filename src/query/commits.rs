//! The filters of a search in history. `author:`, `since:` and `until:` are filters only beside
//! `in:added`, `in:removed` or `in:commit`; anywhere else they are text that code may well hold.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Span, Timestamp};

use super::atom::Atom;
use super::pieces::Piece;
use super::{CommitFilter, Expr, Filter, FilterName, Query};
use crate::git::Part;
use crate::walk::FileFlags;

pub(super) const NAMES: [(&str, FilterName); 3] = [
    ("author:", FilterName::Author),
    ("since:", FilterName::Since),
    ("until:", FilterName::Until),
];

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
            Some(
                [today
                    .checked_sub(time_ago(&text.to_ascii_lowercase())?)
                    .ok()?; 2],
            )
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

/// Makes filters of the atoms that are filters only in a search of history, if this is one.
pub(super) fn with_commit_filters(text: &str, mut pieces: Vec<Piece>) -> Vec<Piece> {
    let names_part = |piece: &Piece| {
        matches!(piece, Piece::Atom(atom) if atom.filter == Some(FilterName::In)
            && super::filters::named(&Part::NAMED, &atom.content(text)).is_some())
    };
    if !pieces.iter().any(names_part) {
        return pieces;
    }
    for piece in &mut pieces {
        if let Piece::Atom(atom @ Atom { filter: None, .. }) = piece
            && let Some((name, filter)) =
                (NAMES.iter()).find(|(name, _)| text[atom.value.clone()].starts_with(name))
        {
            atom.take_filter(text, *filter, name.len());
        }
    }
    pieces
}

impl Query {
    pub fn searches_history(&self) -> bool {
        !self.settings.parts.is_empty()
    }

    pub fn has_changed_filter(&self) -> bool {
        let of_paste = self.paste.iter().flat_map(|paste| &paste.filters);
        let mut has_it = false;
        for expr in self.expr.iter().chain(of_paste) {
            expr.for_each_leaf(true, &mut |leaf, _| {
                has_it |= matches!(leaf, Expr::Filter(Filter::Is(FileFlags::CHANGED)));
            });
        }
        has_it
    }

    /// Whether the answer depends on the files as they are now.
    pub fn reads_files(&self) -> bool {
        !self.searches_history() || self.has_changed_filter()
    }

    pub fn needs_git(&self) -> bool {
        self.searches_history() || self.has_changed_filter()
    }

    /// Whether it has `is:changed`, and nothing but filters.
    pub fn lists_changed_files(&self) -> bool {
        let mut has_term = false;
        if let Some(expr) = &self.expr {
            expr.for_each_leaf(true, &mut |leaf, _| {
                has_term |= matches!(leaf, Expr::Term(_))
            });
        }
        self.has_changed_filter()
            && !has_term
            && !self.searches_history()
            && self.settings.lookup.is_none()
    }

    /// The search for the removal of what this looks for, if that is one name or phrase.
    pub fn removal(&self) -> Option<String> {
        let mut terms = Vec::new();
        self.expr
            .as_ref()?
            .for_each_leaf(true, &mut |leaf, is_wanted| {
                if let (Expr::Term(term), true) = (leaf, is_wanted) {
                    terms.push(term);
                }
            });
        let is_plain = !self.needs_git() && self.settings.lookup.is_none();
        let is_plain = is_plain && self.paste.iter().all(|paste| !paste.is_certain);
        (is_plain && terms.len() == 1).then(|| format!("{} in:removed", self.text.trim()))
    }

    /// `in:` holds for all of a query, wherever in it it was written.
    pub(super) fn restrict_to_parts(&mut self) {
        if self.searches_history() {
            let mut all = match self.expr.take() {
                Some(Expr::And(all)) => all,
                other => Vec::from_iter(other),
            };
            let parts = CommitFilter::In(self.settings.parts.clone());
            all.push(Expr::Filter(Filter::Commit(parts)));
            self.expr = Some(Expr::And(all));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::query::{parse, parse_strictly};

    #[test]
    fn the_filters_of_history_are_text_elsewhere() {
        for (text, read) in [
            ("author:ada x", "(`author:ada` & x)"),
            ("in:added", "(in=added)"),
            ("x in:added in:removed", "(x & in=added,removed)"),
            ("a OR b in:commit", "((a | b) & in=commit)"),
            (
                r#"in:commit -author:"Ada L""#,
                "(!author=ada l & in=commit)",
            ),
            (
                "in:commit (author:a OR author:b)",
                "((author=a | author=b) & in=commit)",
            ),
            (
                "since:2024 until:2024-02 in:added",
                "(since=2024-01-01 & until=2024-02-29 & in=added)",
            ),
            ("in:added author: x", "(x & in=added)"),
        ] {
            assert_eq!(parse(text).expr.unwrap().to_string(), read, "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, start) in [
            ("in:added since:soon", "since: takes a date"),
            ("in:added until:2023-02-29", "until: takes a date"),
            ("in:added since:99999999999y", "since: takes a date"),
            ("x -in:added", "in:added can't be negated"),
            ("value:3 in:added", "value: and op: do not"),
        ] {
            assert!(
                parse_strictly(text).unwrap_err().starts_with(start),
                "{text}"
            );
        }
    }

    #[test]
    fn a_time_ago_counts_from_today() {
        let day = |text| super::days(text).unwrap()[0];
        assert_eq!(day("2w"), day("14 days ago"));
        assert!(day("1y") < day("11m") && day("yesterday") < day("today"));
    }
}
