//! The list that finds an action by a word.

use tui_input::Input;

use super::Menu;
use crate::tui::keymap::{Binding, SECTIONS};

#[derive(Default)]
pub struct Palette {
    pub input: Input,
    pub menu: Menu,
}

impl Palette {
    /// The line to go to, where a number has been typed.
    pub fn line(&self) -> Option<usize> {
        self.input.value().trim().parse().ok()
    }

    /// The actions that hold every word in their name, meaning or heading, the closest first.
    pub fn actions(&self) -> Vec<&'static Binding> {
        let typed = self.input.value().to_lowercase();
        let mut ranked = Vec::new();
        for (heading, bindings) in SECTIONS.iter().filter(|_| self.line().is_none()) {
            for binding in *bindings {
                let texts = [binding.name, binding.meaning, heading].map(str::to_lowercase);
                let words = typed.split_whitespace();
                let distance: Option<usize> = words.map(|word| distance(word, &texts)).sum();
                ranked.extend(distance.map(|it| (binding.name != typed.trim(), it, binding)));
            }
        }
        ranked.sort_by_key(|&(differs, distance, _)| (differs, distance));
        ranked.into_iter().map(|(.., binding)| binding).collect()
    }
}

/// The start of a word beats its middle, and an earlier text a later one.
fn distance(word: &str, texts: &[String]) -> Option<usize> {
    let has_start = |text: &String| text.split([' ', '-']).any(|own| own.starts_with(word));
    let inside = || Some(texts.len() + texts.iter().position(|text| text.contains(word))?);
    texts.iter().position(has_start).or_else(inside)
}
