//! Whether a file is a test, vendored, generated or the like, by the conventions of its path and header.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::translations::is_translation;

/// Generators announce themselves at the top, at most a licence further down.
const HEADER_BYTES: usize = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct FileFlags(u8);

impl FileFlags {
    pub const TEST: FileFlags = FileFlags(1);
    pub const VENDORED: FileFlags = FileFlags(2);
    pub const GENERATED: FileFlags = FileFlags(4);
    /// Beside the product: a tool, a script or an example.
    pub const AUXILIARY: FileFlags = FileFlags(8);
    /// Its path names a language other than English, which tells something only of prose.
    pub const TRANSLATION: FileFlags = FileFlags(64);
    /// It declares the types of code that lies elsewhere.
    pub const TYPE_STUBS: FileFlags = FileFlags(128);

    /// It differs from where the branch began. Never stored.
    pub const CHANGED: FileFlags = FileFlags(32);

    /// Its text says that it is generated, which holds under any path.
    const GENERATED_BY_HEADER: FileFlags = FileFlags(16 | FileFlags::GENERATED.0);

    /// Each flag under the name that `is:` takes.
    pub const NAMED: [(&str, FileFlags); 4] = [
        ("test", FileFlags::TEST),
        ("vendored", FileFlags::VENDORED),
        ("generated", FileFlags::GENERATED),
        ("changed", FileFlags::CHANGED),
    ];

    pub fn of_path(path: &[u8]) -> FileFlags {
        FileFlags::TEST.when(TEST_PATH.is_match(path))
            | FileFlags::VENDORED.when(VENDORED_PATH.is_match(path))
            | FileFlags::GENERATED.when(GENERATED_PATH.is_match(path))
            | FileFlags::AUXILIARY.when(AUXILIARY_PATH.is_match(path))
            | FileFlags::TRANSLATION.when(is_translation(path))
            | FileFlags::TYPE_STUBS.when(is_type_stubs(path))
    }

    /// The flags that the same text would have under this path.
    pub fn with_path(self, path: &[u8]) -> FileFlags {
        let by_header = FileFlags::GENERATED_BY_HEADER;
        FileFlags::of_path(path) | by_header.when(self.0 & by_header.0 == by_header.0)
    }

    /// The regex for the paths that have this one of the named flags.
    pub fn path_regex(self) -> &'static str {
        match self {
            FileFlags::TEST => TEST_PATH.as_str(),
            FileFlags::VENDORED => VENDORED_PATH.as_str(),
            _ => GENERATED_PATH.as_str(),
        }
    }

    /// What the start of a file's text says of it.
    pub fn of_header(text: &[u8]) -> FileFlags {
        let header = &text[..text.len().min(HEADER_BYTES)];
        FileFlags::GENERATED_BY_HEADER
            .when(GENERATED_HINT.is_match(header) && GENERATED_HEADER.is_match(header))
    }

    /// The flag that a lower-case word speaks of.
    pub fn of_word(word: &[u8]) -> FileFlags {
        match word {
            b"test" | b"tests" | b"testdata" | b"benchmark" => FileFlags::TEST,
            b"vendor" | b"vendored" => FileFlags::VENDORED,
            b"generated" => FileFlags::GENERATED,
            _ => FileFlags::default(),
        }
    }

    fn when(self, holds: bool) -> FileFlags {
        if holds { self } else { FileFlags::default() }
    }

    pub fn has(self, other: FileFlags) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: FileFlags) -> FileFlags {
        FileFlags(self.0 & !other.0)
    }
}

impl std::ops::BitOr for FileFlags {
    type Output = FileFlags;

    fn bitor(self, other: FileFlags) -> FileFlags {
        FileFlags(self.0 | other.0)
    }
}

fn is_type_stubs(path: &[u8]) -> bool {
    let endings: [&[u8]; 4] = [b".pyi", b".d.ts", b".d.cts", b".d.mts"];
    endings.iter().any(|ending| path.ends_with(ending))
}

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?x-u){source}")).expect("the patterns below are valid")
}

static TEST_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        // `src/testing` is a library for tests; any other `testing` holds their fakes.
        r"(^|/) ([Tt]ests? | testdata | test[_-]data | unittests? | selftests | __tests__ | fixtures | e2e
                 | test[_-]?(utils?|helpers?) | mocks? | __mocks__ | fakes? | [^/]+\.Tests?) /
        | (^ | [^c]/ | [^r]c/ | [^s]rc/) testing /
        | (^|/) (test_[^/]* | tests?\.[^/.]+ | conftest\.py | (fake|mock)s?[_.-][^/]* | (Fake|Mock)[A-Z][^/]*) $
        | ([_.-](tests?|unittest|mocks?|fakes?) | \.spec | _spec | [a-z0-9]Tests?) \.[^/.]+ $",
    )
});

static VENDORED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/) (_?vendor(ed)? | third[_-]?party | 3rdparty | external | node_modules | site-packages) /",
    )
});

static GENERATED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(\.pb\.(go|h|cc) | _pb2(_grpc)?\.pyi? | \.min\.(js|css) | \.(js|css)\.map | \.(h|cpp)\.inc
          | \.lock | -lock\.(json|yaml) | (^|/)go\.sum | [_.]generated\.[^/]+) $
        | (^|/) (dist | build | out | \.next | coverage) / .* \. ([cm]?js | css | d\.[cm]?ts | map) $
        | (^|/) build/lib[^/]* / .* \.py $ | (^|/) (_build | _site) / | (^|/) __generated__ /",
    )
});

/// What any match of [`GENERATED_HEADER`] holds, and is found many times faster.
static GENERATED_HINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i) not\ edit | generated"));

static AUXILIARY_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(tools | scripts | hack | contrib | misc) / | (^|/) (examples? | samples | demos?) /",
    )
});

static GENERATED_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mi) ^ [\ \t]* (//|\#|/?\*|--|;|<!--|\|\*|This\ file) [^\n\x22]{0,200}?
          (do\ not\ edit | @generated | (auto-?|automatically\ |machine[\ -])generated
           | generated\ (automatically|by\ the\ protocol))",
    )
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_headers_give_the_flags() {
        for (path, text, expected) in [
            ("src/latest.go", "package contest", FileFlags::default()),
            ("src/testing/testing.go", "", FileFlags::default()),
            (
                "gen/main.go",
                "print(\"// Code generated. DO NOT EDIT.\")",
                FileFlags::default(),
            ),
            ("src/a_test.go", "", FileFlags::TEST),
            ("pkg/testdata/a.txt", "", FileFlags::TEST),
            ("lib/ParserTest.java", "", FileFlags::TEST),
            ("pkg/node/testing/os.go", "", FileFlags::TEST),
            ("pkg/node/fake_clock.go", "", FileFlags::TEST),
            ("web/dist/cart.js", "", FileFlags::GENERATED),
            ("src/cmd/dist/build.go", "", FileFlags::default()),
            ("web/app.spec.ts", "", FileFlags::TEST),
            (
                "vendor/x/test_a.py",
                "",
                FileFlags::VENDORED | FileFlags::TEST,
            ),
            ("docs/fr/guide.md", "", FileFlags::TRANSLATION),
            ("web/cart.d.mts", "", FileFlags::TYPE_STUBS),
            ("tools/shim/list.h", "", FileFlags::AUXILIARY),
            ("client/tools/cache.go", "", FileFlags::default()),
            ("api/types.pb.go", "", FileFlags::GENERATED),
            (
                "ops.go",
                "// Code generated by maker; DO NOT EDIT.\n",
                FileFlags::GENERATED_BY_HEADER,
            ),
        ] {
            let found = FileFlags::of_path(path.as_bytes()) | FileFlags::of_header(text.as_bytes());
            assert_eq!(found, expected, "{path}");
        }
    }
}
