//! `forage grep`. The expected output is ripgrep's.

mod files;
mod flags;
mod index;
mod matching;
mod random;
mod streams;
#[cfg(unix)]
mod terminal;

use std::fs;

use bstr::ByteSlice;

use crate::sandbox::{Run, Sandbox};

/// Files that are searched in every way that must give one answer.
struct Tree(Sandbox);

impl Tree {
    fn with(files: &[(&str, &str)]) -> Tree {
        Tree::indexed(Sandbox::with(files))
    }

    fn with_bytes(files: &[(&str, &[u8])]) -> Tree {
        let sandbox = Sandbox::new();
        for (path, bytes) in files {
            sandbox.write(path, bytes);
        }
        Tree::indexed(sandbox)
    }

    fn indexed(sandbox: Sandbox) -> Tree {
        let run = sandbox.run(&["index"]);
        assert_eq!(run.status, Some(0), "{run:?}");
        assert!(fs::read_dir(sandbox.cache()).unwrap().next().is_some());
        Tree(sandbox)
    }

    /// One run with no index, one with it, and one that trusts it. Each is in order of path.
    fn runs_in(&self, folder: &str, arguments: &[&str]) -> [Run; 3] {
        let (cache, no_cache) = (self.0.cache(), self.0.home().join("none"));
        let trust: &[&str] = &["--no-refresh"];
        [(&no_cache, &[][..]), (&cache, &[]), (&cache, trust)].map(|(cache, trust)| {
            self.0
                .command(&[&["grep", "--sort=path"], trust, arguments].concat())
                .env("FORAGE_CACHE_DIR", cache)
                .current_dir(self.0.tree().join(folder))
                .output()
                .unwrap()
                .into()
        })
    }

    #[track_caller]
    fn check_in(&self, folder: &str, arguments: &str, status: i32, expected: impl AsRef<[u8]>) {
        let words = shell_words::split(arguments).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let ways = ["scanned", "indexed", "trusted"];
        for (way, run) in ways.iter().zip(self.runs_in(folder, &words)) {
            assert_eq!(
                (run.stdout.as_bstr(), run.status, run.stderr.is_empty()),
                (expected.as_ref().as_bstr(), Some(status), status != 2),
                "{way}: {arguments}: {}",
                run.stderr
            );
        }
    }

    /// The arguments are quoted as for a shell. Output means status 0, and none means 1.
    #[track_caller]
    fn check(&self, arguments: &str, expected: impl AsRef<[u8]>) {
        let status = expected.as_ref().is_empty().into();
        self.check_in("", arguments, status, expected);
    }
}
