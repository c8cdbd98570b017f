//! Finds the submissions in the folders that a course system exports.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, ensure};
use firemaze_judge::{Language, Program};

use crate::finder;

/// Folders that tools fill with sources which no student wrote. Hidden folders are ignored too.
const IGNORED_FOLDERS: [&str; 5] =
    ["__MACOSX", "CMakeFiles", "node_modules", "site-packages", "venv"];

#[derive(Default)]
pub struct Roster {
    /// In the order of the command line.
    pub submissions: Vec<Submission>,
    pub skipped: Vec<PathBuf>,
    /// The folders in the class that hold no solution: a student may be missing.
    pub without_solution: Vec<PathBuf>,
    /// The innermost folder that holds every path on the command line.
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
        let mut first = named[0].ancestors().skip(usize::from(!named[0].is_dir()));
        let root = first.find(|root| named.iter().all(|path| path.starts_with(root)));
        let root = root.unwrap_or(Path::new("")).to_owned();
        let mut roster = Self { root, ..Self::default() };
        let mut folders = Folders::default();
        for path in named {
            let is_folder = path.is_dir();
            let files = if is_folder { finder::files_under(path) } else { vec![path.clone()] };
            let ours = out.and_then(|out| inside(path, out));
            for file in files {
                let name = roster.name_of(&file).to_owned();
                let is_source =
                    Language::of(&file).next().is_some() && (file.is_file() || !file.exists());
                // A shell's `*` also matches notes and tests, so a file must be executable to be a
                // command.
                let is_command = !is_folder && (!file.is_file() || Program::is_executable(&file));
                if (is_source || is_command) && !(is_folder && roster.is_ignored(&file)) {
                    let folder = folders.new_for(&name);
                    roster.submissions.push(Submission { path: file, name, folder });
                } else if ours.as_ref().is_none_or(|ours| !file.starts_with(ours)) {
                    roster.skipped.push(file);
                }
            }
        }
        roster.without_solution =
            named.iter().flat_map(|it| roster.without_solution_in(it, out)).collect();
        roster.without_solution.sort();
        ensure!(
            !roster.submissions.is_empty(),
            "no source in a known language was found; `firemaze stress --help` lists them"
        );
        Ok(roster)
    }

    /// The skipped files that may be somebody's work, by their paths within the class.
    pub fn unknown_files(&self) -> impl Iterator<Item = &Path> {
        self.skipped.iter().filter(|file| !self.is_ignored(file)).map(|file| self.name_of(file))
    }

    fn without_solution_in(&self, class: &Path, out: Option<&Path>) -> Vec<PathBuf> {
        let ours = out.and_then(|out| inside(class, out));
        let lacks_solution = |folder: &PathBuf| {
            let is_ours = ours.as_ref().is_some_and(|ours| ours.starts_with(folder));
            let has_solution = self.submissions.iter().any(|it| it.path.starts_with(folder));
            folder.is_dir() && !(is_ours || has_solution || self.is_ignored(folder))
        };
        let children = class.read_dir().into_iter().flatten().flatten();
        children.map(|it| it.path()).filter(lacks_solution).collect()
    }

    fn is_ignored(&self, file: &Path) -> bool {
        self.name_of(file).components().any(|part| {
            let Component::Normal(part) = part else { return false };
            part.as_encoded_bytes().starts_with(b".")
                || IGNORED_FOLDERS.iter().any(|name| part == *name)
        })
    }

    fn name_of<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.root).unwrap_or(file)
    }
}

/// If `other` is inside `folder`, its path as a walk of `folder` would spell it.
fn inside(folder: &Path, other: &Path) -> Option<PathBuf> {
    let (real, other) = (folder.canonicalize().ok()?, other.canonicalize().ok()?);
    (other != real).then_some(folder.join(other.strip_prefix(real).ok()?))
}

/// The report folders that have been assigned so far.
#[derive(Default)]
struct Folders {
    by_name: HashMap<PathBuf, PathBuf>,
    /// In lower case, because some file systems ignore case.
    taken: HashSet<String>,
}

impl Folders {
    /// A folder for `name`. Any part of the path that is already taken gets a number.
    fn new_for(&mut self, name: &Path) -> PathBuf {
        let parent = match name.parent().filter(|it| it.file_name().is_some()) {
            Some(parent) => {
                self.by_name.get(parent).cloned().unwrap_or_else(|| self.new_for(parent))
            }
            None => PathBuf::new(),
        };
        let (stem, mut number) = (name.file_name().unwrap_or("solution".as_ref()), 1);
        let mut folder = parent.join(stem);
        while !self.take(&folder) {
            number += 1;
            folder = parent
                .join([stem, format!("-{number}").as_ref()].into_iter().collect::<OsString>());
        }
        self.by_name.insert(name.to_owned(), folder.clone());
        folder
    }

    fn take(&mut self, folder: &Path) -> bool {
        let folder = folder.to_string_lossy().to_lowercase();
        ![super::MARKS, super::TESTS].contains(&&*folder) && self.taken.insert(folder)
    }
}
