//! Sets up the scratch folder of a run, and supports programs that use files and not the standard
//! streams.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

/// The folder to run in.
///
/// Baekjoon runs programs in `/`, so many JavaScript solutions read `dev/stdin` or `../dev/stdin`.
/// Such a source gets a link to `/dev` in its folder, and in as many parent folders as it may
/// climb.
pub(super) fn working_folder(scratch: &Path, source: &str) -> io::Result<PathBuf> {
    const MAX_PARENTS: usize = 6;
    let mut folder = scratch.to_owned();
    let is_relative =
        |(before, _)| !str::ends_with(&source[..before], '/') || source[..before].ends_with("./");
    if source.match_indices("dev/std").any(is_relative) {
        for level in 0..=source.matches("../").count().min(MAX_PARENTS) {
            if level > 0 {
                folder.push("run");
                fs::create_dir(&folder)?;
            }
            #[cfg(unix)]
            std::os::unix::fs::symlink("/dev", folder.join("dev"))?;
        }
    }
    Ok(folder)
}

/// Whether a source may read standard input without moving our offset in that file.
pub(super) fn may_read_undetected(source: &str) -> bool {
    ["dev/stdin", "'stdin'", "\"stdin\"", "/fd/0", "mmap("].iter().any(|way| source.contains(way))
}

/// The names of files that a source seems to open.
pub(super) fn named_in(source: &str) -> Vec<String> {
    let mut names = Vec::new();
    let is_comment =
        |line: &str| line.starts_with("//") || line.starts_with('#') && !line.contains("define");
    for line in source.lines().filter(|line| !is_comment(line.trim_start())) {
        let opens =
            ["open", "File", "fstream", "StreamReader"].iter().any(|word| line.contains(word));
        for literal in line.split(['"', '\'']).skip(1).step_by(2) {
            let is_mode = literal.chars().all(|c| "rwabt+".contains(c))
                || literal.to_lowercase().starts_with("utf");
            let is_plain = literal.chars().all(|c| c.is_alphanumeric() || "._-/\\: ".contains(c));
            let is_named_as_file =
                [".txt", ".in", ".inp", ".dat"].iter().any(|end| literal.ends_with(end));
            let is_file = is_named_as_file
                || opens && is_plain && !is_mode && literal.contains(char::is_alphabetic);
            if is_file
                && !literal.contains("dev/std")
                && !matches!(literal, "fs" | "linux" | "ONLINE_JUDGE")
            {
                names.push(literal.replace("\\\\", "\\"));
            }
        }
    }
    names
}

/// Writes the input to the file `name`, unless that lies outside `folder`.
pub(super) fn write_input(input: &mut File, folder: &Path, name: &str) -> io::Result<()> {
    if Path::new(name).components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
    {
        let path = folder.join(name);
        // If no such file can be created, the name was a wrong guess, and the run will show that.
        let file =
            fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| File::create(path));
        if let Ok(mut file) = file {
            io::copy(input, &mut file)?;
        }
    }
    Ok(())
}

/// The name and the first `max_len` bytes of a file that a run wrote, other than `input_name`.
pub(super) fn written(
    folder: &Path,
    input_name: Option<&str>,
    max_len: usize,
) -> io::Result<Option<(String, Vec<u8>)>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file()
            && input_name.is_none_or(|name| entry.path() != folder.join(name))
        {
            let mut text = Vec::new();
            File::open(entry.path())?.take(max_len as u64).read_to_end(&mut text)?;
            return Ok(Some((entry.file_name().to_string_lossy().into_owned(), text)));
        }
    }
    Ok(None)
}
