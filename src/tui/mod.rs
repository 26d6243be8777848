//! The browser. Events go through `update`, which changes the `state` and returns effects; `workers`
//! and the `browser` loop carry those out; `view` draws the state. Each of `panes` has the keys, the
//! hints and the drawing of one mode, and `jobs` has the work that no one pane owns.

#[cfg(unix)]
mod browser;
mod cells;
#[cfg(unix)]
mod decoder;
mod editor;
mod event;
mod generation;
mod headless;
mod history;
#[cfg(unix)]
mod input;
mod jobs;
mod key;
mod keymap;
mod layout;
mod listing;
mod modes;
mod panes;
mod request;
mod screen;
mod session;
mod state;
#[cfg(unix)]
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod view;
#[cfg(unix)]
mod watchdog;
mod workers;

use std::env;

#[cfg(unix)]
pub use browser::{Ending, browse, location_bytes};
pub use headless::Headless;

use crate::config::{self, Config};

/// What the configuration and the environment ask of the browser.
pub struct Preferences {
    keymap: keymap::Keymap,
    theme: theme::Theme,
    editor: editor::Editor,
    wants_mouse: bool,
    /// Enter ends the browser with the chosen locations instead of opening them.
    pub prints_choice: bool,
}

impl Preferences {
    /// What Enter does with a place.
    fn accept_label(&self) -> &'static str {
        if self.prints_choice { "print" } else { "edit" }
    }

    pub fn new(config: &Config) -> Result<Preferences, config::Error> {
        let editors: Vec<_> = ["VISUAL", "EDITOR"].iter().flat_map(env::var).collect();
        let is_colourless = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let default_theme = if is_colourless { "mono" } else { "default" };
        Ok(Preferences {
            keymap: keymap::Keymap::configured(config)?,
            theme: theme::Theme::configured(config, default_theme)?,
            editor: editor::Editor::configured(config, &editors)?,
            wants_mouse: config.settings.mouse.unwrap_or(true),
            prints_choice: false,
        })
    }
}
