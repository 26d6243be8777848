//! What a folder is, from the index and a few of its files.

mod most_used;
mod readme;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

pub use most_used::UsedDefinition;
pub use readme::{Paragraph, Readme};

use super::{Engine, Place};
use crate::corpus::{Corpus, Edge, File, FileRef};
use crate::index::OccurrenceKind;
use crate::search::Interrupt;
use crate::sort::MergeSort;
use crate::syntax::{Context, DefinitionKind, Document, licence_end};
use crate::system::slash_separated;
use crate::text::{Cancel, first_sentence};
use crate::walk::{FileFlags, below, file_name, parent, stands_for_folder};

const MAX_ENTRY_POINTS: usize = 5;
const MAX_NEIGHBOURS: usize = 8;

/// A file counts for no more than this, or a few generated ones would dwarf the rest.
const MAX_FILE_WORDS: usize = 20_000;

/// Where a program or a library starts, by the name of its file without the extension.
const ENTRY_STEMS: [&str; 8] = [
    "main", "__main__", "Main", "Program", "lib", "index", "manage", "__init__",
];

pub struct FolderMap {
    pub place: Place,
    pub files: usize,
    pub description: Option<String>,
    pub readme: Option<Place>,
    /// The largest first.
    pub parts: Vec<FolderPart>,
    pub entry_points: Vec<Place>,
    pub most_used: Vec<UsedDefinition>,
    pub imports: Vec<Neighbour>,
    pub imported_by: Vec<Neighbour>,
}

pub struct FolderPart {
    pub name: String,
    pub is_folder: bool,
    pub files: usize,
    pub words: usize,
}

/// Another folder of the root, and how many files import across to or from it.
pub struct Neighbour {
    pub folder: String,
    pub files: usize,
}

/// The files below a folder.
struct FolderFiles<'a> {
    corpus: &'a Corpus,
    path: &'a [u8],
    files: Vec<FileRef>,
    /// For each segment, the run of its files that lie there.
    ranges: Vec<Range<u32>>,
}

impl Engine {
    pub fn map(self: &Arc<Self>, place: &Place, cancel: &Cancel) -> Result<FolderMap, Interrupt> {
        let path = slash_separated(&place.relative);
        self.with_repairs(cancel, |corpus| {
            let folder = FolderFiles::of(corpus, place, &path);
            let edges = corpus.import_graph()?;
            let readme = folder
                .own_files()
                .map(|file| file.place())
                .filter(|place| Readme::is_named(&place.relative))
                .min_by_key(|place| place.relative.as_os_str().len());
            Ok(FolderMap {
                place: place.clone(),
                files: folder.files.len(),
                description: readme
                    .as_ref()
                    .and_then(|place| self.readme(place).first_sentence())
                    .or_else(|| self.package_comment(&folder)),
                readme,
                parts: folder.parts(),
                entry_points: folder.entry_points(cancel)?,
                most_used: self.most_used(&folder, edges, cancel)?,
                imports: folder.neighbours(edges, |edge| (edge.from, edge.to)),
                imported_by: folder.neighbours(edges, |edge| (edge.to, edge.from)),
            })
        })
    }

    /// The comment or docstring that opens the file that stands for the folder.
    fn package_comment(&self, folder: &FolderFiles) -> Option<String> {
        let stands_for_it = |file: &File| {
            let stem = stem_of(file);
            stands_for_folder(stem)
                || [&b"doc"[..], b"lib", b"package-info", file_name(folder.path)].contains(&stem)
        };
        let candidates = folder
            .own_files()
            .filter(|file| stands_for_it(file) && !file.language.is_prose_or_data());
        candidates
            .sorted_by_key(|file| (stem_of(file) != b"doc", file.path))
            .find_map(|file| {
                let document = self.window_at(&file.place(), 0).ok()?;
                first_sentence(&opening_comment(&document))
            })
    }
}

impl<'a> FolderFiles<'a> {
    fn of(corpus: &'a Corpus, place: &Place, path: &'a [u8]) -> FolderFiles<'a> {
        let mut folder = FolderFiles {
            corpus,
            path,
            files: Vec::new(),
            ranges: Vec::new(),
        };
        for (index, view) in corpus.segments.iter().enumerate() {
            let is_its_root = view.origin.absolute.join(&place.relative) == place.absolute;
            let own: Vec<_> = view
                .files
                .ones()
                .take_while(|_| is_its_root)
                .filter(|&file| below(view.file(file).path, path).is_some())
                .collect();
            folder.ranges.push(
                own.first()
                    .zip(own.last())
                    .map_or(0..0, |(&first, &last)| first as u32..last as u32 + 1),
            );
            folder
                .files
                .extend(own.into_iter().map(|file| FileRef::new(index, file)));
        }
        folder
    }

    fn holds(&self, file: FileRef) -> bool {
        self.ranges[file.segment as usize].contains(&file.file)
    }

    fn own_files(&self) -> impl Iterator<Item = File<'a>> {
        self.files
            .iter()
            .map(|&file| self.corpus.file(file))
            .filter(|file| parent(file.path) == self.path)
    }

    fn parts(&self) -> Vec<FolderPart> {
        let mut sizes: HashMap<_, (usize, usize)> = HashMap::default();
        for file in self.files.iter().map(|&file| self.corpus.file(file)) {
            let rest = below(file.path, self.path).unwrap_or_default();
            let size = sizes
                .entry(
                    rest.split_once_str("/")
                        .map_or((rest, false), |(name, _)| (name, true)),
                )
                .or_default();
            size.0 += 1;
            size.1 += (file.words as usize).min(MAX_FILE_WORDS);
        }
        let parts = sizes
            .into_iter()
            .map(|((name, is_folder), (files, words))| FolderPart {
                name: name.to_str_lossy().into(),
                is_folder,
                files,
                words,
            });
        parts
            .sorted_by(|a, b| b.words.cmp(&a.words).then(a.name.cmp(&b.name)))
            .collect()
    }

    /// The files that define `main`, wherever they lie, and those near the top with a name for it.
    fn entry_points(&self, cancel: &Cancel) -> Result<Vec<Place>, Interrupt> {
        let mut found = Vec::new();
        self.corpus.postings(b"main", cancel, |file, posting| {
            let defines = posting.occurrence(|_| true)
                == Some(OccurrenceKind::Defined(DefinitionKind::Function));
            found.extend((defines && self.holds(file)).then(|| self.corpus.file(file)));
        })?;
        let is_near_top = |file: &File| {
            let rest = below(file.path, self.path).unwrap_or_default();
            !rest.strip_prefix(b"src/").unwrap_or(rest).contains(&b'/')
        };
        let is_named = |file: &File| {
            !file.language.is_prose_or_data()
                && ENTRY_STEMS
                    .iter()
                    .any(|stem| stem.as_bytes() == stem_of(file))
        };
        found.extend(
            self.files
                .iter()
                .map(|&file| self.corpus.file(file))
                .filter(|file| is_near_top(file) && is_named(file)),
        );
        found.retain(is_product);
        found.merge_sort_by_key(|file| (file.depth, Reverse(file.words), file.path));
        found.dedup_by_key(|file| file.path);
        Ok(found
            .iter()
            .take(MAX_ENTRY_POINTS)
            .map(File::place)
            .collect())
    }

    /// `ends` gives the end of an edge that should lie in the folder, and the other.
    fn neighbours(&self, edges: &[Edge], ends: fn(&Edge) -> (FileRef, FileRef)) -> Vec<Neighbour> {
        let mut importers: HashMap<&[u8], HashSet<FileRef>> = HashMap::default();
        for edge in edges {
            let (own, other) = ends(edge);
            if self.holds(own)
                && !self.holds(other)
                && !self.corpus.file(edge.from).flags.has(FileFlags::TEST)
            {
                importers
                    .entry(self.group_of(self.corpus.file(other).path))
                    .or_default()
                    .insert(edge.from);
            }
        }
        let neighbours = importers.into_iter().map(|(folder, files)| Neighbour {
            folder: if folder.is_empty() {
                ".".into()
            } else {
                folder.to_str_lossy().into()
            },
            files: files.len(),
        });
        neighbours
            .sorted_by(|a, b| b.files.cmp(&a.files).then(a.folder.cmp(&b.folder)))
            .take(MAX_NEIGHBOURS)
            .collect()
    }

    /// Another file's folder, cut one level below what it shares with this one, but to no fewer than two levels.
    fn group_of<'p>(&self, file: &'p [u8]) -> &'p [u8] {
        let folder = parent(file);
        let shared = folder
            .split_str("/")
            .zip(self.path.split_str("/"))
            .take_while(|(a, b)| a == b)
            .count();
        memchr::memchr_iter(b'/', folder)
            .nth(shared.max(1))
            .map_or(folder, |end| &folder[..end])
    }
}

/// The comments or docstring between the licence and the first code, without directives.
fn opening_comment(document: &Document) -> String {
    const DIRECTIVES: [&str; 4] = ["//go:", "// +", "#!/", "# -*-"];
    let start = licence_end(document);
    let mut end = start;
    let mut comment = String::new();
    let regions = document.markup().regions.iter();
    for region in regions.skip_while(|region| region.span.start < start) {
        let text = &document.text[region.span.clone()];
        let is_doc = region.context == Context::Comment || text.starts_with(b"\"\"\"");
        if !is_doc || !document.text[end..region.span.start].trim().is_empty() {
            break;
        }
        end = region.span.end;
        if !DIRECTIVES
            .iter()
            .any(|directive| text.starts_with_str(directive))
        {
            comment = comment + text.to_str_lossy().trim_end() + "\n";
        }
    }
    comment
}

fn stem_of<'a>(file: &File<'a>) -> &'a [u8] {
    file_name(file.path)
        .split_str(".")
        .next()
        .unwrap_or_default()
}

fn is_product(file: &File) -> bool {
    let others = [
        FileFlags::TEST,
        FileFlags::VENDORED,
        FileFlags::GENERATED,
        FileFlags::AUXILIARY,
    ];
    !file.language.is_prose_or_data() && !others.into_iter().any(|kind| file.flags.has(kind))
}
