//! The one table of actions and keys. It feeds key handling, the hints, the help screen, the
//! configuration and `docs/keys.md`.

use tui_input::InputRequest;

use super::key::Key;
use crate::config::{self, Config, suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Accept,
    Cancel,
    Quit,
    Help,
    Suspend,
    Redraw,
    /// In whichever pane has the focus.
    Move(Motion),
    /// Among the results, whichever pane has the focus.
    Select(Direction),
    Scroll(Direction),
    StepMatch(Direction),
    Read,
    Search,
    Zoom,
    Outline,
    Insight,
    Definition,
    Uses,
    JumpHistory(Direction),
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
    default_keys: &'static str,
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
    use {Action::*, Direction::*, InputRequest::*, Motion::*};
    &[
        ("Basics", &[
            bind(Accept, "accept", "enter", "open in the editor, or choose"),
            bind(Cancel, "cancel", "esc q", "leave the pane, or quit"),
            bind(Quit, "quit", "ctrl-c", "quit"),
            bind(Help, "help", "f1 ?", "keys and query syntax"),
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
        ("Jump", &[
            bind(Definition, "definition", "ctrl-g ctrl-] d", "definition of the cursor's word"),
            bind(Uses, "uses", "ctrl-x u", "uses of the cursor's word"),
            bind(JumpHistory(Back), "back", "ctrl-o alt-left [", "back to before the jump"),
            bind(JumpHistory(Forward), "forward", "f8 alt-right ]", "forward again"),
        ]),
        ("Narrow", &[
            bind(Narrow, "narrow", "ctrl-s s", "narrow by folder, language…"),
            bind(Exclude, "exclude", "- x", "exclude the chosen group"),
            bind(Explain, "explain", "f3", "why each result ranks there"),
            bind(Unfold, "unfold", "f4", "unfold or fold a result's copies"),
        ]),
        ("Collect", &[
            bind(Mark(Forward), "mark", "tab", "mark, or complete a filter"),
            bind(Mark(Back), "mark-up", "shift-tab", "mark and move up"),
            bind(MarkAll, "mark-all", "f9 alt-a", "mark every match, or none"),
            bind(CopyLocations, "copy-locations", "f6 alt-y y", "copy as locations"),
            bind(CopyPassages, "copy-passages", "f7 alt-c Y", "copy as a page of passages"),
            bind(Quickfix, "quickfix", "ctrl-q", "send to the editor as a list"),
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

fn bindings() -> impl Iterator<Item = &'static Binding> {
    SECTIONS.iter().flat_map(|(_, bindings)| *bindings)
}

#[derive(Clone, Debug)]
pub struct Keymap {
    keys: Vec<(Key, Action)>,
}

impl Keymap {
    /// The table, where each configured action has its keys replaced. A configured key is taken
    /// away from the action that has it by default.
    pub fn configured(config: &Config) -> Result<Keymap, config::Error> {
        let mut keys: Vec<(Key, Action)> = Vec::new();
        for (name, written) in &config.settings.keys {
            let mistake = |message| config.mistake(written.span(), message);
            let binding = bindings().find(|known| known.name == name).ok_or_else(|| {
                let closest = suggestion(name, bindings().map(|known| known.name));
                mistake(format!("unknown action `{name}`{closest}"))
            })?;
            for text in written.get_ref().as_slice() {
                let key = text.parse().map_err(mistake)?;
                if keys.iter().any(|(taken, _)| *taken == key) {
                    return Err(mistake(format!("`{text}` is bound twice")));
                }
                keys.push((key, binding.action));
            }
        }
        for binding in bindings().filter(|known| !config.settings.keys.contains_key(known.name)) {
            for key in binding.default_keys.split(' ').flat_map(str::parse) {
                if keys.iter().all(|(taken, _)| *taken != key) {
                    keys.push((key, binding.action));
                }
            }
        }
        Ok(Keymap { keys })
    }

    pub fn action(&self, key: Key) -> Option<Action> {
        let found = self.keys.iter().find(|(bound, _)| *bound == key);
        found.map(|(_, action)| *action)
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        let bound = self.keys.iter().filter(move |(_, bound)| *bound == action);
        bound.map(|(key, _)| *key)
    }

    /// The key to offer for an action: the shortest to read, of those that work here.
    pub fn hint(&self, action: Action, is_typing: bool) -> Option<String> {
        self.keys(action)
            .filter(|key| !is_typing || key.text().is_none())
            .map(Key::label)
            .min_by_key(|label| label.chars().count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keymap(text: &str) -> Result<Keymap, String> {
        let config = Config::parse("c.toml".as_ref(), text.as_bytes()).unwrap();
        Keymap::configured(&config).map_err(|error| error.to_string())
    }

    #[test]
    fn each_default_key_has_one_action_and_each_action_works_without_alt() {
        let keymap = keymap("").unwrap();
        for binding in bindings() {
            let keys: Vec<_> = keymap.keys(binding.action).map(|k| k.to_string()).collect();
            assert_eq!(keys.join(" "), binding.default_keys);
            // A plain xterm sends no escape for Alt, and tmux keeps Ctrl-B for itself.
            let works = |key: &String| !key.starts_with("alt-") && key != "ctrl-b";
            assert!(keys.iter().any(works), "{}", binding.name);
        }
    }

    #[test]
    fn configured_keys_replace_the_defaults() {
        let keymap = keymap("[keys]\nnarrow = 'ctrl-f'\nquit = []").unwrap();
        let action = |key: &str| keymap.action(key.parse().unwrap());
        assert_eq!(action("ctrl-f"), Some(Action::Narrow));
        assert_eq!([action("ctrl-s"), action("ctrl-c")], [None, None]);
    }

    #[test]
    fn mistakes_name_their_line() {
        assert_eq!(
            keymap("[keys]\n\nnarow = 'f2'").unwrap_err(),
            "c.toml:3: unknown action `narow`; the closest is `narrow`"
        );
        assert_eq!(
            keymap("[keys]\nhelp = 'f2'\nzoom = 'F2'").unwrap_err(),
            "c.toml:3: `F2` is bound twice"
        );
    }

    #[test]
    fn the_manual_lists_the_table() {
        let mut tables = String::new();
        for (heading, bindings) in SECTIONS {
            tables += &format!("\n### {heading}\n\n| Keys | Does | Name |\n|---|---|---|\n");
            for binding in *bindings {
                let keys = binding.default_keys.replace(' ', "` `");
                tables += &format!("| `{keys}` | {} | `{}` |\n", binding.meaning, binding.name);
            }
        }
        let manual = include_str!("../../docs/keys.md");
        assert!(manual.ends_with(&tables), "it should end with:\n{tables}");
    }
}
