//! History, on small repositories that the real git makes.

mod blame;
mod browser;
mod changed;
mod left_out;
mod repositories;
mod review;
mod revision;
mod safety;
mod search;

use std::process::Command;

use serde_json::Value;

use crate::sandbox::Sandbox;

impl Sandbox {
    pub fn repository() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox
    }

    /// What it prints, without the last newline.
    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(self.environment());
        git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]);
        let output = git
            .current_dir(self.tree())
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8_lossy(&output.stdout).trim_end().into()
    }

    /// Writes the files and commits all that has changed. Returns the commit.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        self.commit_with(&["-m", message], files)
    }

    fn commit_with(&self, options: &[&str], files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, text)| self.write(path, text));
        self.git(&["add", "-A"]);
        self.git(&[&["commit", "-q", "--allow-empty"], options].concat());
        self.git(&["rev-parse", "HEAD"])
    }

    /// Each result as `path:line`, and then its commit's subject if it has one.
    fn found(&self, arguments: &[&str]) -> Vec<String> {
        let run = self.run(&[&["search", "--json", "-n", "100"], arguments].concat());
        assert_ne!(run.status, Some(2), "{arguments:?}: {}", run.stderr);
        let row = |hit: &Value| {
            let (path, subject) = (
                hit["path"].as_str().unwrap(),
                hit["commit"]["subject"].as_str(),
            );
            let row = format!("{path}:{} {}", hit["line"], subject.unwrap_or_default());
            row.trim_end().to_owned()
        };
        run.json().iter().map(row).collect()
    }

    fn explained(&self, place: &str) -> Value {
        let run = self.run(&["explain", "--json", place]);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        run.json().remove(0)
    }

    /// The one line with which a search fails.
    fn refusal(&self, arguments: &[&str]) -> String {
        let run = self.run(&[&["search"], arguments].concat());
        assert_eq!(
            (run.status, run.stderr.lines().count()),
            (Some(2), 1),
            "{run:?}"
        );
        run.stderr
    }
}

/// `boilWater` comes, is renamed `heatWater`, and its file moves.
pub fn kitchen() -> (Sandbox, [String; 3]) {
    let sandbox = Sandbox::repository();
    let kettle = |name| {
        let filler: String = (1..=9).map(|n| format!("var cup{n} = {n}\n")).collect();
        format!("package kitchen\n{filler}\nfunc {name}() {{\n\tpour()\n}}\n")
    };
    let first = sandbox.commit_with(
        &[
            "-m",
            "Add a kettle\n\nTea needs hot water.",
            "--date=2020-03-01T23:30:00-05:00",
        ],
        &[
            ("pot.go", &kettle("boilWater")),
            ("docs/tea.md", "Steep it.\n"),
        ],
    );
    let second = sandbox.commit_with(
        &[
            "-m",
            "Stop short of boiling",
            "--date=2022-06-01T12:00:00Z",
            "--author=Grace <gh@navy.example>",
        ],
        &[("pot.go", &kettle("heatWater"))],
    );
    sandbox.git(&["mv", "pot.go", "kettle.go"]);
    let third = sandbox.commit("Call it a kettle", &[("docs/tea.md", "Steep it well.\n")]);
    (sandbox, [first, second, third])
}
