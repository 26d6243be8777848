//! A scratch tree with a cache and a home folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub struct Sandbox {
    folder: TempDir,
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        // On macOS it lies behind a link, and forage prints paths with links resolved.
        let temporary = std::env::temp_dir().canonicalize().unwrap();
        let sandbox = Sandbox {
            folder: tempfile::tempdir_in(temporary).unwrap(),
        };
        fs::create_dir(sandbox.tree()).unwrap();
        fs::create_dir(sandbox.home()).unwrap();
        sandbox
    }

    pub fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::new();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// The searched folder, where commands start.
    pub fn tree(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.tree().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// The whole environment of a command, so that nothing of the developer's leaks in.
    pub fn environment(&self) -> Vec<(&'static str, PathBuf)> {
        vec![
            ("HOME", self.home()),
            ("FORAGE_CACHE_DIR", self.cache()),
            // Or jumps would lead into the toolchains that the developer has.
            ("GOROOT", self.home()),
            ("VIRTUAL_ENV", self.home()),
            ("SDKROOT", self.home()),
            ("PATH", std::env::var_os("PATH").unwrap_or_default().into()),
        ]
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_forage"));
        command
            .args(arguments)
            .current_dir(self.tree())
            .stdin(Stdio::null());
        command.env_clear().envs(self.environment());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs git in a folder of the tree.
    pub fn git_in(&self, folder: &str, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear()
            .envs(self.environment())
            .current_dir(self.tree().join(folder));
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// Runs after some shell text, which may set limits.
    pub fn run_after(&self, setting: &str, arguments: &[&str]) -> Run {
        let script = format!("{setting}; exec \"$@\"");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_forage")]);
        shell.args(arguments).current_dir(self.tree());
        shell.env_clear().envs(self.environment());
        shell.stdin(Stdio::null()).output().unwrap().into()
    }

    /// Runs with file permissions in force, even for root.
    pub fn run_unprivileged(&self, arguments: &[&str]) -> Run {
        let mut command = self.command(arguments);
        #[cfg(target_os = "linux")]
        // SAFETY: between fork and exec the closure only makes system calls.
        unsafe {
            const OVERRIDE_AND_READ_SEARCH: [libc::c_ulong; 2] = [1, 2];
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                for capability in OVERRIDE_AND_READ_SEARCH {
                    // This fails for any other user, who has neither.
                    libc::prctl(libc::PR_CAPBSET_DROP, capability, 0, 0, 0);
                }
                Ok(())
            });
        }
        command.output().unwrap().into()
    }

    /// The files of all the indexes, sorted.
    pub fn cached_files(&self) -> Vec<PathBuf> {
        let entries = |folder: PathBuf| {
            let entries = fs::read_dir(folder).into_iter().flatten();
            entries.map(|entry| entry.unwrap().path())
        };
        let mut files: Vec<PathBuf> = entries(self.cache()).flat_map(entries).collect();
        files.sort();
        files
    }
}

impl Run {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.text()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        Run {
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
