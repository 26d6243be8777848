//! Styles by role, from `assets/themes/` and the configuration.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use ratatui::style::{Color, Modifier, Style};

use crate::config::{self, Config, suggestion};
use crate::syntax::Colour;

static THEMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/themes");

#[derive(Clone, Debug, Default)]
pub struct Theme {
    /// Laid under the selected row.
    pub selection: Style,
    pub accent: Style,
    pub border: Style,
    pub faint: Style,
    pub repository: Style,
    pub matched: Style,
    /// For a question's words, which are many.
    pub word: Style,
    pub cursor: Style,
    pub mark: Style,
    pub warning: Style,
    /// What forage has worked out, as against what the file says.
    pub value: Style,
    pub added: Style,
    pub removed: Style,
    /// In a review: laid under a changed line, and over its changed words.
    pub added_line: Style,
    pub removed_line: Style,
    pub added_word: Style,
    pub removed_word: Style,
    comment: Style,
    string: Style,
    keyword: Style,
    number: Style,
    type_name: Style,
    function: Style,
    constant: Style,
}

impl Theme {
    pub fn configured(config: &Config, default: &str) -> Result<Theme, config::Error> {
        let chosen = config.settings.theme.as_ref();
        let name = chosen.map_or(default, |name| name.get_ref());
        let mut theme = Theme::named(name).ok_or_else(|| {
            let known = names().collect::<Vec<_>>().join(", ");
            config.mistake(
                chosen.map(|name| name.span()).unwrap_or_default(),
                format!("unknown theme `{name}`; the themes are {known}"),
            )
        })?;
        for (role, style) in &config.settings.styles {
            theme
                .set(role, style.get_ref())
                .map_err(|message| config.mistake(style.span(), message))?;
        }
        Ok(theme)
    }

    pub fn syntax(&self, colour: Colour) -> Style {
        match colour {
            Colour::Comment => self.comment,
            Colour::String => self.string,
            Colour::Keyword => self.keyword,
            Colour::Number => self.number,
            Colour::Type => self.type_name,
            Colour::Function => self.function,
            Colour::Constant => self.constant,
        }
    }

    fn named(name: &str) -> Option<Theme> {
        let file = THEMES.get_file(format!("{name}.toml"))?;
        let styles: BTreeMap<String, String> = toml::from_slice(file.contents()).ok()?;
        let mut theme = Theme::default();
        for (role, style) in &styles {
            theme.set(role, style).ok()?;
        }
        Some(theme)
    }

    fn set(&mut self, role: &str, style: &str) -> Result<(), String> {
        let mut roles = self.roles();
        let Some((_, slot)) = roles.iter_mut().find(|(name, _)| *name == role) else {
            let closest = suggestion(role, roles.iter().map(|(name, _)| *name));
            return Err(format!("unknown style `{role}`{closest}"));
        };
        **slot = parse_style(style)?;
        Ok(())
    }

    fn roles(&mut self) -> [(&'static str, &mut Style); 24] {
        [
            ("selection", &mut self.selection),
            ("accent", &mut self.accent),
            ("border", &mut self.border),
            ("faint", &mut self.faint),
            ("repository", &mut self.repository),
            ("match", &mut self.matched),
            ("word", &mut self.word),
            ("cursor", &mut self.cursor),
            ("mark", &mut self.mark),
            ("warning", &mut self.warning),
            ("value", &mut self.value),
            ("added", &mut self.added),
            ("removed", &mut self.removed),
            ("added-line", &mut self.added_line),
            ("removed-line", &mut self.removed_line),
            ("added-word", &mut self.added_word),
            ("removed-word", &mut self.removed_word),
            ("comment", &mut self.comment),
            ("string", &mut self.string),
            ("keyword", &mut self.keyword),
            ("number", &mut self.number),
            ("type", &mut self.type_name),
            ("function", &mut self.function),
            ("constant", &mut self.constant),
        ]
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    THEMES
        .files()
        .filter_map(|file| file.path().file_stem()?.to_str())
}

/// Reads a style such as `bold red on #202020`.
fn parse_style(text: &str) -> Result<Style, String> {
    let colour = |word: &str| {
        word.parse::<Color>().map_err(|_| {
            format!("`{word}` is not a colour; use a name, a number up to 255 or #rrggbb")
        })
    };
    let mut style = Style::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "bold" => style.add_modifier(Modifier::BOLD),
            "dim" => style.add_modifier(Modifier::DIM),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underline" => style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style.add_modifier(Modifier::REVERSED),
            "on" => style.bg(colour(words.next().ok_or("`on` needs a colour after it")?)?),
            _ => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Relative luminance, as WCAG defines it, of a colour outside the terminal's own sixteen.
    fn luminance(colour: Color) -> f64 {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        let rgb = match colour {
            Color::Rgb(red, green, blue) => [red, green, blue],
            Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
            Color::Indexed(n @ 16..) => [36, 6, 1].map(|unit| level((n - 16) / unit % 6)),
            other => panic!("{other} depends on the terminal's palette"),
        };
        let linear = rgb.map(|value| match f64::from(value) / 255.0 {
            low @ ..0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    }

    #[test]
    fn text_is_legible_on_the_backgrounds_that_a_theme_is_for() {
        let black = Color::Indexed(16);
        let white = Color::Indexed(231);
        for (name, background) in [
            ("default", black),
            ("default", white),
            ("dark", black),
            ("light", white),
        ] {
            for (role, style) in Theme::named(name).unwrap().roles() {
                let Some(text) = style.fg.filter(|_| role != "border") else {
                    continue;
                };
                let [a, b] = [text, style.bg.unwrap_or(background)].map(|c| luminance(c) + 0.05);
                let contrast = a.max(b) / a.min(b);
                assert!(contrast >= 3.5, "{name} {role} on {background}: {contrast}");
            }
        }
    }

    #[test]
    fn every_theme_loads_and_sets_matches_apart() {
        for name in names() {
            let theme = Theme::named(name).expect(name);
            assert_ne!(theme.matched, Style::new(), "{name}");
            assert_ne!(theme.cursor, theme.matched, "{name}");
        }
    }
}
