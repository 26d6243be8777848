//! Matches a half-remembered name against paths: its letters in order, or with a slip or two.

mod aligner;
mod ceiling;
mod last_folder;
mod letters;

use bstr::ByteSlice;

pub use aligner::Alignment;
use aligner::{Aligner, Needle, PERFECT};

use crate::walk::file_name;

/// In the name, an abbreviation beats the same letters spelt out in a folder.
const IN_NAME: f32 = 16.0;

/// For leaving none of the name untyped, its extension aside.
const WHOLE_NAME: f32 = 24.0;

/// People remember how a name starts.
const FIRST_LETTER: f32 = 3.0;

/// The words of one query. It has working memory, so each thread needs its own.
pub struct PathMatcher {
    words: Vec<PathWord>,
    aligner: Aligner,
    min_closeness: f32,
}

/// Where a slip is looked for. All of a path takes several times as long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slips {
    InName,
    /// For a second try, once no path has matched with its slips in the name.
    InPath,
}

struct PathWord {
    whole: Needle,
    /// Up to its last `/`, and the rest.
    folders: Needle,
    name: Needle,
}

impl PathMatcher {
    pub fn new<'a>(
        words: impl Iterator<Item = &'a str>,
        matches_case: bool,
        min_closeness: f32,
    ) -> PathMatcher {
        let mut aligner = Aligner::new(matches_case);
        let word = |text: &str| {
            let (folders, name) = text.split_at(text.rfind('/').map_or(0, |slash| slash + 1));
            let [whole, folders, name] =
                [text, folders, name].map(|part| Needle::new(part, &mut aligner));
            PathWord {
                whole,
                folders,
                name,
            }
        };
        PathMatcher {
            words: words.filter(|text| !text.is_empty()).map(word).collect(),
            aligner,
            min_closeness,
        }
    }

    pub fn with_spans(mut self) -> PathMatcher {
        self.aligner.wants_spans = true;
        self
    }

    /// False for most paths that [`PathMatcher::align`] would refuse, and far quicker.
    pub fn may_align(&mut self, path: &[u8]) -> bool {
        let name = path.len() - file_name(path).len();
        (self.words.iter_mut()).all(|word| word.missing_letters(path, name).is_some())
    }

    /// Every word must match, in any order, and together they must be close enough.
    pub fn align(&mut self, path: &[u8], slips: Slips) -> Option<Alignment> {
        let mut all = Alignment::default();
        let mut letters = 0;
        let is_alone = self.words.len() == 1;
        // Among several words, a close one may make up for a loose one.
        let least = self.min_closeness * f32::from(is_alone);
        for word in &mut self.words {
            // By the second try, a lone word has failed in every other way.
            let is_untried = slips == Slips::InName || !is_alone;
            let found = is_untried
                .then(|| word.align(&mut self.aligner, path, least))
                .flatten();
            let found = match slips {
                Slips::InName => found?,
                Slips::InPath => {
                    found.or_else(|| self.aligner.with_slips(&mut word.whole, path, 0))?
                }
            };
            letters += word.whole.chars.len();
            all.add(found, word.whole.chars.len() as f32 / letters as f32);
        }
        (all.closeness >= self.min_closeness).then_some(all)
    }
}

impl PathWord {
    /// `None` if the path lacks more than slips could account for.
    fn missing_letters(&mut self, path: &[u8], name: usize) -> Option<u32> {
        let missing = self.whole.letters.missing_from(path, name);
        (missing <= self.whole.edits.unwrap_or(0)).then_some(missing)
    }

    /// It may pass over an alignment whose closeness is below `least`.
    fn align(&mut self, aligner: &mut Aligner, path: &[u8], least: f32) -> Option<Alignment> {
        let name = path.len() - file_name(path).len();
        let missing = self.missing_letters(path, name)?;
        let in_name = self.in_name(aligner, path, name);
        if in_name
            .as_ref()
            .is_some_and(|alignment| alignment.score() >= PERFECT)
        {
            return in_name;
        }
        let anywhere = (missing == 0 && self.whole.may_reach(least, path, name))
            .then(|| aligner.in_order(&self.whole, path, 0));
        Alignment::better(in_name, anywhere.flatten())
    }

    /// With the word's last piece in the file's name, and the others in its folders.
    fn in_name(&mut self, aligner: &mut Aligner, path: &[u8], start: usize) -> Option<Alignment> {
        let name = &path[start..];
        let missing = self.name.letters.missing_from(name, 0);
        if missing > self.name.edits.unwrap_or(0) {
            return None;
        }
        let mut found = (missing == 0)
            .then(|| aligner.in_order(&self.name, name, start))
            .flatten();
        if found
            .as_ref()
            .is_none_or(|best| best.closeness < PERFECT - self.name.slip_cost())
        {
            found = Alignment::better(found, aligner.with_slips(&mut self.name, name, start));
        }
        let mut found = found?;
        let has_extension = self.name.chars.contains(&'.');
        let stem = name
            .rfind_byte(b'.')
            .filter(|&dot| dot > 0 && !has_extension);
        let share = self.name.chars.len() as f32 / stem.unwrap_or(name.len()) as f32;
        found.name_points = IN_NAME + WHOLE_NAME * share.min(1.0);
        if !self.folders.chars.is_empty() {
            let mut folders = aligner.in_order(&self.folders, &path[..start], 0)?;
            if self.starts_folders(&path[..start]) {
                folders.closeness = PERFECT;
            }
            found.add(
                folders,
                self.folders.chars.len() as f32 / self.whole.chars.len() as f32,
            );
            // Whoever cuts folders short does the same to the name, so its length says nothing.
            found.name_points = IN_NAME;
        }
        if starts_with(name, &self.name.chars[..1]) {
            found.name_points += FIRST_LETTER;
        }
        Some(found)
    }

    /// Whether each piece is the start of a folder, so that nothing was skipped within one.
    fn starts_folders(&self, folders: &[u8]) -> bool {
        let mut folders = folders.split_str("/");
        let mut pieces = self
            .folders
            .chars
            .split(|&c| c == '/')
            .filter(|piece| !piece.is_empty());
        pieces.all(|piece| folders.any(|folder| starts_with(folder, piece)))
    }
}

fn starts_with(name: &[u8], start: &[char]) -> bool {
    let mut chars = name.chars();
    start
        .iter()
        .all(|typed| chars.next().is_some_and(|c| c.eq_ignore_ascii_case(typed)))
}
