//! Precompiles `bits/stdc++.h`. Most C++ solutions include it first, and parsing it is two thirds
//! of their build time. It is precompiled once a few builds have used it with the same flags.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::{Program, ProgramError, build::Build};

const INCLUDE: &str = "#include<bits/stdc++.h>";
/// The header is precompiled at this many builds with the same flags. One solution and a reference
/// never need so many.
const MIN_USES: usize = 3;

/// Builds many sources faster than [`Program::compile_with`] would. The programs are the same.
#[derive(Clone, Debug)]
pub struct HeaderCache {
    folder: PathBuf,
    /// The flags of each build so far.
    uses: Arc<Mutex<Vec<Vec<String>>>>,
}

impl HeaderCache {
    /// The cache may keep a few hundred megabytes in `folder`. The folder must outlive the cache
    /// and its programs.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), uses: Arc::default() }
    }

    /// As [`Program::compile_with`].
    ///
    /// # Errors
    /// If the source or its compiler is missing, or it does not compile.
    pub fn compile(
        &self,
        source: &Path,
        folder: &Path,
        flags: &[String],
    ) -> Result<Program, ProgramError> {
        Program::compile_from(source, folder, flags, Some(self))
    }

    /// A folder to add to the include path. Until the header is ready there, the compiler reads the
    /// usual one.
    pub(super) fn folder_for(&self, build: &Build) -> Option<PathBuf> {
        // The other standards are too rare to be worth precompiling.
        if build.language.name != "C++"
            || !build.has_usual_standard()
            || !includes_it_first(&build.text)
        {
            return None;
        }
        let (first, uses) = {
            let (mut all, is_alike) = (self.uses.lock().ok()?, |it: &Vec<_>| *it == build.flags);
            all.push(build.flags.clone());
            (all.iter().position(is_alike)?, all.iter().filter(|it| is_alike(it)).count())
        };
        let folder = std::path::absolute(self.folder.join(format!("headers-{first}"))).ok()?;
        if uses == MIN_USES {
            precompile(build, &folder)?;
        }
        (uses >= MIN_USES).then_some(folder)
    }
}

/// Whether the include is the first directive. An earlier macro or pragma could change its meaning.
fn includes_it_first(source: &str) -> bool {
    let directive = source.lines().find(|line| line.contains('#') || line.contains("_Pragma"));
    directive.is_some_and(|line| line.replace(' ', "").starts_with(INCLUDE))
}

/// Other builds may be looking in `folder`, so it is renamed into place only when it is complete.
fn precompile(like: &Build, folder: &Path) -> Option<()> {
    let scratch = tempfile::tempdir_in(&like.folder).ok()?;
    let (bits, mut build) = (scratch.path().join("bits"), like.clone());
    (build.source, build.folder) = (scratch.path().join("all.h"), scratch.path().to_owned());
    fs::write(&build.source, INCLUDE).and_then(|()| fs::create_dir(&bits)).ok()?;
    build.run_tool(&like.language.build.replace("-x c++", "-x c++-header")).ok()?;
    fs::rename(scratch.path().join("solution"), bits.join("stdc++.h.gch")).ok()?;
    // A source that includes the header twice looks for its text here.
    fs::write(bits.join("stdc++.h"), "#include_next <bits/stdc++.h>\n").ok()?;
    fs::rename(scratch.path(), folder).ok()
}
