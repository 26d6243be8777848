//! An explanation or a signature as rows of the Insight pane.

use std::path::{Path, PathBuf};

use crate::engine::Place;
use crate::engine::insight::{Constant, Explanation, Loop, Value};
use crate::engine::navigation::{Signature, Subject};
use crate::sort::MergeSort;
use crate::syntax::{Document, Excerpt, Language};
use crate::text::counted;

/// More of a row than any screen is wide.
const ROW_BYTES: usize = 500;

/// The gutter of every row is checked against this many loops at most.
const MAX_GUTTER_LOOPS: usize = 32;

pub struct LineInsight {
    pub place: Place,
    /// Outwards from the line, so that a short pane shows what is nearest.
    pub entries: Vec<Finding>,
    /// The nearest, outermost first, each with its exits in order.
    pub loops: Vec<Loop>,
    /// Counts what a short pane may have no room to list.
    pub summary: String,
}

pub struct Finding {
    pub kind: FindingKind,
    /// Where choosing it leads, if anywhere.
    pub line: Option<usize>,
    /// The file of that line, where it is another.
    pub file: Option<PathBuf>,
    /// The word to put the cursor on there.
    pub name: String,
    pub code: Excerpt,
    /// What the code comes to.
    pub value: String,
    pub remark: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    Signature {
        is_certain: bool,
    },
    /// The first sentence of the documentation.
    Summary,
    Constant,
    Instruction,
    Guard {
        holds: bool,
    },
    Loop,
    Exit,
    Link,
    /// An `#if`, a `cfg` or a build tag.
    Build,
    Scope,
    Caveat,
}

impl LineInsight {
    /// Colours code and spells out numbers, so it is for a worker's thread.
    pub fn new(
        place: Place,
        language: Language,
        line: usize,
        mut explanation: Explanation,
    ) -> LineInsight {
        let entry = |kind, line, text: &str| Finding::new(kind, line, language, text);
        let constants = explanation.constants.iter();
        let mut entries: Vec<_> = constants
            .map(|constant| Finding::of_constant(constant, language, &place.absolute))
            .collect();
        entries.extend(explanation.instructions.iter().map(|instruction| Finding {
            value: instruction.text.clone(),
            remark: format!("{}  {}", instruction.hex(), instruction.architecture.name),
            ..entry(FindingKind::Instruction, Some(line), "")
        }));
        entries.extend(explanation.guards.iter().rev().map(|guard| {
            let kind = FindingKind::Guard { holds: guard.holds };
            entry(kind, Some(guard.line), &guard.text)
        }));
        for around in explanation.loops.iter().rev() {
            entries.push(Finding {
                remark: format!("depth {}, to line {}", around.depth, around.end_line),
                ..entry(FindingKind::Loop, Some(around.line), &around.text)
            });
            entries.extend(around.links.iter().map(|link| Finding {
                name: link.text.rsplit('@').next().unwrap_or_default().into(),
                ..entry(FindingKind::Link, link.line, &link.text)
            }));
            let exits = around.exits.iter();
            entries.extend(exits.map(|exit| entry(FindingKind::Exit, Some(exit.line), &exit.text)));
        }
        let conditions = explanation.built_under.iter().rev();
        entries.extend(
            conditions
                .map(|condition| entry(FindingKind::Build, Some(condition.line), &condition.text)),
        );
        // A constant is its own scope, and has its row already.
        let is_listed = |name: &str| explanation.constants.iter().any(|known| known.name == name);
        let scopes = explanation.scopes.iter().rev();
        entries.extend(
            scopes
                .filter(|scope| !is_listed(&scope.text))
                .map(|scope| Finding {
                    name: scope.text.rsplit('.').next().unwrap_or_default().into(),
                    remark: scope.kind.into(),
                    ..entry(FindingKind::Scope, Some(scope.line), &scope.text)
                }),
        );
        entries.extend(explanation.notes.iter().map(|note| Finding {
            remark: note.clone(),
            ..entry(FindingKind::Caveat, None, "")
        }));
        let mut summary = format!("· line {line} ");
        for (count, noun) in [
            (explanation.guards.len(), "condition"),
            (explanation.loops.len(), "loop"),
        ] {
            if count > 0 {
                summary += &format!("· {} ", counted(count, noun));
            }
        }
        let outer = explanation.loops.len().saturating_sub(MAX_GUTTER_LOOPS);
        let mut loops = explanation.loops.split_off(outer);
        for around in &mut loops {
            around.exits.merge_sort_by_key(|exit| exit.line);
        }
        LineInsight {
            place,
            entries,
            loops,
            summary,
        }
    }
}

impl Finding {
    fn new(kind: FindingKind, line: Option<usize>, language: Language, code: &str) -> Finding {
        Finding {
            kind,
            line,
            file: None,
            name: String::new(),
            code: Document::of_text(language, code).excerpt(1, &[], ROW_BYTES),
            value: String::new(),
            remark: String::new(),
        }
    }

    /// A definition that is on the asking line is on screen already.
    pub fn of_signature(signature: &Signature, asked: &Subject) -> Vec<Finding> {
        let Subject::At { path, line, .. } = asked else {
            return Vec::new();
        };
        let site = &signature.definition;
        let file = Some(&site.place.absolute).filter(|own| *own != path);
        if file.is_none() && site.line == *line {
            return Vec::new();
        }
        let language = Language::of_path(site.place.relative.as_os_str().as_encoded_bytes());
        let entry = |kind, code, remark| Finding {
            file: file.cloned(),
            name: site.name.clone(),
            remark,
            ..Finding::new(kind, Some(site.line), language, code)
        };
        let file_name = file.and_then(|file| file.file_name());
        let origin = file_name.map(|name| format!("{}:{}", name.display(), site.line));
        let kind = FindingKind::Signature {
            is_certain: site.is_certain,
        };
        let summary = signature.summary.clone();
        [entry(kind, &signature.text, origin.unwrap_or_default())]
            .into_iter()
            .chain(summary.map(|summary| entry(FindingKind::Summary, "", summary)))
            .collect()
    }

    fn of_constant(constant: &Constant, language: Language, here: &Path) -> Finding {
        let known = constant.value.as_ref();
        let mut value = known.map_or("unknown".into(), Value::to_string);
        value.truncate(value.floor_char_boundary(ROW_BYTES));
        let forms = [known.and_then(Value::hex), known.and_then(Value::binary)];
        let file = Some(constant.path.clone()).filter(|path| path != here);
        let file_name = file.as_deref().and_then(Path::file_name);
        let origin = file_name.map(|name| format!("{}:{}", name.display(), constant.line));
        let remarks = [constant.type_name.clone(), origin];
        let join =
            |pieces: [Option<String>; 2]| -> Vec<_> { pieces.into_iter().flatten().collect() };
        let line = Some(constant.line);
        Finding {
            file,
            name: constant.name.clone(),
            value: [vec![format!("= {value}")], join(forms)]
                .concat()
                .join("  "),
            remark: join(remarks).join("  "),
            ..Finding::new(FindingKind::Constant, line, language, &constant.name)
        }
    }
}
