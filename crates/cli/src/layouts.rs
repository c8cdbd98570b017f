//! How judges and tools name a test and its answers.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use Naming::{Likely, Possible, Sure};

use crate::inputs::unpacked_name;

/// In a pattern, `*` is any text and `#` is a number. The other letters match in either case.
/// `in/` also matches a folder named `input`, and `out/` one named `output`.
pub struct Layout {
    pub input: &'static str,
    /// One of them is what [`answer_name`] gives.
    pub answers: &'static [&'static str],
    pub naming: Naming,
}

/// How likely a file with such a name is to be a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// Only tests are named like this.
    Sure,
    /// Notes and scratch input may be named like this too.
    Likely,
    /// Any file may be named like this, so a test needs an answer file.
    Possible,
}

const fn layout(naming: Naming, input: &'static str, answers: &'static [&'static str]) -> Layout {
    Layout { input, answers, naming }
}

const NUMBER_LAST: Layout = layout(Sure, "*.in.#*", &["*.ans.#*", "*.out.#*"]);

/// A file belongs to the first layout that takes it.
pub const LAYOUTS: &[Layout] = &[
    layout(Sure, "*.in", &["*.ans", "*.out", "#.a"]),
    layout(Sure, "*.inp", &["*.ans", "*.out"]),
    NUMBER_LAST,
    layout(Likely, "input*.txt", &["input*.ans", "output*.txt", "out/input*.txt"]),
    layout(Likely, "in#*.txt", &["in#*.ans", "in#*.out", "out#*.txt", "ans#*.txt", "out/in#*.txt"]),
    layout(Likely, "in_*.txt", &["in_*.ans", "in_*.out", "out_*.txt", "ans_*.txt", "out/in_*.txt"]),
    layout(Likely, "in/*.txt", &["*.ans", "*.out", "out/*.txt"]),
    layout(Likely, "#", &["#.ans", "#.out", "#.a", "out/#"]),
    layout(Possible, "in*.txt", &["in*.ans", "out*.txt"]),
    layout(Possible, "*.txt", &["*.ans"]),
    layout(Possible, "*", &["*.ans", "*.a"]),
];

/// What a test and its answers have in common.
#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    folder: PathBuf,
    /// The parts of the name that the pattern leaves open.
    parts: Vec<Vec<u8>>,
}

impl Key {
    /// With the name in lower case, and the folders `in` and `out` taken as one.
    pub fn loose(&self) -> Self {
        let mut names: Vec<_> =
            self.folder.iter().map(|name| side(name).map_or(name, |_| "in".as_ref())).collect();
        // `solve t --out-dir t/out` answers `t/in/1.txt` in `t/out/in`.
        names.dedup_by(|a, b| a == b && *a == "in");
        let parts = self.parts.iter().map(|part| part.to_ascii_lowercase()).collect();
        Self { folder: names.into_iter().collect(), parts }
    }
}

/// The key of `file`, if it matches `pattern`.
pub fn key(pattern: &str, file: &Path) -> Option<Key> {
    let (wanted_side, pattern) = pattern.split_once('/').unwrap_or(("", pattern));
    let file = unpacked_name(file);
    let parts = wildcards(pattern.as_bytes(), file.file_name()?.as_encoded_bytes())?;
    let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
    let is_on_side = || folder.file_name().and_then(side) == Some(wanted_side);
    let is_in_place = match wanted_side {
        "in" => is_on_side(),
        // Alone, a folder `out` may be where a generator put the tests.
        "out" => is_on_side() && has_inputs_beside(&folder),
        _ => true,
    };
    is_in_place.then_some(Key { folder, parts })
}

fn has_inputs_beside(folder: &Path) -> bool {
    let names = ["in", "input", "In", "Input", "IN", "INPUT"];
    names.iter().any(|name| folder.with_file_name(name).is_dir())
}

fn side(folder_name: &OsStr) -> Option<&'static str> {
    match folder_name.to_ascii_lowercase().to_str()? {
        "in" | "input" => Some("in"),
        "out" | "output" => Some("out"),
        _ => None,
    }
}

/// Whether `file` is known to be no test, whatever layout its name fits. `file` is its path within
/// the folder of tests.
pub fn is_clutter(file: &Path) -> bool {
    let is_under = |folders: &[&str]| file.iter().any(|name| folders.iter().any(|it| name == *it));
    let is_named = |patterns: &[&str]| patterns.iter().any(|it| key(it, file).is_some());
    let is_from_macos = is_under(&["__MACOSX"]) || is_named(&["._*"]);
    let is_from_polygon = is_under(&["validator-tests", "checker-tests"])
        || is_under(&["stresses"]) && is_named(&["#"])
        || is_under(&["statements", "statement-sections"]) && is_named(&["example.#*"]);
    let is_manual = is_named(&["readme.txt", "input_format.txt", "output_format.txt"]);
    is_from_macos || is_from_polygon || is_manual || is_under(&[".git"])
}

/// The name under which `solve --out-dir` writes the answers to `input`.
pub fn answer_name(input: &Path) -> PathBuf {
    let mut name = unpacked_name(input);
    let mut extension = OsString::new();
    // What follows the `.in` of `fire.in.1.2` is kept.
    while key(NUMBER_LAST.input, &name).is_some()
        && let Some(last) = name.extension().filter(|it| !it.eq_ignore_ascii_case("in"))
    {
        extension = [".".as_ref(), last, &extension].into_iter().collect();
        name.set_extension("");
    }
    name.with_extension(["ans".into(), extension].into_iter().collect::<OsString>())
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
