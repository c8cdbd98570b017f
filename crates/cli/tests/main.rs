//! The program, run as users run it.
#![cfg(unix)]

mod audit;
mod class;
mod faults;
mod folders;
mod machine;
mod manual;
mod solve;
mod stress;
mod tools;

use std::{fs, path::Path, process::Command};

use snapbox::assert_data_eq;
use tempfile::TempDir;

const FIREMAZE: &str = env!("CARGO_BIN_EXE_firemaze");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A scratch folder that holds `datasets`, with a shell that knows `firemaze`.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["datasets", "benches"] {
            std::os::unix::fs::symlink(Path::new(ROOT).join(name), folder.path().join(name))
                .unwrap();
        }
        Self(folder)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, contents))
            .unwrap();
    }

    /// The exit code, and both output streams as one.
    fn run(&self, script: &str) -> (i32, String) {
        let tools = Path::new(FIREMAZE).parent().unwrap().display();
        let output = Command::new("bash")
            .args(["-o", "pipefail", "-c", &format!("exec 2>&1\n{script}")])
            .env("PATH", format!("{tools}:{}", std::env::var("PATH").unwrap()))
            .env_remove("CLICOLOR_FORCE")
            .current_dir(self.0.path())
            .output()
            .unwrap();
        (output.status.code().unwrap_or(-1), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// In `output`, `[..]` stands for any text within a line and `...` for any lines.
    #[track_caller]
    fn expect(&self, script: &str, code: i32, output: &str) {
        let (actual_code, actual) = self.run(script);
        assert_data_eq!(&actual, output);
        assert_eq!(actual_code, code, "{script}\n{actual}");
    }
}
