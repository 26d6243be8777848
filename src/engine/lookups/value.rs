//! Finds the constants that have a value, or the flags that add up to it.

use std::path::Path;

use bstr::ByteSlice;
use num_bigint::BigInt;

use crate::insight::{Constant, Constants, flags_adding_up_to};
use crate::query::{Expr, Query};
use crate::search::{Finding, Lookup, MatchKind, MatchTier};
use crate::sort::MergeSort;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, is_word_char, key};

/// For a constant whose type or name the query gives, and for one that only holds its words.
const NAMED: i8 = 100;
const RELATED: i8 = 60;
const SAME_CASE: i8 = 20;

/// Lifts even a file that only uses the number over those that may define it by arithmetic.
const SPELT_OUT: i8 = 30;

pub struct ByValue {
    number: BigInt,
    /// The query's words; of `types.BasicKind`, the last.
    words: Vec<String>,
    /// The number as source would write it. Files that have it are evaluated first.
    spellings: Vec<String>,
    constants: Constants,
}

impl ByValue {
    pub fn new(number: &BigInt, query: &Query, constants: &Constants) -> ByValue {
        let mut words = Vec::new();
        query.expr.iter().for_each(|expr| {
            expr.for_each_leaf(true, &mut |leaf, is_wanted| match leaf {
                Expr::Term(term) if is_wanted => {
                    let mut pieces = term.text.rsplit(|c| !is_word_char(c));
                    words.extend(pieces.find(|piece| !piece.is_empty()).map(String::from));
                }
                _ => {}
            });
        });
        let magnitude = number.magnitude();
        let hex = [1, 2, 4, 8].map(|digits| format!("0x{magnitude:0digits$x}"));
        let all = hex.into_iter().chain([magnitude.to_string()]);
        ByValue {
            spellings: all.filter(|_| words.is_empty()).collect(),
            number: number.clone(),
            words,
            constants: constants.clone(),
        }
    }

    /// How well the query's words describe something of this name.
    fn relevance(&self, name: &str) -> i8 {
        let name_key = key(name.as_bytes());
        let joined = self.words.concat();
        let keys = self.words.iter().map(|word| key(word.as_bytes()));
        if keys
            .clone()
            .chain([key(joined.as_bytes())])
            .any(|word| word == name_key)
        {
            return NAMED + SAME_CASE * i8::from(self.words.iter().any(|word| word == name));
        }
        let held = keys.filter(|word| name_key.contains_str(word)).count();
        (RELATED as usize * held / self.words.len().max(1)) as i8
    }

    fn flags(&self, constants: &[Constant]) -> Vec<Finding> {
        let mut types: Vec<&str> = constants
            .iter()
            .filter_map(|constant| constant.type_name.as_deref())
            .collect();
        types.sort_unstable();
        types.dedup();
        let mut findings = Vec::new();
        for name in types
            .into_iter()
            .filter(|name| self.relevance(name) >= RELATED)
        {
            let of_type = constants
                .iter()
                .filter(|constant| constant.type_name.as_deref() == Some(name));
            let flags = flags_adding_up_to(of_type, &self.number).unwrap_or_default();
            let names: Vec<&str> = flags.iter().map(|flag| flag.name.as_str()).collect();
            findings.extend(flags.iter().map(|flag| Finding {
                span: flag.span.clone(),
                tier: MatchTier::Whole,
                points: self.relevance(name) - SAME_CASE,
                note: format!("{} = {}", names.join(" | "), self.number),
            }));
        }
        findings
    }
}

impl Lookup for ByValue {
    fn kind(&self) -> MatchKind {
        MatchKind::Value
    }

    fn covers(&self, language: Language) -> bool {
        Constants::are_known_in(language)
    }

    fn terms(&self) -> Vec<&str> {
        self.spellings.iter().map(String::as_str).collect()
    }

    fn estimate(&self, _: usize, _: &[u8], path: &Path) -> Option<i8> {
        let language = Language::of_path(path.as_os_str().as_encoded_bytes());
        self.covers(language).then_some(SPELT_OUT)
    }

    fn find(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Finding> {
        let constants = self.constants.defined_in(path, document, cancel);
        let has_value = |constant: &&Constant| {
            constant.value.as_ref().and_then(|value| value.integer()) == Some(&self.number)
        };
        let finding = |constant: &Constant| {
            let names = constant.type_name.iter().chain([&constant.name]);
            Finding {
                span: constant.span.clone(),
                tier: MatchTier::Whole,
                points: names.map(|name| self.relevance(name)).max().unwrap_or(0),
                note: format!("{} = {}", constant.name, self.number),
            }
        };
        let mut findings = self.flags(&constants);
        findings.extend(constants.iter().filter(has_value).map(finding));
        findings.merge_sort_by_key(|finding| finding.span.start);
        findings
    }
}
