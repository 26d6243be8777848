//! The file that was asked about, and its headers, which are opened only when a name needs them.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::branches::Presence;
use super::file::{File, Include};
use super::scan;
use crate::insight::constants::Request;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::{Dialect, tokenize};
use crate::resolve::imports::SearchPath;

/// What looking for a header is charged, which allows some tens of thousands of `#include`s.
const STEPS_PER_INCLUDE: usize = 100;

/// The integer names of the standard headers, which are seldom part of a source tree.
static STANDARD: LazyLock<Arc<File>> =
    LazyLock::new(|| Arc::new(scan_source(include_str!("standard.h"))));

pub struct SourceFile {
    pub path: PathBuf,
    pub file: Arc<File>,
}

#[derive(Clone)]
pub struct Header {
    pub source: Rc<SourceFile>,
    /// `Maybe` if every way to it passes through an `#if`.
    pub presence: Presence,
}

/// The place from which names are looked up.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub source: &'s Rc<SourceFile>,
    pub offset: usize,
    /// A macro's body is read where the macro is used, so it sees later declarations too.
    pub sees_ahead: bool,
}

pub struct TranslationUnit<'a> {
    request: &'a Request<'a>,
    main_file: Rc<SourceFile>,
    standard: Rc<SourceFile>,
    /// The main file's real path, and the folders to look in.
    search: OnceCell<Option<(PathBuf, SearchPath)>>,
    opened: RefCell<HashMap<PathBuf, Option<Rc<SourceFile>>>>,
    direct: OnceCell<Vec<Rc<SourceFile>>>,
    headers: OnceCell<Vec<Header>>,
}

impl<'s> Site<'s> {
    pub fn new(source: &'s Rc<SourceFile>, offset: usize, sees_ahead: bool) -> Site<'s> {
        Site {
            source,
            offset,
            sees_ahead,
        }
    }
}

impl<'a> TranslationUnit<'a> {
    pub fn new(request: &'a Request, file: Arc<File>) -> TranslationUnit<'a> {
        TranslationUnit {
            request,
            main_file: Rc::new(SourceFile {
                path: request.path.to_owned(),
                file,
            }),
            standard: Rc::new(SourceFile {
                path: PathBuf::new(),
                file: STANDARD.clone(),
            }),
            search: OnceCell::new(),
            opened: RefCell::default(),
            direct: OnceCell::new(),
            headers: OnceCell::new(),
        }
    }

    pub fn main_file(&self) -> &Rc<SourceFile> {
        &self.main_file
    }

    pub fn standard(&self) -> &Rc<SourceFile> {
        &self.standard
    }

    pub fn may_be_c(&self) -> bool {
        !self.may_be_cpp() || self.main_file.path.extension() == Some("h".as_ref())
    }

    pub fn may_be_cpp(&self) -> bool {
        self.main_file.path.extension() != Some("c".as_ref())
    }

    /// The headers that the main file itself names.
    pub fn direct_headers(&self) -> &[Rc<SourceFile>] {
        self.direct.get_or_init(|| {
            let includes = self.main_file.file.includes.iter();
            includes
                .filter_map(|include| self.open(include, &self.main_file))
                .collect()
        })
    }

    /// The main file, and every header that it leads to.
    pub fn headers(&self) -> &[Header] {
        self.headers.get_or_init(|| {
            let mut headers = Vec::new();
            let mut seen = HashSet::default();
            // The certain ones are taken first, so that each is first reached by its best way.
            let mut waiting = VecDeque::from([Header {
                source: self.main_file.clone(),
                presence: Presence::Always,
            }]);
            while let Some(header) = waiting.pop_front() {
                if !seen.insert(Rc::as_ptr(&header.source)) {
                    continue;
                }
                let file = &header.source.file;
                for include in &file.includes {
                    let presence = file.branches.overall(include.arm).min(header.presence);
                    match (self.open(include, &header.source), presence) {
                        (Some(source), Presence::Always) => {
                            waiting.push_front(Header { source, presence })
                        }
                        (Some(source), Presence::Maybe) => {
                            waiting.push_back(Header { source, presence })
                        }
                        _ => {}
                    }
                }
                headers.push(header);
            }
            headers
        })
    }

    fn open(&self, include: &Include, includer: &Rc<SourceFile>) -> Option<Rc<SourceFile>> {
        let search = self.search.get_or_init(|| {
            let folder = self.request.folder()?;
            Some((
                folder.join(self.main_file.path.file_name()?),
                SearchPath::around(&folder),
            ))
        });
        let (main_path, search) = search.as_ref()?;
        let includer: &Path = if Rc::ptr_eq(includer, &self.main_file) {
            main_path
        } else {
            &includer.path
        };
        self.request.budget.spend(STEPS_PER_INCLUDE)?;
        let path = search.locate(&include.path, include.is_quoted, includer)?;
        if path == *main_path {
            return Some(self.main_file.clone());
        }
        let mut opened = self.opened.borrow_mut();
        let source = opened.entry(path).or_insert_with_key(|path| {
            let file = self.request.scanned(path, scan_source)?;
            Some(Rc::new(SourceFile {
                path: path.clone(),
                file,
            }))
        });
        source.clone()
    }
}

fn scan_source(source: &str) -> File {
    scan::file(source, &Bracketed::new(tokenize(Dialect::C, source)))
}
