//! The tools' arguments and their limits. The comments on them are what a client reads in the schemas, and
//! pays for in every conversation, so a name that speaks for itself has none.

use rmcp::schemars::{self, JsonSchema};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::query::MAX_QUERY_BYTES;

pub const MAX_PATH_BYTES: usize = 4 << 10;
pub const MAX_NAME_BYTES: usize = 1 << 10;
pub const MAX_GLOB_BYTES: usize = 1 << 10;

const MAX_CONTEXT: usize = 100;
const MAX_DEPTH: usize = 32;
const MAX_SKIP: usize = 1_000_000;
const MAX_LINE: usize = 1_000_000_000;

const MIN_BUDGET: usize = 200;
pub const MAX_BUDGET: usize = 200_000;
const DEFAULT_BUDGET: usize = 4000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub query: String,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grep {
    /// Rust syntax, one line.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub pattern: String,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: Option<String>,
    /// `*.go`, `src/**`, `!vendor`
    #[schemars(length(max = MAX_GLOB_BYTES))]
    pub glob: Option<String>,
    #[serde(default, deserialize_with = "flag")]
    pub literal: Option<bool>,
    #[serde(default, deserialize_with = "flag")]
    pub ignore_case: Option<bool>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_CONTEXT>")]
    #[schemars(range(max = MAX_CONTEXT))]
    pub context: Option<usize>,
    #[serde(default, deserialize_with = "flag")]
    pub files_only: Option<bool>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    /// As `parse` or `sync.Cond`.
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub place: Option<String>,
    /// The file that uses it.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub near: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    #[serde(deserialize_with = "line")]
    #[schemars(range(min = 1))]
    pub line: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub start_line: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: String,
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub start_line: Option<usize>,
    #[serde(default, deserialize_with = "number::<_, 1, MAX_LINE>")]
    #[schemars(range(min = 1, max = MAX_LINE))]
    pub end_line: Option<usize>,
    /// A definition, instead of lines.
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Files {
    /// May be abbreviated or misspelt.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub query: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub path: Option<String>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Uses {
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub place: Option<String>,
    /// Also text and namesakes.
    #[serde(default, deserialize_with = "flag")]
    pub all: Option<bool>,
    /// As `-is:test role:write`.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub filter: Option<String>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_SKIP>")]
    #[schemars(range(max = MAX_SKIP))]
    pub skip: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Callers {
    /// Only the shortest chains from this name or place.
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub from: Option<String>,
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub place: Option<String>,
    /// As `-is:test role:write`.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub filter: Option<String>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_SKIP>")]
    #[schemars(range(max = MAX_SKIP))]
    pub skip: Option<usize>,
    #[serde(default, deserialize_with = "number::<_, 1, MAX_DEPTH>")]
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub depth: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Callees {
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub place: Option<String>,
    /// As `-is:test role:write`.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub filter: Option<String>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_SKIP>")]
    #[schemars(range(max = MAX_SKIP))]
    pub skip: Option<usize>,
    #[serde(default, deserialize_with = "number::<_, 1, MAX_DEPTH>")]
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub depth: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Changes {
    /// A revision, in place of the default branch.
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub base: Option<String>,
    /// A query.
    #[schemars(length(max = MAX_QUERY_BYTES))]
    pub filter: Option<String>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_SKIP>")]
    #[schemars(range(max = MAX_SKIP))]
    pub skip: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    #[schemars(length(max = MAX_NAME_BYTES))]
    pub name: Option<String>,
    #[schemars(length(max = MAX_PATH_BYTES))]
    pub place: Option<String>,
    #[serde(default, deserialize_with = "number::<_, 0, MAX_SKIP>")]
    #[schemars(range(max = MAX_SKIP))]
    pub skip: Option<usize>,
    #[serde(default)]
    pub budget: Budget,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Budget(
    #[serde(deserialize_with = "budget")]
    #[schemars(range(min = MIN_BUDGET, max = MAX_BUDGET))]
    Option<usize>,
);

impl Budget {
    /// Read by itself, so that the error about a faulty call also keeps to it.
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
    let checked = |given: Value| {
        let number = whole(&given).filter(|number| (MIN..=MAX).contains(number));
        number.ok_or_else(|| {
            D::Error::custom(format!("{given} is not a whole number from {MIN} to {MAX}"))
        })
    };
    Option::deserialize(source)?.map(checked).transpose()
}

fn line<'de, D: Deserializer<'de>>(source: D) -> Result<usize, D::Error> {
    whole(&Deserialize::deserialize(source)?)
        .ok_or_else(|| D::Error::custom("the line must be a whole number, from 1"))
}

fn flag<'de, D: Deserializer<'de>>(source: D) -> Result<Option<bool>, D::Error> {
    let checked = |given: Value| {
        let flag = unquoted(&given).as_bool();
        flag.ok_or_else(|| D::Error::custom(format!("{given} is neither true nor false")))
    };
    Option::deserialize(source)?.map(checked).transpose()
}

/// To JSON Schema, `4000.0` is an integer too.
fn whole(given: &Value) -> Option<usize> {
    let number = unquoted(given).as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// Models often put a number or a flag in quotes.
fn unquoted(given: &Value) -> Value {
    let inner = given
        .as_str()
        .and_then(|text| text.to_lowercase().parse().ok());
    inner.unwrap_or_else(|| given.clone())
}
