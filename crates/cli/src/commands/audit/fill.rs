//! `firemaze audit --fill`

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use firemaze_cases::{AimedTest, Mistake, TestCase, tests_against};
use firemaze_core::Format;

use crate::{messages::shown, output};

pub struct Written {
    pub path: PathBuf,
    pub mistakes: Vec<Mistake>,
}

pub fn write_tests(folder: &Path, format: Format, survivors: &[Mistake]) -> Result<Vec<Written>> {
    output::create_folder(folder)?;
    let names =
        fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.file_name())).collect());
    let names: Vec<OsString> = names.with_context(|| format!("cannot read {}", shown(folder)))?;
    let mut written = Vec::new();
    for AimedTest { cases, mistakes, .. } in tests_against(format, survivors) {
        let path = folder.join(free_name(&mistakes, &names)).with_extension("in");
        output::write_file(&path.with_extension("ans"), &TestCase::answer_file(&cases, format))?;
        output::write_file(&path, &TestCase::input_file(&cases, format))?;
        written.push(Written { path, mistakes });
    }
    Ok(written)
}

/// A name that none of the `files` has, with any extension or in any letter case.
fn free_name(mistakes: &[Mistake], files: &[OsString]) -> String {
    // A large test is named for the mistake that needs it to be large.
    let main =
        mistakes.iter().rev().max_by_key(|it| it.least_time()).map_or("test", |it| it.name());
    let wanted = match mistakes.len() {
        0 | 1 => main.to_owned(),
        all => format!("{main}-and-{}-more", all - 1),
    };
    let is_taken = |name: &str| {
        let mut stems =
            files.iter().filter_map(|it| it.as_encoded_bytes().split(|&byte| byte == b'.').next());
        stems.any(|stem| stem.eq_ignore_ascii_case(name.as_bytes()))
    };
    let (mut name, mut number) = (wanted.clone(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}
