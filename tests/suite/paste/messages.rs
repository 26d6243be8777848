use super::{hits, pipe, places};
use crate::sandbox::Sandbox;

const POT: &str = r#"package pot

func boil() error {
	log.Printf("kettle %q is too cold to brew %d cups", name, cups)

	return fmt.Errorf("cannot brew: %w", err)
}

var errDry = errors.New("the reservoir has run completely dry since morning")

func pour() error { return fmt.Errorf("pouring into cup %d: %v", cup, err) }
"#;

#[test]
fn each_languages_format_is_found_with_its_values() {
    let cases = [
        (
            "a.c",
            r#"pr_err("pot %-8s holds only %3.1lf litres\n", a, b);"#,
            "%-8s = tea · %3.1lf = 17",
        ),
        (
            "b.c",
            "printf(\"pot %pOF holds\"\n\" only %\" PRIu64 \" litres\", a, b);",
            "%pOF = tea · %\" PRIu64 = 17",
        ),
        (
            "c.c",
            "warn(\"pot %s \" /* of tea */\n\t\"holds only %zu litres\");",
            "%s = tea · %zu = 17",
        ),
        (
            "a.go",
            "f(\"pot %[2]v holds \" +\n\t\"only %+d litres\")",
            "%[2]v = tea · %+d = 17",
        ),
        (
            "a.rs",
            "panic!(\"pot {name} holds \\\n  only {:>4?} litres\");",
            "{name} = tea · {:>4?} = 17",
        ),
        (
            "a.py",
            "log(f'pot {self.name!r} holds '\n    f\"only {n} litres\")",
            "{self.name!r} = tea · {n} = 17",
        ),
        (
            "b.py",
            "log('pot %(name)s holds only %(n)d litres', pot)",
            "%(name)s = tea · %(n)d = 17",
        ),
        (
            "a.js",
            "fail(`pot ${pot.name} holds only ${size(pot)} litres`);",
            "${pot.name} = tea · ${size(pot)} = 17",
        ),
        (
            "A.java",
            r#"log.warn("pot {} holds only {} litres", a, b);"#,
            "{} = tea · {} = 17",
        ),
        (
            "B.java",
            r#"fail("pot " + name() + " holds only " + n + " litres");"#,
            "name() = tea · n = 17",
        ),
        (
            "a.cc",
            "LOG(ERROR) << \"pot \" << p->name()\n  << \" holds only \" << n << \" litres\";",
            "p->name() = tea · n = 17",
        ),
        (
            "b.cc",
            r#"return Invalid("pot ", name, " holds only ", n, " litres");"#,
            "name = tea · n = 17",
        ),
        (
            "a.sh",
            r#"echo "pot $name holds only ${n} litres""#,
            "$name = tea · ${n} = 17",
        ),
    ];
    for (path, source, note) in cases {
        let sandbox = Sandbox::with(&[(path, source), ("other.c", r#"f("only %d litres");"#)]);
        let hit = &hits(&sandbox, "pot tea holds only 17 litres")[0];
        assert_eq!(
            [&hit["path"], &hit["match"], &hit["note"]],
            [path, "message", note]
        );
    }
}

#[test]
fn a_message_is_found_however_it_was_logged() {
    let sandbox = Sandbox::with(&[("pot.go", POT)]);
    let message = r#"kettle "-a OR (b" is too cold to brew 4 cups"#;
    for text in [
        message.into(),
        format!("E0102 15:04:05.000001 error: {message}\r\n"),
        format!("[    7.001234] pot 0000:00:1f.6: {message}"),
        format!(r#"{{"level":"error","msg":{message:?},"took":3}}"#),
        format!("15:04:05 {}", message.strip_suffix(" 4 cups").unwrap()),
        format!("15:04:05 {}", message.replace("too", "far too")),
    ] {
        assert_eq!(places(&sandbox, "message", &text), ["pot.go:4"], "{text}");
    }
}

#[test]
fn query_syntax_in_a_message_is_text() {
    let sandbox = Sandbox::with(&[("a.c", r#"f("lid %s is NOT shut, see %s");"#)]);
    for values in [["-x", "file:/tmp/a"], ["/a(b/", "-v"], ["op:zz", "\"a"]] {
        let text = format!("error: lid {} is NOT shut, see {}", values[0], values[1]);
        assert_eq!(places(&sandbox, "message", &text), ["a.c:1"], "{text}");
    }
}

#[test]
fn a_wrapped_error_gives_each_link_the_most_specific_first() {
    let sandbox = Sandbox::with(&[("pot.go", POT)]);
    let text =
        "pouring into cup 3: cannot brew: the reservoir has run completely dry since morning";
    assert_eq!(
        places(&sandbox, "message", text),
        ["pot.go:9", "pot.go:11", "pot.go:6"]
    );
}

#[test]
fn the_lines_of_a_log_come_in_order_and_once() {
    let sandbox = Sandbox::with(&[("pot.go", POT)]);
    let log =
        "15:04:05 cannot brew: 1\n15:04:06 cannot brew: 2\n15:04:07 pouring into cup 3: EOF\n";
    assert_eq!(places(&sandbox, "message", log), ["pot.go:6", "pot.go:11"]);
}

#[test]
fn the_format_beats_a_test_that_spells_the_message_out() {
    let message = "kettle \"copper\" is too cold to brew 4 cups";
    let test = format!("package pot\n\nconst want = `{message}`\n");
    let sandbox = Sandbox::with(&[("pot.go", POT), ("a_test.go", &test)]);
    assert_eq!(places(&sandbox, "message", message)[0], "pot.go:4");
}

#[test]
fn what_the_logger_names_settles_a_tie_and_filters_narrow() {
    let sandbox = Sandbox::with(&[
        ("jug.c", r#"jug_log("lid %d is stuck");"#),
        ("urn.c", r#"warn(urn, 2, "lid %d is stuck");"#),
    ]);
    let found = |text| places(&sandbox, "message", text);
    assert_eq!(found("lid 3 is stuck"), ["jug.c:1", "urn.c:1"]);
    assert_eq!(found("[ 1.000001] urn 1-2: lid 3 is stuck")[0], "urn.c:1");
    assert_eq!(
        found("E0102 15:04:05.1 7 urn.c:40] lid 3 is stuck")[0],
        "urn.c:1"
    );
    assert_eq!(found("lid 3 is stuck -file:jug"), ["urn.c:1"]);
}

#[test]
fn a_format_is_found_among_many_files_with_its_words() {
    let sandbox = Sandbox::with(&[("zone/pot.c", r#"f("cannot open the lid of %s");"#)]);
    for n in 0..200 {
        sandbox.write(
            format!("a{n}.c"),
            r#"f("cannot open %s", "of the", "lid");"#,
        );
    }
    assert_eq!(
        places(&sandbox, "message", "cannot open the lid of pot7")[0],
        "zone/pot.c:1"
    );
}

#[test]
fn common_words_are_found_in_a_long_file_behind_many_short_ones() {
    let long = "int filler;\n".repeat(3000) + r#"f("cannot open the lid");"#;
    let sandbox = Sandbox::with(&[("zone/pot.c", &long)]);
    for n in 0..600 {
        sandbox.write(format!("a{n}.c"), r#"f("lid the open cannot");"#);
    }
    assert_eq!(
        places(&sandbox, "message", "cannot open the lid"),
        ["zone/pot.c:3001"]
    );
}

#[test]
fn plain_words_are_a_message_in_a_huge_source_file_and_only_words_in_huge_data() {
    let padding = "\n".repeat(1 << 20);
    let sandbox = Sandbox::with(&[
        ("all.c", &format!("f(\"cannot open the lid\");{padding}")),
        ("api.json", &format!("[\"cannot open the lid\"]{padding}")),
    ]);
    let text = "cannot open the lid";
    assert_eq!(places(&sandbox, "message", text), ["all.c:1"]);
    assert!(
        hits(&sandbox, text)
            .iter()
            .any(|hit| hit["path"] == "api.json")
    );
}

#[test]
fn a_message_beyond_doubt_is_not_followed_by_its_scattered_words() {
    let scattered = "cups 4 brew\n\nto cold\n\ntoo is a kettle\n";
    let sandbox = Sandbox::with(&[("pot.go", POT), ("notes.txt", scattered)]);
    assert_eq!(
        hits(&sandbox, "kettle a is too cold to brew 4 cups").len(),
        1
    );
}

#[test]
fn typed_words_keep_their_own_results() {
    let sandbox = Sandbox::with(&[
        ("a.go", "package a\n\nfunc potIsNotEmpty() {}\n"),
        ("b.go", "package b\n\nvar e = f(\"pot is not %s\")\n"),
        ("c.go", "package c\n\n// Sometimes the pot is not warm.\n"),
    ]);
    assert_eq!(hits(&sandbox, "pot is not empty")[0]["path"], "a.go");
    assert_eq!(places(&sandbox, "message", "pot is not warm"), ["b.go:3"]);
    assert_eq!(places(&sandbox, "exact", "pot is not warm"), ["c.go:3"]);
}

#[test]
fn plain_finds_only_the_very_text() {
    let line = "15:04:05 cannot brew: \"a\"";
    let sandbox = Sandbox::with(&[("pot.go", POT), ("old.log", &format!("start\n{line}\n"))]);
    let found = pipe(&sandbox, &["--plain"], line).json();
    assert_eq!(found.len(), 1);
    assert_eq!(
        [&found[0]["path"], &found[0]["match"]],
        ["old.log", "exact"]
    );
}

#[test]
fn a_message_in_a_script_without_spaces_finds_its_template() {
    let sandbox = Sandbox::with(&[
        (
            "a.py",
            "title = '用户'\nfail(f\"用户{name}不存在\")\nfail(f\"用户{name}已被锁定\")\n",
        ),
        (
            "b.go",
            "fmt.Errorf(\"ファイル%sを開けません：%w\", path, err)\n",
        ),
    ]);
    for (text, expected) in [
        ("用户张三不存在", "a.py:2"),
        ("2031-01-02 15:04:05 ERROR 用户bob已被锁定", "a.py:3"),
        ("ファイル設定.txtを開けません：権限がありません", "b.go:1"),
    ] {
        assert_eq!(places(&sandbox, "message", text)[..1], [expected], "{text}");
    }
    assert_eq!(hits(&sandbox, "用户张三不存在")[0]["note"], "{name} = 张三");
    assert_eq!(places(&sandbox, "message", "已被锁定"), [""; 0]);
}
