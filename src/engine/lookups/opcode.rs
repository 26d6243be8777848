//! Finds where the instruction behind some bytes is defined and encoded.

use std::path::Path;

use bstr::ByteSlice;

use crate::insight::{Instruction, OpcodeError, OpcodeQuery};
use crate::search::{Finding, Lookup, MatchKind, MatchTier};
use crate::syntax::{Document, Language};
use crate::text::{Cancel, for_each_word};

/// What a term loses for each likelier architecture, earlier instruction or more specific name.
const PER_READING: i8 = -24;
const PER_INSTRUCTION: i8 = -4;
const PER_NAME: i8 = -3;

/// A bare mnemonic such as `loop` is an everyday word too.
const MNEMONIC: i8 = -24;
const ARCHITECTURE_IN_PATH: i8 = 12;

/// A line with the name and one of the bytes is where it is encoded.
const ENCODING_ON_LINE: i8 = 16;

/// Further instructions are shown, but not looked for.
const MAX_INSTRUCTIONS: usize = 4;

pub struct ByEncoding {
    readings: Vec<Vec<Instruction>>,
    terms: Vec<Spelling>,
}

/// A word that may stand for an instruction.
struct Spelling {
    word: String,
    points: i8,
    /// Whether it means anything in a file whose path does not name the architecture.
    is_distinctive: bool,
    path_words: Vec<&'static str>,
    instruction: Instruction,
}

impl ByEncoding {
    pub fn new(argument: &str) -> Result<ByEncoding, OpcodeError> {
        let mut readings = OpcodeQuery::parse(argument)?.readings;
        let key = |reading: &[Instruction]| {
            let first = reading.first()?;
            Some((first.architecture.path_words(), first.identifiers.clone()))
        };
        readings.dedup_by_key(|reading| key(reading));
        let mut terms = Vec::new();
        for (likelier, reading) in (0..).zip(&readings) {
            for (earlier, instruction) in (0..).zip(reading.iter().take(MAX_INSTRUCTIONS)) {
                let points = PER_READING
                    .saturating_mul(likelier)
                    .saturating_add(PER_INSTRUCTION * earlier);
                terms.extend(Spelling::all_for(instruction, points));
            }
        }
        Ok(ByEncoding { readings, terms })
    }

    pub fn reading(&self) -> String {
        let reading = |instructions: &Vec<Instruction>| {
            let texts: Vec<&str> = instructions
                .iter()
                .take(MAX_INSTRUCTIONS)
                .map(|instruction| instruction.text.as_str())
                .collect();
            Some(format!(
                "{}: {}",
                instructions.first()?.architecture.name,
                texts.join("; ")
            ))
        };
        self.readings
            .iter()
            .filter_map(reading)
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

impl Spelling {
    fn all_for(instruction: &Instruction, points: i8) -> impl Iterator<Item = Spelling> {
        let as_number: String = instruction
            .bytes
            .iter()
            .rev()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let spelt_out = [
            format!("0x{as_number}"),
            format!("0x{}", instruction.hex()),
            instruction.hex(),
        ];
        let is_long = instruction.bytes.len() >= 4;
        let spelt_out = spelt_out
            .into_iter()
            .filter(move |_| instruction.bytes.len() > 1);
        let spelt_out =
            spelt_out.map(move |word| (word, if is_long { 0 } else { MNEMONIC }, is_long));
        let names = (0..).zip(&instruction.identifiers).map(|(position, name)| {
            let is_constant = name.starts_with('A');
            (
                name.clone(),
                PER_NAME * position + MNEMONIC * i8::from(!is_constant),
                is_constant,
            )
        });
        names
            .chain(spelt_out)
            .map(move |(word, own, is_distinctive)| Spelling {
                word,
                points: points.saturating_add(own),
                is_distinctive,
                path_words: instruction.architecture.path_words(),
                instruction: instruction.clone(),
            })
    }

    fn estimate(&self, path: &Path) -> Option<i8> {
        let path = path.as_os_str().as_encoded_bytes();
        let mut names = path.split(|byte| !byte.is_ascii_alphanumeric());
        let is_in_architecture = names.any(|name| {
            self.path_words
                .iter()
                .any(|word| name.eq_ignore_ascii_case(word.as_bytes()))
        });
        (is_in_architecture || self.is_distinctive).then(|| {
            self.points
                .saturating_add(ARCHITECTURE_IN_PATH * i8::from(is_in_architecture))
        })
    }

    fn is(&self, word: &[u8]) -> bool {
        let is_constant = self.word.starts_with('A');
        word == self.word.as_bytes()
            || (!is_constant && word.eq_ignore_ascii_case(self.word.as_bytes()))
    }
}

impl Lookup for ByEncoding {
    fn kind(&self) -> MatchKind {
        MatchKind::Opcode
    }

    fn covers(&self, _: Language) -> bool {
        false
    }

    fn terms(&self) -> Vec<&str> {
        self.terms.iter().map(|term| term.word.as_str()).collect()
    }

    fn estimate(&self, term: usize, word: &[u8], path: &Path) -> Option<i8> {
        Some(&self.terms[term])
            .filter(|term| term.is(word))?
            .estimate(path)
    }

    fn find(&self, path: &Path, document: &Document, _: &Cancel) -> Vec<Finding> {
        /// How far around a name its bytes are looked for, should the line be very long.
        const REACH_BYTES: usize = 200;
        let terms: Vec<_> = self
            .terms
            .iter()
            .filter_map(|term| Some((term, term.estimate(path)?)))
            .collect();
        let mut findings = Vec::new();
        for_each_word(&document.text, |span| {
            let matching = terms
                .iter()
                .filter(|(term, _)| term.is(&document.text[span.clone()]));
            let Some((Spelling { instruction, .. }, points)) =
                matching.max_by_key(|(_, points)| points)
            else {
                return;
            };
            let line_end = document.span_of(document.line_of(span.start)).end;
            let rest = &document.text[span.end..line_end.clamp(span.end, span.end + REACH_BYTES)];
            let is_encoded = instruction
                .bytes
                .iter()
                .any(|byte| rest.contains_str(format!("{byte:#04x}")));
            findings.push(Finding {
                span,
                tier: MatchTier::Whole,
                points: points.saturating_add(ENCODING_ON_LINE * i8::from(is_encoded)),
                note: format!("{}: {}", instruction.architecture.name, instruction.text),
            });
        });
        findings
    }
}
