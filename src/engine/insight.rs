//! What a file's code means. None of it needs an index, so it stands apart from the `Engine`.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::Engine;
pub use super::description::describe;
use crate::insight::Insight;
pub use crate::insight::{
    Annotation, Architecture, Constant, Explanation, Instruction, Loop, Value, parse_hex,
};
use crate::syntax::{Document, Tree, parse};
use crate::text::Cancel;

/// Share one between threads: it remembers the files that it has read. Every answer is incomplete
/// once cancelled.
#[derive(Default)]
pub struct Explainer {
    insight: Insight,
    /// A cursor mostly moves within one file, and parsing is most of the work.
    latest: Mutex<Option<(Arc<Document>, Option<Tree>)>>,
}

impl Engine {
    /// One that reads no further than this engine does.
    pub fn explainer(&self) -> Explainer {
        Explainer {
            insight: Insight::reaching(self.constants.reach.clone()),
            ..Explainer::default()
        }
    }
}

impl Explainer {
    pub fn explain(
        &self,
        path: &Path,
        document: &Arc<Document>,
        line: usize,
        cancel: &Cancel,
    ) -> Explanation {
        // A later window of a huge file may open in the middle of anything.
        if document.offset > 0 {
            return Explanation {
                notes: vec!["unknown: the file is too large to be read whole".into()],
                ..Explanation::default()
            };
        }
        let tree = self.tree(document, cancel);
        self.insight
            .explain(path, document, tree.as_ref(), line, cancel)
    }

    /// The constants that the file defines, in order.
    pub fn constants(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Constant> {
        self.insight.constants.defined_in(path, document, cancel)
    }

    /// The values worth showing beside the file's lines, in order.
    pub fn annotations(&self, path: &Path, cancel: &Cancel) -> Vec<Annotation> {
        // Whoever shows an unreadable file says so; it just has no values.
        let Ok(document) = Document::read(path) else {
            return Vec::new();
        };
        Annotation::all(&document, &self.constants(path, &document, cancel))
    }

    fn tree(&self, document: &Arc<Document>, cancel: &Cancel) -> Option<Tree> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, tree)) = &*latest
            && known.language == document.language
            && known.text == document.text
        {
            return tree.clone();
        }
        let tree = parse(document, cancel);
        if !cancel.is_cancelled() {
            *latest = Some((document.clone(), tree.clone()));
        }
        tree
    }
}
