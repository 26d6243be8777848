//! The one table of actions and keys. It feeds key handling, the hints, the help screen and the
//! configuration. A test holds `docs/keys.md` to it.

use tui_input::InputRequest;

use crate::tui::listing::{Listing, Relation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Accept,
    Cancel,
    Quit,
    Help,
    Palette,
    Suspend,
    Redraw,
    /// In whichever pane has the focus.
    Move(Motion),
    /// Among the results, whichever pane has the focus.
    Select(Direction),
    Scroll(Direction),
    ScrollHalfPage(Direction),
    ScrollSideways(Direction),
    StepMatch(Direction),
    GoTo(Landmark),
    Find,
    FindWord(Direction),
    Wrap,
    Read,
    Search,
    Zoom,
    Outline,
    Insight,
    Ask(Relation),
    JumpHistory(Direction),
    Trail,
    Note,
    Notes,
    List(Listing),
    Git(GitAction),
    Revisions,
    Review(ReviewAction),
    Narrow,
    Exclude,
    Explain,
    Unfold,
    Mark(Direction),
    MarkAll,
    CopyLocations,
    CopyPassages,
    Quickfix,
    Recall,
    Plain,
    Edit(InputRequest),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitAction {
    Blame,
    Commit,
    Before,
    CopyLink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewAction {
    Open,
    StepChange(Direction),
    StepFile(Direction),
    Tick,
}

/// A place in the preview, seen from the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    OtherBracket,
    BlankLine(Direction),
    EndOfLine(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Row(Direction),
    Page(Direction),
    Sideways(Direction),
    End(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Action {
    /// Whether it takes its key from another action while the preview has the focus.
    pub(super) fn is_pager_action(self) -> bool {
        matches!(self, Action::Find | Action::ScrollHalfPage(_))
    }
}

impl Direction {
    /// `count` steps this way.
    pub fn steps(self, count: usize) -> isize {
        let count = isize::try_from(count).unwrap_or(isize::MAX);
        match self {
            Direction::Back => -count,
            Direction::Forward => count,
        }
    }
}

pub struct Binding {
    pub action: Action,
    /// The action's name in the configuration.
    pub name: &'static str,
    pub(super) default_keys: &'static str,
    pub meaning: &'static str,
}

const fn bind(
    action: Action,
    name: &'static str,
    default_keys: &'static str,
    meaning: &'static str,
) -> Binding {
    Binding {
        action,
        name,
        default_keys,
        meaning,
    }
}

/// The bindings under their headings. A key that types a character acts only where nothing is
/// being typed.
#[rustfmt::skip]
pub const SECTIONS: &[(&str, &[Binding])] = {
    use {Action::*, Direction::*, InputRequest::*, Motion::*, Relation::*};
    &[
        ("Basics", &[
            bind(Accept, "accept", "enter", "open in the editor, or choose"),
            bind(Cancel, "cancel", "esc q", "leave the pane, or quit"),
            bind(Quit, "quit", "ctrl-c", "quit"),
            bind(Help, "help", "f1 ?", "keys and query syntax"),
            bind(Palette, "palette", "ctrl-_ : alt-x", "find an action, or go to a line"),
            bind(Move(Row(Back)), "up", "up k", "move up"),
            bind(Move(Row(Forward)), "down", "down j", "move down"),
            bind(Move(Page(Back)), "page-up", "pageup", "a page up"),
            bind(Move(Page(Forward)), "page-down", "pagedown space", "a page down"),
            bind(Select(Back), "previous-result", "ctrl-p K", "previous result"),
            bind(Select(Forward), "next-result", "ctrl-n J", "next result"),
            bind(Suspend, "suspend", "ctrl-z", "suspend to the shell"),
            bind(Redraw, "redraw", "f5", "draw the screen again"),
        ]),
        ("Read", &[
            bind(Read, "read", "ctrl-l", "into the preview, and out"),
            bind(Search, "search", "/", "back to the query"),
            bind(Move(Sideways(Back)), "left", "left ctrl-b h b", "previous word or character"),
            bind(Move(Sideways(Forward)), "right", "right ctrl-f l w", "next word or character"),
            bind(Move(End(Back)), "start", "home ctrl-a g", "start of the file or query"),
            bind(Move(End(Forward)), "end", "end ctrl-e G", "end of the file or query"),
            bind(StepMatch(Forward), "next-match", "shift-right n", "next match in the file"),
            bind(StepMatch(Back), "previous-match", "shift-left N", "previous match in the file"),
            bind(Scroll(Back), "scroll-up", "shift-up", "scroll the preview up"),
            bind(Scroll(Forward), "scroll-down", "shift-down", "scroll the preview down"),
            bind(Zoom, "zoom", "f2 z", "full-screen preview"),
            bind(Outline, "outline", "ctrl-t o", "the file's definitions"),
            bind(Insight, "insight", "ctrl-v f12 i", "into the Insight pane, and out"),
        ]),
        ("In the preview", &[
            bind(Find, "find", "/", "find in the file"),
            bind(FindWord(Forward), "find-word", "*", "find the cursor's word"),
            bind(FindWord(Back), "find-word-up", "#", "find the cursor's word, upwards"),
            bind(GoTo(Landmark::OtherBracket), "other-bracket", "%", "the matching bracket"),
            bind(GoTo(Landmark::BlankLine(Back)), "paragraph-up", "{", "the blank line above"),
            bind(GoTo(Landmark::BlankLine(Forward)), "paragraph-down", "}", "the blank line below"),
            bind(GoTo(Landmark::EndOfLine(Back)), "line-start", "^", "start of the line"),
            bind(GoTo(Landmark::EndOfLine(Forward)), "line-end", "$", "end of the line"),
            bind(ScrollHalfPage(Back), "half-page-up", "ctrl-u", "half a page up"),
            bind(ScrollHalfPage(Forward), "half-page-down", "ctrl-d", "half a page down"),
            bind(ScrollSideways(Back), "scroll-left", "<", "scroll sideways, to the left"),
            bind(ScrollSideways(Forward), "scroll-right", ">", "scroll sideways, to the right"),
            bind(Wrap, "wrap", "W alt-z", "wrap long lines, or don't"),
        ]),
        ("Jump", &[
            bind(Ask(Definition), "definition", "ctrl-g ctrl-] d", "definition of the cursor's word"),
            bind(Ask(Uses), "uses", "ctrl-x u", "uses of the cursor's word"),
            bind(Ask(Callers), "callers", "c alt-u", "the tree of its callers"),
            bind(Ask(Callees), "callees", "e", "the tree of what it calls"),
            bind(Ask(Chains), "path", "p", "start or end a path of calls"),
            bind(Ask(Implementations), "implementations", "I alt-i", "what implements it, and its base"),
            bind(JumpHistory(Back), "back", "ctrl-o alt-left [", "back to before the jump"),
            bind(JumpHistory(Forward), "forward", "f8 alt-right ]", "forward again"),
            bind(Trail, "trail", "T", "walk the trail of jumps"),
        ]),
        ("History", &[
            bind(Git(GitAction::Blame), "blame", "B alt-g", "who changed each line"),
            bind(Git(GitAction::Commit), "commit", "C alt-m", "the line's commit and its diff"),
            bind(Git(GitAction::Before), "before", "P alt-e", "the file before that commit"),
            bind(Git(GitAction::CopyLink), "copy-link", "L alt-l", "copy a permanent link"),
            bind(Revisions, "history", "H", "the definition's commits"),
        ]),
        ("Review", &[
            bind(Review(ReviewAction::Open), "review", "R alt-r", "the change, by its definitions"),
            bind(Review(ReviewAction::StepChange(Forward)), "next-change", ")", "next change"),
            bind(Review(ReviewAction::StepChange(Back)), "previous-change", "(", "previous change"),
            bind(Review(ReviewAction::StepFile(Forward)), "next-file", ".", "next changed file"),
            bind(Review(ReviewAction::StepFile(Back)), "previous-file", ",", "previous changed file"),
            bind(Review(ReviewAction::Tick), "seen", "v", "tick the row as seen"),
        ]),
        ("List", &[
            bind(List(Listing::Lines), "lines", "ctrl-space a alt-h", "every hit, one line a match"),
            bind(List(Listing::Files), "files", "ctrl-^ f alt-o", "files alone, by name"),
            bind(List(Listing::Folders), "folders", "ctrl-\\ t alt-t", "the tree of folders"),
        ]),
        ("Narrow", &[
            bind(Narrow, "narrow", "ctrl-s s", "narrow by folder, language…"),
            bind(Exclude, "exclude", "- x", "exclude the chosen group"),
            bind(Explain, "explain", "f3", "why each result ranks there"),
            bind(Unfold, "unfold", "f4", "unfold or fold copies, or a row"),
        ]),
        ("Collect", &[
            bind(Mark(Forward), "mark", "tab", "mark, or complete a filter"),
            bind(Mark(Back), "mark-up", "shift-tab", "mark and move up"),
            bind(MarkAll, "mark-all", "f9 alt-a", "mark every match, or none"),
            bind(CopyLocations, "copy-locations", "f6 alt-y y", "copy as locations"),
            bind(CopyPassages, "copy-passages", "f7 alt-c Y", "copy as a page of passages"),
            bind(Quickfix, "quickfix", "ctrl-q", "send to the editor as a list"),
            bind(Note, "note", "m", "put a note on the line"),
            bind(Notes, "notes", "M alt-n", "the list of notes"),
        ]),
        ("Type", &[
            bind(Recall, "recall", "ctrl-r", "earlier search with this text"),
            bind(Plain, "plain", "f10 alt-p", "search as plain text, and back"),
            bind(Edit(DeleteLine), "clear", "ctrl-u", "clear the query"),
            bind(Edit(GoToPrevWord), "word-left", "ctrl-left alt-b", "a word left"),
            bind(Edit(GoToNextWord), "word-right", "ctrl-right alt-f", "a word right"),
            bind(Edit(DeletePrevChar), "delete-left", "backspace ctrl-h", "delete to the left"),
            bind(Edit(DeleteNextChar), "delete-right", "delete ctrl-d", "delete to the right"),
            bind(Edit(DeletePrevWord), "cut-word-left", "ctrl-w alt-backspace", "cut the word before"),
            bind(Edit(DeleteNextWord), "cut-word-right", "ctrl-delete alt-d", "cut the word after"),
            bind(Edit(DeleteTillEnd), "cut-to-end", "ctrl-k", "cut to the end"),
            bind(Edit(Yank), "yank", "ctrl-y", "put back what was cut"),
        ]),
    ]
};
