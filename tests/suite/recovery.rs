//! Whatever befalls an index, the answers stay right and nobody has to clean up.
//! `FORAGE_TEST_ROUNDS` sets how many kills and damaged indexes are tried.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use fastrand::Rng;

use crate::sandbox::{Run, Sandbox};

const FILES: usize = 60;

/// A tree of known words.
struct Fixture {
    sandbox: Sandbox,
    texts: BTreeMap<String, String>,
    rng: Rng,
}

impl Fixture {
    fn new() -> Fixture {
        let mut fixture = Fixture {
            sandbox: Sandbox::new(),
            texts: BTreeMap::new(),
            rng: Rng::with_seed(7),
        };
        (0..FILES).for_each(|file| fixture.rewrite(file));
        fixture
    }

    fn rewrite(&mut self, file: usize) {
        let path = format!("d{}/f{file}.txt", file % 7);
        let line = |_| format!("{}{}x\n", self.rng.lowercase(), self.rng.u8(..));
        let text: String = (0..200).map(line).collect();
        self.sandbox.write(&path, &text);
        self.texts.insert(path, text);
    }

    fn edit(&mut self, files: usize) {
        for _ in 0..files {
            let file = self.rng.usize(..FILES);
            self.rewrite(file);
        }
    }

    fn index(&self) {
        let run = self.sandbox.run(&["index"]);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    }

    /// A pattern for one word of each file, and the lines that it must find.
    fn pattern_and_lines(&mut self) -> (String, BTreeSet<String>) {
        let mut word_of =
            |text: &'_ String| text.lines().nth(self.rng.usize(..200)).unwrap().to_owned();
        let words: Vec<String> = self.texts.values().map(&mut word_of).collect();
        let lines = self.texts.iter().flat_map(|(path, text)| {
            let found = text
                .lines()
                .filter(|line| words.iter().any(|word| word == line));
            found.map(move |line| format!("{path}:{line}"))
        });
        (words.join("|"), lines.collect())
    }

    /// Asks `grep` and then `search`, and returns their warnings.
    fn check_with(&mut self, context: &str, run: impl Fn(&Sandbox, &[&str]) -> Run) -> String {
        let (pattern, lines) = self.pattern_and_lines();
        let grep = run(&self.sandbox, &["grep", "-w", &pattern]);
        assert_eq!(
            grep.text()
                .lines()
                .map(String::from)
                .collect::<BTreeSet<_>>(),
            lines,
            "{context}"
        );
        assert_eq!(grep.status, Some(0), "{context}: {}", grep.stderr);

        let query = format!("word:{}", pattern.replace('|', " OR word:"));
        let search = run(&self.sandbox, &["search", "--json", "-n999", &query]);
        assert_eq!(search.status, Some(0), "{context}: {}", search.stderr);
        let hits = search.json();
        let paths = hits.iter().map(|hit| hit["path"].as_str().unwrap());
        let all = self.texts.keys().map(String::as_str);
        assert_eq!(paths.collect::<BTreeSet<_>>(), all.collect(), "{context}");
        grep.stderr + &search.stderr
    }

    fn check(&mut self, context: &str) {
        assert_eq!(self.check_with(context, Sandbox::run), "", "{context}");
    }

    fn assert_sound_and_tidy(&self, context: &str) {
        assert_eq!(
            self.sandbox.run(&["status", "--json"]).json()[0]["state"],
            "current",
            "{context}"
        );
        let files = self.sandbox.cached_files();
        assert!(
            !files
                .iter()
                .any(|path| path.extension().is_some_and(|end| end == "unfinished")),
            "{context}"
        );
    }

    /// The manifest and the segments.
    fn index_files(&self) -> Vec<PathBuf> {
        let mut files = self.sandbox.cached_files();
        files.retain(|path| path.metadata().unwrap().len() > 0);
        files
    }
}

fn rounds(usual: usize) -> std::ops::Range<usize> {
    0..std::env::var("FORAGE_TEST_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

#[test]
fn a_kill_at_any_moment_leaves_the_right_answer() {
    let mut fixture = Fixture::new();
    let start = Instant::now();
    fixture.index();
    let mut span = start.elapsed();
    let (mut kills, wanted) = (0, rounds(10).end);
    while kills < wanted {
        let files = fixture.rng.usize(1..FILES);
        fixture.edit(files);
        if fixture.rng.u8(0..4) == 0 {
            fs::remove_dir_all(fixture.sandbox.cache()).unwrap();
        }
        let writers: [&[&str]; 2] = [&["index"], &["search", "a1x"]];
        let mut indexer = fixture
            .sandbox
            .command(writers[kills % 2])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(span.mul_f64(fixture.rng.f64()));
        indexer.kill().unwrap();
        // The span follows the machine's speed, so that kills keep falling up to the very end.
        let was_killed = indexer.wait().unwrap().code().is_none();
        span = span.mul_f64(if was_killed { 1.05 } else { 0.8 });
        kills += usize::from(was_killed);
        fixture.check(&format!("after {kills} kills"));
    }
    fixture.edit(1);
    fixture.index();
    fixture.assert_sound_and_tidy("at the end");
}

#[test]
fn a_death_in_mid_write_leaves_nothing_behind() {
    let mut fixture = Fixture::new();
    fixture.index();
    fixture.edit(FILES);
    let run = fixture
        .sandbox
        .run_after("ulimit -c 0; ulimit -f 1", &["index"]);
    assert_eq!(run.status, None);
    fixture.check("after the death");
    fixture.assert_sound_and_tidy("after the death");
}

#[test]
fn damage_of_any_kind_leaves_the_right_answer() {
    let mut fixture = Fixture::new();
    for round in rounds(16) {
        fixture.edit(round % 3);
        fixture.index();
        let files = fixture.index_files();
        let path = fixture.rng.choice(&files).unwrap();
        let mut bytes = fs::read(path).unwrap();
        let at = fixture.rng.usize(..bytes.len());
        match round % 8 {
            0 | 1 => bytes.truncate(at),
            2..5 => bytes[at] ^= fixture.rng.u8(1..),
            5 => bytes[at..].fill(0xff),
            6 => bytes.clear(),
            _ => bytes.extend_from_within(at..),
        }
        fs::write(path, bytes).unwrap();
        if round % 16 == 14 {
            fs::remove_file(path).unwrap();
        }
        let context = format!("round {round}: {} at {at}", path.display());
        if round % 3 == 0 {
            // With no file changed, trusting the index must not mean trusting its damage.
            let trusting = |sandbox: &Sandbox, arguments: &[&str]| {
                sandbox.run(&[arguments, &["--no-refresh"]].concat())
            };
            assert_eq!(fixture.check_with(&context, trusting), "", "{context}");
        }
        fixture.check(&context);
        fixture.index();
        fixture.assert_sound_and_tidy(&context);
    }
}

#[test]
fn an_index_of_another_version_is_replaced() {
    let mut fixture = Fixture::new();
    fixture.index();
    let files = fixture.index_files();
    let manifest = files
        .iter()
        .find(|path| path.ends_with("manifest"))
        .unwrap();
    let mut body = fs::read(manifest).unwrap().split_off(4);
    body[0] += 1;
    fs::write(
        manifest,
        [&crc32fast::hash(&body).to_le_bytes(), &body[..]].concat(),
    )
    .unwrap();
    assert_eq!(
        fixture.sandbox.run(&["status", "--json", "."]).json()[0]["state"],
        "damaged"
    );
    fixture.check("with another version");
    fixture.assert_sound_and_tidy("with another version");
    assert_eq!(
        files
            .iter()
            .filter(|path| path.exists())
            .collect::<Vec<_>>(),
        [manifest]
    );
}

#[test]
fn a_full_disk_costs_one_warning_and_no_space() {
    let full = |sandbox: &Sandbox, arguments: &[&str]| {
        sandbox.run_after("trap '' XFSZ; ulimit -f 1", arguments)
    };
    let mut fixture = Fixture::new();
    for context in ["with no index", "with an old index"] {
        let before = fixture.index_files();
        fixture.edit(20);
        let warnings = fixture.check_with(context, full);
        assert_eq!(
            warnings.matches("kept in memory only").count(),
            1,
            "{warnings}"
        );
        assert_eq!(fixture.index_files(), before);
        fixture.check(context);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_one_warning() {
    let mut fixture = Fixture::new();
    fs::write(fixture.sandbox.cache(), "a file in the way").unwrap();
    assert_eq!(
        fixture
            .check_with("with no folder", Sandbox::run)
            .lines()
            .count(),
        1
    );

    fs::remove_file(fixture.sandbox.cache()).unwrap();
    fixture.index();
    let store = fixture.index_files()[0].parent().unwrap().to_owned();
    fs::set_permissions(&store, PermissionsExt::from_mode(0o500)).unwrap();
    fixture.edit(5);
    let warnings = fixture.check_with("when read-only", Sandbox::run_unprivileged);
    fs::set_permissions(&store, PermissionsExt::from_mode(0o700)).unwrap();
    assert!(
        warnings.contains("Permission denied") && warnings.lines().count() == 1,
        "{warnings}"
    );
}

#[test]
fn a_suspended_forage_does_not_stop_another() {
    let mut fixture = Fixture::new();
    fixture.index();
    let lock = File::open(fixture.index_files()[0].with_file_name("forage.lock")).unwrap();
    lock.lock().unwrap();
    fixture.edit(5);
    assert!(
        fixture
            .check_with("while locked", Sandbox::run)
            .contains("another forage")
    );
}

#[test]
fn several_at_once_all_succeed() {
    let mut fixture = Fixture::new();
    for round in rounds(3) {
        fixture.edit(20);
        let (pattern, lines) = fixture.pattern_and_lines();
        let sandbox = &fixture.sandbox;
        std::thread::scope(|scope| {
            for command in ["index", "index", "clean", "index"] {
                scope.spawn(move || {
                    let run = sandbox.run(&[command]);
                    let was_busy = run.stderr.contains("another forage");
                    assert!(was_busy || run.stderr.is_empty(), "{run:?}");
                    assert_eq!(run.status, Some(if was_busy { 2 } else { 0 }), "{run:?}");
                });
            }
            for _ in 0..3 {
                let found = sandbox.run(&["grep", "-w", &pattern]).text();
                assert_eq!(
                    found.lines().map(String::from).collect::<BTreeSet<_>>(),
                    lines
                );
            }
        });
        fixture.check(&format!("round {round}"));
        fixture.assert_sound_and_tidy(&format!("round {round}"));
    }
}

#[test]
fn only_the_owner_can_read_an_index() {
    let sandbox = Sandbox::with(&[("a.txt", "secret\n")]);
    assert_eq!(sandbox.run_after("umask 0", &["index"]).status, Some(0));
    let files = sandbox.cached_files();
    let folders = [sandbox.cache(), files[0].parent().unwrap().into()];
    for path in files.iter().chain(&folders) {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
}
