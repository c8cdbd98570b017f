//! The languages, one row of a table each.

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
/// Its commands have these blanks: `{source}`, `{dir}` for the build's folder, `{std}` for one of
/// the standards, `{flags}` for the user's, `{class}` for Java's main class, `{python}` for the
/// interpreter behind `python3`, `{loader}` for what keeps a neighbouring file from hiding a module
/// of its library, and `{mb}`, `{stack_mb}` and `{stack_kb}` from the memory limit.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Language {
    /// As people call it.
    pub name: &'static str,
    /// Those in lower case match in any letter case.
    pub extensions: &'static [&'static str],
    /// The command that compiles a source, or checks its syntax.
    pub build: &'static str,
    /// Tried in turn, until one compiles.
    pub standards: &'static [&'static str],
    /// The command that runs it.
    pub run: &'static str,
    /// The name that the tools need the source to have.
    pub(super) copy_as: Option<&'static str>,
    /// A source that any working compiler accepts.
    pub(super) smallest: &'static str,
    /// The command that prints the compiler's version.
    pub(super) version: &'static str,
    /// An older compiler lacks things that ordinary solutions now use.
    pub(super) oldest: [u32; 2],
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
    smallest: "",
    version: "",
    oldest: [0, 0],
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
            smallest: "#include <stdio.h>\nint main(void) { return 0; }\n",
            version: "gcc --version",
            oldest: [8, 0],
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
            smallest: "#include <cstdio>\nint main() {}\n",
            version: "g++ --version",
            oldest: [10, 0],
            has_sanitizers: true,
            ..NATIVE
        },
        Self {
            name: "Rust",
            extensions: &["rs"],
            build: "rustc -O --edition={std} --crate-name=solution {source} {flags} -o {dir}/solution",
            standards: &["2021", "2024", "2018", "2015"],
            smallest: "fn main() {}",
            version: "rustc --version",
            oldest: [1, 70],
            ..NATIVE
        },
        Self {
            name: "Go",
            extensions: &["go"],
            build: "go build {flags} -o {dir}/solution {source}",
            copy_as: Some("solution.go"),
            smallest: "package main\nfunc main() {}",
            version: "go version",
            oldest: [1, 21],
            ..NATIVE
        },
        Self {
            name: "Java",
            extensions: &["java"],
            build: "javac -J-XX:-UsePerfData -encoding UTF-8 {flags} -d {dir} {source}",
            run: jvm!("-cp {dir} {class}"),
            copy_as: Some("{public_class}.java"),
            smallest: "class Main {}",
            version: "javac -version",
            oldest: [17, 0],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "Kotlin",
            extensions: &["kt"],
            build: "kotlinc -J-XX:-UsePerfData {source} {flags} -include-runtime -d {dir}/solution.jar",
            run: jvm!("-jar {dir}/solution.jar"),
            copy_as: Some("Main.kt"),
            smallest: "fun main(args: Array<String>) {}",
            version: "kotlinc -version",
            oldest: [1, 9],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "C#",
            extensions: &["cs"],
            build: "mcs -debug -optimize+ -define:ONLINE_JUDGE {flags} -out:{dir}/solution.exe {source}",
            run: "mono --debug {dir}/solution.exe",
            smallest: "class A { static void Main() {} }",
            version: "mcs --version",
            // No version of Mono's compiler goes beyond C# 7.
            oldest: [u32::MAX, 0],
            allowance: Allowance::Java,
            ..NATIVE
        },
        Self {
            name: "Python",
            extensions: &["py", "py3"],
            build: "python3 -I {dir}/check.py {source}",
            run: "{python} -B {flags} {loader} {source}",
            version: "python3 --version",
            oldest: [3, 10],
            allowance: Allowance::Python,
            ..NATIVE
        },
        Self {
            name: "JavaScript",
            extensions: &["js", "cjs", "mjs"],
            build: "node --check {source}",
            run: "node --stack-size={stack_kb} {flags} {source}",
            // Away from any `package.json`, which could change the kind of module.
            copy_as: Some("solution.{extension}"),
            version: "node --version",
            oldest: [16, 0],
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
    /// That of the first runtime among the words of a command, such as `/usr/bin/python3.11`.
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
