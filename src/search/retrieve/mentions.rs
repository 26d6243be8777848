//! The files and functions that a question names outright: by a path, a module or a trace's frame.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::corpus::{Corpus, FileRef};
use crate::index::{Corruption, NameHash, OccurrenceKind};
use crate::query::Question;
use crate::query::paste::Frame;
use crate::search::score::question::Mention;
use crate::syntax::DefinitionKind;
use crate::text::{Cancel, is_word_char};
use crate::walk::{file_name, module_name};

/// A file that has only its name in common with a longer path is likelier to be another project's.
const NAMESAKE: f32 = 0.25;

/// A name that more files answer to singles out none of them.
const MAX_NAMESAKES: usize = 32;

/// The files whose names the question has, by those.
struct Named<'a> {
    corpus: &'a Corpus,
    files: HashMap<&'a [u8], Vec<FileRef>>,
}

pub fn mentioned_files(
    corpus: &Corpus,
    question: &Question,
    cancel: &Cancel,
) -> Result<Vec<(FileRef, Mention)>, Corruption> {
    let in_frames: Vec<_> = question
        .frames
        .iter()
        .filter_map(|frame| frame.path.as_deref())
        .collect();
    let paths = question.paths.iter().map(String::as_str);
    let paths: Vec<_> = paths
        .filter(|path| !in_frames.iter().any(|own| own.ends_with(path)))
        .collect();
    let named = Named::new(corpus, paths.iter().chain(&in_frames).copied());
    let mut best: HashMap<FileRef, f32> = HashMap::default();
    for (file, strength) in paths
        .iter()
        .flat_map(|path| named.by_path(path).into_iter().chain(named.by_module(path)))
    {
        let known = best.entry(file).or_default();
        *known = strength.max(*known);
    }
    let mut all: Vec<_> = best
        .into_iter()
        .map(|(file, strength)| (file, Mention::Path { strength }))
        .collect();
    let mut depth = 0;
    for frame in &question.frames {
        let function = function_of(frame);
        let files = match (&frame.path, function) {
            (Some(path), _) => named.by_path(path),
            (None, Some(function)) => defining(corpus, function, cancel)?,
            (None, None) => Vec::new(),
        };
        let function = function.map(|name| NameHash::of(name.as_bytes()));
        all.extend(files.iter().map(|&(file, strength)| {
            (
                file,
                Mention::Frame {
                    strength,
                    depth,
                    function,
                },
            )
        }));
        depth += usize::from(files.iter().any(|(_, strength)| *strength > NAMESAKE));
    }
    Ok(all)
}

/// Without its qualifiers.
fn function_of(frame: &Frame) -> Option<&str> {
    let qualified = frame.function.as_deref()?;
    qualified
        .rsplit(|c| !is_word_char(c))
        .find(|name| !name.is_empty())
}

fn defining(
    corpus: &Corpus,
    function: &str,
    cancel: &Cancel,
) -> Result<Vec<(FileRef, f32)>, Corruption> {
    let mut files = Vec::new();
    corpus.postings(function.as_bytes(), cancel, |file, posting| {
        let defines =
            posting.occurrence(|_| true) == Some(OccurrenceKind::Defined(DefinitionKind::Function));
        files.extend(defines.then_some(file));
    })?;
    Ok(shared_among(files, 1.0))
}

fn shared_among(files: Vec<FileRef>, strength: f32) -> Vec<(FileRef, f32)> {
    let share = strength / (files.len() as f32).sqrt();
    let is_telling = files.len() <= MAX_NAMESAKES;
    files
        .into_iter()
        .filter(|_| is_telling)
        .map(|file| (file, share))
        .collect()
}

impl<'a> Named<'a> {
    fn new(corpus: &'a Corpus, paths: impl Iterator<Item = &'a str>) -> Named<'a> {
        let names = paths.flat_map(|path| {
            let module = module_name(path.as_bytes()).0;
            path.split('.')
                .filter(|_| !path.contains('/'))
                .map(str::as_bytes)
                .chain([module])
        });
        let wanted: HashSet<_> = names.collect();
        let views = corpus
            .segments
            .par_iter()
            .enumerate()
            .filter(|_| !wanted.is_empty());
        let found = views.flat_map_iter(|(index, view)| {
            let names = view.files.ones().map(move |file| {
                (
                    module_name(view.segment.path(file)).0,
                    FileRef::new(index, file),
                )
            });
            names.filter(|(name, _)| wanted.contains(name))
        });
        let mut files: HashMap<_, Vec<_>> = HashMap::default();
        for (name, file) in found.collect::<Vec<_>>() {
            files.entry(name).or_default().push(file);
        }
        Named { corpus, files }
    }

    /// Those whose paths have the longest end in common with this one.
    fn by_path(&self, path: &str) -> Vec<(FileRef, f32)> {
        let namesakes = self
            .files
            .get(module_name(path.as_bytes()).0)
            .map_or(&[][..], Vec::as_slice);
        let shared = |file: &FileRef| {
            let file = self.corpus.file(*file);
            let own = file
                .path
                .rsplit(|&byte| byte == b'/')
                .chain([file.origin.name.as_bytes()]);
            own.zip(path.rsplit('/'))
                .take_while(|(own, name)| *own == name.as_bytes())
                .count()
        };
        let most = namesakes.iter().map(shared).max().unwrap_or(0);
        let best: Vec<_> = namesakes
            .iter()
            .filter(|file| most > 0 && shared(file) == most)
            .copied()
            .collect();
        let is_whole = best
            .iter()
            .any(|&file| !self.corpus.file(file).path.contains(&b'/'));
        shared_among(
            best,
            if most == 1 && path.contains('/') && !is_whole {
                NAMESAKE
            } else {
                1.0
            },
        )
    }

    /// For `a.b.c.name`, the last `c` that is a file in a folder `b`.
    fn by_module(&self, path: &str) -> Vec<(FileRef, f32)> {
        let names: Vec<_> = path.split('.').map(str::as_bytes).collect();
        let mut modules = names.array_windows().rev().map(|[folder, name]| {
            let namesakes = self.files.get(name).into_iter().flatten().copied();
            let is_inside = |file: &FileRef| {
                let path = self.corpus.segments[file.segment as usize]
                    .segment
                    .path(file.file as usize);
                file_name(module_name(path).1) == *folder
            };
            namesakes.filter(is_inside).collect::<Vec<_>>()
        });
        shared_among(
            modules.find(|files| !files.is_empty()).unwrap_or_default(),
            1.0,
        )
    }
}
