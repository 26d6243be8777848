//! The folders that a build searches for headers, from `compile_commands.json` or `compile_flags.txt`.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files::Reach;
use crate::resolve::imports::manifest;
use crate::system::open_without_waiting;
use crate::text::decoded;

/// Where the database may be, relative to each folder above the source.
const DATABASE_FOLDERS: [&str; 5] = ["", "build", "builddir", "out", "cmake-build-debug"];

/// Several times the database of Linux or LLVM.
const MAX_DATABASE_BYTES: u64 = 512 << 20;

/// In the order in which they are searched. The first is only for `"quoted"` headers.
const FLAGS: [&[&str]; 4] = [
    &["-iquote"],
    &["-I", "/I", "--include-directory=", "--include-directory"],
    &["-isystem", "-imsvc", "/external:I"],
    &["-idirafter"],
];

/// How each source is compiled.
#[derive(Default)]
pub struct Database {
    /// By the source's name, since its whole path may lead through links.
    commands: foldhash::HashMap<Box<OsStr>, Vec<CompileCommand>>,
    /// What `compile_flags.txt` says of every file.
    for_all: Option<IncludeFolders>,
}

#[derive(Deserialize)]
struct CompileCommand {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    command: String,
    #[serde(default)]
    arguments: Vec<String>,
}

/// Those of one command, by their position in [`FLAGS`].
#[derive(Clone, Default)]
pub struct IncludeFolders([Vec<PathBuf>; 4]);

impl Database {
    /// The path of the database that is nearest to a folder of sources.
    pub fn find(reach: &Reach, sources: &Path) -> Option<PathBuf> {
        let in_folder = |folder: &Path| {
            let databases =
                DATABASE_FOLDERS.map(|name| folder.join(name).join("compile_commands.json"));
            databases
                .into_iter()
                .chain([folder.join("compile_flags.txt")])
        };
        let mut all = sources.ancestors().flat_map(in_folder);
        all.find(|path| path.is_file() && reach.may_consult(sources, path))
    }

    pub fn read(reach: &Reach, path: &Path) -> Option<Database> {
        let folder = path.parent()?;
        let mut database = Database::default();
        if path.ends_with("compile_flags.txt") {
            let text = manifest::read(reach, path)?;
            let flags: Vec<_> = text.lines().map(|line| line.trim().into()).collect();
            database.for_all = Some(IncludeFolders::of(folder, &flags));
            return Some(database);
        }
        let mut text = Vec::new();
        let mut reader = decoded(open_without_waiting(path).ok()?).take(MAX_DATABASE_BYTES);
        reader.read_to_end(&mut text).ok()?;
        for mut command in serde_json::from_slice::<Vec<CompileCommand>>(&text).ok()? {
            command.directory = folder.join(command.directory);
            let name = command.file.file_name().unwrap_or_default().into();
            database.commands.entry(name).or_default().push(command);
        }
        Some(database)
    }

    /// One for each time that the build compiles this file.
    pub fn builds_of(&self, source: &Path) -> Vec<IncludeFolders> {
        let named = self.commands.get(source.file_name().unwrap_or_default());
        let own = named.into_iter().flatten().filter(|command| {
            let real = command.directory.join(&command.file).canonicalize();
            real.is_ok_and(|real| real == source)
        });
        let folders = own.map(|command| IncludeFolders::of(&command.directory, &command.words()));
        folders.chain(self.for_all.clone()).collect()
    }
}

impl CompileCommand {
    fn words(&self) -> Cow<'_, [String]> {
        match self.arguments.is_empty() {
            true => shell_words::split(&self.command).unwrap_or_default().into(),
            false => (&self.arguments).into(),
        }
    }
}

impl IncludeFolders {
    fn of(directory: &Path, words: &[String]) -> IncludeFolders {
        let folders_of = |spellings: &[&str]| {
            let folder = |(position, word): (usize, &String)| match spellings
                .iter()
                .find_map(|flag| word.strip_prefix(flag))?
            {
                "" => Some(directory.join(words.get(position + 1)?)),
                attached => Some(directory.join(attached.trim_start())),
            };
            words.iter().enumerate().filter_map(folder).collect()
        };
        IncludeFolders(FLAGS.map(folders_of))
    }

    pub fn locate(&self, header: &str, is_quoted: bool) -> Option<PathBuf> {
        let folders = self.0[usize::from(!is_quoted)..].iter().flatten();
        folders
            .map(|folder| folder.join(header))
            .find(|path| path.is_file())
    }
}
