//! Finds the submissions in the folders that a course system exports.

use std::{
    collections::HashSet,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, ensure};
use firemaze_judge::{Language, Program};

use crate::finder;

/// Folders that tools fill with sources which no student wrote. Hidden ones count too.
const CLUTTER: [&str; 4] = ["__MACOSX", "CMakeFiles", "node_modules", "site-packages"];

pub struct Roster {
    /// In the order in which they were named.
    pub submissions: Vec<Submission>,
    pub skipped: Vec<PathBuf>,
    /// The innermost folder that holds all that was named.
    root: PathBuf,
}

pub struct Submission {
    pub path: PathBuf,
    /// Its path within the class.
    pub name: PathBuf,
    /// Where its report goes, within the folder of `--save`.
    pub folder: PathBuf,
}

impl Roster {
    pub fn find(named: &[PathBuf], out: Option<&Path>) -> Result<Self> {
        let first = named[0].ancestors().skip(usize::from(!named[0].is_dir()));
        let root = first.into_iter().find(|root| named.iter().all(|path| path.starts_with(root)));
        let root = root.unwrap_or(Path::new("")).to_owned();
        let mut roster = Self { submissions: Vec::new(), skipped: Vec::new(), root };
        let mut taken = HashSet::new();
        for path in named {
            let is_folder = path.is_dir();
            let files = if is_folder { finder::files_under(path) } else { vec![path.clone()] };
            let ours = out.and_then(|out| inside(path, out));
            for file in files {
                let name = file.strip_prefix(&roster.root).unwrap_or(&file).to_owned();
                let is_source =
                    Language::of(&file).next().is_some() && (file.is_file() || !file.exists());
                // A shell's `*` names notes and tests too.
                let is_command = !is_folder && (!file.is_file() || Program::is_executable(&file));
                if (is_source || is_command) && !(is_folder && roster.is_clutter(&file)) {
                    let folder = unused_folder(&name, &mut taken);
                    roster.submissions.push(Submission { path: file, name, folder });
                } else if ours.as_ref().is_none_or(|ours| !file.starts_with(ours)) {
                    roster.skipped.push(file);
                }
            }
        }
        ensure!(
            !roster.submissions.is_empty(),
            "no source in a known language was found; `firemaze stress --help` lists them"
        );
        Ok(roster)
    }

    /// The skipped files that may be somebody's work, by their paths within the class.
    pub fn strays(&self) -> impl Iterator<Item = &Path> {
        let strays = self.skipped.iter().filter(|file| !self.is_clutter(file));
        strays.map(|file| file.strip_prefix(&self.root).unwrap_or(file))
    }

    fn is_clutter(&self, file: &Path) -> bool {
        parts(file.strip_prefix(&self.root).unwrap_or(file)).iter().any(|part| {
            part.as_encoded_bytes().starts_with(b".") || CLUTTER.iter().any(|name| part == *name)
        })
    }
}

/// The path by which a walk of `folder` comes to `other`, if it lies below.
fn inside(folder: &Path, other: &Path) -> Option<PathBuf> {
    let (real, other) = (folder.canonicalize().ok()?, other.canonicalize().ok()?);
    (other != real).then_some(folder.join(other.strip_prefix(real).ok()?))
}

/// Without a root, `.` or `..`.
fn parts(path: &Path) -> PathBuf {
    path.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

/// The name itself, unless it is taken, even on a disk that ignores letter case.
fn unused_folder(name: &Path, taken: &mut HashSet<String>) -> PathBuf {
    let name = parts(name);
    let mut number = 1;
    loop {
        let mut first = name.iter().next().unwrap_or("solution".as_ref()).to_owned();
        if number > 1 {
            first.push(format!("-{number}"));
        }
        let is_ours = [super::MARKS, super::TESTS].iter().any(|it| first.eq_ignore_ascii_case(it));
        let folder: PathBuf = [&*first].into_iter().chain(name.iter().skip(1)).collect();
        if !is_ours && taken.insert(folder.to_string_lossy().to_lowercase()) {
            return folder;
        }
        number += 1;
    }
}
