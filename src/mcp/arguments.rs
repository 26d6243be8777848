//! The tools' arguments and their limits. The comments on them are what a client reads in the schemas.

use anyhow::{Result, ensure};
use rmcp::schemars::{self, JsonSchema};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::query::MAX_QUERY_BYTES;

const MAX_PATH_BYTES: usize = 4 << 10;
const MAX_NAME_BYTES: usize = 1 << 10;
const MAX_GLOB_BYTES: usize = 1 << 10;

const MAX_CONTEXT: usize = 100;
const MAX_LINE: usize = 1_000_000_000;

const MIN_BUDGET: usize = 200;
const MAX_BUDGET: usize = 200_000;
const DEFAULT_BUDGET: usize = 4000;

pub enum Call {
    Search(Search),
    Grep(Grep),
    Definition(Definition),
    Explain(Explain),
    Outline(Outline),
    Read(Read),
    Files(Files),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words, a name, a "phrase" or a /regex/, with any filters.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub query: String,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grep {
    /// A regex in Rust's syntax, as ripgrep takes it. It matches within one line.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub pattern: String,
    /// Only this file or folder, as the tools print it or below a root.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: Option<String>,
    /// Only files that match this glob: `*.go` at any depth, or `src/**` from a root. A leading `!` leaves them out.
    #[schemars(length(max = MAX_GLOB_BYTES))]
    pub glob: Option<String>,
    /// The pattern is plain text.
    pub literal: Option<bool>,
    pub ignore_case: Option<bool>,
    /// How many lines to show before and after each match.
    #[serde(default, deserialize_with = "number::<_, 0, MAX_CONTEXT>")]
    #[schemars(range(max = MAX_CONTEXT))]
    pub context: Option<usize>,
    /// List the files that match, each with its number of matching lines.
    pub files_only: Option<bool>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    /// Such as `parseHeader`, `sync.Cond` or `Pass::run`.
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: String,
    /// The file that uses the name. Definitions nearer to it come first.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub near: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    /// A file, as the other tools print it or below a root.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    /// Counting from 1.
    #[serde(deserialize_with = "line")]
    #[schemars(range(min = 1))]
    pub line: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    /// A file, as the other tools print it or below a root.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    /// Only the definitions from this line on.
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub start_line: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// A file, as the other tools print it or below a root.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    /// Counting from 1. The default is the first line.
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub start_line: Option<usize>,
    /// Included. The default is the last line.
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub end_line: Option<usize>,
    /// Instead of lines: a definition in the file, such as `parse` or `Server.Serve`.
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Files {
    /// A name or a path, which may be abbreviated or misspelt, with any filters: `evictmgr`, `net/srv lang:go`, `file:*.proto`.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub query: Option<String>,
    /// Only below this folder. With no query, the folder is listed.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

/// The most characters of results, from 200 to 200000. The default is 4000.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Budget(
    #[serde(deserialize_with = "budget")]
    #[schemars(range(min = MIN_BUDGET, max = MAX_BUDGET))]
    Option<usize>,
);

impl Budget {
    /// That of a call which may be wrong in other ways.
    pub fn among(arguments: &Value) -> Budget {
        Budget::deserialize(&arguments["budget"]).unwrap_or_default()
    }

    pub fn is_default(self) -> bool {
        self.0.is_none()
    }

    pub fn chars(self) -> usize {
        self.0.unwrap_or(DEFAULT_BUDGET)
    }
}

impl Call {
    /// `None` if there is no such tool.
    pub fn read(tool: &str, arguments: Value) -> Option<Result<Call>> {
        let call = match tool {
            "search" => serde_json::from_value(arguments).map(Call::Search),
            "grep" => serde_json::from_value(arguments).map(Call::Grep),
            "definition" => serde_json::from_value(arguments).map(Call::Definition),
            "explain" => serde_json::from_value(arguments).map(Call::Explain),
            "outline" => serde_json::from_value(arguments).map(Call::Outline),
            "read" => serde_json::from_value(arguments).map(Call::Read),
            "files" => serde_json::from_value(arguments).map(Call::Files),
            _ => return None,
        };
        Some(call.map_err(Into::into).and_then(Call::within_limits))
    }

    /// The most characters in its answer.
    pub fn budget(&self) -> usize {
        match self {
            Call::Search(Search { budget, .. })
            | Call::Grep(Grep { budget, .. })
            | Call::Outline(Outline { budget, .. })
            | Call::Read(Read { budget, .. })
            | Call::Files(Files { budget, .. })
            | Call::Definition(Definition { budget, .. }) => budget.chars(),
            Call::Explain(_) => MAX_BUDGET,
        }
    }

    fn within_limits(self) -> Result<Call> {
        let texts: &[_] = match &self {
            Call::Search(search) => &[("query", Some(&search.query), MAX_QUERY_BYTES)],
            Call::Grep(grep) => &[
                ("pattern", Some(&grep.pattern), MAX_QUERY_BYTES),
                ("path", grep.path.as_ref(), MAX_PATH_BYTES),
                ("glob", grep.glob.as_ref(), MAX_GLOB_BYTES),
            ],
            Call::Definition(definition) => &[
                ("name", Some(&definition.name), MAX_NAME_BYTES),
                ("path in `near`", definition.near.as_ref(), MAX_PATH_BYTES),
            ],
            Call::Explain(Explain { path, .. }) | Call::Outline(Outline { path, .. }) => {
                &[("path", Some(path), MAX_PATH_BYTES)]
            }
            Call::Read(read) => &[
                ("path", Some(&read.path), MAX_PATH_BYTES),
                ("name", read.name.as_ref(), MAX_NAME_BYTES),
            ],
            Call::Files(files) => &[
                ("query", files.query.as_ref(), MAX_QUERY_BYTES),
                ("path", files.path.as_ref(), MAX_PATH_BYTES),
            ],
        };
        for &(name, text, limit) in texts {
            let fits = text.is_none_or(|text| text.len() <= limit);
            ensure!(fits, "the {name} is longer than {} KiB", limit >> 10);
        }
        Ok(self)
    }
}

fn budget<'de, D: Deserializer<'de>>(source: D) -> Result<Option<usize>, D::Error> {
    number::<D, MIN_BUDGET, MAX_BUDGET>(source).map_err(|_| {
        D::Error::custom(format!(
            "the budget must be from {MIN_BUDGET} to {MAX_BUDGET} characters"
        ))
    })
}

fn number<'de, D: Deserializer<'de>, const MIN: usize, const MAX: usize>(
    source: D,
) -> Result<Option<usize>, D::Error> {
    let checked = |given: serde_json::Number| {
        let number = whole(given.clone()).filter(|number| (MIN..=MAX).contains(number));
        number.ok_or_else(|| {
            D::Error::custom(format!("{given} is not a whole number from {MIN} to {MAX}"))
        })
    };
    Option::deserialize(source)?.map(checked).transpose()
}

fn line<'de, D: Deserializer<'de>>(source: D) -> Result<usize, D::Error> {
    whole(Deserialize::deserialize(source)?)
        .ok_or_else(|| D::Error::custom("the line must be a whole number, from 1"))
}

/// To JSON Schema, `4000.0` is an integer too.
fn whole(number: serde_json::Number) -> Option<usize> {
    let number = number.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}
