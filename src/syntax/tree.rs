//! Full parses, for the files being looked at. Far too slow for indexing or a first frame.

use std::cell::RefCell;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use foldhash::HashMap;
pub use tree_sitter::{Node, Tree};
use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Language;
use crate::text::{Cancel, Cancelled, may_be_in_word};

/// Enough for several megabytes of ordinary code; error recovery can otherwise run for minutes.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// A tree takes about 100 bytes for each. Ordinary code has this many in 3 MB; minified code, in 1.
const MAX_TOKENS: usize = 600_000;

/// What tree-sitter allocates for a node, hidden ones included.
const BYTES_PER_NODE: usize = 96;

/// `None` where the language has no grammar, the text has too many tokens or time runs out.
pub fn parse(language: Language, text: &[u8], cancel: &Cancel) -> Result<Option<Tree>, Cancelled> {
    let mut parser = Parser::new();
    if grammar(language).is_none_or(|grammar| parser.set_language(&grammar).is_err())
        || has_too_many_tokens(text)
    {
        return Ok(None);
    }
    let deadline = Instant::now() + TIME_LIMIT;
    let mut stop_when_late = |_: &ParseState| {
        if cancel.is_cancelled() || Instant::now() > deadline {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let tree = parser.parse_with_options(
        &mut |offset, _| text.get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut stop_when_late)),
    );
    cancel.check().map(|()| tree)
}

/// The number of a field in a node's grammar. tree-sitter would compare the name with each of them.
pub fn field_id(node: Node, name: &str) -> Option<NonZeroU16> {
    type Fields = HashMap<Box<str>, NonZeroU16>;
    thread_local! {
        static BY_GRAMMAR: RefCell<HashMap<tree_sitter::Language, Fields>> = RefCell::default();
    }
    let fields_of = |grammar: &tree_sitter::Language| {
        let ids = (1..=grammar.field_count() as u16).filter_map(NonZeroU16::new);
        ids.filter_map(|id| Some((grammar.field_name_for_id(id.get())?.into(), id)))
            .collect()
    };
    BY_GRAMMAR.with_borrow_mut(|all| {
        let fields = all
            .entry(node.language().clone())
            .or_insert_with_key(fields_of);
        fields.get(name).copied()
    })
}

/// # Safety
///
/// No other thread may be running, and nothing may have been parsed.
pub unsafe fn parse_with_mimalloc() {
    let functions = tree_sitter::Allocator {
        malloc: libmimalloc_sys::mi_malloc,
        calloc: libmimalloc_sys::mi_calloc,
        realloc: libmimalloc_sys::mi_realloc,
        free: libmimalloc_sys::mi_free,
    };
    // SAFETY: the functions are of one family, and the caller promises the rest.
    unsafe { tree_sitter::set_allocator(Some(functions)) };
}

fn has_too_many_tokens(text: &[u8]) -> bool {
    let starts_token = |&&[before, byte]: &&[u8; 2]| {
        !(byte.is_ascii_whitespace() || may_be_in_word(before) && may_be_in_word(byte))
    };
    text.len() > MAX_TOKENS && text.array_windows().filter(starts_token).count() > MAX_TOKENS
}

pub fn memory(tree: &Tree) -> usize {
    tree.root_node().descendant_count() * BYTES_PER_NODE
}

fn grammar(language: Language) -> Option<tree_sitter::Language> {
    let grammar = match language.name() {
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "csharp" => tree_sitter_c_sharp::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "javascript" => tree_sitter_javascript::LANGUAGE,
        "kotlin" => tree_sitter_kotlin_sg::LANGUAGE,
        "mlir" => tree_sitter_mlir::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "python" => tree_sitter_python::LANGUAGE,
        "ruby" => tree_sitter_ruby::LANGUAGE,
        "rust" => tree_sitter_rust::LANGUAGE,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "typescript" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        _ => return None,
    };
    Some(grammar.into())
}
