//! Reads what `diff-tree -p` and `diff-index -p` print, a line at a time.

use std::io::BufRead;
use std::ops::Range;

use bstr::ByteSlice;

use super::{Commit, Date, Error, ObjectId, Part};

/// The option that makes [`Row::Commit`]s. No line of a patch starts with a NUL. Authors are as
/// the commits have them, since the mailmap may change.
pub const COMMIT_FORMAT: [&str; 3] = [
    "--always",
    "--date=raw",
    "--format=%x00%H%x00%P%x00%an%x00%ae%x00%ad%x00%s%x00%B%x00",
];
const COMMIT_FIELDS: usize = 7;

pub struct PatchReader<R> {
    source: R,
    /// The latest line as it was printed.
    pub line: Vec<u8>,
    /// The file's path before and after. Empty where there is no file.
    pub old_path: Vec<u8>,
    pub new_path: Vec<u8>,
    /// The lines of the current hunk that are still to come.
    rest: Hunk,
}

pub enum Row {
    Commit {
        commit: Commit,
        parents: Vec<u8>,
        message: Vec<u8>,
    },
    /// Another file starts. Its paths are known by its first hunk.
    File,
    Hunk(Hunk),
    /// A line of the file, with its numbers before and after. `part` is `None` for context.
    Line {
        part: Option<Part>,
        old: usize,
        new: usize,
    },
    Other,
}

/// Lines, counted from 1. An empty range starts at the line that follows the gap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl<R: BufRead> PatchReader<R> {
    pub fn new(source: R) -> PatchReader<R> {
        PatchReader {
            source,
            line: Vec::new(),
            old_path: Vec::new(),
            new_path: Vec::new(),
            rest: Hunk::default(),
        }
    }

    pub fn next_row(&mut self) -> Result<Option<Row>, Error> {
        self.line.clear();
        if self.source.read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        let Hunk { old, new } = &mut self.rest;
        if !(Range::is_empty(old) && Range::is_empty(new)) && self.line[0] != b'\\' {
            let part = match self.line[0] {
                b'+' => Some(Part::Added),
                b'-' => Some(Part::Removed),
                _ => None,
            };
            let row = Row::Line {
                part,
                old: old.start,
                new: new.start,
            };
            old.start += usize::from(part != Some(Part::Added));
            new.start += usize::from(part != Some(Part::Removed));
            return Ok(Some(row));
        }
        let line = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
        if let Some(name) = line.strip_prefix(b"--- ") {
            self.old_path = path_in_header(name);
        } else if let Some(name) = line.strip_prefix(b"+++ ") {
            self.new_path = path_in_header(name);
        } else if line.starts_with(b"diff --git ") {
            self.old_path.clear();
            self.new_path.clear();
            return Ok(Some(Row::File));
        } else if let Some(hunk) = Hunk::parse(line) {
            self.rest = hunk.clone();
            return Ok(Some(Row::Hunk(hunk)));
        } else if line.starts_with(b"\0") {
            return self.commit().map(Some);
        }
        Ok(Some(Row::Other))
    }

    /// The latest [`Row::Line`] without its sign.
    pub fn text(&self) -> &[u8] {
        // A repository may ask for blank context lines to have none.
        &self.line[usize::from(self.line != b"\n")..]
    }

    /// The file's path on the side that has this part.
    pub fn path(&self, part: Part) -> &[u8] {
        match part {
            Part::Removed => &self.old_path,
            _ => &self.new_path,
        }
    }

    fn commit(&mut self) -> Result<Row, Error> {
        while self.line.find_iter("\0").count() <= COMMIT_FIELDS
            && self.source.read_until(0, &mut self.line)? > 0
        {}
        let fields: Vec<_> = self.line.split_str("\0").collect();
        let garbled = || Error::Failed("a commit could not be read".into());
        let [_, id, parents, author, email, date, subject, message, _] = fields[..] else {
            return Err(garbled());
        };
        Ok(Row::Commit {
            commit: Commit {
                id: ObjectId::parse(id).ok_or_else(garbled)?,
                author: author.to_str_lossy().into(),
                email: email.to_str_lossy().into(),
                date: Date::parse(date),
                subject: subject.to_str_lossy().into(),
            },
            parents: parents.into(),
            message: message.trim_end().into(),
        })
    }
}

impl Hunk {
    /// From `@@ -12,3 +12 @@`.
    fn parse(line: &[u8]) -> Option<Hunk> {
        let mut sides = line.strip_prefix(b"@@ ")?.split_str(" ").map(|side| {
            let side = side.get(1..)?.to_str().ok()?;
            let (first, count) = side.split_once(',').unwrap_or((side, "1"));
            let count: usize = count.parse().ok()?;
            let start = first.parse::<usize>().ok()? + usize::from(count == 0);
            Some(start..start + count)
        });
        Some(Hunk {
            old: sides.next()??,
            new: sides.next()??,
        })
    }
}

/// From `a/path`, with a tab after it if it has a space, or from `/dev/null`.
fn path_in_header(name: &[u8]) -> Vec<u8> {
    if name == b"/dev/null" {
        return Vec::new();
    }
    let name = unquoted(name.strip_suffix(b"\t").unwrap_or(name));
    name.get(2..).unwrap_or_default().into()
}

/// Git writes a name with odd characters as a C string.
pub fn unquoted(name: &[u8]) -> Vec<u8> {
    let [b'"', quoted @ .., b'"'] = name else {
        return name.into();
    };
    let mut bytes = quoted.iter().copied();
    let next = || match bytes.next()? {
        b'\\' => Some(match bytes.next()? {
            first @ b'0'..=b'3' => (first & 7) << 6 | (bytes.next()? & 7) << 3 | bytes.next()? & 7,
            letter => b"abtnvfr"
                .find_byte(letter)
                .map_or(letter, |at| 7 + at as u8),
        }),
        byte => Some(byte),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_look_like_headers_are_lines() {
        let patch = "diff --git a/x b/y\n--- a/x y\t\n+++ \"b/\\t\\033\\\"\"\n@@ -3,2 +3,2 @@ f\n\
                     --- a/z\n\\ No newline\n+++ b/z\n\n";
        let mut reader = PatchReader::new(patch.as_bytes());
        let mut lines = Vec::new();
        while let Some(row) = reader.next_row().unwrap() {
            if let Row::Line { part, old, new } = row {
                let sign = part.map_or(' ', Part::sign);
                lines.push(format!("{sign}{old},{new} {}", reader.text().as_bstr()));
            }
        }
        assert_eq!(lines, ["-3,3 -- a/z\n", "+4,3 ++ b/z\n", " 4,4 \n"]);
        assert_eq!(reader.old_path, b"x y");
        assert_eq!(reader.new_path, b"\t\x1b\"");
    }
}
