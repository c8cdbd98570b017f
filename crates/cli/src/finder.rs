//! Finds the tests in a folder, and their answer files.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use firemaze_core::Reader;
use walkdir::{DirEntry, WalkDir};

use crate::{
    inputs::Source,
    layouts::{Key, LAYOUTS, Layout, Naming, is_clutter, key},
    messages::{count, note, shown},
};

pub struct Folder {
    /// In name order, each with all its answer files.
    pub tests: Vec<(Source, Vec<PathBuf>)>,
    /// The answer files that have no test.
    pub lone_answers: Vec<PathBuf>,
    /// How many other files there are.
    pub skipped: u64,
}

/// Replaces each folder by the tests under it.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if !path.is_dir() {
            sources.push(Source::new(path));
            continue;
        }
        let folder = find(path)?;
        let skipped = folder.skipped + folder.lone_answers.len() as u64;
        if skipped > 0 {
            let files = count(skipped, "file");
            note(format_args!("{}: skipped {files} not taken for tests", shown(path)));
        }
        sources.extend(folder.tests.into_iter().map(|(source, _)| source));
    }
    Ok(sources)
}

/// Fails if there are no tests.
pub fn find(folder: &Path) -> Result<Folder> {
    let mut all = files_under(folder);
    all.retain(|file| !is_clutter(file.strip_prefix(folder).unwrap_or(file)));
    // Opening a named pipe would wait for ever. A broken link is kept, to be reported.
    let is_usable = |file: &&Path| (file.is_file() || !file.exists()) && !is_compiled_program(file);
    let mut left: BTreeSet<&Path> = all.iter().map(PathBuf::as_path).filter(is_usable).collect();
    let unlisted = all.iter().filter(|file| file.is_dir());
    let mut tests: BTreeMap<&Path, Vec<&Path>> = unlisted.map(|it| (&**it, Vec::new())).collect();
    let mut sure_folders = BTreeSet::new();
    // A file with such a name that no test takes has lost its input.
    let mut answer_patterns = vec!["output*.txt"];
    for layout in LAYOUTS {
        let tests_before = tests.len();
        for (input, answers) in matches(layout, &left) {
            if !is_test(input, layout.naming, !answers.is_empty(), &sure_folders) {
                continue;
            }
            if layout.naming == Naming::Sure {
                sure_folders.extend(input.parent());
            }
            for file in answers.iter().chain([&input]) {
                left.remove(file);
            }
            tests.insert(input, answers);
        }
        // Beside `1.in`, an `out_mine.txt` is scratch. Beside `in_max.txt`, it is an answer.
        if layout.naming == Naming::Sure
            || layout.naming == Naming::Likely && tests.len() > tests_before
        {
            answer_patterns.extend(layout.answers);
        }
    }
    ensure!(!tests.is_empty(), "{} has no tests named like 1.in, input1.txt or 01", shown(folder));

    let lone_answers: Vec<_> =
        left.into_iter().filter(|file| is_answer(file, &answer_patterns)).collect();
    let taken: BTreeSet<_> = tests.values().flatten().chain(tests.keys()).collect();
    let owned = |files: &[&Path]| files.iter().map(|&file| file.to_owned()).collect();
    Ok(Folder {
        skipped: (all.len() - taken.len() - lone_answers.len()) as u64,
        lone_answers: owned(&lone_answers),
        tests: tests
            .iter()
            .map(|(input, answers)| (Source::under(folder, input), owned(answers)))
            .collect(),
    })
}

/// The inputs among `files` that are named in this layout, each with its answer files.
fn matches<'f>(layout: &Layout, files: &BTreeSet<&'f Path>) -> Vec<(&'f Path, Vec<&'f Path>)> {
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    let mut by_key = HashMap::<Key, Vec<usize>>::new();
    let mut by_loose_key = HashMap::<Key, Vec<usize>>::new();
    for &file in files {
        // Answers go first: in a folder `out`, one may have the very name of its input.
        if let Some(key) = layout.answers.iter().find_map(|pattern| key(pattern, file)) {
            answers.push((file, key));
        } else if let Some(key) = key(layout.input, file) {
            by_loose_key.entry(key.loose()).or_default().push(inputs.len());
            by_key.entry(key).or_default().push(inputs.len());
            inputs.push((file, Vec::new()));
        }
    }
    for (file, key) in answers {
        // A guess between two inputs could call a right answer wrong.
        let only_loose_match = || by_loose_key.get(&key.loose()).filter(|found| found.len() == 1);
        for &index in by_key.get(&key).or_else(only_loose_match).into_iter().flatten() {
            inputs[index].1.push(file);
        }
    }
    inputs
}

/// `sure_folders` hold tests with sure names. If there are any, another name may be no test.
fn is_test(file: &Path, naming: Naming, is_answered: bool, sure_folders: &BTreeSet<&Path>) -> bool {
    let is_credible = || sure_folders.is_empty() || !holds_notes(file);
    let is_scratch = || {
        key("input.txt", file).is_some()
            && file.parent().is_some_and(|it| sure_folders.contains(it))
    };
    match naming {
        Naming::Sure => true,
        Naming::Likely => is_answered || !is_scratch() && is_credible(),
        Naming::Possible => is_answered && is_credible(),
    }
}

fn is_answer(file: &Path, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| key(pattern, file).is_some()) && !file.ends_with("a.out")
}

/// A file that is unreadable or starts with a number may be a broken test. It must get an error.
fn holds_notes(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = Source::new(file).open_text().map(|text| text.take(1 << 16).read_to_end(&mut start));
    matches!(read, Ok(Ok(_)))
        && !start.trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
        && Reader::for_all_cases(&start, None).is_err()
}

/// A compiler's `a.out` is not the answer to `a.in`, and a solution named `4179` is no test.
fn is_compiled_program(file: &Path) -> bool {
    let mut magic = [0; 4];
    (file.ends_with("a.out") || file.extension().is_none())
        && File::open(file).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// In name order. A folder that cannot be listed is kept too, so that it gets an error of its own.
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
