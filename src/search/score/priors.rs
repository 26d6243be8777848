//! The signals of a file as a whole, whatever matched in it. A question has points of its own for them.

use super::signals::Score;
use crate::corpus::{File, Place};
use crate::search::plan::Plan;
use crate::walk::{FileFlags, parent};

/// What a kind of file loses, on each strategy's scale.
struct Penalty {
    name: &'static str,
    kind: Kind,
    /// A definition in a test still beats a use in the source, but not a lesser kind of definition.
    terms: f32,
    /// A share, since a paste's match has no fixed worth. A test often holds a whole message, values
    /// and all, and must still lose to the format that printed it.
    paste: f32,
}

#[derive(Clone, Copy)]
enum Kind {
    Flagged(FileFlags),
    ProseOrData,
}

impl Penalty {
    #[inline(always)]
    fn applies(&self, flags: FileFlags, is_prose_or_data: bool) -> bool {
        match self.kind {
            Kind::Flagged(flag) => flags.has(flag),
            Kind::ProseOrData => is_prose_or_data,
        }
    }
}

const fn penalty(name: &'static str, [terms, paste]: [f32; 2], kind: Kind) -> Penalty {
    Penalty {
        name,
        kind,
        terms,
        paste,
    }
}

#[rustfmt::skip]
const PENALTIES: [Penalty; 6] = [
    penalty("test", [-14.0, -0.35], Kind::Flagged(FileFlags::TEST)),
    penalty("vendored", [-8.0, -0.03], Kind::Flagged(FileFlags::VENDORED)),
    penalty("generated", [-12.0, -0.05], Kind::Flagged(FileFlags::GENERATED)),
    // Tools often have a stand-in for what the product defines.
    penalty("tool or example", [-5.0, -0.02], Kind::Flagged(FileFlags::AUXILIARY)),
    penalty("prose or data", [-5.0, -0.35], Kind::ProseOrData),
    penalty("type stubs", [-8.0, 0.0], Kind::Flagged(FileFlags::TYPE_STUBS)),
];

/// What lies near the top of a tree tends to matter more. These only settle ties.
const PER_FOLDER: f32 = -0.3;
const PER_FOLDER_IN_A_PASTE: f32 = -0.01;

/// Puts the original before the translations that fold into it.
const TRANSLATION: f32 = -4.0;

/// For each end of a `file:` that falls within a name. It outweighs the depth of any usual tree.
const PER_CUT_END: f32 = -3.0;

/// Nobody writes a longer file by hand. Each doubling costs the same again.
const HAND_WRITTEN_WORDS: u32 = 60_000;
const PER_DOUBLING: f32 = -4.0;

/// For the matches of a plan's terms. The kinds of file that it asks for lose nothing.
#[inline]
pub fn for_terms(file: &File, plan: &Plan, score: &mut impl Score) {
    // With nothing to rank them by, commits come newest first.
    if file.change.is_some() && plan.lists_files() {
        return;
    }
    let flags = file.flags.without(plan.requested);
    // Which of them a file has is a toss-up, so nothing branches on it.
    for penalty in &PENALTIES {
        let applies = penalty.applies(flags, file.language.is_prose_or_data());
        score.add(penalty.name, penalty.terms * f32::from(applies));
    }
    score.add("size", size(file));
    score.add("depth", PER_FOLDER * f32::from(file.depth));
    if is_translation(file) {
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

/// No less than [`for_terms`] gives a file with these flags and this depth.
#[inline(always)]
pub fn ceiling((flags, depth): (FileFlags, u8), plan: &Plan) -> f32 {
    if plan.near.is_some() || plan.lists_files() {
        return f32::INFINITY;
    }
    let flags = flags.without(plan.requested);
    let flagged =
        (PENALTIES.iter()).map(|penalty| penalty.terms * f32::from(penalty.applies(flags, false)));
    PER_FOLDER * f32::from(depth) + flagged.sum::<f32>()
}

/// For a match that is worth `points` so far.
pub fn for_paste(file: &File, points: f32, score: &mut impl Score) {
    for penalty in &PENALTIES {
        let applies = penalty.applies(file.flags, file.language.is_prose_or_data());
        score.add(penalty.name, penalty.paste * points * f32::from(applies));
    }
    score.add("depth", PER_FOLDER_IN_A_PASTE * f32::from(file.depth));
}

#[inline]
pub fn is_translation(file: &File) -> bool {
    file.flags.has(FileFlags::TRANSLATION) && file.language.is_prose_or_data()
}

#[inline]
pub fn size(file: &File) -> f32 {
    PER_DOUBLING * excess_doublings(file)
}

#[inline]
pub fn excess_doublings(file: &File) -> f32 {
    match file.words {
        ..=HAND_WRITTEN_WORDS => 0.0,
        words => (words as f32 / HAND_WRITTEN_WORDS as f32).log2(),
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
