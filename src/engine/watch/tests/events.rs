use std::fs;
use std::path::PathBuf;

use super::{Scene, Watched, indexed, scanned};
use crate::engine::watch::watches::Watches;
use crate::engine::{Activity, IndexEvent};
use crate::index::Store;
use crate::system::{IS_MACOS, tells_changes_in_order};

fn segments(scene: &Scene) -> Vec<PathBuf> {
    let store = Store::of(&scene.path("cache"), &scene.path("r"));
    let files = fs::read_dir(store.folder())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| Store::segment_id(path).is_some())
        .collect()
}

#[test]
fn edits_saves_renames_and_removals_are_seen() {
    let scene = Scene::with(&[("r/src/a.txt", "marker"), ("r/b.txt", "planet")]);
    let watched = scene.watch(&["r"]);
    watched.finds(&["a.txt"]);
    scene.write("r/b.txt", "marker");
    watched.finds(&["a.txt", "b.txt"]);
    scene.write("r/src/.a.txt.swap", "planet");
    scene.rename("r/src/.a.txt.swap", "r/src/a.txt");
    watched.finds(&["b.txt"]);
    scene.rename("r/src", "r/lib");
    watched.finds(&["b.txt"]);
    scene.write("r/lib/a.txt", "marker");
    fs::remove_file(scene.path("r/b.txt")).unwrap();
    watched.finds(&["a.txt"]);
}

#[test]
fn empty_and_new_folders_are_watched() {
    let scene = Scene::with(&[("r/a.txt", "x")]);
    fs::create_dir(scene.path("r/empty")).unwrap();
    let watched = scene.watch(&["r"]);
    scene.write("r/empty/new.txt", "marker");
    scene.write("r/p/q/r/deep.txt", "marker");
    watched.finds(&["deep.txt", "new.txt"]);
    scene.write("r/p/q/r/deep.txt", "x");
    watched.finds(&["new.txt"]);
}

/// inotify stands in for FSEvents here, where it is not the real one.
#[test]
fn one_watch_may_cover_a_whole_tree() {
    let scene = Scene::with(&[("r/.ignore", "target/"), ("r/target/deep/a.txt", "marker")]);
    (0..300).for_each(|n| scene.write(&format!("r/d{n}/sub/b.txt"), "x"));
    let watched = Watched::start_with(scene.open(&["r"]), 20, true);
    scene.write("r/d7/sub/b.txt", "marker");
    scene.write("r/d1/sub/c.txt", "marker");
    watched.finds(&["b.txt", "c.txt"]);
    scene.write("r/.ignore", "d7/");
    watched.finds(&["a.txt", "c.txt"]);
    scene.write("r/target/deep/a.txt", "x");
    watched.finds(&["c.txt"]);
    fs::remove_dir_all(scene.path("r/d1/sub")).unwrap();
    watched.finds(&[]);
    let is_polling =
        |event: &IndexEvent| matches!(event, IndexEvent::Activity(Activity::Polling(_)));
    assert!(!watched.events().iter().any(is_polling));
}

#[test]
fn a_watch_on_a_whole_tree_drops_events_from_unwanted_folders() {
    let scene = Scene::with(&[("r/src/a.txt", "x")]);
    let mut watches = Watches::start(usize::MAX, [scene.path("r")].into()).unwrap();
    watches.want([scene.path("r"), scene.path("r/src")].into());
    assert_eq!(watches.renew().unwrap().len(), 2);
    let is_wanted = |path| watches.is_wanted(&notify::Event::default().add_path(scene.path(path)));
    assert_eq!(
        ["r", "r/target", "r/src/a.txt", "r/target/a.o"].map(is_wanted),
        [true, true, true, false]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_folders_leave_and_return_and_take_no_watches() {
    let scene = Scene::with(&[
        ("r/.git/HEAD", ""),
        ("r/.gitignore", "vendor/"),
        ("r/gen/a.txt", "marker"),
        ("r/b.txt", "marker"),
    ]);
    (0..300).for_each(|n| scene.write(&format!("r/vendor/d{n}/v.txt"), "marker"));
    let watched = Watched::start_with(scene.open(&["r"]), 100, false);
    watched.finds(&["a.txt", "b.txt"]);
    scene.write("r/.ignore", "gen/");
    watched.finds(&["b.txt"]);
    fs::remove_file(scene.path("r/.ignore")).unwrap();
    watched.finds(&["a.txt", "b.txt"]);
    assert_eq!(watched.activity(), Some(Activity::Watching));

    scene.write("r/.gitignore", "");
    watched.catch_up("with the vendored folders");
    let polling = Some(Activity::Polling("too many folders to watch".into()));
    watched.until("polling", || watched.activity() == polling);
    scene.write("r/vendor/d7/v.txt", "edited");
    watched.catch_up("by polling");
}

#[cfg(unix)]
#[test]
fn rules_outside_the_indexed_folders_are_watched() {
    let scene = Scene::with(&[
        ("top/.git/HEAD", ""),
        ("top/r/a.txt", "marker"),
        ("top/r/b.txt", "marker"),
        ("top/r/sub/c.txt", "marker"),
        ("elsewhere/rules", ""),
    ]);
    std::os::unix::fs::symlink(
        scene.path("elsewhere/rules"),
        scene.path("top/r/sub/.ignore"),
    )
    .unwrap();
    let watched = scene.watch(&["top/r"]);
    scene.write("top/.gitignore", "a.txt");
    watched.finds(&["b.txt", "c.txt"]);
    scene.write("top/.git/info/exclude", "b.txt");
    watched.finds(&["c.txt"]);
    scene.write("top/.git/info/exclude", "");
    watched.finds(&["b.txt", "c.txt"]);
    scene.write("elsewhere/rules", "c.txt");
    watched.finds(&["b.txt"]);
    fs::remove_dir_all(scene.path("top/.git")).unwrap();
    watched.finds(&["a.txt", "b.txt"]);
}

#[cfg(unix)]
#[test]
fn an_ignore_file_is_followed_through_links_that_dangle() {
    use std::os::unix::fs::symlink;
    let scene = Scene::with(&[
        ("r/sub/a.txt", "marker"),
        ("r/b.txt", "marker"),
        ("other/rules", "b.txt"),
    ]);
    symlink("../../chain", scene.path("r/sub/.ignore")).unwrap();
    symlink("not/yet/rules", scene.path("chain")).unwrap();
    symlink("../folder/rules", scene.path("r/.ignore")).unwrap();
    let watched = scene.watch(&["r"]);
    watched.finds(&["a.txt", "b.txt"]);
    scene.write("not/yet/rules", "a.txt");
    watched.finds(&["b.txt"]);
    fs::remove_file(scene.path("chain")).unwrap();
    watched.finds(&["a.txt", "b.txt"]);
    symlink("other", scene.path("folder")).unwrap();
    watched.finds(&["a.txt"]);
}

#[cfg(unix)]
#[test]
fn a_write_reaches_every_hard_link() {
    let scene = Scene::with(&[("r/d/a.txt", "x"), ("r/e/b.txt", "x"), ("s/c.txt", "x")]);
    let watched = scene.watch(&["r", "s"]);
    let link = |name| fs::hard_link(scene.path("r/d/a.txt"), scene.path(name)).unwrap();
    link("r/e/hard.txt");
    watched.catch_up("with a link");
    scene.write("r/d/a.txt", "marker");
    watched.finds(&["a.txt", "hard.txt"]);

    // Held up on another change, the watcher hears of the write only once the name is gone.
    let held = watched.heard.lock().unwrap();
    scene.write("s/c.txt", "held");
    watched.until("the other change", || {
        indexed(&watched.engine) == Ok(scanned(&watched.engine))
    });
    scene.write("r/e/hard.txt", "planet");
    fs::remove_file(scene.path("r/e/hard.txt")).unwrap();
    drop(held);
    watched.finds(&[]);

    link("s/.hidden");
    scene.write("s/.hidden", "marker");
    watched.finds(&["a.txt"]);
}

#[test]
fn a_root_that_is_gone_is_not_called_up_to_date() {
    let scene = Scene::with(&[("r/a.txt", "marker")]);
    let watched = scene.watch(&["r"]);
    fs::remove_dir_all(scene.path("r")).unwrap();
    let gone = Some(Activity::Polling("r is gone".into()));
    watched.until("polling", || watched.activity() == gone);
    scene.write("r/b.txt", "marker");
    watched.until("watching", || {
        watched.activity() == Some(Activity::Watching)
    });
    watched.finds(&["b.txt"]);
    let is_warning = |event: &IndexEvent| matches!(event, IndexEvent::Warning(_));
    assert_eq!(watched.events().into_iter().filter(is_warning).count(), 1);
}

#[test]
fn a_root_may_go_and_come_back() {
    let scene = Scene::with(&[
        ("top/r/sub/a.txt", "marker"),
        ("other/r/sub/d.txt", "marker"),
    ]);
    let watched = scene.watch(&["top/r"]);
    fs::remove_dir_all(scene.path("top")).unwrap();
    watched.finds(&[]);
    scene.write("top/r/sub/b.txt", "marker");
    watched.finds(&["b.txt"]);
    fs::remove_dir_all(scene.path("top/r")).unwrap();
    scene.write("top/r/sub/c.txt", "marker");
    watched.finds(&["c.txt"]);
    scene.rename("top", "old");
    scene.rename("other", "top");
    watched.finds(&["d.txt"]);
    scene.write("top/r/sub/d.txt", "x");
    watched.finds(&[]);
}

#[test]
fn a_single_file_and_a_part_of_a_wider_index_are_watched() {
    let scene = Scene::with(&[
        ("r/sub/a.txt", "x"),
        ("r/b.txt", "marker"),
        ("one.txt", "x"),
    ]);
    scene.open(&["r"]).refresh(&|_| {});
    let watched = scene.watch(&["r/sub", "one.txt"]);
    scene.write("r/sub/a.txt", "marker");
    scene.write("one.txt", "marker");
    watched.finds(&["a.txt", "one.txt"]);
    scene.write("r/.ignore", "a.txt");
    watched.finds(&["one.txt"]);
    scene.write("r/.ignore", "sub");
    watched.finds(&["a.txt", "one.txt"]);
    scene.write("r/sub/new/c.txt", "marker");
    watched.finds(&["a.txt", "c.txt", "one.txt"]);
}

#[test]
fn two_hundred_roots_are_watched() {
    let names: Vec<String> = (0..200).map(|n| format!("r{n}")).collect();
    let scene = Scene::with(&[]);
    names
        .iter()
        .for_each(|name| scene.write(&format!("{name}/a.txt"), "x"));
    let watched = scene.watch(&names.iter().map(String::as_str).collect::<Vec<_>>());
    scene.write("r199/b.txt", "marker");
    watched.finds(&["b.txt"]);
    // FSEvents has too few watches for so many, so they are polled.
    if !IS_MACOS {
        assert_eq!(watched.activity(), Some(Activity::Watching));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn overflow_is_met_by_polling_until_it_is_over() {
    use std::io::Write;
    let scene = Scene::with(&[("r/a.txt", "x")]);
    let watched = scene.watch(&["r"]);
    // While its listener is held up, the watcher reads no events.
    let held = watched.heard.lock().unwrap();
    scene.write("r/a.txt", "held");
    while indexed(&watched.engine) != Ok(scanned(&watched.engine)) {
        std::thread::yield_now();
    }
    // The system folds a repeated event, so two files take turns.
    let logs = ["r/.one", "r/.two"].map(|path| fs::File::create(scene.path(path)).unwrap());
    for mut log in logs.iter().cycle().take(80_000) {
        log.write_all(b".").unwrap();
    }
    scene.write("r/lost/b.txt", "marker");
    drop(held);
    let polling = IndexEvent::Activity(Activity::Polling("too many changes at once".into()));
    watched.until("polling", || watched.events().contains(&polling));
    watched.finds(&["b.txt"]);
    watched.until("watching", || {
        watched.activity() == Some(Activity::Watching)
    });
    scene.write("r/lost/b.txt", "x");
    watched.finds(&[]);
}

#[test]
fn small_segments_are_merged_once_it_is_quiet() {
    let scene = Scene::with(&[("r/a.txt", "x")]);
    let watched = scene.watch(&["r"]);
    let max_small = 8.max(2 * std::thread::available_parallelism().unwrap().get());
    for n in 0..max_small {
        scene.write(&format!("r/{n}.txt"), &format!("word{n}"));
        watched.catch_up("while adding");
    }
    watched.until("a merge", || segments(&scene).len() < max_small / 2);
    assert_eq!(indexed(&watched.engine), Ok(scanned(&watched.engine)));
}

#[cfg(unix)]
#[test]
fn an_index_that_is_cut_short_or_cleaned_away_while_open_is_made_again() {
    let scene = Scene::with(&[("r/a.txt", "marker")]);
    let watched = scene.watch(&["r"]);
    let [cut] = &segments(&scene)[..] else {
        panic!("one file makes one segment")
    };
    fs::File::create(cut).unwrap();
    watched.until("a new segment", || !cut.exists());
    assert_eq!(indexed(&watched.engine), Ok(scanned(&watched.engine)));

    let store = Store::of(&scene.path("cache"), &scene.path("r"));
    store.remove().unwrap();
    scene.write("r/b.txt", "marker");
    watched.finds(&["a.txt", "b.txt"]);
    watched.until("a new store", || {
        indexed(&scene.open(&["r"])) == Ok(watched.words())
    });
    assert!(
        !watched
            .events()
            .iter()
            .any(|event| matches!(event, IndexEvent::Warning(_)))
    );
}

#[test]
fn one_refresh_cures_all_the_damage_that_a_search_could_meet() {
    let scene = Scene::with(&[]);
    for name in ["a", "b", "c"] {
        let words: String = (0..2000).map(|n| format!("{name}{n} ")).collect();
        scene.write(&format!("r/{name}.txt"), &words);
        scene.open(&["r"]).refresh(&|_| {});
    }
    for segment in segments(&scene) {
        let mut bytes = fs::read(&segment).unwrap();
        bytes[5000] ^= 1;
        fs::write(segment, bytes).unwrap();
    }
    let engine = scene.open(&["r"]);
    assert!(indexed(&engine).is_err());
    assert_eq!(engine.refresh(&|_| {}).files_read, 3);
    assert_eq!(indexed(&engine), Ok(scanned(&engine)));
    assert_eq!(indexed(&scene.open(&["r"])), Ok(scanned(&engine)));
}

#[test]
fn a_first_build_shows_progress_and_offers_parts_of_itself() {
    let scene = Scene::with(&[]);
    let cores = std::thread::available_parallelism().unwrap().get();
    let text = format!("marker{}", " ".repeat(256 << 10));
    (0..8 * cores).for_each(|n| scene.write(&format!("r/{n}.txt"), &text));
    let engine = scene.open(&["r"]);
    let (sender, events) = crossbeam_channel::unbounded();
    let source = engine.clone();
    let _watch = engine.watch(move |event| {
        let _ = sender.send((event, source.totals().files));
    });
    let is_over = |event: &IndexEvent| *event == IndexEvent::Activity(Activity::Watching);
    let heard: Vec<_> = events
        .iter()
        .take_while(|(event, _)| !is_over(event))
        .collect();
    let is_part = |files| (1..8 * cores).contains(files);
    assert!(
        heard
            .iter()
            .any(|(event, files)| *event == IndexEvent::Changed && is_part(files))
    );
    assert!(
        heard
            .iter()
            .any(|(event, _)| matches!(event, IndexEvent::Activity(Activity::Indexing { .. })))
    );
    assert_eq!(engine.totals().files, 8 * cores);
}

#[test]
fn a_dropped_watch_lets_go_of_the_engine() {
    let scene = Scene::with(&[("r/a.txt", "x")]);
    for max_watches in [0, usize::MAX] {
        let engine =
            std::sync::Arc::downgrade(&Watched::start(scene.open(&["r"]), max_watches).engine);
        let start = std::time::Instant::now();
        while engine.strong_count() > 0 {
            assert!(start.elapsed() < super::TIMEOUT);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}

#[test]
fn a_dot_file_comes_and_goes_with_gits_index() {
    let scene = Scene::with(&[("r/a.txt", "plain"), ("r/sub/.ci/run", "dotted")]);
    let git = |arguments: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var("PATH").unwrap());
        assert!(
            git.current_dir(scene.path("r"))
                .args(arguments)
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    git(&["init"]);
    let watched = scene.watch(&["r/sub"]);
    let has = |word: &str| watched.words().iter().any(|(_, known)| known == word);
    assert!(!has("dotted"));
    git(&["add", "."]);
    watched.until("the added file", || has("dotted"));
    scene.write("r/sub/.ci/run", "edited");
    watched.until("its edit", || has("edited"));
    git(&["rm", "-rf", "--cached", "sub"]);
    watched.until("its removal", || !has("edited"));
}

#[test]
fn catching_up_takes_in_whatever_was_written_just_before() {
    let scene = Scene::with(&[("tree/a.txt", "old")]);
    let watched = scene.watch(&["tree"]);
    let is_reliable = tells_changes_in_order(&scene.path("tree"));
    for round in 0..12 {
        scene.write("tree/a.txt", &format!("round{round}"));
        scene.write(&format!("tree/new{round}/deep/b.txt"), "nested");
        if round % 3 == 2 {
            scene.rename(
                &format!("tree/new{}", round - 1),
                &format!("tree/moved{round}"),
            );
        }
        if is_reliable {
            // A busy machine may make it give up, but never lie.
            watched.until("catching up", || watched.watch.catch_up());
            assert_eq!(indexed(&watched.engine).unwrap(), scanned(&watched.engine));
        } else {
            assert!(!watched.watch.catch_up());
        }
    }
    let polled = Watched::start(scene.open(&["tree"]), 0);
    assert!(!polled.watch.catch_up());
}
