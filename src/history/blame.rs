//! The commit that last changed each line.

use std::io::BufRead;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Error, History, Located, Version};
use crate::git::{self, Commit, Date, ObjectId};
use crate::sort::MergeSort;
use crate::text::{Cancel, read_whole};
use crate::walk::{FileStat, Timestamp};

const IGNORED_REVISIONS: &str = ".git-blame-ignore-revs";

/// All that a blame depends on: the file, its stat, the commit to start from and those to ignore.
pub(super) type Key = (PathBuf, Vec<u8>, ObjectId, String);

#[derive(Debug, Default)]
pub struct Blame {
    /// Sorted by line. A line that is in no run is not committed.
    runs: Vec<Blamed>,
}

/// A run of lines from one commit.
#[derive(Clone, Debug)]
pub struct Blamed {
    pub lines: Range<usize>,
    pub commit: Arc<Commit>,
    /// Whether a shallow clone ends at the commit, so that the lines may be older.
    pub may_be_older: bool,
    /// The file's path in the commit, and the first line's number there.
    pub(super) path: PathBuf,
    pub(super) first_line: usize,
}

impl Blame {
    /// `None` for a line that is not committed.
    pub fn at(&self, line: usize) -> Option<&Blamed> {
        let next = self.runs.partition_point(|run| run.lines.end <= line);
        self.runs.get(next).filter(|run| run.lines.contains(&line))
    }

    /// From `git blame --incremental`.
    fn read(output: impl BufRead, is_shallow: bool) -> Result<Blame, git::Error> {
        let mut commits: HashMap<ObjectId, (Arc<Commit>, bool)> = HashMap::default();
        let mut runs = Vec::new();
        let mut fields = HashMap::<Vec<u8>, Vec<u8>>::default();
        let mut header = None;
        for line in output.split(b'\n') {
            let line = line?;
            let (name, value) = line.split_once_str(" ").unwrap_or((&line, b""));
            if let Some(id) = ObjectId::parse(name) {
                let numbers = value
                    .fields()
                    .flat_map(|field| field.to_str_lossy().parse());
                header = Some((id, numbers.collect::<Vec<usize>>()));
            } else if name != b"filename" {
                fields.insert(name.into(), value.into());
            } else if let Some((id, numbers)) = header.take()
                && let [first_line, start, count] = numbers[..]
            {
                let is_end = is_shallow && fields.contains_key(&b"boundary"[..]);
                let known = commits.entry(id.clone());
                let (commit, is_end) = known.or_insert_with(|| (commit_of(id, &fields), is_end));
                runs.extend((!commit.id.is_null()).then(|| Blamed {
                    lines: start..start + count,
                    commit: commit.clone(),
                    may_be_older: *is_end,
                    path: git::path(&git::unquoted(value)),
                    first_line,
                }));
                fields.clear();
            }
        }
        runs.merge_sort_by_key(|run| run.lines.start);
        Ok(Blame { runs })
    }
}

fn commit_of(id: ObjectId, fields: &HashMap<Vec<u8>, Vec<u8>>) -> Arc<Commit> {
    let field = |name: &str| {
        let value = fields.get(name.as_bytes());
        value.map_or(String::new(), |bytes| bytes.to_str_lossy().into())
    };
    let date = format!("{} {}", field("author-time"), field("author-tz"));
    Arc::new(Commit {
        id,
        author: field("author"),
        email: field("author-mail").trim_matches(['<', '>']).into(),
        date: Date::parse(date.as_bytes()),
        subject: field("summary"),
    })
}

impl History {
    /// Blames just `lines`, which is far quicker, or the whole file if there are none.
    pub fn blame(
        &self,
        absolute: &Path,
        lines: &[usize],
        cancel: &Cancel,
    ) -> Result<Arc<Blame>, Error> {
        let file = self.locate(absolute, cancel)?;
        if file.version.is_commit_view() {
            return Err(Error::NoAnswer("this is a commit, and not a file"));
        }
        let start = file.tip(cancel)?;
        let ignored = ignored_revisions(&file, &start, cancel)?;
        let stat = FileStat::at(absolute).map(|stat| stat.as_of(Timestamp::now()));
        let stat = stat.filter(FileStat::is_trusted);
        let key = stat.map(|stat| {
            let stat = bytemuck::bytes_of(&stat).to_vec();
            (absolute.to_owned(), stat, start, ignored.clone())
        });
        if let Some(known) = (key.as_ref()).and_then(|key| self.blames.lock().get(key).cloned()) {
            return Ok(known);
        }
        let mut blame = file.blame(lines, &ignored, cancel)?;
        let lacks_lines = lines.iter().any(|&line| blame.at(line).is_none());
        if file.version == Version::Working
            && (lines.is_empty() || lacks_lines)
            && let Some(committed) = file.committed_despite_filter(cancel).or_else(|error| {
                // The filter has left some lines as they are.
                if blame.runs.is_empty() {
                    Err(error)
                } else {
                    Ok(None)
                }
            })?
        {
            blame = committed.blame(lines, &ignored, cancel)?;
        }
        let blame = Arc::new(blame);
        if let Some(key) = key.filter(|_| lines.is_empty()) {
            self.blames.lock().put(key, blame.clone());
        }
        Ok(blame)
    }
}

impl Located {
    fn blame(&self, lines: &[usize], ignored: &str, cancel: &Cancel) -> Result<Blame, Error> {
        let options = ["--incremental", "--no-ignore-revs-file"];
        let mut command = self.repository.git("blame").options(&options);
        if !ignored.is_empty() {
            let list = if cfg!(unix) {
                "/dev/stdin"
            } else {
                IGNORED_REVISIONS
            };
            command = (command.option("--ignore-revs-file=", list)).input(ignored.into());
        }
        for line in lines {
            command = command.option("-L", format!("{line},{line}"));
        }
        let command = self.commit(cancel)?.iter().fold(command, git::Command::id);
        let is_shallow = !self.repository.grafts(cancel)?.shallow.is_empty();
        let output = command.path(&self.path).spawn(cancel)?;
        match Blame::read(output, is_shallow) {
            // An untracked file, or the one line that forage sees in an empty one.
            Err(git::Error::Failed(why))
                if why.starts_with("no such path") || why.ends_with("has only 0 lines") =>
            {
                Ok(Blame::default())
            }
            blame => Ok(blame?),
        }
    }
}

/// The commits to pass over, one to a line. Only ids as long as `like` are kept, since git gives up
/// on a byte-order mark or a short name.
fn ignored_revisions(file: &Located, like: &ObjectId, cancel: &Cancel) -> Result<String, Error> {
    let setting = ["-z", "--path", "--get-all", "blame.ignoreRevsFile"];
    let configured = file
        .repository
        .git("config")
        .options(&setting)
        .output(cancel)?;
    let lists = git::paths(&configured).chain([IGNORED_REVISIONS.into()]);
    let texts: Vec<_> = lists
        .filter_map(|list| read_whole(&file.repository.top().join(list)).ok())
        .collect();
    let lines = texts.iter().flat_map(|text| text.split_str("\n"));
    let ids = lines.filter_map(|line| ObjectId::parse(line.split_str("#").next()?.trim()));
    let lines = ids.map(|id| format!("{id}\n"));
    let length = like.to_string().len() + 1;
    Ok(lines.filter(|line| line.len() == length).collect())
}
