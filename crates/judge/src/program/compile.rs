//! Builds a source file as a judge would.

use std::{ffi::OsStr, fs, path::Path, process::Stdio};

use super::{Program, ProgramError, cannot_start};

pub(super) fn compile(source: &Path, folder: &Path) -> Result<Program, ProgramError> {
    let unreadable = |error| ProgramError::CannotStart { name: source.into(), source: error };
    // An absolute path cannot be taken for an option.
    let source = &fs::canonicalize(source).map_err(unreadable)?;
    let binary = folder.join("solution");
    let native = |compiler: &str, options: &[&str]| {
        let paths = [source.as_os_str(), "-o".as_ref(), binary.as_os_str()];
        build(&Program::new(compiler, paths.into_iter().chain(options.iter().map(OsStr::new))))?;
        Ok(Program::new::<&str>(&binary, []))
    };
    match source.extension().and_then(OsStr::to_str) {
        Some("cpp" | "cc" | "cxx") => native("g++", &["-O2", "-std=gnu++17", "-DONLINE_JUDGE"]),
        Some("c") => native("gcc", &["-O2", "-DONLINE_JUDGE", "-lm"]),
        Some("rs") => native("rustc", &["-O", "--edition=2021", "--crate-name=solution"]),
        Some("java") => java(source, folder),
        Some("py") => {
            let check = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
            build(&Program::new("python3", ["-c".as_ref(), check.as_ref(), source.as_os_str()]))?;
            Ok(Program::new("python3", [source]))
        }
        _ => Ok(Program::new::<&str>(source, [])),
    }
}

/// Judges want `public class Main` whatever the file is called, and `javac` wants them to agree.
fn java(source: &Path, folder: &Path) -> Result<Program, ProgramError> {
    let bytes = fs::read(source)?;
    let (package, class) = main_class(&String::from_utf8_lossy(&bytes));
    let copy = folder.join(&class).with_extension("java");
    fs::write(&copy, &bytes)?;
    build(&Program::new("javac", ["-d".as_ref(), folder, &copy]))?;
    let class = package.map(|name| name + ".").unwrap_or_default() + &class;
    let arguments = ["-Xss64m", "-XX:+UseSerialGC", "-cp"].map(OsStr::new);
    Ok(Program::new("java", arguments.into_iter().chain([folder.as_os_str(), class.as_ref()])))
}

/// The package, if any, and the top-level class that holds `main`.
fn main_class(source: &str) -> (Option<String>, String) {
    let before_main = source.split("void main").next().unwrap_or_default();
    let declared = |keyword: &str| {
        before_main.lines().rev().find_map(|line| {
            let line = line.strip_prefix("public ").unwrap_or(line);
            let name = line.strip_prefix("final ").unwrap_or(line).strip_prefix(keyword)?;
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
            name.trim_start().split(|c| !is_in_name(c)).next().map(str::to_owned)
        })
    };
    (declared("package "), declared("class ").unwrap_or_else(|| "Main".to_owned()))
}

fn build(compiler: &Program) -> Result<(), ProgramError> {
    let mut command = compiler.command();
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| cannot_start(&command, error))?;
    if output.status.success() {
        return Ok(());
    }
    let words = String::from_utf8_lossy(&output.stderr);
    let line = |line: &str| line.replace(|c: char| c.is_control() && c != '\t', "?");
    Err(ProgramError::DoesNotCompile(
        words.lines().take(30).map(line).collect::<Vec<_>>().join("\n"),
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_main_class_is_found_past_helpers_and_with_its_package() {
        let source = "package boj.gold;\nclass Cell {}\npublic class Fire{\n  static class Pair {}\n  void main";
        assert_eq!(super::main_class(source), (Some("boj.gold".to_owned()), "Fire".to_owned()));
        assert_eq!(super::main_class("  class Main { void main"), (None, "Main".to_owned()));
    }
}
