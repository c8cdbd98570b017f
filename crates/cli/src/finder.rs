//! Finds the tests in a folder, and their answer files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::{
    inputs::{Source, unpacked_name},
    messages::{count, note, shown},
};

/// Which ways of naming tests count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Any,
    /// Where there are `.in` files, an `input.txt` beside them is more likely someone's scrap.
    PreferIn,
}

pub struct Tests {
    /// In name order, each with its answer file.
    pub pairs: Vec<(Source, Option<PathBuf>)>,
    pub lone_answers: Vec<PathBuf>,
    pub skipped: u64,
}

/// Replaces each folder by the tests under it.
pub fn expand(paths: &[PathBuf], names: Names) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if !path.is_dir() {
            sources.push(Source::new(path));
            continue;
        }
        let tests = find(path, names);
        ensure!(
            !tests.pairs.is_empty(),
            "{} has no tests named like 1.in, input1.txt or 01",
            shown(path)
        );
        let skipped = tests.skipped + tests.lone_answers.len() as u64;
        if skipped > 0 {
            note(format_args!(
                "{}: skipped {} not taken for tests",
                shown(path),
                count(skipped, "file")
            ));
        }
        sources.extend(tests.pairs.into_iter().map(|(source, _)| source));
    }
    Ok(sources)
}

pub fn find(folder: &Path, names: Names) -> Tests {
    let all = files_under(folder);
    // Opening a named pipe would wait for ever.
    let files: Vec<&Path> = all
        .iter()
        .map(|it| &**it)
        .filter(|it| it.is_file() || it.is_dir() || !it.exists())
        .collect();
    let known: HashSet<&Path> = files.iter().copied().collect();
    let is_only_in = names == Names::PreferIn && files.iter().any(|file| has_extension(file, "in"));
    let (mut pairs, mut taken) = (Vec::new(), HashSet::new());
    for &file in &files {
        let answers = answer_names(&unpacked_name(file));
        let mut answers =
            answers.iter().flat_map(|name| ["", ".gz", ".zst"].map(|end| with_end(name, end)));
        let answer = answers.find_map(|name| known.get(&*name).copied());
        let name = lower_case_name(file);
        let is_named_otherwise = is_txt(file, "input")
            || name.bytes().all(|byte| byte.is_ascii_digit())
            || answer.is_some();
        if file.is_dir() || has_extension(file, "in") || is_named_otherwise && !is_only_in {
            taken.extend([file].into_iter().chain(answer));
            pairs.push((Source::under(folder, file), answer.map(Path::to_owned)));
        }
    }
    let is_answer = |file: &Path| {
        let is_named_so =
            ["ans", "out", "a"].iter().any(|it| has_extension(file, it)) || is_txt(file, "output");
        let is_second =
            ["in", "IN"].iter().any(|it| taken.contains(&*unpacked_name(file).with_extension(it)));
        is_named_so && !is_second && !file.ends_with("a.out")
    };
    let lone_answers: Vec<_> = files
        .iter()
        .filter(|&&it| !taken.contains(it) && is_answer(it))
        .map(|&it| it.to_owned())
        .collect();
    Tests { skipped: (all.len() - taken.len() - lone_answers.len()) as u64, pairs, lone_answers }
}

/// What the answers to the test `input` may be called.
fn answer_names(input: &Path) -> Vec<PathBuf> {
    if has_extension(input, "in") {
        return ["ans", "out", "ANS", "OUT"].map(|it| input.with_extension(it)).to_vec();
    }
    if !is_txt(input, "input") {
        return input
            .extension()
            .is_none()
            .then(|| input.with_extension("a"))
            .into_iter()
            .collect();
    }
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let rest = name.get("input".len()..).unwrap_or_default();
    let beside =
        ["output", "Output", "OUTPUT"].map(|it| input.with_file_name(format!("{it}{rest}")));
    let apart = input
        .parent()
        .filter(|it| it.ends_with("input"))
        .map(|it| it.with_file_name("output").join(format!("output{rest}")));
    beside.into_iter().chain(apart).collect()
}

fn with_end(path: &Path, end: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(end);
    name.into()
}

fn lower_case_name(path: &Path) -> String {
    unpacked_name(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    unpacked_name(path).extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn is_txt(path: &Path, start: &str) -> bool {
    has_extension(path, "txt") && lower_case_name(path).starts_with(start)
}

/// In name order. What cannot be listed is kept, to fail when its turn comes and stop no other file.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let file = |entry: walkdir::Result<DirEntry>| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.into_path()),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => Some(error.path().unwrap_or(folder).to_owned()),
    };
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_map(file)
        .collect()
}
