//! The safety rules, each on a repository where plain git is seen to break it.
#![cfg(unix)]

use std::fs;
use std::time::SystemTime;

use super::*;

struct Fixture(tempfile::TempDir);

impl Fixture {
    /// `repo/` has two commits of `a.txt`, and an edit to it.
    fn new() -> Fixture {
        let fixture = Fixture(tempfile::tempdir().unwrap());
        fs::create_dir(fixture.path("repo")).unwrap();
        fixture.git(&["init", "-q"]);
        for text in ["one\n", "two\n"] {
            fixture.write("a.txt", text);
            fixture.git(&["add", "."]);
            fixture.git(&["commit", "-qm", text]);
        }
        fixture.write("a.txt", "six\n");
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path("repo").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var("PATH").unwrap());
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
        git.current_dir(self.path("repo")).args(arguments);
        git.output().unwrap();
    }

    /// A shell command that leaves a mark.
    fn trap(&self) -> String {
        format!("touch {}; false", self.path("ran").display())
    }

    fn was_run(&self) -> bool {
        fs::remove_file(self.path("ran")).is_ok()
    }

    /// Runs each kind of command that reads files or objects.
    fn read(&self, name: &str) -> Vec<Result<Vec<u8>, Error>> {
        let cancel = Cancel::default();
        let (repository, _) = Repository::containing(&self.path(name), &cancel).unwrap();
        let head = repository.head(&cancel).unwrap();
        tracked_files(repository.top()).unwrap();
        let commands = [
            repository.diff_tree().options(&["-p"]).id(&head),
            repository.git("diff-index").options(&["-p"]).id(&head),
            repository.git("blame").path("a.txt".as_ref()),
        ];
        commands.map(|command| command.output(&cancel)).into()
    }

    fn listing(&self, name: &str) -> Vec<(PathBuf, SystemTime)> {
        let mut walk = ignore::WalkBuilder::new(self.path(name));
        let entries = walk.standard_filters(false).build().flatten();
        let dated = entries.map(|entry| {
            (
                entry.path().into(),
                entry.metadata().unwrap().modified().unwrap(),
            )
        });
        let mut listing: Vec<_> = dated.collect();
        listing.sort();
        listing
    }
}

#[test]
fn no_program_that_the_repository_names_is_run() {
    for (setting, attributes) in [
        ("core.fsmonitor", ""),
        ("diff.external", ""),
        ("diff.x.command", "* diff=x"),
        ("diff.x.textconv", "* diff=x"),
        ("filter.x.clean", "* filter=x"),
        ("filter.x.process", "* filter=x"),
        ("filter.a=B.c.clean", "* filter=a=B.c"),
    ] {
        let fixture = Fixture::new();
        fixture.write(".gitattributes", attributes);
        fixture.git(&["config", "include.path", "more"]);
        fixture.git(&["config", "-f", ".git/more", setting, &fixture.trap()]);
        fixture.git(&["config", "filter.x.required", "true"]);
        assert!(fixture.read("repo").iter().all(Result::is_ok), "{setting}");
        assert!(!fixture.was_run(), "{setting}");
        fixture.git(&["diff"]);
        assert!(fixture.was_run(), "plain git doesn't run {setting}");
    }
}

#[test]
fn no_filter_of_a_submodule_is_run() {
    let fixture = Fixture::new();
    fixture.git(&["clone", "-q", ".", "inner"]);
    fixture.git(&["add", "inner"]);
    fixture.git(&["commit", "-qm", "Add a submodule"]);
    fixture.git(&["-C", "inner", "config", "filter.y.clean", &fixture.trap()]);
    fixture.write("inner/.gitattributes", "* filter=y");
    fixture.write("inner/a.txt", "ten\n");
    assert!(fixture.read("repo").iter().all(Result::is_ok));
    assert!(!fixture.was_run());
    fixture.git(&["diff"]);
    assert!(fixture.was_run());
}

#[test]
fn nothing_is_written() {
    let fixture = Fixture::new();
    fixture.write("a.txt", "two\n");
    let file = fs::File::open(fixture.path("repo/a.txt")).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let before = fixture.listing("repo");
    assert!(fixture.read("repo").iter().all(Result::is_ok));
    assert_eq!(fixture.listing("repo"), before);
    fixture.git(&["status"]);
    assert_ne!(fixture.listing("repo"), before);
}

#[test]
fn a_partial_clone_does_not_fetch() {
    let fixture = Fixture::new();
    fixture.git(&["config", "uploadpack.allowFilter", "true"]);
    fixture.git(&["clone", "--no-local", "--filter=blob:none", ".", "../part"]);
    let setting = "remote.origin.uploadpack";
    fixture.git(&["-C", "../part", "config", setting, &fixture.trap()]);
    let before = fixture.listing("part");
    assert_eq!(fixture.read("part")[0], Err(Error::NotFetched));
    assert!(!fixture.was_run());
    assert_eq!(fixture.listing("part"), before);
    fixture.git(&["-C", "../part", "show"]);
    assert!(fixture.was_run());
}

#[test]
fn a_revision_is_never_an_option() {
    let fixture = Fixture::new();
    let cancel = Cancel::default();
    let (repository, _) = Repository::containing(&fixture.path("repo"), &cancel).unwrap();
    for revision in ["--all", "--default=HEAD", "-h", "--", "", "^HEAD"] {
        let unknown = Error::UnknownRevision(revision.into());
        assert_eq!(repository.resolve(revision, &cancel), Err(unknown));
    }
    let first = repository.resolve(":/one", &cancel);
    assert_eq!(first, Ok(repository.resolve("HEAD~", &cancel).unwrap()));
}

#[test]
fn tracked_files_are_listed_from_the_folder() {
    let fixture = Fixture::new();
    fixture.write("sub/.ci/run", "");
    fixture.write("sub/new\nline é", "");
    fixture.git(&["add", "."]);
    fixture.write("sub/.env", "");
    let files = tracked_files(&fixture.path("repo/sub")).unwrap();
    assert_eq!(files, [".ci/run", "new\nline é"].map(PathBuf::from));
    let outside = tracked_files(fixture.0.path());
    assert!(matches!(outside, Err(Error::NoRepository(_))));
}
