//! Reads what a compiler says: which of its refusals matters, its age, and its warnings.

use std::cmp::Reverse;

use firemaze_core::printable;

const LINES: usize = 30;
const LINES_BEFORE_ERROR: usize = 8;

/// The warnings that point at a fault, and not at a habit, by the start of their option's name.
const FAULTS: [&str; 10] = [
    "return-type",
    "uninitialized",
    "format=",
    "format]",
    "format-insufficient-args",
    "array-bounds",
    "aggressive-loop-optimizations",
    "overflow",
    "div-by-zero",
    "return-local-addr",
];
/// Most right solutions get one of these too, for the start that they only set on finding it.
const MAYBE_UNSET: [&str; 2] = ["maybe-uninitialized", "sometimes-uninitialized"];

/// The least is the refusal that the author should see: one that read the whole source, best of all
/// the linker's, then the one with the fewest and latest errors. For a `.c` file C comes before C++,
/// which objects to good C too.
pub(super) fn rank(
    refusal: &str,
    standard: Option<&str>,
    source: &str,
    is_misnamed: bool,
) -> impl Ord + use<> {
    // A compiler that lacks a standard says nothing about the source.
    let lacks_standard =
        standard.is_some_and(|it| refusal.contains(it)) && !refusal.contains(source);
    let first = refusal.lines().find_map(|line| line.split_once(": error")).map_or("", |it| it.0);
    let place: Vec<u32> = first.split(':').flat_map(str::parse).collect();
    let has_given_up = refusal.contains("fatal error");
    let (has_reached_linker, errors) =
        (refusal.contains("undefined reference"), refusal.matches("error").count());
    (lacks_standard, has_given_up, !has_reached_linker, is_misnamed, errors, Reverse(place))
}

/// A screenful, with the first error in it.
pub(super) fn quoted(refusal: &str) -> String {
    let first = refusal.lines().position(|line| line.contains("error")).unwrap_or(0);
    let lines = refusal.lines().skip(first.saturating_sub(LINES_BEFORE_ERROR)).take(LINES);
    let line = |line: &str| printable(line.replace('\t', "    ").as_bytes());
    lines.map(line).collect::<Vec<_>>().join("\n")
}

/// The line in which a tool gives its version, and the first two numbers of that.
pub(super) fn version(text: &str) -> Option<(String, [u32; 2])> {
    text.lines().filter(|line| !line.to_lowercase().contains("warning")).find_map(|line| {
        let numbers = line.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| {
            let mut parts = word.split('.').map(str::parse);
            Some([parts.next()?.ok()?, parts.next()?.ok()?])
        })?;
        Some((printable(line.trim_start_matches("info: ").as_bytes()), numbers))
    })
}

pub(super) struct Warning {
    pub line: u32,
    pub text: String,
    /// It only says that a variable may be read before it is set.
    pub is_maybe: bool,
}

/// Those about `source` itself, one to a line.
pub(super) fn warnings(said: &str, source: &str) -> Vec<Warning> {
    let parse = |line: &str| {
        let (place, rest) = line.strip_prefix(source)?.split_once(": warning: ")?;
        let (text, option) = rest.rsplit_once(" [-W")?;
        let is_among = |names: &[&str]| names.iter().any(|name| option.starts_with(name));
        let is_fault = is_among(&FAULTS) && !is_harmless(text);
        let (line, is_maybe) = (place.split(':').nth(1)?.parse().ok()?, is_among(&MAYBE_UNSET));
        (is_fault || is_maybe).then(|| Warning { line, text: text.to_owned(), is_maybe })
    };
    let mut warnings: Vec<_> = said.lines().filter_map(parse).collect();
    warnings.sort_by_key(|it| (it.line, it.is_maybe));
    warnings.dedup_by_key(|it| it.line);
    warnings
}

fn is_harmless(warning: &str) -> bool {
    let has = |words| warning.contains(words);
    // `scanf("%s", &row)`
    let is_address_of_row = has("char (*)[") && (has("char*") || has("char *"));
    // `printf("%d", list.size())`
    let is_unsigned_integer = has("has type") && has("unsigned") && !has("*") && !has("double");
    // `main() {}`
    let is_implicit_int = has("with no type") || has("return type defaults");
    is_address_of_row || is_unsigned_integer || is_implicit_int
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_standard_does_not_hide_the_sources_error() {
        let real = "/a.cpp:1:1: error: one\n/a.cpp:2:1: error: two\n";
        for (standard, refusal) in [
            ("gnu++2c", "error: invalid value 'gnu++2c' in '-std=gnu++2c'"),
            ("gnu++2c", "g++: error: unrecognized command-line option '-std=gnu++2c'"),
            ("2024", "error: argument for `--edition` must be one of: 2021 (instead was `2024`)"),
        ] {
            let real = rank(real, Some("gnu++17"), "/a.cpp", false);
            assert!(real < rank(refusal, Some(standard), "/a.cpp", false), "{refusal}");
        }
    }

    #[test]
    fn versions_are_read_as_each_tool_words_them() {
        for (text, numbers) in [
            ("g++ (Debian 12.2.0-14) 12.2.0\nCopyright", [12, 2]),
            ("go version go1.19.8 linux/amd64", [1, 19]),
            ("VM warning: gone since 13.0\ninfo: kotlinc-jvm 1.3-SNAPSHOT (JRE 17.0.15)", [1, 3]),
            ("v20.20.2", [20, 20]),
        ] {
            assert_eq!(version(text).unwrap().1, numbers);
        }
    }
}
