//! A filter finds what the outline does, and says so where it can't work.

use super::{files, hits};
use crate::sandbox::Sandbox;

#[test]
fn a_quoted_name_is_a_definition() {
    let sandbox = Sandbox::with(&[
        ("a.tf", "output \"kettle\" {\n}\n"),
        ("b.php", "<?php\ndefine('kettle', 1);\n"),
        ("c.sql", "create table \"kettle\" (id int);\n"),
        ("d.py", "print('kettle')\n"),
    ]);
    for query in ["def:kettle", "sym:kettle", "def:kettle in:string"] {
        assert_eq!(
            files(&sandbox, query),
            ["a.tf", "b.php", "c.sql"],
            "{query}"
        );
    }
}

#[test]
fn a_filter_names_the_languages_that_it_cannot_judge() {
    let sandbox = Sandbox::with(&[
        ("a.swift", "while a {\n  pour()\n}\nlet LIMIT = 7\n"),
        ("b.py", "while a:\n    pour()\n"),
        ("c.md", "pour\n"),
        ("d.lua", "stir()\n"),
    ]);
    for (arguments, note) in [
        (&["pour in:loop"][..], "matches in swift\n"),
        (&["pour -in:cond"], "matches in swift\n"),
        (&["--all", "pour in:loop"], "matches in swift\n"),
        (&["value:7"], "knows only Go"),
    ] {
        let said = sandbox.run(&[&["search"], arguments].concat()).stderr;
        assert_eq!(said.matches(note).count(), 1, "{arguments:?}: {said}");
    }
    assert_eq!(files(&sandbox, "pour in:loop -lang:swift"), ["b.py"]);
}

#[test]
fn a_name_is_found_however_its_call_was_written() {
    let sandbox = Sandbox::with(&[(
        "pot.rb",
        "class Pot\n  def full?\n  end\n  def pour(cup)\n  end\nend\n",
    )]);
    for (query, line) in [
        ("$pot?->pour()", 4),
        ("pot&.pour", 4),
        ("pot!!.pour(cup)", 4),
        ("pot!.pour()", 4),
        ("pot:pour()", 4),
        ("shelf.pot(1).pour(a->b)", 4),
        ("Pot<Tea>::pour", 4),
        ("tea.(*Pot).pour", 4),
        ("Pot.pour/1", 4),
        ("Pot#full?", 2),
        ("pot.full?()", 2),
    ] {
        let hits = hits(&sandbox, query);
        assert_eq!(
            hits.first().map(|hit| &hit["line"]),
            Some(&line.into()),
            "{query}"
        );
    }
}
