//! Whether a file is a test, vendored or generated, by the conventions of its path and header.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Generators announce themselves at the top, at most a licence further down.
const HEADER_BYTES: usize = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Traits(u8);

impl Traits {
    pub const TEST: Traits = Traits(1);
    pub const VENDORED: Traits = Traits(2);
    pub const GENERATED: Traits = Traits(4);
    /// Beside the product: a tool, a script or an example.
    pub const AUXILIARY: Traits = Traits(8);

    /// Each trait under the name that `is:` takes.
    pub const NAMED: [(&str, Traits); 3] = [
        ("test", Traits::TEST),
        ("vendored", Traits::VENDORED),
        ("generated", Traits::GENERATED),
    ];

    pub fn of_path(path: &[u8]) -> Traits {
        Traits::TEST.when(TEST_PATH.is_match(path))
            | Traits::VENDORED.when(VENDORED_PATH.is_match(path))
            | Traits::GENERATED.when(GENERATED_PATH.is_match(path))
            | Traits::AUXILIARY.when(AUXILIARY_PATH.is_match(path))
    }

    /// The regex for the paths that have this one of the named traits.
    pub fn path_regex(self) -> &'static str {
        match self {
            Traits::TEST => TEST_PATH.as_str(),
            Traits::VENDORED => VENDORED_PATH.as_str(),
            _ => GENERATED_PATH.as_str(),
        }
    }

    /// What the start of a file's text says of it.
    pub fn of_header(text: &[u8]) -> Traits {
        let header = &text[..text.len().min(HEADER_BYTES)];
        Traits::GENERATED.when(GENERATED_HINT.is_match(header) && GENERATED_HEADER.is_match(header))
    }

    /// The trait that a lower-case word speaks of.
    pub fn of_word(word: &[u8]) -> Traits {
        match word {
            b"test" | b"tests" | b"testdata" | b"benchmark" => Traits::TEST,
            b"vendor" | b"vendored" => Traits::VENDORED,
            b"generated" => Traits::GENERATED,
            _ => Traits::default(),
        }
    }

    fn when(self, holds: bool) -> Traits {
        if holds { self } else { Traits::default() }
    }

    pub fn has(self, other: Traits) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Traits) -> Traits {
        Traits(self.0 & !other.0)
    }
}

impl std::ops::BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?x-u){source}")).expect("the patterns below are valid")
}

static TEST_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/) (tests? | testdata | test[_-]data | unittests? | selftests | __tests__ | fixtures | e2e) /
        | (^|/) (test_[^/]* | tests?\.[^/.]+ | conftest\.py) $
        | ([_.-](tests?|unittest) | \.spec | _spec | [a-z0-9]Tests?) \.[^/.]+ $",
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
          | \.lock | -lock\.(json|yaml) | (^|/)go\.sum | [_.]generated\.[^/]+) $",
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
    fn paths_and_headers_give_the_traits() {
        for (path, text, expected) in [
            ("src/latest.go", "package contest", Traits::default()),
            ("src/testing/testing.go", "", Traits::default()),
            (
                "gen/main.go",
                "print(\"// Code generated. DO NOT EDIT.\")",
                Traits::default(),
            ),
            ("src/a_test.go", "", Traits::TEST),
            ("pkg/testdata/a.txt", "", Traits::TEST),
            ("lib/ParserTest.java", "", Traits::TEST),
            ("web/app.spec.ts", "", Traits::TEST),
            ("vendor/x/test_a.py", "", Traits::VENDORED | Traits::TEST),
            ("tools/shim/list.h", "", Traits::AUXILIARY),
            ("client/tools/cache.go", "", Traits::default()),
            ("api/types.pb.go", "", Traits::GENERATED),
            (
                "ops.go",
                "// Code generated by maker; DO NOT EDIT.\n",
                Traits::GENERATED,
            ),
        ] {
            let found = Traits::of_path(path.as_bytes()) | Traits::of_header(text.as_bytes());
            assert_eq!(found, expected, "{path}");
        }
    }
}
