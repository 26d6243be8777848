//! The signals of a file as a whole, whatever matched in it. Every strategy takes them from here.

use super::signals::Score;
use crate::corpus::{File, Place};
use crate::search::plan::Plan;
use crate::walk::{FileFlags, is_translation, parent};

/// What a kind of file loses.
struct Penalty {
    name: &'static str,
    applies: fn(&File, FileFlags) -> bool,
    /// A definition in a test still beats a use in the source, but not a lesser kind of definition.
    points: f32,
    /// Where a match has no fixed worth. A test often holds a whole message, values and all, and
    /// must still lose to the format that printed it.
    share: f32,
}

const PENALTIES: [Penalty; 5] = [
    Penalty {
        name: "test",
        applies: |_, flags| flags.has(FileFlags::TEST),
        points: -14.0,
        share: -0.35,
    },
    Penalty {
        name: "vendored",
        applies: |_, flags| flags.has(FileFlags::VENDORED),
        points: -8.0,
        share: -0.03,
    },
    Penalty {
        name: "generated",
        applies: |_, flags| flags.has(FileFlags::GENERATED),
        points: -12.0,
        share: -0.05,
    },
    // Tools often have a stand-in for what the product defines.
    Penalty {
        name: "tool or example",
        applies: |_, flags| flags.has(FileFlags::AUXILIARY),
        points: -5.0,
        share: -0.02,
    },
    Penalty {
        name: "prose or data",
        applies: |file, _| file.language.is_prose_or_data(),
        points: -5.0,
        share: -0.35,
    },
];

/// These only settle ties: what lies near the top of a tree tends to matter more.
const PER_FOLDER: f32 = -0.3;
const PER_FOLDER_BESIDE_SHARES: f32 = -0.01;

/// Puts the original before the translations that fold into it.
const TRANSLATION: f32 = -4.0;

/// For each end of a `file:` that falls within a name. It outweighs the depth of any usual tree.
const PER_CUT_END: f32 = -3.0;

/// Nobody writes a longer file by hand. Each doubling costs the same again.
const HAND_WRITTEN_WORDS: u32 = 60_000;
const PER_DOUBLING: f32 = -4.0;

/// For the matches of a plan's terms. The kinds of file that it asks for lose nothing.
#[inline]
pub fn in_points(file: &File, plan: &Plan, score: &mut impl Score) {
    for penalty in penalties(file, plan.requested) {
        score.add(penalty.name, penalty.points);
    }
    score.add("size", size(file));
    score.add("depth", PER_FOLDER * f32::from(file.depth));
    if file.language.is_prose_or_data() && is_translation(file.path) {
        score.add("translation", TRANSLATION);
    }
    for pattern in &plan.wanted_paths {
        score.add(
            "piece of a name",
            PER_CUT_END * (2 - pattern.name_edges(file.path)) as f32,
        );
    }
    if let Some(near) = &plan.near {
        score.add("nearness", nearness_of_files(file, near));
    }
}

/// For a match that is worth `points` so far.
pub fn in_shares(file: &File, points: f32, score: &mut impl Score) {
    for penalty in penalties(file, FileFlags::default()) {
        score.add(penalty.name, penalty.share * points);
    }
    score.add("depth", PER_FOLDER_BESIDE_SHARES * f32::from(file.depth));
}

#[inline]
fn penalties(file: &File, requested: FileFlags) -> impl Iterator<Item = &'static Penalty> {
    let flags = file.flags.without(requested);
    PENALTIES
        .iter()
        .filter(move |penalty| (penalty.applies)(file, flags))
}

#[inline]
pub fn size(file: &File) -> f32 {
    match file.words {
        ..=HAND_WRITTEN_WORDS => 0.0,
        words => PER_DOUBLING * (words as f32 / HAND_WRITTEN_WORDS as f32).log2(),
    }
}

/// After a jump: the same file, package, repository. Each step outweighs all the other signals.
fn nearness_of_files(file: &File, near: &Place) -> f32 {
    let from = near.relative.as_os_str().as_encoded_bytes();
    let folders = |path| <[u8]>::split(parent(path), |&byte| byte == b'/');
    match () {
        _ if file.origin.name != near.repo => 0.0,
        _ if file.path == from => 150.0,
        _ if parent(file.path) == parent(from) => 100.0,
        _ => {
            let shared = folders(file.path)
                .zip(folders(from))
                .take_while(|(a, b)| a == b);
            50.0 + 2.0 * shared.take(5).count() as f32
        }
    }
}
