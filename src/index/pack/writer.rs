//! Writes a pack as its commits come.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use tempfile::NamedTempFile;

use super::{CommitKey, EXTENSION, PACK_VERSION, Pack, PackTable, PackedDocument};
use crate::git::{Commit, Part};
use crate::index::encode::encode;
use crate::index::format::version;
use crate::index::segment_builder::SegmentBuilder;
use crate::syntax::{Hunks, Language};

/// Leaves most of 400 MB to git, whose caches grow with the repository.
const BUILDER_BYTES: usize = 96 << 20;

/// Enough blank lines between hunks for the lexer to see a gap.
const INDEXED_GAP: usize = 2;

/// The file has no name of its own until it is finished.
pub struct PackWriter {
    file: BufWriter<NamedTempFile>,
    written: usize,
    text_bytes: usize,
    table: PackTable,
    builder: SegmentBuilder,
}

impl PackWriter {
    pub fn new(folder: &Path) -> io::Result<PackWriter> {
        Ok(PackWriter {
            file: BufWriter::new(NamedTempFile::new_in(folder)?),
            written: 0,
            text_bytes: 0,
            table: PackTable {
                version: (version(), PACK_VERSION),
                ..PackTable::default()
            },
            builder: SegmentBuilder::default(),
        })
    }

    pub fn commit_count(&self) -> usize {
        self.table.commits.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.text_bytes
    }

    /// Adds a document to the commit that has not ended yet, unless it has no changed line.
    pub fn add(&mut self, part: Part, path: &[u8], hunks: &Hunks) -> io::Result<()> {
        if !hunks.has_changes() {
            return Ok(());
        }
        if self.builder.is_full(BUILDER_BYTES) {
            self.end_segment()?;
        }
        let document = hunks.document(Language::of_path(path), INDEXED_GAP);
        self.builder.add_hunks(path, &document);
        let packed =
            lz4_flex::block::compress_prepend_size(&hunks.to_bytes().map_err(io::Error::other)?);
        let entry = PackedDocument {
            commit: self.table.commits.len() as u32,
            part,
            text: self.write(&packed)?,
            checksum: crc32fast::hash(&packed),
        };
        self.table.documents.push(entry);
        self.text_bytes += hunks.size();
        Ok(())
    }

    /// Notes a file of that commit whose changes are left out.
    pub fn omit(&mut self, path: &[u8]) {
        self.table
            .omitted
            .push((self.table.commits.len() as u32, path.into()));
    }

    pub fn end_commit(&mut self, commit: Commit, key: CommitKey) {
        self.table.commits.push((commit, key));
    }

    /// Its name comes from its table, so two forages that read the same commits leave one pack.
    pub fn finish(mut self) -> io::Result<Pack> {
        self.end_segment()?;
        let table = postcard::to_stdvec(&self.table).map_err(io::Error::other)?;
        let length = table.len() as u32;
        let checksum = crc32fast::hash(&table);
        self.write(&[&table[..], &length.to_le_bytes(), &checksum.to_le_bytes()].concat())?;
        let file = self.file.into_inner()?;
        let name = format!("{:x}-{checksum:08x}.{EXTENSION}", self.written);
        let path = file.path().with_file_name(name);
        file.persist(&path)?;
        Pack::open(&path)
    }

    fn end_segment(&mut self) -> io::Result<()> {
        if !self.builder.files.is_empty() {
            self.write(&[0; 8][..self.written.next_multiple_of(8) - self.written])?;
            let bytes = encode(std::mem::take(&mut self.builder), fastrand::u64(..));
            let range = self.write(&bytes)?;
            self.table.segments.push(range);
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<Range<usize>> {
        self.file.write_all(bytes)?;
        self.written += bytes.len();
        Ok(self.written - bytes.len()..self.written)
    }
}
