//! What the postings say is compared with a plain scan. No search is involved, since one reads
//! the files again and could hide a stale index.

mod events;
mod random;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::Watch;
use crate::engine::{Activity, Engine, IndexEvent, Options};
use crate::index::{Corruption, TermQuery};
use crate::system::WATCHES_WHOLE_TREES;
use crate::text::Cancel;
use crate::walk::below;

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Each file with each of its words.
type Words = BTreeSet<(PathBuf, String)>;

/// A scratch folder. Roots lie below it, and files hold only words and spaces.
struct Scene {
    folder: TempDir,
}

impl Scene {
    fn with(files: &[(&str, &str)]) -> Scene {
        let scene = Scene {
            folder: tempfile::tempdir().unwrap(),
        };
        files
            .iter()
            .for_each(|(path, text)| scene.write(path, text));
        scene
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn open(&self, roots: &[&str]) -> Arc<Engine> {
        let roots: Vec<PathBuf> = roots.iter().map(|root| self.path(root)).collect();
        let cache = Some(self.path("cache"));
        Arc::new(Engine::open(&roots, Options { cache }).unwrap())
    }

    fn watch(&self, roots: &[&str]) -> Watched {
        Watched::start(self.open(roots), usize::MAX)
    }
}

struct Watched {
    engine: Arc<Engine>,
    heard: Arc<Mutex<Heard>>,
    watch: Watch,
}

#[derive(Default)]
struct Heard {
    events: Vec<IndexEvent>,
    /// As of the last `Changed`: what a browser would be showing.
    words: Words,
}

impl Watched {
    /// Returns once the first check is over.
    fn start(engine: Arc<Engine>, max_watches: usize) -> Watched {
        Watched::start_with(engine, max_watches, WATCHES_WHOLE_TREES)
    }

    fn start_with(engine: Arc<Engine>, max_watches: usize, whole_trees: bool) -> Watched {
        let heard = Arc::new(Mutex::new(Heard {
            words: indexed(&engine).unwrap(),
            ..Heard::default()
        }));
        let source = engine.clone();
        let listener = heard.clone();
        let watch = engine.watch_within(max_watches, whole_trees, move |event| {
            let mut heard = listener.lock().unwrap();
            if event == IndexEvent::Changed {
                heard.words = indexed(&source).unwrap_or_default();
            }
            heard.events.push(event);
        });
        let watched = Watched {
            engine,
            heard,
            watch,
        };
        watched.until("the first check", || {
            matches!(
                watched.activity(),
                Some(Activity::Watching | Activity::Polling(_))
            )
        });
        watched
    }

    fn activity(&self) -> Option<Activity> {
        self.events()
            .into_iter()
            .rev()
            .find_map(|event| match event {
                IndexEvent::Activity(activity) => Some(activity),
                _ => None,
            })
    }

    fn events(&self) -> Vec<IndexEvent> {
        self.heard.lock().unwrap().events.clone()
    }

    fn words(&self) -> Words {
        self.heard.lock().unwrap().words.clone()
    }

    /// Waits until the index agrees with the files.
    fn catch_up(&self, context: &str) {
        let truth = scanned(&self.engine);
        let start = Instant::now();
        while self.words() != truth && start.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(self.words(), truth, "{context}");
    }

    /// Waits until it does, and checks that just the files of these names hold `marker`.
    #[track_caller]
    fn finds(&self, names: &[&str]) {
        self.catch_up(&format!("on the way to {names:?}"));
        let marked = self
            .words()
            .into_iter()
            .filter(|(_, word)| word == "marker");
        let mut found: Vec<_> = marked
            .map(|(path, _)| path.file_name().unwrap().to_owned())
            .collect();
        found.sort();
        assert_eq!(found, names);
    }

    fn until(&self, what: &str, is_done: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_done() {
            assert!(
                start.elapsed() < TIMEOUT,
                "waited in vain for {what}: {:?}",
                self.events()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn indexed(engine: &Engine) -> Result<Words, Corruption> {
    let mut words = Words::new();
    for view in engine.roots.iter().map(|root| root.view()) {
        for live in &view.index.snapshot().segments {
            let files: BTreeSet<_> = live.live_files().map(|(file, _)| file).collect();
            live.segment.scan(
                TermQuery::Prefix(b""),
                &Cancel::default(),
                &mut |word, postings| {
                    postings.for_each(|file, posting| {
                        let path = live.segment.path(file);
                        if files.contains(&file)
                            && posting.path_role().is_none()
                            && below(path, &view.scope).is_some()
                        {
                            let word = String::from_utf8_lossy(word).into();
                            assert!(
                                words.insert((view.index.tree.absolute(path), word)),
                                "indexed twice"
                            );
                        }
                    })
                },
            )?;
        }
    }
    Ok(words)
}

fn scanned(engine: &Engine) -> Words {
    let mut words = Words::new();
    for entry in engine
        .roots
        .iter()
        .flat_map(|root| ignore::Walk::new(&root.absolute))
        .flatten()
    {
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            let text = fs::read_to_string(entry.path()).unwrap();
            words.extend(
                text.split_whitespace()
                    .map(|word| (entry.path().into(), word.into())),
            );
        }
    }
    words
}
