//! The Insight pane: what is known of the line under the cursor, as a list to choose from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Menu;
use crate::engine::Place;
use crate::engine::insight::{Constant, Explanation, Loop, Value};
use crate::engine::navigation::{Signature, Subject};
use crate::syntax::{Document, Excerpt, Language};
use crate::text::counted;
use crate::tui::event::Generation;

/// More of a row than any screen is wide.
const ROW_BYTES: usize = 500;

/// The gutter of every row is checked against this many loops at most.
const MAX_GUTTER_LOOPS: usize = 32;

#[derive(Default)]
pub struct InsightPane {
    /// The last answer from the worker, which stays on screen until the next.
    pub shown: Option<LineInsight>,
    pub generation: Generation,
    /// The text and the line last asked about.
    pub asked: Option<(Arc<Document>, usize)>,
    pub is_loading: bool,
    /// The rows for the name under the cursor.
    pub signature: Vec<Entry>,
    pub signature_generation: Generation,
    /// The text last asked about, and the start of the name in it.
    pub described: Option<(Arc<Document>, usize)>,
    pub is_describing: bool,
    pub menu: Menu,
}

pub struct LineInsight {
    pub place: Place,
    pub line: usize,
    /// Outwards from the line, so that a short pane shows what is nearest.
    pub entries: Vec<Entry>,
    /// The nearest, outermost first, each with its exits in order.
    pub loops: Vec<Loop>,
    /// Counts what a short pane may have no room to list.
    pub summary: String,
}

pub struct Entry {
    pub kind: EntryKind,
    /// Where choosing it leads, if anywhere.
    pub line: Option<usize>,
    /// The file of that line, where it is another.
    pub file: Option<PathBuf>,
    /// The word to put the cursor on there.
    pub name: String,
    pub code: Excerpt,
    /// What the code comes to.
    pub value: String,
    pub diagnostic: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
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
    Scope,
    Note,
}

impl LineInsight {
    /// Colours code and spells out numbers, so it is for a worker's thread.
    pub fn new(
        place: Place,
        language: Language,
        line: usize,
        mut found: Explanation,
    ) -> LineInsight {
        let entry = |kind, line, text: &str| Entry::new(kind, line, language, text);
        let constants = found.constants.iter();
        let mut entries: Vec<_> = constants
            .map(|constant| Entry::of_constant(constant, language, &place.absolute))
            .collect();
        entries.extend(found.instructions.iter().map(|instruction| Entry {
            value: instruction.text.clone(),
            diagnostic: format!("{}  {}", instruction.hex(), instruction.architecture.name),
            ..entry(EntryKind::Instruction, Some(line), "")
        }));
        entries.extend(found.guards.iter().rev().map(|guard| {
            let kind = EntryKind::Guard { holds: guard.holds };
            entry(kind, Some(guard.line), &guard.text)
        }));
        for around in found.loops.iter().rev() {
            entries.push(Entry {
                diagnostic: format!("depth {}, to line {}", around.depth, around.end_line),
                ..entry(EntryKind::Loop, Some(around.line), &around.text)
            });
            entries.extend(around.links.iter().map(|link| Entry {
                name: link.text.rsplit('@').next().unwrap_or_default().into(),
                ..entry(EntryKind::Link, link.line, &link.text)
            }));
            let exits = around.exits.iter();
            entries.extend(exits.map(|exit| entry(EntryKind::Exit, Some(exit.line), &exit.text)));
        }
        // A constant is its own scope, and has its row already.
        let is_listed = |name: &str| found.constants.iter().any(|known| known.name == name);
        let scopes = found.scopes.iter().rev();
        entries.extend(scopes.filter(|s| !is_listed(&s.text)).map(|scope| Entry {
            name: scope.text.rsplit('.').next().unwrap_or_default().into(),
            diagnostic: scope.kind.into(),
            ..entry(EntryKind::Scope, Some(scope.line), &scope.text)
        }));
        entries.extend(found.notes.iter().map(|note| Entry {
            diagnostic: note.clone(),
            ..entry(EntryKind::Note, None, "")
        }));
        let mut summary = format!("· line {line} ");
        for (count, noun) in [
            (found.guards.len(), "condition"),
            (found.loops.len(), "loop"),
        ] {
            if count > 0 {
                summary += &format!("· {} ", counted(count, noun));
            }
        }
        let outer = found.loops.len().saturating_sub(MAX_GUTTER_LOOPS);
        let mut loops = found.loops.split_off(outer);
        loops
            .iter_mut()
            .for_each(|around| around.exits.sort_by_key(|exit| exit.line));
        LineInsight {
            place,
            line,
            entries,
            loops,
            summary,
        }
    }
}

impl Entry {
    fn new(kind: EntryKind, line: Option<usize>, language: Language, code: &str) -> Entry {
        Entry {
            kind,
            line,
            file: None,
            name: String::new(),
            code: Document::of_text(language, code).excerpt(1, &[], ROW_BYTES),
            value: String::new(),
            diagnostic: String::new(),
        }
    }

    /// A definition that is on the asking line is on screen already.
    pub fn of_signature(signature: &Signature, asked: &Subject) -> Vec<Entry> {
        let (site, Subject::At { path, line, .. }) = (&signature.definition, asked) else {
            return Vec::new();
        };
        let file = Some(&site.place.absolute).filter(|own| *own != path);
        if file.is_none() && site.line == *line {
            return Vec::new();
        }
        let language = Language::of_path(site.place.relative.as_os_str().as_encoded_bytes());
        let entry = |kind, code, diagnostic| Entry {
            file: file.cloned(),
            name: site.name.clone(),
            diagnostic,
            ..Entry::new(kind, Some(site.line), language, code)
        };
        let file_name = file.and_then(|file| file.file_name());
        let origin = file_name.map(|name| format!("{}:{}", name.display(), site.line));
        let kind = EntryKind::Signature {
            is_certain: site.is_certain,
        };
        let summary = signature.summary.clone();
        [entry(kind, &signature.text, origin.unwrap_or_default())]
            .into_iter()
            .chain(summary.map(|summary| entry(EntryKind::Summary, "", summary)))
            .collect()
    }

    fn of_constant(constant: &Constant, language: Language, here: &Path) -> Entry {
        let known = constant.value.as_ref();
        let mut value = known.map_or("unknown".into(), Value::to_string);
        value.truncate(value.floor_char_boundary(ROW_BYTES));
        let forms = [known.and_then(Value::hex), known.and_then(Value::binary)];
        let file = Some(constant.path.clone()).filter(|path| path != here);
        let file_name = file.as_deref().and_then(Path::file_name);
        let origin = file_name.map(|name| format!("{}:{}", name.display(), constant.line));
        let diagnostics = [constant.type_name.clone(), origin];
        let join =
            |pieces: [Option<String>; 2]| -> Vec<_> { pieces.into_iter().flatten().collect() };
        let line = Some(constant.line);
        Entry {
            file,
            name: constant.name.clone(),
            value: [vec![format!("= {value}")], join(forms)]
                .concat()
                .join("  "),
            diagnostic: join(diagnostics).join("  "),
            ..Entry::new(EntryKind::Constant, line, language, &constant.name)
        }
    }
}
