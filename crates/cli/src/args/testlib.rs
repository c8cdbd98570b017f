//! The flags that judge systems pass to a testlib checker or validator.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use clap::Args;

/// Whether the command line has `--protocol testlib`, even if it cannot be parsed.
pub fn is_asked_for() -> bool {
    static IS_ASKED_FOR: LazyLock<bool> = LazyLock::new(|| {
        let words: Vec<OsString> = std::env::args_os().collect();
        words
            .windows(2)
            .any(|pair| pair == ["--protocol", "testlib"] || pair[1] == "--protocol=testlib")
    });
    *IS_ASKED_FOR
}

// Every test is judged alike, so these are ignored.
#[derive(Args)]
#[group(skip)]
pub struct Group {
    #[arg(long, hide = true, allow_hyphen_values = true)]
    testset: Option<OsString>,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    group: Option<OsString>,
}

// Reports that a caller may ask a validator for. We have nothing to put in them.
#[derive(Args)]
pub struct ValidatorFiles {
    #[arg(long = "testOverviewLogFileName", hide = true)]
    overview_log: Option<PathBuf>,
    #[arg(long = "testMarkupFileName", hide = true)]
    markup: Option<PathBuf>,
    #[arg(long = "testCaseFileName", hide = true)]
    case_file: Option<PathBuf>,
    #[arg(long = "testCase", hide = true)]
    case: Option<u64>,
}

impl ValidatorFiles {
    /// The files that the caller expects. The names `stdout` and `stderr` mean the streams.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let named = [&self.overview_log, &self.markup, &self.case_file].into_iter().flatten();
        named
            .map(PathBuf::as_path)
            .filter(|&path| !matches!(path.to_str(), Some("stdout" | "stderr")))
    }
}
