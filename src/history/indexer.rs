//! Reads the commits that no pack has yet, newest first.

use std::fs;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::commits::{Branch, Commits, IndexingProgress};
use super::rule::Sieve;
use super::view::MESSAGE_LINE;
use super::{CachedRepository, Error};
use crate::git::{COMMIT_FORMAT, Commit, Part, PatchReader, Row};
use crate::index::{CommitKey, LivePack, Pack, PackWriter};
use crate::syntax::Hunks;
use crate::text::Cancel;

/// The first pack is small, so that results come at once. Each is twice the one before.
const PACK_TEXT_BYTES: RangeInclusive<usize> = 1 << 20..=32 << 20;

/// A larger change to one file is stored as several.
const MAX_HUNKS_BYTES: usize = 4 << 20;

/// Each new commit makes a pack. Past this many small ones, their commits are read again as one.
const MAX_SMALL_PACKS: usize = 8;
const SMALL_PACK_BYTES: usize = 256 << 10;

const TELL_EVERY_COMMITS: usize = 100;

pub(super) struct Indexer<'a> {
    cached: &'a CachedRepository,
    folder: PathBuf,
    /// The file with this working tree's latest commits, since listing them takes longer than a search.
    listing: PathBuf,
    sieve: Sieve<'a>,
    cancel: &'a Cancel,
    tell: &'a dyn Fn(IndexingProgress),
    publish: &'a dyn Fn(Commits),
    /// The branch's commits that no pack has, each with the number of newer ones.
    missing: HashMap<CommitKey, u32>,
    commits: Commits,
}

impl<'a> Indexer<'a> {
    pub fn new(
        cached: &'a CachedRepository,
        cancel: &'a Cancel,
        tell: &'a dyn Fn(IndexingProgress),
        publish: &'a dyn Fn(Commits),
    ) -> Indexer<'a> {
        let folder = cached.folder.join("index");
        let top = crc32fast::hash(cached.repository.top().as_os_str().as_encoded_bytes());
        Indexer {
            listing: folder.join(format!("commits-{top:08x}")),
            sieve: cached.rule.sieve(),
            folder,
            cached,
            cancel,
            tell,
            publish,
            missing: HashMap::default(),
            commits: Commits::default(),
        }
    }

    /// `open` are packs that need not be opened again.
    pub fn run(mut self, branch: &Branch, open: Vec<LivePack>) {
        self.commits.failure = self.update(branch, open).err();
        self.commits.reading.has_ended = true;
        if !self.cancel.is_cancelled() {
            (self.publish)(self.commits);
        }
    }

    fn update(&mut self, branch: &Branch, open: Vec<LivePack>) -> Result<(), Error> {
        let mut packs = Pack::all_in(&self.folder, open.into_iter().map(|live| live.pack));
        if let Some(keys) = self.stored_listing(branch) {
            self.start_with(&keys, &mut packs)?;
            if self.missing.is_empty() {
                return Ok(());
            }
        }
        self.cached.create_folder(&self.folder)?;
        let listing = self
            .cached
            .repository
            .git("rev-list")
            .options(&["--parents"]);
        let listing = listing.id(&branch.tip).output(self.cancel)?;
        let commits: Vec<_> = commits_in(&listing).collect();
        let keys: Vec<_> = commits.iter().map(|(_, key)| *key).collect();
        self.store_listing(branch, &keys)?;
        let is_small = |pack: &Arc<Pack>| pack.size() < SMALL_PACK_BYTES;
        if packs.iter().filter(|pack| is_small(pack)).count() > MAX_SMALL_PACKS {
            (packs.extract_if(.., |pack| is_small(pack))).for_each(|pack| pack.remove());
        }
        self.start_with(&keys, &mut packs)?;
        let mut ids = Vec::new();
        for (id, _) in (commits.iter()).filter(|(_, key)| self.missing.contains_key(key)) {
            ids.extend_from_slice(id);
            ids.push(b'\n');
        }
        if ids.is_empty() {
            return Ok(());
        }
        (self.publish)(self.commits.clone());
        self.read(ids)
    }

    /// Removes each pack that holds a gone commit or a left-out file. Its other commits are read again.
    fn start_with(&mut self, keys: &[CommitKey], packs: &mut Vec<Arc<Pack>>) -> Result<(), Error> {
        self.missing = keys.iter().copied().zip(0..).collect();
        self.commits = Commits::default();
        self.commits.reading.total = keys.len();
        let gone = self.gone_commits(packs)?;
        let is_unfit = |pack: &mut Arc<Pack>| {
            let live = LivePack::new(pack.clone(), |key| self.missing.get(&key).copied());
            pack.commits().any(|(_, key)| gone.contains(key))
                || live.is_some_and(|live| !live.obeys(|path| self.sieve.admits(path)))
        };
        packs
            .extract_if(.., is_unfit)
            .for_each(|pack| pack.remove());
        packs.iter().for_each(|pack| self.add(pack.clone()));
        self.apply_mailmap(0)
    }

    /// The stored commits that no branch, tag or working tree leads to, as after an amend or a purge.
    fn gone_commits(&self, packs: &[Arc<Pack>]) -> Result<HashSet<CommitKey>, Error> {
        let stored = packs.iter().flat_map(|pack| pack.commits());
        let mut gone: HashSet<_> = stored
            .map(|(_, key)| *key)
            .filter(|key| !self.missing.contains_key(key))
            .collect();
        if !gone.is_empty() {
            let others = self
                .cached
                .repository
                .git("rev-list")
                .options(&["--parents", "--all"]);
            for (_, key) in commits_in(&others.output(self.cancel)?) {
                gone.remove(&key);
            }
        }
        Ok(gone)
    }

    /// Corrects the authors in the packs from position `first` on.
    fn apply_mailmap(&mut self, first: usize) -> Result<(), Error> {
        let packs = &mut self.commits.packs[first..];
        let stored: Vec<_> = packs.iter().map(|live| live.pack.clone()).collect();
        let commits = stored.iter().flat_map(|pack| pack.commits());
        let authors: Vec<_> = commits
            .map(|(commit, _)| (&*commit.author, &*commit.email))
            .unique()
            .collect();
        if authors.is_empty() {
            return Ok(());
        }
        let proper = self.cached.repository.proper_names(&authors, self.cancel)?;
        let mut renamed: HashMap<_, _> = authors.into_iter().zip(proper).collect();
        renamed.retain(|stored, (name, email)| *stored != (name.as_str(), email.as_str()));
        for live in packs {
            live.rename_authors(|commit| renamed.get(&(&*commit.author, &*commit.email)).cloned());
        }
        Ok(())
    }

    fn finish_pack(&mut self, writer: PackWriter) -> Result<(), Error> {
        let first = self.commits.packs.len();
        self.add(Arc::new(writer.finish()?));
        self.apply_mailmap(first)
    }

    fn add(&mut self, pack: Arc<Pack>) {
        let live = LivePack::new(pack, |key| self.missing.remove(&key));
        self.commits.packs.extend(live);
        let reading = &mut self.commits.reading;
        reading.done = reading.total - self.missing.len();
        reading.is_news = true;
    }

    /// What was read before a failure is kept.
    fn read(&mut self, ids: Vec<u8>) -> Result<(), Error> {
        let mut writer = PackWriter::new(&self.folder)?;
        let outcome = self.read_into(&mut writer, ids);
        if writer.commit_count() > 0 {
            self.finish_pack(writer)?;
        }
        outcome
    }

    fn read_into(&mut self, writer: &mut PackWriter, ids: Vec<u8>) -> Result<(), Error> {
        // A merge has no diff here, as in `git log`: its changes are those of the commits it merges.
        let options = ["--stdin", "--root", "-p", "-M"];
        let patches = self.cached.repository.diff_tree().options(&options);
        let patches = patches.options(&COMMIT_FORMAT).input(ids);
        let mut reader = PatchReader::new(patches.spawn(self.cancel)?);
        let mut pack_bytes = *PACK_TEXT_BYTES.start();
        let mut current: Option<(Commit, CommitKey)> = None;
        let mut sides =
            [Part::Added, Part::Removed].map(|part| (part, Vec::new(), Hunks::default()));
        loop {
            let row = reader.next_row()?;
            let ends_file = matches!(row, None | Some(Row::File | Row::Commit { .. }));
            for (side, path, hunks) in &mut sides {
                if ends_file || hunks.size() > MAX_HUNKS_BYTES {
                    let hunks = std::mem::take(hunks);
                    match hunks.has_changes() && !self.sieve.admits(path) {
                        true => writer.omit(path),
                        false => writer.add(*side, path, &hunks)?,
                    }
                }
                match row {
                    Some(Row::Hunk(_)) => reader.path(*side).clone_into(path),
                    Some(Row::Line { part, old, new }) if part.is_none_or(|part| part == *side) => {
                        let line = if *side == Part::Added { new } else { old };
                        hunks.push(line, reader.text(), part.is_some());
                    }
                    _ => {}
                }
            }
            if matches!(row, None | Some(Row::Commit { .. }))
                && let Some((commit, key)) = current.take()
            {
                writer.end_commit(commit, key);
                self.tell_progress(writer.commit_count());
                if writer.text_bytes() > pack_bytes && row.is_some() {
                    let full = std::mem::replace(writer, PackWriter::new(&self.folder)?);
                    self.finish_pack(full)?;
                    (self.publish)(self.commits.clone());
                    pack_bytes = (2 * pack_bytes).min(*PACK_TEXT_BYTES.end());
                }
            }
            match row {
                None => return Ok(()),
                Some(Row::Commit {
                    commit,
                    parents,
                    message,
                }) => {
                    let mut hunks = Hunks::default();
                    for (line, text) in (MESSAGE_LINE..).zip(message.lines()) {
                        hunks.push(line, text, true);
                    }
                    writer.add(Part::Message, b"", &hunks)?;
                    let key = CommitKey::of(commit.id.to_string().as_bytes(), &parents);
                    current = Some((commit, key));
                }
                Some(_) => {}
            }
        }
    }

    fn tell_progress(&self, unpublished: usize) {
        if unpublished.is_multiple_of(TELL_EVERY_COMMITS) {
            (self.tell)(IndexingProgress {
                done: self.commits.reading.done + unpublished,
                is_news: false,
                ..self.commits.reading
            });
        }
    }

    fn stored_listing(&self, branch: &Branch) -> Option<Vec<CommitKey>> {
        let bytes = fs::read(&self.listing).ok()?;
        let (body, sum) = bytes.split_last_chunk()?;
        let keys = body
            .strip_prefix(&branch.to_bytes()[..])?
            .strip_prefix(b"\0")?;
        let (keys, _) = keys.as_chunks();
        (*sum == crc32fast::hash(body).to_le_bytes())
            .then(|| keys.iter().copied().map(CommitKey).collect())
    }

    fn store_listing(&self, branch: &Branch, keys: &[CommitKey]) -> io::Result<()> {
        let mut bytes = branch.to_bytes();
        bytes.push(0);
        bytes.extend(keys.iter().flat_map(|key| key.0));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&bytes)?;
        file.persist(&self.listing)?;
        Ok(())
    }
}

/// From `rev-list --parents`.
fn commits_in(listing: &[u8]) -> impl Iterator<Item = (&[u8], CommitKey)> {
    listing.lines().map(|line| {
        let (id, parents) = line.split_once_str(" ").unwrap_or((line, b""));
        (id, CommitKey::of(id, parents))
    })
}
