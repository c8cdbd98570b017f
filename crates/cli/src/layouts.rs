//! How judges and tools name a test and its answers.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use crate::inputs::unpacked_name;

/// In a pattern, `*` is any text and `#` is a number. The other letters match in either case.
/// `in/` also matches a folder named `input`, and `out/` one named `output`.
pub struct Layout {
    pub input: &'static str,
    /// One of them is what [`answer_name`] gives.
    pub answers: &'static [&'static str],
    /// Whether a file that matches is a test only if it has an answer file.
    pub needs_answer: bool,
}

const fn always(input: &'static str, answers: &'static [&'static str]) -> Layout {
    Layout { input, answers, needs_answer: false }
}

const fn if_answered(input: &'static str, answers: &'static [&'static str]) -> Layout {
    Layout { input, answers, needs_answer: true }
}

const NUMBER_LAST: Layout = always("*.in.#*", &["*.ans.#*", "*.out.#*"]);

/// A file belongs to the first layout that takes it.
pub const LAYOUTS: &[Layout] = &[
    always("*.in", &["*.ans", "*.out", "#.a"]),
    always("*.inp", &["*.ans", "*.out"]),
    NUMBER_LAST,
    always("input*.txt", &["input*.ans", "output*.txt", "out/input*.txt"]),
    always("in#.txt", &["in#.ans", "out#.txt", "ans#.txt", "out/in#.txt"]),
    always("in_#.txt", &["in_#.ans", "out_#.txt", "ans_#.txt", "out/in_#.txt"]),
    always("in/*.txt", &["*.ans", "*.out", "out/*.txt"]),
    always("#", &["#.ans", "#.out", "#.a", "out/#"]),
    if_answered("in*.txt", &["in*.ans", "out*.txt"]),
    if_answered("*.txt", &["*.ans"]),
    if_answered("*", &["*.ans", "*.a"]),
];

/// A test and its answers have the same key. It is their folder, with `in` and `out` taken as one,
/// and the parts of the name that the pattern leaves open.
pub type Key = (PathBuf, Vec<Vec<u8>>);

/// The key of `file`, if it matches `pattern`.
pub fn key(pattern: &str, file: &Path) -> Option<Key> {
    let (wanted_side, pattern) = pattern.split_once('/').unwrap_or(("", pattern));
    let file = unpacked_name(file);
    let parts = wildcards(pattern.as_bytes(), file.file_name()?.as_encoded_bytes())?;
    let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
    let side = match folder.file_name().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("in" | "input") => "in",
        Some("out" | "output") => "out",
        _ => return wanted_side.is_empty().then_some((folder, parts)),
    };
    [side, ""].contains(&wanted_side).then(|| (folder.with_file_name("in"), parts))
}

/// Whether `file` is a README, one that macOS adds to an archive, or in a Polygon package a sample of the
/// statement or a test of the validator or checker. `file` is its path within the folder of tests.
pub fn is_clutter(file: &Path) -> bool {
    let is_under = |folders: &[&str]| file.iter().any(|name| folders.iter().any(|it| name == *it));
    is_under(&["__MACOSX", "validator-tests", "checker-tests"])
        || ["._*", "readme.txt"].iter().any(|it| key(it, file).is_some())
        || is_under(&["statements", "statement-sections"]) && key("example.#*", file).is_some()
}

/// The name under which `solve --out-dir` writes the answers to `input`.
pub fn answer_name(input: &Path) -> PathBuf {
    let input = unpacked_name(input);
    match input.extension().filter(|_| key(NUMBER_LAST.input, &input).is_some()) {
        Some(number) => {
            let mut extension = OsString::from("ans.");
            extension.push(number);
            input.with_extension("").with_extension(extension)
        }
        None => input.with_extension("ans"),
    }
}

/// What each `*` and `#` of `pattern` stands for in `name`.
fn wildcards(pattern: &[u8], name: &[u8]) -> Option<Vec<Vec<u8>>> {
    let Some((first, rest)) = pattern.split_first() else { return name.is_empty().then(Vec::new) };
    let lens = match first {
        b'*' => 0..=name.len(),
        b'#' => 1..=name.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        _ if name.first()?.eq_ignore_ascii_case(first) => return wildcards(rest, &name[1..]),
        _ => return None,
    };
    lens.rev().find_map(|len| {
        let mut parts = wildcards(rest, &name[len..])?;
        parts.insert(0, name[..len].to_vec());
        Some(parts)
    })
}
