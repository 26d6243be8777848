//! Runs the recipes in docs/integrations.md, as they stand there.

use std::fs;
use std::path::Path;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

const NAME: &str = "it's a $file:1.txt";

/// Starts `program` with the page's recipe in this language as `$RECIPE`.
fn start(language: &str, program: &str) -> (Sandbox, Pty) {
    let sandbox = Sandbox::with(&[(NAME, "first\na Marker\n"), ("other.txt", "other\n")]);
    let page = include_str!("../../docs/integrations.md");
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    let recipe = sandbox.home().join(format!("recipe.{language}"));
    fs::write(&recipe, rest.split_once("```").unwrap().0).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_forage")).parent().unwrap();
    let script = format!("export PATH={folder:?}:$PATH RECIPE={recipe:?}; {program}");
    let pty = Pty::run(&sandbox, &script);
    (sandbox, pty)
}

fn check_shell(language: &str, program: &str) {
    let (_sandbox, mut pty) = start(language, &format!("exec {program}"));
    pty.send("source $RECIPE; printf '%s-%s\\n' is ready\r")
        .expect("is-ready");
    pty.send("printf '[%s]' \x18f").expect("Type to search");
    pty.send("marker").expect("a Marker").send("\r");
    pty.until("the shell", |pty| !pty.screen().alternate_screen());
    pty.expect("1.txt")
        .send("end\r")
        .expect(&format!("[{NAME}][end]"));
}

fn check_editor(language: &str, program: &str) {
    let (_sandbox, mut pty) = start(language, &format!("exec {program} -S $RECIPE"));
    pty.expect("~").send(":silent grep marker\r");
    pty.send(":redraw! | echo line('.') . '/' . col('.') . '/' . getline('.')\r");
    pty.expect("2/3/a Marker");
}

#[test]
fn bash() {
    check_shell("bash", "bash --norc");
}

#[test]
#[ignore = "needs zsh"]
fn zsh() {
    check_shell("zsh", "zsh -f");
}

#[test]
#[ignore = "needs fish"]
fn fish() {
    check_shell("fish", "fish");
}

#[test]
#[ignore = "needs Vim"]
fn vim() {
    check_editor("vim", "vim --clean");
}

#[test]
#[ignore = "needs Neovim"]
fn neovim() {
    check_editor("lua", "nvim --clean");
}

#[test]
fn locations_on_a_terminal_are_links() {
    let (sandbox, mut pty) = start("bash", "forage search marker");
    pty.finish();
    let tree = sandbox.tree().canonicalize().unwrap();
    let link = format!(
        "\x1b]8;;file://{}/it%27s%20a%20%24file%3A1.txt\x1b\\",
        tree.display()
    );
    assert!(String::from_utf8_lossy(&pty.output).contains(&link));
}
