//! The command line that opens files in the user's editor. No shell ever sees it.

mod dialect;
mod quickfix;

use std::ffi::OsString;
use std::io;
use std::path::{self, Path};
use std::process::Command;

use foldhash::HashSet;
use tempfile::NamedTempFile;

use self::dialect::Dialect;
use crate::config::{self, Config};
use crate::engine::Location;
use crate::tui::state::Quote;

/// For an editor without lists, each place is an argument, and often a window.
const MAX_ARGUMENT_PLACES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Editor {
    pub program: String,
    arguments: Vec<String>,
}

/// A command that opens several places.
pub struct ListCommand {
    pub command: Command,
    /// What the editor could not be told.
    pub caveat: Option<String>,
    /// It must outlive the command.
    _script: Option<NamedTempFile>,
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
                Dialect::Vim | Dialect::Vi | Dialect::Plus => {
                    command.args(["+{line}", "{file}"].map(fill))
                }
                Dialect::Colon | Dialect::VsCode => command.arg(fill("{file}:{line}")),
                Dialect::LineOption => command.args(["--line", "{line}", "{file}"].map(fill)),
                Dialect::Template => command.args(template.iter().map(|pattern| fill(pattern))),
            };
        }
        Ok(command)
    }

    /// Opens the places as a quickfix list where the editor has those, and side by side otherwise.
    pub fn open_list(&self, quotes: &[Quote]) -> io::Result<ListCommand> {
        let dialect = self.dialect();
        let program = &self.program;
        let mut places = quotes.iter().map(|quote| &quote.location);
        let mut caveat = None;
        let mut script = None;
        let command = if dialect == Dialect::Vim {
            let (file, source) = quickfix::script(quotes)?;
            script = Some(file);
            let mut command = Command::new(program);
            // Without `-f` a graphical Vim detaches, and the script is gone before it is read.
            command.args(&self.arguments).args(["-f", "-c", &source]);
            command
        } else if quotes.len() > MAX_ARGUMENT_PLACES {
            return Err(io::Error::other(format!(
                "`{program}` has no quickfix list, and is given at most {MAX_ARGUMENT_PLACES} places"
            )));
        } else if dialect == Dialect::Vi && quotes.len() > 1 {
            let mut command = self.open(places.next())?;
            let mut seen = HashSet::default();
            seen.insert(&quotes[0].location.place.absolute);
            for file in places.map(|location| &location.place.absolute) {
                if seen.insert(file) {
                    command.arg(path::absolute(file)?);
                }
            }
            caveat = Some(format!(
                "`{program}` was given every file, but takes only the first one's line"
            ));
            command
        } else {
            self.open(places)?
        };
        Ok(ListCommand {
            command,
            caveat,
            _script: script,
        })
    }

    fn dialect(&self) -> Dialect {
        if self.arguments.iter().any(|word| word.contains("{file}")) {
            return Dialect::Template;
        }
        Dialect::of(Path::new(&self.program))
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
            ("code-oss", "--goto|/r/-n {line}:7"),
            ("windsurf", "--goto|/r/-n {line}:7"),
            ("mate -w", "-w|--line|7|/r/-n {line}"),
            ("pycharm-community", "--line|7|/r/-n {line}"),
            ("idea64.exe", "--line|7|/r/-n {line}"),
            ("goland.sh", "--line|7|/r/-n {line}"),
            ("ed -l {line}", "-l|7|/r/-n {line}"),
            ("ed -x {file}@{line}", "-x|/r/-n {line}@7"),
        ] {
            let command = Editor::parse(editor).unwrap().open([&location]).unwrap();
            let arguments: Vec<_> = command
                .get_args()
                .map(|argument| argument.to_str().unwrap())
                .collect();
            assert_eq!(arguments.join("|"), expected);
        }
    }
}
