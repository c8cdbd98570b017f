//! The table of supported languages.

use std::{ffi::OsStr, path::Path};

/// The extra time and memory that a judge gives to a slow language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Allowance {
    None,
    Java,
    Python,
}

/// How to build and run the sources of one language.
///
/// Its commands have these placeholders:
///
/// - `{source}`: the source file.
/// - `{dir}`: the build's folder.
/// - `{std}`: one of the standards.
/// - `{flags}`: the user's flags.
/// - `{class}`: Java's main class.
/// - `{python}`: the real interpreter behind `python3`.
/// - `{loader}`: arguments that stop a neighbouring file from hiding a module of Python's library.
/// - `{mb}`, `{stack_mb}`, `{stack_kb}`: the heap and stack sizes, from the memory limit.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Language {
    /// The usual name, such as `C++`.
    pub name: &'static str,
    /// The file extensions. A lower-case one matches in any letter case.
    pub extensions: &'static [&'static str],
    /// The command that compiles a source, or checks its syntax.
    pub build: &'static str,
    /// The standards, which are tried in order until the source compiles.
    pub standards: &'static [&'static str],
    /// The command that runs the program.
    pub run: &'static str,
    /// The name under which to copy the source, if the tools need a particular one.
    pub(super) copy_as: Option<&'static str>,
    /// A source that any working compiler accepts.
    pub(super) empty_program: &'static str,
    /// The command that prints the compiler's version.
    pub(super) version: &'static str,
    /// The oldest compiler version that has the features that ordinary solutions use.
    pub(super) min_version: [u32; 2],
    pub(super) has_sanitizers: bool,
    pub(super) allowance: Allowance,
}

const NATIVE: Language = Language {
    name: "",
    extensions: &[],
    build: "",
    standards: &[],
    run: "{dir}/solution",
    copy_as: None,
    empty_program: "",
    version: "",
    min_version: [0, 0],
    has_sanitizers: false,
    allowance: Allowance::None,
};

macro_rules! jvm {
    ($target:literal) => {
        concat!(
            "java -Xmx{mb}m -Xss{stack_mb}m -XX:+UseSerialGC -XX:-UsePerfData -DONLINE_JUDGE=1 ",
            $target
        )
    };
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[
        Self {
            name: "C",
            extensions: &["c"],
            build: "gcc -O2 -std={std} -Wreturn-type -Wuninitialized -Wformat -Warray-bounds -DONLINE_JUDGE -x c {source} -x none {flags} -o {dir}/solution -lm",
            standards: &["gnu17", "gnu89", "gnu2x"],
            empty_program: "#include <stdio.h>\nint main(void) { return 0; }\n",
            version: "gcc --version",
            min_version: [8, 0],
            has_sanitizers: true,
            ..NATIVE
        },
        Self {
            name: "C++",
            extensions: &["cpp", "cc", "cxx", "c++", "C", "c"],
            build: "g++ -O2 -std={std} -Wreturn-type -Wuninitialized -Wformat -Warray-bounds -DONLINE_JUDGE -x c++ {source} -x none {flags} -o {dir}/solution",
            standards: &[
                "gnu++17", "gnu++11", "gnu++2b", "gnu++20", "gnu++14", "gnu++2c", "gnu++98",
            ],
            empty_program: "#include <cstdio>\nint main() {}\n",
            version: "g++ --version",
            min_version: [10, 0],
            has_sanitizers: true,
            ..NATIVE
        },
        Self {
            name: "Rust",
            extensions: &["rs"],
            build: "rustc -O --edition={std} --crate-name=solution {source} {flags} -o {dir}/solution",
            standards: &["2021", "2024", "2018", "2015"],
            empty_program: "fn main() {}",
            version: "rustc --version",
            min_version: [1, 70],
            ..NATIVE
        },
        Self {
            name: "Go",
            extensions: &["go"],
            build: "go build {flags} -o {dir}/solution {source}",
            copy_as: Some("solution.go"),
            empty_program: "package main\nfunc main() {}",
            version: "go version",
            min_version: [1, 21],
            ..NATIVE
        },
        Self {
            name: "Java",
            extensions: &["java"],
            build: "javac -J-XX:-UsePerfData -encoding UTF-8 {flags} -d {dir} {source}",
            run: jvm!("-cp {dir} {class}"),
            copy_as: Some("{public_class}.java"),
            empty_program: "class Main {}",
            version: "javac -version",
            min_version: [17, 0],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "Kotlin",
            extensions: &["kt"],
            build: "kotlinc -J-XX:-UsePerfData {source} {flags} -include-runtime -d {dir}/solution.jar",
            run: jvm!("-jar {dir}/solution.jar"),
            copy_as: Some("Main.kt"),
            empty_program: "fun main(args: Array<String>) {}",
            version: "kotlinc -version",
            min_version: [1, 9],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "C#",
            extensions: &["cs"],
            build: "mcs -debug -optimize+ -define:ONLINE_JUDGE {flags} -out:{dir}/solution.exe {source}",
            run: "mono --debug {dir}/solution.exe",
            empty_program: "class A { static void Main() {} }",
            version: "mcs --version",
            // No version of Mono's compiler goes beyond C# 7.
            min_version: [u32::MAX, 0],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "Python",
            extensions: &["py", "py3"],
            build: "python3 -I {dir}/check.py {source}",
            run: "{python} -B {flags} {loader} {source}",
            version: "python3 --version",
            min_version: [3, 10],
            allowance: Allowance::Python,
            ..NATIVE
        },
        Self {
            name: "JavaScript",
            extensions: &["js", "cjs", "mjs"],
            build: "node --check {source}",
            run: "node --stack-size={stack_kb} {flags} {source}",
            // The copy is away from any `package.json`, which could change the kind of module.
            copy_as: Some("solution.{extension}"),
            version: "node --version",
            min_version: [16, 0],
            allowance: Allowance::Python,
            ..NATIVE
        },
    ];

    /// The languages that a file may be in, going by its name. A `.c` file may hold C++.
    pub fn of(path: &Path) -> impl Iterator<Item = &'static Self> + use<> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        let spellings = [extension.to_lowercase(), extension];
        Self::ALL
            .iter()
            .filter(move |it| spellings.iter().any(|ours| it.extensions.contains(&&**ours)))
    }
}

impl Allowance {
    /// The allowance of the first runtime that a command names, such as `/usr/bin/python3.11`.
    pub fn of_command<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> Self {
        let of_word = |word: W| {
            let name = Path::new(&word).file_name()?.to_str()?;
            match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "java" | "kotlin" | "scala" | "mono" | "dotnet" => Some(Self::Java),
                "python" | "pypy" | "node" | "nodejs" | "deno" | "bun" | "ruby" | "perl"
                | "php" | "lua" => Some(Self::Python),
                _ => None,
            }
        };
        words.into_iter().find_map(of_word).unwrap_or(Self::None)
    }
}
