//! Random runs of changes. `FORAGE_TEST_ROUNDS` sets how many.

use std::fs;
use std::time::Duration;

use fastrand::Rng;

use super::{Scene, indexed, scanned};
use crate::walk::SETTLING_TIME;

/// Few names, so that changes collide. They sort on both sides of `/`.
const FOLDERS: [&str; 4] = ["a", "a.b", "a0", "c"];
const FILES: [&str; 4] = ["x.txt", "y.txt", "z.log", "a"];
const RULE_FILES: [&str; 4] = [".ignore", ".ignore", ".gitignore", ".git/info/exclude"];
const RULES: [&str; 8] = [
    "", "*.log", "a/", "/c", "x.txt", "!x.txt", "!a/", "a0/*.txt",
];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FORAGE_TEST_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap())
}

fn folder(rng: &mut Rng) -> String {
    let depth = rng.usize(0..3);
    (0..depth).fold("r".into(), |path, _| {
        format!("{path}/{}", rng.choice(FOLDERS).unwrap())
    })
}

/// A change that the tree does not allow at the moment comes to nothing.
fn change(scene: &Scene, rng: &mut Rng) {
    let within =
        |rng: &mut Rng, names: [&str; 4]| scene.path(&folder(rng)).join(rng.choice(names).unwrap());
    let write = |path: std::path::PathBuf, text: &str| {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text))
    };
    // Texts are all of one length, so that sizes give nothing away.
    let text = format!("w{} w{}", rng.u8(10..100), rng.u8(10..100));
    let _ = match rng.u8(0..16) {
        0..6 => write(within(rng, FILES), &text),
        6 => fs::remove_file(within(rng, FILES)),
        7 => fs::rename(within(rng, FILES), within(rng, FILES)),
        8 => fs::rename(within(rng, FOLDERS), within(rng, FOLDERS)),
        9 => {
            let one = within(rng, FOLDERS);
            let other = within(rng, FOLDERS);
            let spare = scene.path("spare");
            let _ = (fs::rename(&one, &spare), fs::rename(&other, &one));
            fs::rename(&spare, &other).or_else(|_| fs::remove_dir_all(&spare))
        }
        10 => fs::remove_dir_all(within(rng, FOLDERS)),
        11 | 12 => write(within(rng, RULE_FILES), rng.choice(RULES).unwrap()),
        13 => fs::remove_file(within(rng, RULE_FILES)),
        14 => write(scene.path(".ignore"), rng.choice(RULES).unwrap()),
        _ => {
            // As a restore from a backup does, with the old time put back.
            let path = within(rng, FILES);
            path.metadata().and_then(|before| {
                fs::write(&path, &text)?;
                fs::File::options()
                    .write(true)
                    .open(&path)?
                    .set_modified(before.modified()?)
            })
        }
    };
}

fn scene(rng: &mut Rng) -> Scene {
    let scene = Scene::with(&[("r/first.txt", "w1")]);
    (0..40).for_each(|_| change(&scene, rng));
    scene
}

#[test]
fn refreshed_indexes_equal_a_scan() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let scene = scene(rng);
        let mut engines = [scene.open(&["r"]), scene.open(&["r"])];
        for step in 0..30 {
            (0..rng.usize(1..5)).for_each(|_| change(&scene, rng));
            // A stat too recent to trust takes other paths than one that has settled.
            std::thread::sleep(rng.choice([Duration::ZERO, SETTLING_TIME]).unwrap());
            let turn = rng.usize(0..2);
            let part = folder(rng);
            if rng.u8(0..3) == 0 {
                engines[turn] = scene.open(&["r"]);
            }
            let is_partial = rng.u8(0..4) == 0 && scene.path(&part).is_dir();
            let engine = if is_partial {
                &scene.open(&[&part])
            } else {
                &engines[turn]
            };
            engine.refresh(&|_| {});
            assert_eq!(
                indexed(engine),
                Ok(scanned(engine)),
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn two_watchers_of_one_tree_both_equal_a_scan() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let scene = scene(rng);
        let watchers = [scene.watch(&["r"]), scene.watch(&["r"])];
        for step in 0..15 {
            for _ in 0..rng.usize(1..8) {
                change(&scene, rng);
                // Some changes land in the midst of the refresh that others have caused.
                std::thread::sleep(Duration::from_millis(rng.choice([0, 0, 0, 5, 21]).unwrap()));
            }
            for watched in &watchers {
                watched.catch_up(&format!("seed {seed}, step {step}"));
            }
        }
    }
}
