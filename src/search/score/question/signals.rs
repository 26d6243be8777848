//! The signals of a question, by name, and the points that `assets/ranking.toml` gives them.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::built_in_table;

macro_rules! signals {
    ($($variant:ident: $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Signal {
            $($variant,)*
        }

        /// Each signal's name, and that of its part for the body of a report.
        pub const NAMES: &[[&str; 2]] = &[$([$name, concat!($name, ", by the body")],)*];
    };
}

signals! {
    Words: "words in the passage",
    Anywhere: "has the words",
    Name: "name",
    NewInName: "name beyond the path",
    NameShare: "share of its name",
    Heading: "heading",
    Text: "comments and strings",
    Owner: "owner",
    FileWords: "words in the file",
    InNames: "words in its names",
    FileNameShare: "share of the file name",
    Path: "path",
    SomePath: "some of the path",
    IdentifierInFile: "identifier in the file",
    IdentifierDefined: "file defines the identifier",
    IdentifierIsName: "named by the identifier",
    PathNamed: "path named",
    LastFrameFile: "file at the end of the trace",
    FrameFunction: "function in the trace",
    Function: "function",
    Type: "type",
    Length: "length",
    ShortName: "short name",
    FileLength: "file length",
    Test: "test",
    Vendored: "vendored",
    Generated: "generated",
    Tool: "tool or example",
    Prose: "prose or data",
    Stubs: "type stubs",
    Size: "size",
    Depth: "depth",
    Header: "header",
    Translation: "translation",
    OtherPlatform: "other platform",
    Usage: "usage",
    Closeness: "closeness",
    Wording: "wording",
    Abbreviation: "abbreviated in the name",
    Verbatim: "verbatim",
    Further: "further passage",
    BestOfFile: "best of its file",
}

pub const COUNT: usize = NAMES.len();

/// For each signal, its points for the title and for the body.
pub type Points = [[f32; 2]; COUNT];

/// Between these numbers of files, a question's points go from a small tree's to a large one's.
const SMALL_TREE_FILES: f32 = 1500.0;
const LARGE_TREE_FILES: f32 = 4000.0;

pub fn points(is_report: bool, files: usize) -> Points {
    static ROWS: LazyLock<[[f32; 4]; COUNT]> = LazyLock::new(|| {
        let table: HashMap<String, Vec<f32>> =
            built_in_table(include_str!("../../../../assets/ranking.toml"));
        std::array::from_fn(|signal| {
            let row = &table[NAMES[signal][0]];
            std::array::from_fn(|column| row.get(column).copied().unwrap_or(0.0))
        })
    });
    let largeness =
        ((files as f32 - SMALL_TREE_FILES) / (LARGE_TREE_FILES - SMALL_TREE_FILES)).clamp(0.0, 1.0);
    ROWS.map(|[small, large, title, body]| match is_report {
        true => [title, body],
        false => [small + largeness * (large - small), 0.0],
    })
}

/// What a signal's value is multiplied by, for one word of the question or for all of it.
#[derive(Clone)]
pub struct Weight {
    /// The word's share of the title, and of the body.
    pub shares: [f32; 2],
    pub points: [f32; COUNT],
}

impl Weight {
    pub fn new(shares: [f32; 2], points: &Points) -> Weight {
        Weight {
            shares,
            points: points.map(|[title, body]| shares[0] * title + shares[1] * body),
        }
    }
}
