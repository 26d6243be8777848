//! Which files changed and in which lines, as git tells it.

use std::path::PathBuf;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::ChangeKind;
use crate::git::{self, Hunk, ObjectId, Part, PatchReader, Row};
use crate::history::{Base, Error, Located, Version, tree};
use crate::text::Cancel;

const ABSENT: &str = "000000";
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub struct FilePair {
    /// From the top of the repository. The two differ only for a renamed file.
    pub path: PathBuf,
    pub old_path: PathBuf,
    pub kind: ChangeKind,
    pub old: Content,
    pub new: Content,
    pub hunks: Vec<Hunk>,
    /// Git also lists a file that was merely touched, but then prints no patch for it.
    pub is_known_to_differ: bool,
    /// What happened to it, other than to its lines.
    pub remarks: Vec<String>,
}

#[derive(PartialEq, Eq)]
pub enum Content {
    None,
    Blob(ObjectId),
    OnDisk,
}

impl Content {
    pub fn blob(&self) -> Option<&ObjectId> {
        match self {
            Content::Blob(id) => Some(id),
            Content::None | Content::OnDisk => None,
        }
    }
}

impl FilePair {
    /// Leaves it a row, and no text.
    pub fn withhold(&mut self, remark: String) {
        (self.old, self.new) = (Content::None, Content::None);
        self.hunks.clear();
        self.remarks
            .extend(self.is_known_to_differ.then_some(remark));
    }

    fn added(path: PathBuf, new: Content) -> FilePair {
        FilePair {
            old_path: path.clone(),
            path,
            kind: ChangeKind::Added,
            old: Content::None,
            new,
            hunks: Vec::new(),
            is_known_to_differ: true,
            remarks: Vec::new(),
        }
    }

    /// From `:100644 100755 <id> <id> R90<tab>old<tab>new`.
    fn parse(line: &[u8], is_on_disk: bool) -> Option<FilePair> {
        let mut columns = line
            .strip_prefix(b":")?
            .strip_suffix(b"\n")?
            .split_str("\t");
        let fields: Vec<_> = columns.next()?.to_str().ok()?.split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = fields[..] else {
            return None;
        };
        let mut paths = columns.map(|name| git::path(&git::unquoted(name)));
        let old_path = paths.next()?;
        let old_id = ObjectId::parse(old_id.as_bytes())?;
        let new_id = ObjectId::parse(new_id.as_bytes())?;
        let mut entry = FilePair {
            path: paths.next().unwrap_or_else(|| old_path.clone()),
            kind: match status.as_bytes().first()? {
                b'A' => ChangeKind::Added,
                b'D' => ChangeKind::Removed,
                b'R' => ChangeKind::Moved,
                _ => ChangeKind::Modified,
            },
            old: if old_mode == ABSENT {
                Content::None
            } else {
                Content::Blob(old_id.clone())
            },
            new: match new_mode {
                ABSENT => Content::None,
                _ if is_on_disk => Content::OnDisk,
                _ => Content::Blob(new_id.clone()),
            },
            hunks: Vec::new(),
            is_known_to_differ: !new_id.is_null() || old_mode != new_mode || status != "M",
            remarks: Vec::new(),
            old_path,
        };
        if entry.kind == ChangeKind::Moved {
            entry
                .remarks
                .push(format!("renamed from {}", entry.old_path.display()));
        }
        if old_mode != new_mode && old_mode != ABSENT && new_mode != ABSENT {
            entry.remarks.push(format!("mode {old_mode} → {new_mode}"));
        }
        if [old_mode, new_mode].contains(&SUBMODULE) {
            entry.is_known_to_differ = true;
            let target = if new_id.is_null() {
                "its checked-out commit"
            } else {
                new_id.short()
            };
            entry.withhold(match entry.kind {
                ChangeKind::Modified => format!("a submodule, from {} to {target}", old_id.short()),
                _ => "a submodule".into(),
            });
        } else if [old_mode, new_mode].contains(&LINK) {
            entry.is_known_to_differ = true;
            entry.withhold("a symbolic link".into());
        }
        Some(entry)
    }

    fn take_line(&mut self, part: Part, old: usize, new: usize) {
        if self
            .hunks
            .last()
            .is_none_or(|hunk| (hunk.old.end, hunk.new.end) != (old, new))
        {
            self.hunks.push(Hunk {
                old: old..old,
                new: new..new,
            });
        }
        if let Some(hunk) = self.hunks.last_mut() {
            hunk.old.end += usize::from(part == Part::Removed);
            hunk.new.end += usize::from(part == Part::Added);
        }
    }
}

impl Located {
    /// By path.
    pub(super) fn entries_since(
        &self,
        base: &Base,
        cancel: &Cancel,
    ) -> Result<Vec<FilePair>, Error> {
        let (tracked, (untracked, conflicts)) = rayon::join(
            || self.tracked_entries(base, cancel),
            || (self.untracked(cancel), self.conflicts(cancel)),
        );
        let mut entries = tracked?;
        let conflicts = conflicts?;
        for path in untracked? {
            let kind = self
                .repository
                .top()
                .join(&path)
                .symlink_metadata()
                .map(|about| about.file_type());
            let mut entry = FilePair::added(path, Content::OnDisk);
            match kind {
                Ok(kind) if kind.is_symlink() => entry.withhold("a symbolic link".into()),
                Ok(kind) if kind.is_dir() => entry.withhold("a repository of its own".into()),
                _ => {}
            }
            entries.push(entry);
        }
        // One that was deleted on one side may have the same text as in the base.
        for path in conflicts.iter().filter(|path| path.starts_with(&self.path)) {
            if entries.iter().all(|entry| entry.path != *path) {
                entries.push(FilePair {
                    kind: ChangeKind::Modified,
                    ..FilePair::added(path.clone(), Content::None)
                });
            }
        }
        for entry in entries
            .iter_mut()
            .filter(|entry| conflicts.contains(&entry.path))
        {
            entry
                .remarks
                .push("has conflicts that are not resolved".into());
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    pub(in crate::history) fn tracked_entries(
        &self,
        base: &Base,
        cancel: &Cancel,
    ) -> Result<Vec<FilePair>, Error> {
        let Some(base) = &base.commit else {
            let mut paths = git::tracked_files(self.repository.top())?;
            paths.retain(|path| path.starts_with(&self.path));
            return Ok(paths
                .into_iter()
                .map(|path| FilePair::added(path, Content::OnDisk))
                .collect());
        };
        // With no context git may place a hunk elsewhere than it usually does. `dirty` compares a
        // submodule's commit without running git in it.
        let options = ["--raw", "-p", "-U3", "-M", "--ignore-submodules=dirty"];
        let diff = self.diff_since(base, cancel)?.options(&options);
        let mut reader = PatchReader::new(diff.spawn(cancel)?);
        let mut entries = Vec::<FilePair>::new();
        let mut positions = HashMap::default();
        let mut current = None;
        while let Some(row) = reader.next_row()? {
            match row {
                Row::Other
                    if let Some(entry) =
                        FilePair::parse(&reader.line, self.version == Version::Working) =>
                {
                    positions.insert(git::bytes(&entry.path), entries.len());
                    entries.push(entry);
                }
                Row::Other if let Some(path) = binary_path(&reader.line) => {
                    if let Some(&position) = positions.get(&path) {
                        entries[position].is_known_to_differ = true;
                    }
                }
                Row::Hunk(_) => {
                    let side = if reader.new_path.is_empty() {
                        Part::Removed
                    } else {
                        Part::Added
                    };
                    current = positions.get(reader.path(side)).copied();
                }
                Row::Line {
                    part: Some(part),
                    old,
                    new,
                } if let Some(position) = current => {
                    let entry = &mut entries[position];
                    entry.is_known_to_differ = true;
                    if entry.old != Content::None || entry.new != Content::None {
                        entry.take_line(part, old, new);
                    }
                }
                _ => {}
            }
        }
        entries.retain(|entry| entry.is_known_to_differ);
        Ok(entries)
    }

    fn conflicts(&self, cancel: &Cancel) -> Result<HashSet<PathBuf>, Error> {
        if self.version != Version::Working {
            return Ok(HashSet::default());
        }
        let unmerged = self
            .repository
            .git("ls-files")
            .options(&["--unmerged", "-z"])
            .output(cancel)?;
        let paths = unmerged
            .split_str("\0")
            .filter_map(|line| Some(git::path(line.split_once_str("\t")?.1)));
        Ok(paths.collect())
    }

    /// Those that are checked out, each with the commit that `base` records for it. One that is new has none.
    pub(in crate::history) fn submodules(
        &self,
        base: &Base,
        cancel: &Cancel,
    ) -> Result<Vec<(PathBuf, Located, Base)>, Error> {
        let has_any =
            self.version == Version::Working && self.repository.top().join(".gitmodules").exists();
        let Some(base) = base.commit.as_ref().filter(|_| has_any) else {
            return Ok(Vec::new());
        };
        let entries = tree::entries(&self.repository, base, cancel)?.into_iter();
        let entries = entries.filter(|entry| format!("{:o}", entry.mode) == SUBMODULE);
        let recorded: HashMap<_, _> = entries.map(|entry| (entry.path, entry.id)).collect();
        let staged = self.repository.git("ls-files").options(&["--stage", "-z"]);
        let staged = staged.path(&self.path).output(cancel)?;
        let lines = staged
            .split_str("\0")
            .filter(|line| line.starts_with_str(SUBMODULE));
        let mut found = Vec::new();
        for submodule in lines.filter_map(|line| Some(git::path(line.split_once_str("\t")?.1))) {
            let folder = self.repository.top().join(&submodule);
            let is_inner = folder.canonicalize().is_ok_and(|real| real == folder);
            if !is_inner || !super::is_plain(&submodule) || !folder.join(".git").exists() {
                continue;
            }
            let (repository, path) = git::Repository::containing(&folder, cancel)?;
            if repository.top() != folder {
                continue;
            }
            let inner = Located {
                repository,
                path,
                version: Version::Working,
            };
            let resolve = |id: &ObjectId| inner.repository.resolve(&id.to_string(), cancel);
            let base = match recorded.get(&submodule).map(resolve) {
                None => Base::at(None),
                Some(Ok(recorded)) => Base::at(Some(recorded)),
                Some(Err(_)) => inner.base(None, cancel)?,
            };
            found.push((submodule, inner, base));
        }
        Ok(found)
    }
}

/// From `Binary files a/x and b/x differ`, for a file that keeps its name. Git lists any other as changed anyway.
fn binary_path(line: &[u8]) -> Option<Vec<u8>> {
    let names = line
        .strip_prefix(b"Binary files ")?
        .strip_suffix(b" differ\n")?;
    let length = names.len().checked_sub(" and ".len())? / 2;
    Some(git::unquoted(&names[..length]).get(2..)?.into())
}
