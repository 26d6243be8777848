//! Which files changed and in which lines, as git tells it.

use std::path::PathBuf;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::ChangeKind;
use crate::git::{self, Hunk, ObjectId, Part, PatchReader, Row};
use crate::history::objects::SUBMODULE_MODE;
use crate::history::{Base, Error, Located, Version};
use crate::sort::MergeSort;
use crate::text::Cancel;

const ABSENT_MODE: &str = "000000";
const LINK_MODE: &str = "120000";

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
    /// Keeps the file's text out of the review. `remark` says why, in the one row that it keeps.
    pub fn withhold(&mut self, remark: String) {
        self.old = Content::None;
        self.new = Content::None;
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
        let mut pair = FilePair {
            path: paths.next().unwrap_or_else(|| old_path.clone()),
            kind: match status.as_bytes().first()? {
                b'A' => ChangeKind::Added,
                b'D' => ChangeKind::Removed,
                b'R' => ChangeKind::Moved,
                _ => ChangeKind::Modified,
            },
            old: if old_mode == ABSENT_MODE {
                Content::None
            } else {
                Content::Blob(old_id.clone())
            },
            new: match new_mode {
                ABSENT_MODE => Content::None,
                _ if is_on_disk => Content::OnDisk,
                _ => Content::Blob(new_id.clone()),
            },
            hunks: Vec::new(),
            is_known_to_differ: !new_id.is_null() || old_mode != new_mode || status != "M",
            remarks: Vec::new(),
            old_path,
        };
        if pair.kind == ChangeKind::Moved {
            pair.remarks
                .push(format!("renamed from {}", pair.old_path.display()));
        }
        if old_mode != new_mode && old_mode != ABSENT_MODE && new_mode != ABSENT_MODE {
            pair.remarks.push(format!("mode {old_mode} → {new_mode}"));
        }
        if [old_mode, new_mode].contains(&SUBMODULE_MODE) {
            pair.is_known_to_differ = true;
            let target = if new_id.is_null() {
                "its checked-out commit"
            } else {
                new_id.short()
            };
            pair.withhold(match pair.kind {
                ChangeKind::Modified => format!("a submodule, from {} to {target}", old_id.short()),
                _ => "a submodule".into(),
            });
        } else if [old_mode, new_mode].contains(&LINK_MODE) {
            pair.is_known_to_differ = true;
            pair.withhold("a symbolic link".into());
        }
        Some(pair)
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
    /// Tracked, untracked and conflicted files, sorted by path.
    pub(super) fn pairs_since(&self, base: &Base, cancel: &Cancel) -> Result<Vec<FilePair>, Error> {
        let (tracked, (untracked, conflicts)) = rayon::join(
            || self.tracked_pairs(base, cancel),
            || (self.untracked(cancel), self.conflicts(cancel)),
        );
        let mut pairs = tracked?;
        let conflicts = conflicts?;
        for path in untracked? {
            let kind = self
                .repository
                .top()
                .join(&path)
                .symlink_metadata()
                .map(|metadata| metadata.file_type());
            let mut pair = FilePair::added(path, Content::OnDisk);
            match kind {
                Ok(kind) if kind.is_symlink() => pair.withhold("a symbolic link".into()),
                Ok(kind) if kind.is_dir() => pair.withhold("a repository of its own".into()),
                _ => {}
            }
            pairs.push(pair);
        }
        // One that was deleted on one side may have the same text as in the base.
        for path in conflicts.iter().filter(|path| path.starts_with(&self.path)) {
            if pairs.iter().all(|pair| pair.path != *path) {
                pairs.push(FilePair {
                    kind: ChangeKind::Modified,
                    ..FilePair::added(path.clone(), Content::None)
                });
            }
        }
        for pair in pairs
            .iter_mut()
            .filter(|pair| conflicts.contains(&pair.path))
        {
            pair.remarks
                .push("has conflicts that are not resolved".into());
        }
        pairs.merge_sort_by(|one, other| one.path.cmp(&other.path));
        Ok(pairs)
    }

    pub(in crate::history) fn tracked_pairs(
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
        let mut pairs = Vec::<FilePair>::new();
        let mut positions = HashMap::default();
        let mut current = None;
        while let Some(row) = reader.next_row()? {
            match row {
                Row::Other
                    if let Some(pair) =
                        FilePair::parse(&reader.line, self.version == Version::Working) =>
                {
                    positions.insert(git::bytes(&pair.path), pairs.len());
                    pairs.push(pair);
                }
                Row::Other if let Some(path) = binary_path(&reader.line) => {
                    if let Some(&position) = positions.get(&path) {
                        pairs[position].is_known_to_differ = true;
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
                    let pair = &mut pairs[position];
                    pair.is_known_to_differ = true;
                    if pair.old != Content::None || pair.new != Content::None {
                        pair.take_line(part, old, new);
                    }
                }
                _ => {}
            }
        }
        pairs.retain(|pair| pair.is_known_to_differ);
        Ok(pairs)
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
}

/// From `Binary files a/x and b/x differ`, for a file that keeps its name. Git lists any other as changed anyway.
fn binary_path(line: &[u8]) -> Option<Vec<u8>> {
    let names = line
        .strip_prefix(b"Binary files ")?
        .strip_suffix(b" differ\n")?;
    let length = names.len().checked_sub(" and ".len())? / 2;
    Some(git::unquoted(&names[..length]).get(2..)?.into())
}
