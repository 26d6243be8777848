//! A git command line that keeps the safety rules.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, process};

use bstr::ByteSlice;

use super::{Error, ObjectId, Output};
use crate::text::Cancel;

/// These outrank the repository's own.
const SETTINGS: [&str; 5] = [
    // A larger file counts as binary, which bounds the memory that a diff takes.
    "core.bigFileThreshold=64m",
    // Not `false`, which a git before 2.36 takes for the name of a program.
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "i18n.logOutputEncoding=UTF-8",
];

/// Reading every commit would otherwise keep all of the repository's packs in memory.
const BOUNDED_MAPS: [&str; 2] = ["core.packedGitLimit=64m", "core.packedGitWindowSize=8m"];

const ENVIRONMENT: [(&str, &str); 6] = [
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // For a git that doesn't know the line above. No configuration can allow a protocol again.
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_LITERAL_PATHSPECS", "1"),
    // Messages are recognised by their English text.
    ("LC_ALL", "C"),
    (EMPTY, ""),
];

/// A variable for `--config-env` to take an empty value from.
const EMPTY: &str = "FORAGE_EMPTY";

/// The user's own set-up. Git's other variables, which a hook or a rebase leaves to the editor that
/// starts us, would point at another repository or change the output.
const INHERITED: [&str; 4] = [
    "GIT_CONFIG_",
    "GIT_CEILING_DIRECTORIES",
    "GIT_DISCOVERY_ACROSS_FILESYSTEM",
    "GIT_EXEC_PATH",
];

/// These take no longer with a longer history. One that is silent for `PATIENCE` is stuck, as on a
/// configuration that includes a named pipe.
const QUICK: [&str; 3] = ["config", "ls-files", "rev-parse"];
const PATIENCE: Duration = Duration::from_secs(20);

/// Options are `'static`, so text from outside can only be a value, a revision or a path.
///
/// Use plumbing commands where there are any: `diff` and `status` write the index, and `log` checks
/// signatures if the repository says so.
#[must_use]
pub struct Command {
    folder: PathBuf,
    subcommand: &'static str,
    options: Vec<OsString>,
    operands: Vec<OsString>,
    paths: Vec<OsString>,
    input: Vec<u8>,
}

impl Command {
    pub(super) fn new(folder: &Path, subcommand: &'static str) -> Command {
        let guards: &[&str] = match subcommand {
            "blame" => &["--no-textconv"],
            // To look into a submodule is to run git there, with that one's filters.
            "diff-index" | "diff-tree" => {
                &["--no-textconv", "--no-ext-diff", "--ignore-submodules=all"]
            }
            "log" => &[
                "--no-textconv",
                "--no-ext-diff",
                "--no-show-signature",
                "--no-notes",
                "--no-color",
                "--no-follow",
                "--no-decorate",
                "-M",
                "--src-prefix=a/",
                "--dst-prefix=b/",
            ],
            _ => &[],
        };
        Command {
            folder: folder.to_owned(),
            subcommand,
            options: guards.iter().map(OsString::from).collect(),
            operands: Vec::new(),
            paths: Vec::new(),
            input: Vec::new(),
        }
    }

    pub fn options(mut self, options: &[&'static str]) -> Command {
        self.options.extend(options.iter().map(OsString::from));
        self
    }

    /// One argument: `name`, which ends with its `=` if it needs one, and then the value.
    pub fn option(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Command {
        let mut option = OsString::from(name);
        option.push(value);
        self.options.push(option);
        self
    }

    pub fn id(mut self, id: &ObjectId) -> Command {
        self.options.push(id.to_string().into());
        self
    }

    /// The name of a revision or a reference, whatever it starts with.
    pub fn name(mut self, name: impl AsRef<OsStr>) -> Command {
        self.operands.push(name.as_ref().to_owned());
        self
    }

    /// From the top of the repository. The empty path is all of it.
    pub fn path(mut self, path: &Path) -> Command {
        if !path.as_os_str().is_empty() {
            self.paths.push(path.into());
        }
        self
    }

    pub fn input(mut self, input: Vec<u8>) -> Command {
        self.input = input;
        self
    }

    pub fn output(self, cancel: &Cancel) -> Result<Vec<u8>, Error> {
        let mut output = Vec::new();
        self.spawn(cancel)?.read_to_end(&mut output)?;
        Ok(output)
    }

    /// The output without its last newline. None if there is none: git says "no such thing" by
    /// exiting with 1 in silence.
    pub fn answer(self, cancel: &Cancel) -> Result<Option<Vec<u8>>, Error> {
        let mut output = self.output(cancel)?;
        output.pop_if(|last| *last == b'\n');
        Ok(Some(output).filter(|output| !output.is_empty()))
    }

    pub fn spawn(self, cancel: &Cancel) -> Result<Output, Error> {
        let mut git = process::Command::new("git");
        for (name, _) in env::vars_os() {
            let starts_with = |start: &str| name.as_encoded_bytes().starts_with_str(start);
            if starts_with("GIT_") && !INHERITED.into_iter().any(starts_with) {
                git.env_remove(name);
            }
        }
        git.envs(ENVIRONMENT).arg("--no-pager");
        git.arg("-C").arg(&self.folder);
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        if matches!(self.subcommand, "diff-tree" | "log") {
            git.args(BOUNDED_MAPS.iter().flat_map(|setting| ["-c", setting]));
            // It runs in the store, with no working tree or index to take attributes from.
            git.args([
                "--git-dir=.",
                "--work-tree=.",
                "-c",
                "core.attributesFile=/dev/null",
            ]);
            git.env("GIT_INDEX_FILE", self.folder.join("no-index"));
        }
        // Only these two read the files of the working tree.
        if matches!(self.subcommand, "blame" | "diff-index") {
            git.args(without_filters(&self.folder, cancel)?);
        }
        git.arg(self.subcommand).args(self.options);
        if !self.operands.is_empty() {
            git.arg("--end-of-options").args(self.operands);
        }
        if !self.paths.is_empty() {
            git.arg("--").args(self.paths);
        }
        let patience = QUICK.contains(&self.subcommand).then_some(PATIENCE);
        Output::of(git, self.input, &self.folder, patience, cancel)
    }
}

/// Arguments that empty every filter's settings, as git has no switch for them all. `-c` won't do:
/// a filter's name may have a `=` in it.
fn without_filters(folder: &Path, cancel: &Cancel) -> Result<Vec<OsString>, Error> {
    let list = ["-z", "--name-only", "--get-regexp", r"^filter\."];
    let names = Command::new(folder, "config").options(&list);
    let emptied = |name: PathBuf| {
        let parts = [
            "--config-env=".as_ref(),
            name.as_os_str(),
            "=".as_ref(),
            EMPTY.as_ref(),
        ];
        parts.into_iter().collect::<OsString>()
    };
    Ok(super::paths(&names.output(cancel)?).map(emptied).collect())
}
