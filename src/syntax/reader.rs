//! Reads a file as documents, one for each window, and carries the lexer's state across each cut.

use std::io;
use std::path::Path;

use super::{Document, Language, notebook};
use crate::text::WindowReader;

/// Enough for any delimiter, a here-document's tag included.
const MAX_OPENING_BYTES: usize = 64;

pub struct DocumentReader {
    pub windows: WindowReader,
    path: Box<[u8]>,
    /// Settled by the first window.
    language: Language,
    /// How the comment or string began that is open at the start of the next window.
    opening: Vec<u8>,
    /// If the file is a notebook, its one document, which takes the place of the windows.
    notebook: Option<std::iter::Once<Document>>,
}

impl DocumentReader {
    pub fn open(path: &Path) -> io::Result<DocumentReader> {
        let name = path.as_os_str().as_encoded_bytes();
        let is_source = Language::of_path(name) != Language::PLAIN;
        Ok(DocumentReader {
            windows: WindowReader::open(path)?.keeping_stray_nuls(is_source),
            path: name.into(),
            language: Language::PLAIN,
            opening: Vec::new(),
            notebook: notebook::read(path)?.map(std::iter::once),
        })
    }

    /// Whether grep reads another text: a notebook's JSON, or only what comes before a NUL.
    pub fn differs_from_raw(&self) -> bool {
        self.notebook.is_some() || self.windows.has_kept_nul()
    }

    fn opening_at(&self, document: &Document, at: usize) -> Option<Vec<u8>> {
        let text = document.text_with_opening();
        let at = document.opening.len() + at;
        let regions = self.language.table().regions.find(&text);
        let open = regions.iter().rfind(|region| region.span.start < at);
        let start = open.filter(|region| region.span.end > at)?.span.start;
        let opening = &text[start..at.min(start + MAX_OPENING_BYTES)];
        let first_line = opening.split_inclusive(|&byte| byte == b'\n').next()?;
        // The space keeps its last byte from joining the next window's first.
        Some([first_line, b" "].concat())
    }
}

impl Iterator for DocumentReader {
    type Item = io::Result<Document>;

    fn next(&mut self) -> Option<io::Result<Document>> {
        if let Some(notebook) = &mut self.notebook {
            return notebook.next().map(Ok);
        }
        Some(self.windows.next()?.map(|window| {
            if window.offset == 0 {
                self.language = Language::of_file(&self.path, &window.text);
            }
            let mut document = Document::of_window(self.language, window);
            document.opening = std::mem::take(&mut self.opening);
            if let Some(next) = self.windows.next_offset() {
                let opening = self.opening_at(&document, (next - document.offset) as usize);
                self.opening = opening.unwrap_or_default();
            }
            document
        }))
    }
}
