//! Reads both sides of a changed file, and turns them into rows.

use std::io::Read;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::definitions::FileSide;
use super::files::{Content, FilePair};
use super::rows::rows;
use super::{Change, ChangeKind, ChangedFile, Fold};
use crate::git;
use crate::history::Error;
use crate::history::diff::line_diff;
use crate::history::objects::Blobs;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, WINDOW_BYTES, decoded, open_regular};
use crate::walk::FileFlags;

/// A changed file with its texts in memory.
pub struct LoadedFile {
    file: ChangedFile,
    kind: ChangeKind,
    remarks: Vec<String>,
    /// Before and after.
    texts: Option<[Vec<u8>; 2]>,
}

impl LoadedFile {
    pub fn of(
        pair: FilePair,
        mut file: ChangedFile,
        blobs: &mut Blobs,
    ) -> Result<LoadedFile, Error> {
        let mut remarks = pair.remarks;
        let mut read = |content: &Content| -> Result<Result<Vec<u8>, String>, Error> {
            Ok(match content {
                Content::None => Ok(Vec::new()),
                Content::Blob(id) => blobs.next(id, text_of)?,
                Content::OnDisk => open_regular(&file.place.absolute)
                    .map_err(|error| format!("cannot be read: {error}"))
                    .and_then(|(mut opened, _)| text_of(&mut opened)),
            })
        };
        let texts = match (read(&pair.old)?, read(&pair.new)?) {
            (Ok(old), Ok(new)) => Some([old, new]),
            (Err(why), _) | (_, Err(why)) => {
                remarks.extend(pair.is_known_to_differ.then_some(why));
                file.old = None;
                file.new = None;
                None
            }
        };
        file.hunks = match &texts {
            // Git has none for a file that it does not track, or is told to take for binary.
            Some([old, new]) if pair.hunks.is_empty() => line_diff(old, new),
            Some(_) => pair.hunks,
            None => Vec::new(),
        };
        if remarks.is_empty() && file.hunks.is_empty() && pair.kind != ChangeKind::Modified {
            remarks.push("an empty file".into());
        }
        Ok(LoadedFile {
            file,
            kind: pair.kind,
            remarks,
            texts,
        })
    }

    pub fn describe(self, parses: bool, cancel: &Cancel) -> (ChangedFile, Vec<Change>) {
        let path = git::bytes(&self.file.place.relative);
        let mut changes = Vec::new();
        if !self.remarks.is_empty() {
            changes.push(Change::of_file(self.kind, self.remarks.join("; ")));
        }
        let mut flags = FileFlags::of_path(&path);
        if let Some(texts) = self
            .texts
            .filter(|_| !self.file.hunks.is_empty() && !cancel.is_cancelled())
        {
            flags = texts
                .iter()
                .fold(flags, |flags, text| flags | FileFlags::of_header(text));
            let parses = parses && !flags.has(FileFlags::GENERATED);
            let [old, new] = texts.map(|text| {
                FileSide::of(
                    Document::of_text(Language::of_path(&path), text),
                    parses,
                    cancel,
                )
            });
            changes.extend(rows(&old, &new, &self.file.hunks));
        }
        for change in &mut changes {
            let about = [&path, change.summary.as_bytes()].concat();
            change.digest = xxh3_64_with_seed(&about, change.digest);
            if flags.has(FileFlags::GENERATED) {
                change.fold = Some(Fold::Generated);
            }
        }
        (self.file, changes)
    }
}

/// The error says why the file has no lines to compare.
fn text_of(source: &mut dyn Read) -> Result<Vec<u8>, String> {
    /// As far as git looks.
    const BINARY_PROBE_BYTES: usize = 8000;
    let mut text = Vec::new();
    let read = decoded(source)
        .take(WINDOW_BYTES as u64 + 1)
        .read_to_end(&mut text);
    match read.map_err(|error| format!("cannot be read: {error}"))? {
        _ if text[..text.len().min(BINARY_PROBE_BYTES)].contains(&0) => Err("a binary file".into()),
        size if size > WINDOW_BYTES => {
            Err(format!("not shown: larger than {} MiB", WINDOW_BYTES >> 20))
        }
        _ => Ok(text),
    }
}
