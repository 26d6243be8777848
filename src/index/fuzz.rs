//! The index reader, for a fuzzer. Checksums would reject any change unread, so a sound
//! index is changed and then sealed again.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::manifest::Manifest;
use super::merge::MergePolicy;
use super::pages::seal;
use super::{Index, LiveSegment, RefreshMode, Segment, Snapshot, TermQuery};
use crate::text::Cancel;
use crate::walk::{Focus, Tree};

/// An index of one segment, as the bytes that checksums would cover.
pub struct Specimen {
    sound: Snapshot,
    manifest: Vec<u8>,
    segment: Vec<u8>,
}

impl Specimen {
    /// The folder should be small, so that most changes land on something that is read.
    pub fn of(folder: &Path) -> anyhow::Result<Specimen> {
        let index = Index::open(Tree::of_folder(folder.canonicalize()?), None);
        index.refresh(
            &Focus::EVERYWHERE,
            RefreshMode::Batch,
            &Cancel::default(),
            &|_| {},
        );
        let sound = Snapshot::clone(&index.snapshot());
        Ok(Specimen {
            manifest: Manifest::of(b"", &Default::default(), &sound).body()?,
            segment: sound
                .segments
                .first()
                .context("no files")?
                .segment
                .bytes()
                .to_vec(),
            sound,
        })
    }

    /// Reads all of the index after `changes`, each three bytes: an offset, and what to put there.
    pub fn read_changed(&self, changes: &[u8]) {
        let mut bytes = [self.segment.as_slice(), &self.manifest].concat();
        for &[low, high, value] in changes.as_chunks().0 {
            let offset = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
            bytes[offset] = value;
        }
        let manifest = Manifest::seal(&bytes.split_off(self.segment.len()));
        let segment = Segment::of_bytes(&seal(bytes)).ok().map(Arc::new);
        let Some(manifest) = Manifest::decode(&manifest) else {
            return;
        };
        let snapshot = manifest.into_snapshot(|_| segment.clone().map(LiveSegment::new));
        for live in &snapshot.segments {
            read_files(live);
            read_words(&live.segment);
            for folder in snapshot.folders.all() {
                black_box(live.files_in(&folder.path));
            }
        }
        black_box(snapshot.split_for_merge(MergePolicy::Thorough));
        black_box(self.sound.differing_folders(&snapshot));
    }
}

fn read_files(live: &LiveSegment) {
    let stats = live.segment.stats();
    for (file, record) in live.live_files() {
        let stat = stats.map(|stats| stats[file]);
        black_box((
            live.segment.path(file),
            stat.ok(),
            record.language(),
            record.coverage(),
        ));
    }
}

fn read_words(segment: &Segment) {
    let pieces = [b"ent".to_vec(), b"in".to_vec()];
    for query in [
        TermQuery::Prefix(b""),
        TermQuery::Prefix(b"re"),
        TermQuery::Key(b"return"),
        TermQuery::Containing(&pieces),
        TermQuery::MadeOf(&pieces),
        TermQuery::Near {
            key: b"retrun",
            edits: 2,
        },
    ] {
        let outcome = segment.scan(query, &Cancel::default(), &mut |word, postings| {
            postings.for_each(|file, posting| {
                black_box((
                    word,
                    segment.path(file),
                    posting.occurrence(|_| true),
                    posting.path_role(),
                ));
            })
        });
        assert!(
            outcome.is_ok() || segment.is_corrupt(),
            "damage went unrecorded"
        );
    }
}
