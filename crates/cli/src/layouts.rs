//! How judges and tools name a test and its answers.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use crate::inputs::unpacked_name;

/// In a pattern, `*` is any text and `#` is a number. Letter case does not matter.
/// `in/` also matches a folder named `input`, and `out/` one named `output`.
pub struct Layout {
    pub input: &'static str,
    /// One of them is what [`answer_name`] gives.
    pub answers: &'static [&'static str],
    pub counts: Counts,
}

/// When a file that matches counts as a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counts {
    Always,
    /// If some such file has an answer file, or no earlier layout has found a test. Beside `1.in`,
    /// `input.txt` is usually scrap, and `4179` is a compiled solution.
    UnlessScrap,
    /// If it has an answer file.
    WithAnswer,
}

const fn layout(input: &'static str, answers: &'static [&'static str], counts: Counts) -> Layout {
    Layout { input, answers, counts }
}

const NUMBER_LAST: Layout = layout("*.in.#*", &["*.ans.#*", "*.out.#*"], Counts::Always);

/// A file belongs to the first layout that takes it.
pub const LAYOUTS: &[Layout] = &[
    layout("*.in", &["*.ans", "*.out"], Counts::Always),
    layout("*.inp", &["*.ans", "*.out"], Counts::Always),
    NUMBER_LAST,
    layout("input#.txt", &["input#.ans", "output#.txt"], Counts::Always),
    layout("in#.txt", &["in#.ans", "out#.txt"], Counts::Always),
    layout("in/#.txt", &["#.ans", "#.out", "out/#.txt"], Counts::Always),
    layout("input*.txt", &["input*.ans", "output*.txt"], Counts::UnlessScrap),
    layout("in*.txt", &["in*.ans", "out*.txt"], Counts::WithAnswer),
    layout("in/*.txt", &["*.ans", "*.out", "out/*.txt"], Counts::UnlessScrap),
    layout("#", &["#.ans", "#.a"], Counts::UnlessScrap),
    layout("*", &["*.ans", "*.a"], Counts::WithAnswer),
];

/// What macOS adds to an archive, and the samples in the statement of a Polygon package.
const NO_TESTS: [&str; 3] = ["._*", "example.#", "example.#.a"];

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

/// Whether a file, given by its path within a folder of tests, is neither a test nor an answer.
pub fn is_clutter(file: &Path) -> bool {
    file.iter().any(|name| name == "__MACOSX") || NO_TESTS.iter().any(|it| key(it, file).is_some())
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
