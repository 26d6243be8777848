//! Build constraints: which files can be compiled together, and for what size of word.

use std::iter::Peekable;
use std::path::Path;

use crate::resolve::imports::platform;

const SYSTEMS: [&str; 18] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
    "js",
    "nacl",
    "plan9",
    "wasip1",
    "windows",
    "zos",
];

/// Those that Go's releases turn on unasked.
const USUAL_EXPERIMENTS: [&str; 9] = [
    "aliastypeparams",
    "coverageredesign",
    "dwarf5",
    "greenteagc",
    "regabiargs",
    "regabiwrappers",
    "spinbitmutex",
    "swissmap",
    "synchashtriemap",
];

/// A bit for each system that `unix` stands for. They come first in `SYSTEMS`.
const UNIX_SYSTEMS: u32 = (1 << 12) - 1;

const ARCHITECTURES: [&str; 24] = [
    "386",
    "amd64p32",
    "arm",
    "armbe",
    "mips",
    "mips64p32",
    "mips64p32le",
    "mipsle",
    "ppc",
    "riscv",
    "s390",
    "sparc",
    "amd64",
    "arm64",
    "arm64be",
    "loong64",
    "mips64",
    "mips64le",
    "ppc64",
    "ppc64le",
    "riscv64",
    "s390x",
    "sparc64",
    "wasm",
];

/// How many have 32-bit words. They come first in `ARCHITECTURES`.
const NARROW_ARCHITECTURES: usize = 12;

/// Every combination of other tags is tried. Past this many, the files are taken to be compatible.
const MAX_FREE_TAGS: usize = 8;

/// A longer constraint is ignored, which can only leave more values unknown.
const MAX_CONSTRAINT_BYTES: usize = 2048;

/// A constraint with more than 32 parentheses and negations around a tag is ignored too.
const MAX_LEVELS: usize = 3 * 33;

#[derive(Clone, Debug)]
pub enum Constraint {
    /// A bit for each of `SYSTEMS`.
    System(u32),
    Architecture(usize),
    Tag(String),
    Not(Box<Constraint>),
    All(Vec<Constraint>),
    Any(Vec<Constraint>),
}

impl Default for Constraint {
    fn default() -> Constraint {
        Constraint::All(Vec::new())
    }
}

impl Constraint {
    /// From the file's name, and from the comments before its `package` clause.
    pub fn of_file(path: &Path, header: &str) -> Constraint {
        let lines = |prefix| {
            header
                .lines()
                .filter_map(move |line| line.trim().strip_prefix(prefix))
                .filter(|line| line.len() <= MAX_CONSTRAINT_BYTES)
        };
        let mut all = Constraint::of_name(&path.file_name().unwrap_or_default().to_string_lossy());
        match lines("//go:build ").next() {
            Some(line) => all.extend(Constraint::of_build_line(line)),
            None => all.extend(
                lines("// +build ")
                    .take(8)
                    .map(Constraint::of_old_build_line),
            ),
        }
        Constraint::All(all)
    }

    fn of_name(name: &str) -> Vec<Constraint> {
        let stem = name.split('.').next().unwrap_or_default();
        let stem = stem.strip_suffix("_test").unwrap_or(stem);
        let suffixes: Vec<_> = stem.split('_').skip(1).collect();
        let tags = match suffixes[..] {
            [.., system, last] if SYSTEMS.contains(&system) && ARCHITECTURES.contains(&last) => {
                vec![system, last]
            }
            [.., last] if SYSTEMS.contains(&last) || ARCHITECTURES.contains(&last) => vec![last],
            _ => Vec::new(),
        };
        tags.into_iter().map(Constraint::of_tag).collect()
    }

    fn of_build_line(line: &str) -> Option<Constraint> {
        let spaced = ["&&", "||", "!", "(", ")"]
            .iter()
            .fold(line.to_owned(), |line, symbol| {
                line.replace(symbol, &format!(" {symbol} "))
            });
        let mut tokens = spaced.split_whitespace().peekable();
        Constraint::of_tokens(&mut tokens, 0).filter(|_| tokens.next().is_none())
    }

    /// Reads the operands of `||` at level 0, of `&&` at level 1, and one operand at level 2; and
    /// likewise at the later levels, inside parentheses.
    fn of_tokens<'a>(
        tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
        level: usize,
    ) -> Option<Constraint> {
        if let Some(operator) = ["||", "&&"].get(level % 3) {
            let mut parts = vec![Constraint::of_tokens(tokens, level + 1)?];
            while tokens.next_if_eq(operator).is_some() {
                parts.push(Constraint::of_tokens(tokens, level + 1)?);
            }
            return Some(if *operator == "||" {
                Constraint::Any(parts)
            } else {
                Constraint::All(parts)
            });
        }
        match tokens.next().filter(|_| level < MAX_LEVELS)? {
            "!" => Some(Constraint::Not(
                Constraint::of_tokens(tokens, level + 3)?.into(),
            )),
            "(" => Constraint::of_tokens(tokens, level + 1).filter(|_| tokens.next() == Some(")")),
            "||" | "&&" | ")" => None,
            tag => Some(Constraint::of_tag(tag)),
        }
    }

    /// Spaces mean "or", and commas "and".
    fn of_old_build_line(line: &str) -> Constraint {
        let term = |term: &str| match term.strip_prefix('!') {
            Some(tag) => Constraint::Not(Constraint::of_tag(tag).into()),
            None => Constraint::of_tag(term),
        };
        let option = |option: &str| Constraint::All(option.split(',').map(term).collect());
        Constraint::Any(line.split_whitespace().map(option).collect())
    }

    fn of_tag(tag: &str) -> Constraint {
        let system = |name: &str| {
            SYSTEMS
                .iter()
                .position(|&known| known == name)
                .map_or(0, |at| 1 << at)
        };
        let systems = match tag {
            "unix" => UNIX_SYSTEMS,
            "linux" => system(tag) | system("android"),
            "darwin" => system(tag) | system("ios"),
            "solaris" => system(tag) | system("illumos"),
            _ => system(tag),
        };
        match ARCHITECTURES.iter().position(|&known| known == tag) {
            Some(architecture) => Constraint::Architecture(architecture),
            None if systems != 0 => Constraint::System(systems),
            None => Constraint::Tag(tag.to_owned()),
        }
    }

    pub fn always_holds(&self) -> bool {
        matches!(self, Constraint::All(parts) if parts.is_empty())
    }

    /// Whether some build has both this file and the other.
    pub fn can_accompany(&self, other: &Constraint) -> bool {
        let both = Constraint::All(vec![self.clone(), other.clone()]);
        // By convention nobody sets `ignore`, except to run the very file that asks for it.
        let mut tags = both.tags();
        tags.retain(|&tag| tag != "ignore" || other.tags().contains(&tag));
        (0..ARCHITECTURES.len()).any(|architecture| both.is_possible(architecture, &tags))
    }

    /// The size of `int`, if it is the same wherever the file is built.
    pub fn word_bits(&self) -> Option<u32> {
        let tags = self.tags();
        let mut possible =
            (0..ARCHITECTURES.len()).filter(|&architecture| self.is_possible(architecture, &tags));
        let bits = |architecture| {
            if architecture < NARROW_ARCHITECTURES {
                32
            } else {
                64
            }
        };
        let first = bits(possible.next()?);
        possible
            .all(|architecture| bits(architecture) == first)
            .then_some(first)
    }

    /// How far the file is from a plain build on this platform: 0 if that has it, 1 if it takes other
    /// tags, 2 if it takes another architecture, and 3 if it takes another system.
    pub(super) fn distance(&self) -> u8 {
        let ours = |names: &[&str]| {
            names
                .iter()
                .position(|name| platform::is_ours(name) == Some(true))
        };
        let system = ours(&SYSTEMS).map_or(0, |at| 1 << at);
        let own = ours(&ARCHITECTURES).unwrap_or_default();
        let is_usual = |tag: &str| {
            let experiment = tag.strip_prefix("goexperiment.");
            tag.starts_with("go1.")
                || ["gc", "cgo"].contains(&tag)
                || experiment.is_some_and(|name| USUAL_EXPERIMENTS.contains(&name))
        };
        let holds = |architecture, is_set: &dyn Fn(&str) -> bool| {
            self.systems(architecture, &is_set) & system != 0
        };
        if holds(own, &is_usual) {
            0
        } else if holds(own, &|_| true) || holds(own, &|_| false) {
            1
        } else if (0..ARCHITECTURES.len()).any(|architecture| holds(architecture, &is_usual)) {
            2
        } else {
            3
        }
    }

    fn is_possible(&self, architecture: usize, free_tags: &[&str]) -> bool {
        free_tags.len() > MAX_FREE_TAGS
            || (0..1 << free_tags.len()).any(|set: u32| {
                let is_set = |tag: &str| {
                    (0..)
                        .zip(free_tags)
                        .any(|(bit, &free)| free == tag && set >> bit & 1 == 1)
                };
                self.systems(architecture, &is_set) != 0
            })
    }

    /// The systems on which the constraint holds, given the rest of the configuration.
    fn systems(&self, architecture: usize, is_set: &impl Fn(&str) -> bool) -> u32 {
        const ALL: u32 = (1 << SYSTEMS.len()) - 1;
        let of = |part: &Constraint| part.systems(architecture, is_set);
        match self {
            Constraint::System(systems) => *systems,
            Constraint::Architecture(wanted) => ALL * u32::from(*wanted == architecture),
            Constraint::Tag(tag) => ALL * u32::from(is_set(tag)),
            Constraint::Not(inner) => ALL & !of(inner),
            Constraint::All(parts) => parts.iter().fold(ALL, |systems, part| systems & of(part)),
            Constraint::Any(parts) => parts.iter().fold(0, |systems, part| systems | of(part)),
        }
    }

    fn tags(&self) -> Vec<&str> {
        let mut tags = match self {
            Constraint::Tag(tag) => vec![tag.as_str()],
            Constraint::Not(inner) => inner.tags(),
            Constraint::All(parts) | Constraint::Any(parts) => {
                parts.iter().flat_map(Constraint::tags).collect()
            }
            _ => Vec::new(),
        };
        tags.sort_unstable();
        tags.dedup();
        tags
    }
}

#[cfg(test)]
mod tests {
    use super::Constraint;

    fn constraint(name_or_header: &str) -> Constraint {
        match name_or_header.starts_with("//") {
            true => Constraint::of_file("a.go".as_ref(), name_or_header),
            false => Constraint::of_file(name_or_header.as_ref(), ""),
        }
    }

    #[test]
    fn files_go_together_if_some_build_has_both() {
        for (file, importer, expected) in [
            ("a_linux.go", "b_android_arm.go", true),
            ("a_linux.go", "b_windows_test.go", false),
            ("linux.go", "b_windows.go", true),
            ("//go:build unix && !386", "b_linux_386.go", false),
            (
                "//go:build race || (js && wasm)",
                "//go:build !race && linux",
                false,
            ),
            ("// +build linux,!cgo darwin", "//go:build cgo", true),
            (
                "// +build linux,!cgo darwin\n// +build !darwin",
                "//go:build cgo",
                false,
            ),
            ("//go:build ignore", "b.go", false),
            ("a.go", "//go:build ignore", true),
        ] {
            assert_eq!(
                constraint(file).can_accompany(&constraint(importer)),
                expected,
                "{file} with {importer}"
            );
        }
    }

    #[test]
    fn the_word_size_is_known_only_if_the_architectures_agree() {
        assert_eq!(constraint("a_arm.go").word_bits(), Some(32));
        assert_eq!(
            constraint("//go:build amd64 || arm64").word_bits(),
            Some(64)
        );
        assert_eq!(constraint("a_linux.go").word_bits(), None);
    }
}
