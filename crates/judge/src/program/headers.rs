//! Most C++ solutions start with `#include <bits/stdc++.h>`, and reading that is two thirds of their
//! build. Once a few have read it with the same flags, it is precompiled for the rest.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{Program, ProgramError, build::Build};

const INCLUDE: &str = "#include<bits/stdc++.h>";
/// One solution never needs so many builds with the same flags, not even beside a reference.
const USES_THAT_PAY: usize = 3;

/// Builds many sources, sooner than [`Program::compile_with`] would, into the same programs.
#[derive(Clone, Debug)]
pub struct HeaderCache {
    folder: PathBuf,
    /// The flags of each build so far.
    uses: Arc<Mutex<Vec<Vec<String>>>>,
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
        // The other standards are too seldom needed.
        if build.language.name != "C++" || !build.has_usual_standard() || !comes_first(&build.text)
        {
            return None;
        }
        let (first, uses) = {
            let (mut all, is_alike) = (self.uses.lock().ok()?, |it: &Vec<_>| *it == build.flags);
            all.push(build.flags.clone());
            (all.iter().position(is_alike)?, all.iter().filter(|it| is_alike(it)).count())
        };
        let folder = std::path::absolute(self.folder.join(format!("headers-{first}"))).ok()?;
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

/// Other builds may be looking for `folder`, so it gets its name only when it is whole.
fn precompile(like: &Build, folder: &Path) -> Option<()> {
    let scratch = tempfile::tempdir_in(&like.folder).ok()?;
    let (bits, mut build) = (scratch.path().join("bits"), like.clone());
    (build.source, build.folder) = (scratch.path().join("all.h"), scratch.path().to_owned());
    fs::write(&build.source, INCLUDE).and_then(|()| fs::create_dir(&bits)).ok()?;
    build.run_tool(&like.language.build.replace("-x c++", "-x c++-header")).ok()?;
    fs::rename(scratch.path().join("solution"), bits.join("stdc++.h.gch")).ok()?;
    // A source that includes it twice looks for the text here.
    fs::write(bits.join("stdc++.h"), "#include_next <bits/stdc++.h>\n").ok()?;
    fs::rename(scratch.path(), folder).ok()
}
