//! Building and running programs. Needs a C compiler.
#![cfg(unix)]

use std::{fs::File, io::Read, process::Command, sync::mpsc, thread, time::Duration};

use firemaze_judge::{Ending, Limits, Program, ProgramError};

/// The orphan holds a pipe open, which therefore ends only if the orphan does.
#[test]
fn a_child_that_forks_and_never_reads_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("alive");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let script = Program::new("sh", ["-c", "exec > $0; sleep 100 &", pipe.to_str().unwrap()]);
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(File::open(pipe).unwrap().read(&mut [0]).unwrap()));
    let mut limits = Limits::default();
    limits.time = Duration::from_secs(60);
    let run = script.run(File::open("/dev/zero").unwrap(), limits).unwrap();
    assert_eq!(run.ending, Ending::Finished);
    assert_eq!(ended.recv_timeout(Duration::from_secs(20)), Ok(0));
}

#[test]
fn a_compile_error_quotes_the_compiler() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("broken.c");
    std::fs::write(&source, "int main() { return oops; }").unwrap();
    let error = Program::compile(&source, folder.path()).unwrap_err();
    assert!(
        matches!(&error, ProgramError::DoesNotCompile(words) if words.contains("oops")),
        "{error}"
    );
}
