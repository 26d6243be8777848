//! The command line that opens files in the user's editor. No shell ever sees it.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{self, Path};
use std::process::Command;

use tempfile::NamedTempFile;

use crate::config::{self, Config};
use crate::engine::{Hit, Location};
use crate::text::visible;

#[derive(Clone, Debug)]
pub struct Editor {
    pub program: String,
    arguments: Vec<String>,
}

/// How an editor is told the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    /// `+LINE FILE`, and quickfix lists.
    Vim,
    /// `+LINE FILE`, the convention that emacs, nano and most others share.
    Plus,
    /// `FILE:LINE`
    Colon,
    /// `--goto FILE:LINE`
    VsCode,
    /// `--line LINE FILE`
    JetBrains,
    /// The configured arguments hold `{file}`, and perhaps `{line}`.
    Template,
}

impl Editor {
    /// The configured editor, else the first usable one of `fallbacks`, else `vi`.
    pub fn configured(config: &Config, fallbacks: &[String]) -> Result<Editor, config::Error> {
        if let Some(command) = &config.settings.editor {
            return Editor::parse(command.get_ref()).ok_or_else(|| {
                config.mistake(
                    command.span(),
                    "the editor is empty or has an unclosed quote",
                )
            });
        }
        let usable = fallbacks.iter().find_map(|command| Editor::parse(command));
        Ok(usable.unwrap_or_else(|| Editor::bare("vi")))
    }

    fn parse(command: &str) -> Option<Editor> {
        // People leave a path with spaces in it unquoted.
        if command.starts_with('/') && Path::new(command).is_file() {
            return Some(Editor::bare(command));
        }
        let mut words = shell_words::split(command).ok()?.into_iter();
        let program = words.next()?;
        let mut arguments: Vec<_> = words.collect();
        let has = |placeholder| arguments.iter().any(|word| word.contains(placeholder));
        if has("{line}") && !has("{file}") {
            arguments.push("{file}".into());
        }
        Some(Editor { program, arguments })
    }

    fn bare(program: &str) -> Editor {
        Editor {
            program: program.into(),
            arguments: Vec::new(),
        }
    }

    pub fn open<'a>(&self, places: impl IntoIterator<Item = &'a Location>) -> io::Result<Command> {
        let dialect = self.dialect();
        let mut command = Command::new(&self.program);
        let is_template =
            |argument: &String| argument.contains("{file}") || argument.contains("{line}");
        let fixed = self.arguments.iter().position(is_template);
        let (fixed, template) = self
            .arguments
            .split_at(fixed.unwrap_or(self.arguments.len()));
        command.args(fixed);
        if dialect == Dialect::VsCode {
            command.arg("--goto");
        }
        for location in places {
            // An absolute path starts with neither `-` nor `+`, so it is never taken as an option.
            let file = path::absolute(&location.place.absolute)?;
            let fill = |pattern: &str| fill(pattern, &file, location.line);
            match dialect {
                Dialect::Vim | Dialect::Plus => command.args(["+{line}", "{file}"].map(fill)),
                Dialect::Colon | Dialect::VsCode => command.arg(fill("{file}:{line}")),
                Dialect::JetBrains => command.args(["--line", "{line}", "{file}"].map(fill)),
                Dialect::Template => command.args(template.iter().map(|pattern| fill(pattern))),
            };
        }
        Ok(command)
    }

    /// Opens the hits as a quickfix list where the editor has those, and side by side otherwise.
    /// The list's file must outlive the command.
    pub fn open_list(&self, hits: &[Hit]) -> io::Result<(Command, Option<NamedTempFile>)> {
        let name = |hit: &'_ Hit| hit.location.place.absolute.clone().into_os_string();
        // A line break in a name would start an entry of its own.
        let fits_a_line = |hit| !name(hit).as_encoded_bytes().contains(&b'\n');
        if self.dialect() != Dialect::Vim || !hits.iter().all(fits_a_line) {
            return Ok((self.open(hits.iter().map(|hit| &hit.location))?, None));
        }
        let mut list = NamedTempFile::with_prefix("forage-quickfix-")?;
        for hit in hits {
            let line = hit.location.line;
            let best = hit.lines.iter().find(|excerpt| excerpt.line == line);
            let column = best
                .filter(|excerpt| !excerpt.clipped_before)
                .and_then(|excerpt| excerpt.matches.first())
                .map_or(1, |found| found.start + 1);
            let text = best.map(|excerpt| visible(excerpt.text.trim_ascii()));
            list.write_all(name(hit).as_encoded_bytes())?;
            writeln!(list, ":{line}:{column}: {}", text.unwrap_or_default())?;
        }
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg("-q").arg(list.path());
        Ok((command, Some(list)))
    }

    fn dialect(&self) -> Dialect {
        if self.arguments.iter().any(|word| word.contains("{file}")) {
            return Dialect::Template;
        }
        let name = Path::new(&self.program).file_stem().unwrap_or_default();
        match name.to_string_lossy().to_lowercase().as_str() {
            "vim" | "nvim" | "gvim" | "mvim" => Dialect::Vim,
            "hx" | "helix" | "zed" | "zeditor" | "subl" | "sublime_text" => Dialect::Colon,
            "code" | "code-insiders" | "codium" | "cursor" => Dialect::VsCode,
            "idea" | "clion" | "goland" | "pycharm" | "webstorm" | "rustrover" | "phpstorm"
            | "rubymine" | "rider" | "studio" => Dialect::JetBrains,
            _ => Dialect::Plus,
        }
    }
}

/// The pattern with its `{file}` and `{line}` filled in. The name goes in last, so that nothing in
/// it is taken for a placeholder.
fn fill(pattern: &str, file: &Path, line: usize) -> OsString {
    let pattern = pattern.replace("{line}", &line.to_string());
    let pieces: Vec<_> = pattern.split("{file}").map(OsString::from).collect();
    pieces.join(file.as_os_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Place;

    #[test]
    fn each_editor_gets_its_own_line_syntax() {
        let location = Location {
            place: Place {
                repo: "r".into(),
                relative: "-n {line}".into(),
                shown: "-n {line}".into(),
                absolute: "/r/-n {line}".into(),
            },
            line: 7,
            offset: 0,
            start_line: 7,
            end_line: 7,
        };
        for (editor, expected) in [
            ("/usr/bin/nvim -p", "-p|+7|/r/-n {line}"),
            ("emacs -nw", "-nw|+7|/r/-n {line}"),
            ("nano", "+7|/r/-n {line}"),
            ("hx", "/r/-n {line}:7"),
            ("zed", "/r/-n {line}:7"),
            ("'/my apps/subl' -w", "-w|/r/-n {line}:7"),
            ("code --wait", "--wait|--goto|/r/-n {line}:7"),
            ("goland.sh", "--line|7|/r/-n {line}"),
            ("ed -l {line}", "-l|7|/r/-n {line}"),
            ("ed -x {file}@{line}", "-x|/r/-n {line}@7"),
        ] {
            let command = Editor::parse(editor).unwrap().open([&location]).unwrap();
            let arguments: Vec<_> = command.get_args().map(|a| a.to_str().unwrap()).collect();
            assert_eq!(arguments.join("|"), expected);
        }
    }
}
