//! What a file's code means. None of it needs an index, so it stands apart from the `Engine`.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::Engine;
use crate::insight::{self, Architecture, Constants, OpcodeError, parse_hex};
pub use crate::insight::{Annotation, Constant, Explanation, Instruction, Loop, Value};
use crate::syntax::{Document, Outline, heading_start};
use crate::text::{Cancel, Cancelled};

/// Clones share the files that have been read.
#[derive(Clone, Default)]
pub struct Explainer(Constants);

impl Engine {
    /// One that shares this engine's files, and reads no further than it does.
    pub fn explainer(&self) -> Explainer {
        Explainer(self.constants())
    }

    pub(super) fn constants(&self) -> Constants {
        Constants {
            files: self.files.clone(),
            reach: self.reach(),
        }
    }
}

impl Explainer {
    /// All of a file, as it is now.
    pub fn read(&self, path: &Path) -> io::Result<Arc<Document>> {
        self.0.files.whole(path)
    }

    pub fn explain(
        &self,
        path: &Path,
        document: &Document,
        line: usize,
        cancel: &Cancel,
    ) -> Result<Explanation, Cancelled> {
        // A later window of a huge file may open in the middle of anything.
        if document.offset > 0 {
            return Ok(Explanation {
                notes: vec!["unknown: the file is too large to be read whole".into()],
                ..Explanation::default()
            });
        }
        insight::explain(&self.0, path, document, line, cancel)
    }

    /// The constants that the file defines, in order. Incomplete once cancelled.
    pub fn constants(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Constant> {
        self.0.defined_in(path, document, cancel)
    }

    /// The values worth showing beside the file's lines, in order. Whoever shows a file that can't
    /// be read says so; here it just has none.
    pub fn annotations(&self, path: &Path, cancel: &Cancel) -> Result<Vec<Annotation>, Cancelled> {
        let of = |file: Arc<Document>| Annotation::all(&file, &self.constants(path, &file, cancel));
        let annotations = self.read(path).map(of).unwrap_or_default();
        cancel.check().map(|()| annotations)
    }

    /// All of the definition whose name is on this line, with the comment above it.
    pub fn definition_lines(
        &self,
        document: &Document,
        line: usize,
        cancel: &Cancel,
    ) -> Result<Option<RangeInclusive<usize>>, Cancelled> {
        let outline = Outline::parsed(document, cancel)?;
        Ok(outline
            .entries
            .iter()
            .find(|entry| entry.line == line)
            .map(|entry| {
                let heading = heading_start(document, document.span_of(line).start, entry.kind);
                document.line_of(heading).min(*entry.extent.start())..=*entry.extent.end()
            }))
    }

    /// Empty for a file that can't be read whole.
    pub fn outline(&self, path: &Path, cancel: &Cancel) -> Result<Arc<Outline>, Cancelled> {
        let document = self.read(path);
        document.map_or(Ok(Arc::default()), |document| {
            Outline::parsed(&document, cancel)
        })
    }
}

/// The instructions in some hexadecimal bytes, and why the rest could not be decoded, if any is left.
pub fn decode(
    architecture: &str,
    hex: &str,
) -> Result<(Vec<Instruction>, Option<OpcodeError>), OpcodeError> {
    Ok(Architecture::named(architecture)?.decode(&parse_hex(hex)?))
}
