//! Files by name, and folder by folder.

use std::sync::{Arc, Weak};

use fixedbitset::FixedBitSet;

use super::{Engine, FileList, FolderEntry, Place};
use crate::corpus::Corpus;
use crate::query::{self, Query};
use crate::search::{self, Context, Interrupt, Unreadable};
use crate::text::{Cancel, Cancelled};

/// The files that the latest query matched, so that walking a tree does not search again.
pub(super) struct MatchingFiles {
    query: String,
    corpus: Weak<Corpus>,
    /// One set for each segment.
    files: Arc<[FixedBitSet]>,
}

impl Engine {
    /// The best `limit` files for a half-remembered name or path. Filters in the text apply, and
    /// with no words all files match, those near the top first.
    pub fn find_files(
        &self,
        text: &str,
        limit: usize,
        cancel: &Cancel,
    ) -> Result<FileList, Cancelled> {
        let query = query::parse(text);
        let is_refused = query.expr.is_none() && query.tokens.is_empty() && !text.trim().is_empty();
        if is_refused {
            return Ok(FileList::default());
        }
        self.find_files_in(None, &query, limit, cancel)
    }

    /// [`Engine::find_files`], below one folder if that is given.
    pub fn find_files_in(
        &self,
        folder: Option<&Place>,
        query: &Query,
        limit: usize,
        cancel: &Cancel,
    ) -> Result<FileList, Cancelled> {
        let (corpus, _) = self.corpus_for(query, cancel)?;
        search::list_files(&corpus, folder, query, limit, cancel)
    }

    /// The children of a folder, folders first; or with `None`, the roots. The first call for a
    /// query takes as long as counting its matches, and an empty query matches nothing.
    pub fn folder(
        self: &Arc<Self>,
        folder: Option<&Place>,
        query: &Query,
        cancel: &Cancel,
    ) -> Result<Vec<FolderEntry>, Interrupt> {
        // A commit's files may be in no folder any more.
        let nothing = Query::default();
        let query = if query.searches_history() {
            &nothing
        } else {
            query
        };
        self.with_repairs_for(query, cancel, |corpus| {
            let matching = self.matching_files(corpus, query, cancel)?;
            Ok(match folder {
                Some(folder) => corpus.children(folder, &matching),
                None => corpus.root_entries(&matching),
            })
        })
    }

    fn matching_files(
        self: &Arc<Self>,
        corpus: &Arc<Corpus>,
        query: &Query,
        cancel: &Cancel,
    ) -> Result<Arc<[FixedBitSet]>, Interrupt> {
        if query.is_empty() {
            return Ok(Arc::default());
        }
        let is_current = |known: &&MatchingFiles| {
            known.query == query.text && known.corpus.as_ptr() == Arc::as_ptr(corpus)
        };
        if let Some(known) = self.matching.lock().as_ref().filter(is_current) {
            return Ok(known.files.clone());
        }
        // Only a search knows the files of a paste, a question or a loose name.
        let mut search = self.search(query, None);
        search.advance(1, cancel, &mut |_| {})?;
        let context = Context {
            corpus,
            files: &self.files,
            unreadable: &Unreadable::default(),
            cancel,
        };
        let plan = self.plan_for_counting(&self.with_uses(query, cancel)?, search.read_as());
        let (files, _) = search::matching_files(&context, &plan, search.read_as(), &mut |_| {})?;
        let files = Arc::<[_]>::from(files);
        *self.matching.lock() = Some(MatchingFiles {
            query: query.text.clone(),
            corpus: Arc::downgrade(corpus),
            files: files.clone(),
        });
        Ok(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;

    fn open(files: &[(&str, &str)]) -> (tempfile::TempDir, Arc<Engine>) {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let engine = Engine::open(&[folder.path().into()], Options { cache: None }).unwrap();
        engine.refresh(&|_| {});
        (folder, Arc::new(engine))
    }

    #[test]
    fn files_are_ranked_with_what_matched() {
        let paths = [
            "net/server.go",
            "net/server_test.go",
            "server/main.rs",
            "né/über.go",
            "README",
        ];
        let (_folder, engine) = open(&paths.map(|path| (path, "")));
        let find = |text: &str| {
            let list = engine.find_files(text, 3, &Cancel::default()).unwrap();
            let rows = list.files.iter().map(|file| {
                let mut row = file.place.relative.to_str().unwrap().to_owned();
                for span in file.spans.iter().rev() {
                    row.insert(span.end, ']');
                    row.insert(span.start, '[');
                }
                row + if file.is_approximate { "~" } else { "" }
            });
            format!("{}: {}", list.total, rows.collect::<Vec<_>>().join(" "))
        };
        assert_eq!(
            find("server"),
            "3: net/[server].go net/[server]_test.go [server]/main.rs"
        );
        assert_eq!(find("sevrer -test"), "1: net/[server].go~");
        assert_eq!(find("main serv"), "1: [serv]er/[main].rs");
        assert_eq!(find("serv lang:rust"), "1: [serv]er/main.rs");
        assert_eq!(find("file:srvtest"), "1: net/[s]e[rv]er_[test].go~");
        assert_eq!(find("ne/uber"), "1: [né/über].go");
        assert_eq!(find("/^R/ OR \"main\""), "2: server/main.rs README");
        assert_eq!(find("readme case:yes"), "0: ");
        assert!(find("").starts_with("5: "));
        assert_eq!(find(&"e".repeat(20_000)), "0: ");
    }

    #[test]
    fn a_folder_lists_its_children_with_their_matches() {
        let (folder, engine) = open(&[
            ("a.go", "needle"),
            ("a/b/c.go", "needle"),
            ("a/d.go", "hay"),
            ("a-b/e.go", ""),
            ("Z/f.go", "needle"),
        ]);
        let query = query::parse("needle");
        let list =
            |folder: Option<&Place>| engine.folder(folder, &query, &Cancel::default()).unwrap();
        let rows = |entries: &[FolderEntry]| {
            entries
                .iter()
                .map(|entry| {
                    format!(
                        "{}{} {}/{}",
                        entry.place.relative.display(),
                        if entry.is_folder { "/" } else { "" },
                        entry.matching,
                        entry.files
                    )
                })
                .collect::<Vec<_>>()
        };
        let roots = list(None);
        assert_eq!(rows(&roots), ["/ 3/5"]);
        let top = list(Some(&roots[0].place));
        assert_eq!(rows(&top), ["a/ 1/2", "a-b/ 0/1", "Z/ 1/1", "a.go 1/1"]);
        assert_eq!(rows(&list(Some(&top[0].place))), ["a/b/ 1/1", "a/d.go 0/1"]);

        std::fs::write(folder.path().join("a/d.go"), "a needle").unwrap();
        engine.refresh(&|_| {});
        assert_eq!(rows(&list(Some(&top[0].place))), ["a/b/ 1/1", "a/d.go 1/1"]);
    }
}
