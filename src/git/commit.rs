//! Who made a commit, when and why.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use jiff::Timestamp;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use super::ObjectId;

/// Its texts are as the author wrote them, and may hold control characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub id: ObjectId,
    pub author: String,
    pub email: String,
    pub date: Date,
    pub subject: String,
}

/// When a commit was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Date {
    /// Since 1970.
    pub seconds: i64,
    /// How many seconds the author's clock was ahead of UTC.
    pub offset: i32,
}

/// A part of a commit that can be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Added,
    Removed,
    Message,
}

impl Part {
    /// Each under the name that `in:` takes.
    pub const NAMED: [(&str, Part); 3] = [
        ("added", Part::Added),
        ("removed", Part::Removed),
        ("commit", Part::Message),
    ];

    pub fn name(self) -> &'static str {
        Part::NAMED[self as usize].0
    }

    /// What follows the commit in the name of a copy.
    pub fn suffix(self) -> &'static str {
        match self {
            Part::Added => "",
            Part::Removed => "^",
            Part::Message => ".diff",
        }
    }

    /// Where in `folder` the copy belongs that has this part: the file after the commit, the file
    /// before it, or the commit's own view.
    pub fn copy_path(self, folder: &Path, commit: &ObjectId, file: &Path) -> PathBuf {
        let copy = folder.join(format!("{commit}{}", self.suffix()));
        match self {
            Part::Message => copy,
            _ => copy.join(file),
        }
    }

    /// What a diff puts before its lines.
    pub fn sign(self) -> char {
        match self {
            Part::Added => '+',
            Part::Removed => '-',
            Part::Message => ' ',
        }
    }
}

impl Commit {
    /// `1a2b3c4d 2024-10-18 Ada Lovelace: Fix the loop`
    pub fn summary(&self) -> String {
        let id = self.id.short();
        let day = self.date.day();
        format!("{id} {day} {}: {}", self.author, self.subject)
    }
}

impl Date {
    /// From git's `1729213883 +0800`. Git lets commits have broken dates, and shows them as 1970.
    pub fn parse(raw: &[u8]) -> Date {
        let mut numbers = raw
            .fields()
            .map(|field| field.to_str().ok()?.parse::<i64>().ok());
        let mut next = || numbers.next().flatten().unwrap_or(0);
        let seconds = next();
        let zone = next() % 10_000;
        Date {
            seconds,
            offset: (zone / 100 * 3600 + zone % 100 * 60) as i32,
        }
    }

    /// As the author's calendar had it.
    pub fn day(self) -> jiff::civil::Date {
        let (moment, offset) = self.checked();
        offset.to_datetime(moment).date()
    }

    /// `2024-10-18T09:11:23+08:00`
    pub fn in_full(self) -> String {
        let (moment, offset) = self.checked();
        moment.display_with_offset(offset).to_string()
    }

    /// How long ago, in its largest unit: `3 days`.
    pub fn age(self) -> String {
        const UNITS: [(&str, i64); 5] = [
            ("year", 31_557_600),
            ("month", 2_629_800),
            ("day", 86_400),
            ("hour", 3600),
            ("minute", 60),
        ];
        let seconds = Timestamp::now().as_second().saturating_sub(self.seconds);
        let unit = UNITS.into_iter().find(|(_, length)| seconds >= *length);
        match unit.map(|(name, length)| (name, seconds / length)) {
            None => "moments".into(),
            Some((name, 1)) => format!("1 {name}"),
            Some((name, count)) => format!("{count} {name}s"),
        }
    }

    fn checked(self) -> (Timestamp, Offset) {
        (
            Timestamp::from_second(self.seconds).unwrap_or_default(),
            Offset::from_seconds(self.offset).unwrap_or(Offset::UTC),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_keeps_its_authors_offset() {
        for (raw, full) in [
            ("1729213883 +0800", "2024-10-18T09:11:23+08:00"),
            ("1729213883 -0330", "2024-10-17T21:41:23-03:30"),
            ("99999999999999999 +9999", "1970-01-01T00:00:00+00:00"),
            ("", "1970-01-01T00:00:00+00:00"),
        ] {
            assert_eq!(Date::parse(raw.as_bytes()).in_full(), full);
        }
    }
}
