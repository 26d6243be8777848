//! A real Zoekt server on the loopback address.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::sandbox::Sandbox;

pub struct Zoekt {
    pub url: String,
    pub name: String,
    server: Child,
    _index: TempDir,
}

impl Zoekt {
    /// Serves these folders of the sandbox's tree, each as a repository.
    pub fn serve(sandbox: &Sandbox, repositories: &[&str], flags: &[&str]) -> Zoekt {
        Zoekt::serve_indexed(
            sandbox,
            &[&[&["zoekt-index"], flags, repositories].concat()],
        )
    }

    /// Serves what these indexers write, each given with its arguments.
    pub fn serve_indexed(sandbox: &Sandbox, commands: &[&[&str]]) -> Zoekt {
        const MISSING: &str = "Zoekt must be on the PATH; see scripts/install-zoekt";
        let index = tempfile::tempdir().unwrap();
        for command in commands {
            let mut indexer = Command::new(command[0]);
            indexer.arg("-index").arg(index.path()).args(&command[1..]);
            let indexed = indexer.current_dir(sandbox.tree()).output().expect(MISSING);
            assert!(indexed.status.success(), "{indexed:?}");
        }

        let spare = TcpListener::bind("127.0.0.1:0").unwrap();
        let name = spare.local_addr().unwrap().to_string();
        drop(spare);
        let mut server = Command::new("zoekt-webserver");
        server.args(["-rpc", "-listen", &name, "-index"]);
        let zoekt = Zoekt {
            server: (server.arg(index.path()).stderr(Stdio::null()).spawn()).expect(MISSING),
            url: format!("http://{name}"),
            name,
            _index: index,
        };
        let probe = ["search", "file:nothing-by-this-name", &zoekt.url];
        wait_until(|| sandbox.run(&probe).status == Some(1));
        zoekt
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.server), signal).unwrap();
    }
}

impl Drop for Zoekt {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        std::thread::sleep(Duration::from_millis(50));
    }
}
