//! The files that have one word, as the index lists them.

use std::sync::{Arc, OnceLock};

use crate::corpus::{Corpus, FileRef};
use crate::index::{Corruption, OccurrenceKind, Posting};
use crate::syntax::{Context, DefinitionKind};
use crate::text::{Cancel, for_each_word};

#[derive(Clone)]
pub struct Mentions {
    /// In the order of segments and files.
    pub outside_comments: Arc<[Mention]>,
    pub only_in_comments: Arc<[FileRef]>,
}

/// A file that has the word outside its comments.
#[derive(Clone, Copy)]
pub struct Mention {
    pub file: FileRef,
    /// The strongest definition of the word that the lexer found there.
    pub definition: Option<DefinitionKind>,
    pub is_quoted: bool,
}

impl Mentions {
    /// A name such as `$el` or `#size` goes by its longest word. A corrupt segment leaves the lists
    /// incomplete, and is recorded in `corruption`.
    pub fn of(
        corpus: &Corpus,
        name: &str,
        cancel: &Cancel,
        corruption: &OnceLock<Corruption>,
    ) -> Mentions {
        let mut longest = 0..0;
        for_each_word(name.as_bytes(), |word| {
            if word.len() > longest.len() {
                longest = word;
            }
        });
        let mut outside_comments = Vec::new();
        let mut only_in_comments = Vec::new();
        let add = |file, posting: Posting| match posting.occurrence(|_| true) {
            Some(OccurrenceKind::Comment) => only_in_comments.push(file),
            Some(best) => outside_comments.push(Mention {
                file,
                definition: best.definition(),
                is_quoted: posting
                    .occurrence(|context| context == Context::String)
                    .is_some(),
            }),
            None => {}
        };
        if let Err(error) = corpus.postings(name[longest].as_bytes(), cancel, add) {
            corruption.get_or_init(|| error);
        }
        outside_comments.sort_by_key(|mention| (mention.file.segment, mention.file.file));
        Mentions {
            outside_comments: outside_comments.into(),
            only_in_comments: only_in_comments.into(),
        }
    }
}
