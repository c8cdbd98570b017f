//! Most C++ solutions start with `#include <bits/stdc++.h>`, and reading that is two thirds of their
//! build. Once a few have read it with the same flags, it is precompiled for the rest.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{Program, ProgramError, build::Build};

const INCLUDE: &str = "#include<bits/stdc++.h>";
/// Precompiling costs what this many builds would save.
const USES_THAT_PAY: usize = 3;

/// Builds many sources, sooner than [`Program::compile_with`] would, into the same programs.
#[derive(Clone, Debug)]
pub struct HeaderCache {
    folder: PathBuf,
    /// For each standard with its flags, a number for its folder and how often it was used.
    uses: Arc<Mutex<HashMap<Vec<String>, (usize, usize)>>>,
}

impl HeaderCache {
    /// It may keep some hundred megabytes in `folder`, which must outlive it and its programs.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), uses: Arc::default() }
    }

    /// As [`Program::compile_with`].
    ///
    /// # Errors
    /// As there.
    pub fn compile(
        &self,
        source: &Path,
        folder: &Path,
        flags: &[String],
    ) -> Result<Program, ProgramError> {
        Program::compile_from(source, folder, flags, Some(self))
    }

    /// A folder for the include path. While it has no header, the compiler reads the usual one.
    pub(super) fn folder_for(&self, build: &Build) -> Option<PathBuf> {
        let standard = build.standard.filter(|it| it.contains("++") && comes_first(&build.text))?;
        let key = [&[standard.to_owned()], &*build.flags].concat();
        let (number, uses) = {
            let mut all = self.uses.lock().ok()?;
            let next = all.len();
            let entry = all.entry(key).or_insert((next, 0));
            entry.1 += 1;
            *entry
        };
        let folder = std::path::absolute(self.folder.join(format!("headers-{number}"))).ok()?;
        if uses == USES_THAT_PAY {
            precompile(build, &folder)?;
        }
        (uses >= USES_THAT_PAY).then_some(folder)
    }
}

/// A macro or a pragma before it could change its meaning.
fn comes_first(source: &str) -> bool {
    let directive = source.lines().find(|line| line.contains('#') || line.contains("_Pragma"));
    directive.is_some_and(|line| line.replace(' ', "").starts_with(INCLUDE))
}

/// Other builds may be looking in `folder`, so the header gets its name only when it is whole.
fn precompile(like: &Build, folder: &Path) -> Option<()> {
    let scratch = tempfile::tempdir_in(&like.folder).ok()?;
    let (source, mut build) = (scratch.path().join("all.h"), like.clone());
    fs::write(&source, INCLUDE).ok()?;
    (build.source, build.folder) = (source, scratch.path().to_owned());
    build.run_tool(&like.language.build.replace("-x c++", "-x c++-header")).ok()?;
    fs::create_dir(folder).and_then(|()| fs::create_dir(folder.join("bits"))).ok()?;
    fs::rename(scratch.path().join("solution"), folder.join("bits/stdc++.h.gch")).ok()
}
