//! A whole bug report is a question, and what it quotes is evidence.

use super::{hits, pipe};
use crate::sandbox::Sandbox;

const TRACE: &str = "Traceback (most recent call last):
  File \"/srv/cafe/main.py\", line 2, in serve
    log_order(order)
  File \"/srv/cafe/log.py\", line 2, in log_order
    print(order.total)
ValueError: no total
";

fn cafe() -> Sandbox {
    Sandbox::with(&[
        ("cafe/main.py", "def serve(order):\n    log_order(order)\n"),
        (
            "cafe/log.py",
            "def log_order(order):\n    print(order.total)\n",
        ),
        (
            "cafe/discount.py",
            "def apply_loyalty_discount(order, card):\n    \"\"\"Takes the stamps of a loyalty card off the price.\"\"\"\n    order.total -= card.stamps\n",
        ),
        (
            "cafe/menu.py",
            "def sort_drinks(menu):\n    return sorted(menu)\n",
        ),
        (
            "cafe/receipt.py",
            "def sort_lines(receipt):\n    return sorted(receipt)\n",
        ),
    ])
}

fn best(sandbox: &Sandbox, text: &str) -> (String, String) {
    let hit = &pipe(sandbox, &[], text).json()[0];
    let field = |name: &str| hit[name].as_str().unwrap().to_owned();
    (field("path"), field("match"))
}

#[test]
fn the_whole_report_finds_what_its_title_finds() {
    let sandbox = cafe();
    let title = "Loyalty discount is applied twice for a card";
    let report = format!(
        "{title}\nI think that apply_loyalty_discount counts the stamps again, and then it fails:\n{TRACE}"
    );
    for text in [title, &report, &report.replace('\n', "\r\n")] {
        assert_eq!(
            best(&sandbox, text),
            ("cafe/discount.py".into(), "question".into())
        );
    }
}

#[test]
fn a_bare_trace_still_leads_to_its_frames() {
    assert!(
        hits(&cafe(), TRACE)
            .iter()
            .all(|hit| hit["match"] == "location")
    );
}

#[test]
fn a_path_or_a_module_in_the_body_decides_between_equals() {
    let sandbox = cafe();
    for (named, path) in [
        ("cafe/menu.py", "cafe/menu.py"),
        ("cafe.receipt", "cafe/receipt.py"),
    ] {
        let report = format!(
            "Things are sorted the wrong way\nI think that the problem is somewhere in {named}, but I did not look."
        );
        assert_eq!(best(&sandbox, &report).0, path);
    }
}

#[test]
fn a_report_may_be_far_longer_than_a_query() {
    let chatter: String = (0..4000)
        .map(|day| format!("We saw it again on day{day} of the trial.\n"))
        .collect();
    let report = format!("Loyalty discount is applied twice\n{chatter}");
    assert_eq!(best(&cafe(), &report).0, "cafe/discount.py");
}
