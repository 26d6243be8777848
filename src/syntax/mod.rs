//! What the text of a language means, at two depths: a fast table-driven lexer for every file,
//! and tree-sitter for the few being looked at.

mod build_conditions;
mod cells;
mod colours;
mod cursor;
pub mod directives;
mod document;
mod excerpt;
pub mod flow;
mod hunk_lines;
mod hunks;
mod implied;
pub mod imports;
mod keys;
mod language;
mod lexer;
mod markup;
mod memory;
mod notebook;
mod outline;
mod rails_routes;
mod reader;
mod table;
pub mod template;
mod tree;
mod words;

pub use build_conditions::{BuildCondition, BuildConditions};
pub use colours::colours;
pub use cursor::Cursor;
pub use document::{Analysis, Document};
pub use excerpt::Excerpt;
pub use hunks::Hunks;
pub use keys::keys_named;
pub use language::Language;
pub use lexer::lex;
pub use markup::{Colour, Context, Definition, DefinitionKind, Markup, Region};
pub use memory::MemoryMeter;
pub use notebook::rendered_column;
pub use outline::{
    Outline, OutlineEntry, Passage, header_start, heading_start, is_annotation, is_top_level,
    licence_end, name_around, passages,
};
pub use rails_routes::rails_routes;
pub use reader::DocumentReader;
pub use tree::{Node, Tree, field_id, parse, parse_with_mimalloc};
