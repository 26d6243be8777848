//! Of several definitions of a name, favours the one that the rest of the code uses.

use crate::corpus::Usage;

/// For the most used. It outweighs the kind of definition and a file named for it.
const USAGE: f32 = 30.0;

/// Files that only import its module and have the word may mean something else by it.
const IMPORTER_SHARE: f32 = 0.05;

/// Keeps a use or two from deciding.
const SMOOTHING: f32 = 2.0;

/// The points for the definitions of the name in one file.
#[derive(Clone, Copy, Debug, Default)]
pub struct UsagePoints {
    pub top_level: f32,
    /// A method is not reached through its module's name.
    pub member: f32,
}

/// For each of the files that define one name.
pub fn points(all: &[Usage]) -> impl Iterator<Item = UsagePoints> {
    let indirect = |usage: &Usage| IMPORTER_SHARE * usage.importers as f32;
    let uses = move |usage: &Usage| usage.qualified as f32 + indirect(usage);
    let most = all.iter().map(uses).fold(0.0, f32::max) + SMOOTHING;
    let points = move |uses: f32| USAGE * uses / most;
    all.iter().map(move |usage| UsagePoints {
        top_level: points(uses(usage)),
        member: points(indirect(usage)),
    })
}
