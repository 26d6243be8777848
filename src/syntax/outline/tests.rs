use super::*;
use crate::syntax::Language;
use crate::text::Cancel;

fn outlines(language: &str, text: &str) -> (Outline, Outline) {
    let document = Document::of_text(Language::named(language).unwrap(), text);
    let tree = document.tree(&Cancel::default());
    (
        Outline::of(&document, None),
        Outline::of(&document, tree.as_ref()),
    )
}

fn summary(outline: &Outline) -> String {
    let entry = |entry: &OutlineEntry| {
        let owner = entry
            .owner
            .as_ref()
            .map_or(String::new(), |owner| format!("{owner}."));
        format!(
            "{}{owner}{} {:?}",
            ">".repeat(entry.depth),
            entry.name,
            entry.extent
        )
    };
    outline
        .entries
        .iter()
        .map(entry)
        .collect::<Vec<_>>()
        .join(", ")
}

/// The outline is the same before and after the parse arrives.
#[track_caller]
fn check(language: &str, text: &str, expected: &str) {
    let (lexed, parsed) = outlines(language, text);
    assert_eq!(summary(&lexed), expected, "from the lexer");
    assert_eq!(summary(&parsed), expected, "from the tree");
}

#[track_caller]
fn check_parsed(language: &str, text: &str, expected: &str) {
    assert_eq!(summary(&outlines(language, text).1), expected);
}

fn names_around(outline: &Outline, line: usize) -> Vec<&str> {
    outline.around(line).map(|entry| &*entry.name).collect()
}

#[test]
fn a_method_is_owned_by_its_receiver_or_qualifier() {
    let go = "func (q *Queue[T]) Pop() {\nretry:\n\tgoto retry\n}\n\n// Next.\nfunc New() {}\n";
    check("go", go, "Queue.Pop 1..=4, New 7..=7");
    assert_eq!(names_around(&outlines("go", go).1, 3), ["Pop"]);
    check(
        "cpp",
        "namespace a {\nvoid Box<Pair<T>>::open()\n{\n}\nBox::~Box() {}\n}\n",
        "a 1..=6, >Box.open 2..=4, >Box.~Box 5..=5",
    );
    check_parsed(
        "rust",
        "impl<T> Drop for a::Jar<T> {\n    fn drop() {\n        fn inner() {}\n    }\n}\n",
        "Jar.drop 2..=4, >inner 3..=3",
    );
}

#[test]
fn definitions_nest() {
    check(
        "python",
        "class A:\n    def f(\n        x,\n    ):\n        '''\ntext\n'''\n\n    y = 1\n\nz = 2\n",
        "A 1..=9, >f 2..=7, >y 9..=9, z 11..=11",
    );
    check(
        "java",
        "class A {\n  void f() {\n  }\n}\n",
        "A 1..=4, >f 2..=3",
    );
    check(
        "typescript",
        "class A {\n  f() {\n  }\n}\n",
        "A 1..=4, >f 2..=3",
    );
    check(
        "mlir",
        "module @m {\n  func.func @f() {\n    return\n  }\n}\n",
        "m 1..=5, >f 2..=4",
    );
    check(
        "ruby",
        "class A\n  def f\n    1\n  end\nend\nf\n",
        "A 1..=5, >f 2..=4",
    );
}

#[test]
fn the_tree_finds_what_does_not_start_a_line() {
    check_parsed(
        "javascript",
        "run(function* () { class A { f() {} } });",
        "A 1..=1, >f 1..=1",
    );
    check_parsed(
        "mlir",
        "module { func.func @f() {\nreturn\n} }\n",
        "f 1..=3",
    );
    check_parsed("cpp", "TEST(Shed, Lends) {\n}\n", "TEST(Shed, Lends) 1..=2");
}

#[test]
fn the_lexer_fills_in_where_the_parse_fails() {
    let kernel = "static int __init start(void) __acquires(lock)\n{\n\teach_cpu(a, b) {\n#ifdef X\n\
                  \t\tif (a) {\n#else\n\t\tif (b) {\n#endif\n\t\t}\n\t}\n}\n\nvoid stop(void)\n{\n}\n";
    check("c", kernel, "start 1..=11, stop 13..=15");
    check(
        "cpp",
        "class EXPORT Box final : Base {\npublic:\n  int size() { return 1; }\n};\n",
        "Box 1..=4, >size 3..=3",
    );
}

#[test]
fn labels_and_headings_run_to_the_next() {
    check(
        "assembly",
        "TEXT ·f(SB)\na:\n\tRET\nb:\n\tRET\n\nTEXT ·g(SB)\n",
        "f 1..=5, >a 2..=3, >b 4..=5, g 7..=7",
    );
    check(
        "markdown",
        "# A\n## B\ntext\n# C\n",
        "A 1..=3, >B 2..=3, C 4..=4",
    );
}

#[test]
fn neighbours_on_a_line_are_not_scopes_of_each_other() {
    let (outline, _) = outlines("c", "struct p { int x, y; };");
    assert_eq!(names_around(&outline, 1), ["p", "x"]);
}

#[test]
fn a_heading_may_take_unusual_shapes() {
    check(
        "cpp",
        "namespace a::b {\nint x;\n}\n",
        "a 1..=3, >b 1..=3, >>x 2..=2",
    );
    check(
        "c",
        "typedef struct a {\n\tint x;\n} b;\n",
        "a 1..=3, >x 2..=2, >b 3..=3",
    );
    check(
        "rust",
        "struct A<\n    T,\n> {\n    x: T,\n}\n",
        "A 1..=5, >x 4..=4",
    );
}

#[test]
fn extents_follow_each_languages_layout() {
    check(
        "ruby",
        "class Pot\n  def self.pour\n    tilt\n  rescue Dry\n    fill\n  end\nend\n",
        "Pot 1..=7, >pour 2..=6",
    );
    check(
        "haskell",
        "pour :: Int\npour 0 = 1\n#if X\npour n = n\n#endif\nfill = 2\n",
        "pour 1..=4, fill 6..=6",
    );
    check(
        "yaml",
        "steps:\n- name: a\n  run: b\n",
        "steps 1..=3, >name 2..=2, >run 3..=3",
    );
    check(
        "javascript",
        "Pot.prototype.pour = function () {}\n",
        "Pot.pour 1..=1",
    );
}

#[test]
fn a_macro_within_a_function_ends_with_its_directive() {
    let text = "void dump(void)\n{\n#define PUT(x) \\\n\tout(x)\n\n\tPUT(1);\n}\n";
    let (lexed, _) = outlines("c", text);
    assert_eq!(summary(&lexed), "dump 1..=7, >PUT 3..=4");
    assert_eq!(names_around(&lexed, 6), ["dump"]);
}

#[test]
fn a_function_does_not_lie_within_its_other_name() {
    let (lexed, _) = outlines("c", "SYSCALL_DEFINE1(close, int, fd)\n{\n\treturn 0;\n}\n");
    assert_eq!(summary(&lexed), "close 1..=4, sys_close 1..=4");
    assert_eq!(names_around(&lexed, 3), ["close"]);
}
