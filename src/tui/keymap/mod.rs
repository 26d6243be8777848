//! Which action each key has, by default and by the configuration.

mod table;

pub use self::table::{
    Action, Binding, Direction, GitAction, Landmark, Motion, ReviewAction, SECTIONS,
};
use super::key::Key;
use crate::config::{self, Config, suggestion};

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
        let configured = keys.len();
        for binding in bindings().filter(|known| !config.settings.keys.contains_key(known.name)) {
            for key in binding.default_keys.split(' ').flat_map(str::parse) {
                if keys[..configured].iter().all(|(taken, _)| *taken != key) {
                    keys.push((key, binding.action));
                }
            }
        }
        Ok(Keymap { keys })
    }

    pub fn action(&self, key: Key, is_reading: bool) -> Option<Action> {
        let bound = self.keys.iter().filter(|(bound, _)| *bound == key);
        let actions = bound.map(|(_, action)| *action);
        actions.min_by_key(|action| action.is_pager_action() != is_reading)
    }

    pub fn labels(&self, action: Action) -> String {
        self.keys(action)
            .map(Key::label)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = Key> {
        let bound = self.keys.iter().filter(move |(_, bound)| *bound == action);
        bound.map(|(key, _)| *key)
    }

    /// The key to offer for an action: a single letter where those work, or else the first that needs no Alt.
    pub fn hint(&self, action: Action, is_typing: bool) -> Option<String> {
        self.keys(action)
            .filter(|key| !is_typing || key.text().is_none())
            .map(Key::label)
            .min_by_key(|label| (label.starts_with("alt-"), label.chars().count() > 1))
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
            let keys: Vec<_> = keymap
                .keys(binding.action)
                .map(|key| key.to_string())
                .collect();
            assert_eq!(keys.join(" "), binding.default_keys);
            // A plain xterm sends no escape for Alt, and tmux keeps Ctrl-B for itself.
            let works = |key: &String| !key.starts_with("alt-") && key != "ctrl-b";
            assert!(keys.iter().any(works), "{}", binding.name);
            let is_reading = binding.action.is_pager_action();
            for key in keymap.keys(binding.action) {
                assert_eq!(
                    keymap.action(key, is_reading),
                    Some(binding.action),
                    "{key}"
                );
            }
        }
    }

    #[test]
    fn configured_keys_replace_the_defaults() {
        let keymap = keymap("[keys]\nnarrow = 'ctrl-f'\nquit = []").unwrap();
        let action = |key: &str| keymap.action(key.parse().unwrap(), false);
        assert_eq!(action("ctrl-f"), Some(Action::Narrow));
        assert_eq!([action("ctrl-s"), action("ctrl-c")], [None, None]);
    }

    #[test]
    fn a_configured_key_means_the_same_in_the_preview() {
        let keymap = keymap("[keys]\nsearch = '/'\nzoom = 'c'").unwrap();
        let action = |key: &str| keymap.action(key.parse().unwrap(), true);
        assert_eq!(
            [action("/"), action("c")],
            [Some(Action::Search), Some(Action::Zoom)]
        );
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
        let manual = include_str!("../../../docs/keys.md");
        assert!(manual.ends_with(&tables), "it should end with:\n{tables}");
    }
}
