//! Parses a compiler's output: its errors, its version and its warnings.

use std::cmp::Reverse;

use firemaze_core::printable;

const LINES: usize = 30;
const LINES_BEFORE_ERROR: usize = 8;

/// The warnings that point at a bug and not at a matter of style, as prefixes of their option
/// names.
const BUG_WARNINGS: [&str; 10] = [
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
/// Most correct solutions get one of these too, because they only set the runner's start once they
/// find it.
const MAYBE_UNSET: [&str; 2] = ["maybe-uninitialized", "sometimes-uninitialized"];

/// Ranks the failed builds of one source. The author should see the errors with the lowest rank.
///
/// A build that read the whole source comes first, above all if it reached the linker. For a `.c`
/// file, C then comes before C++, which also rejects some valid C. After that, fewer errors and a
/// later first error are better.
pub(super) fn rank(
    messages: &str,
    standard: Option<&str>,
    source: &str,
    is_misnamed: bool,
) -> impl Ord + use<> {
    // A compiler that lacks a standard says nothing about the source.
    let lacks_standard =
        standard.is_some_and(|it| messages.contains(it)) && !messages.contains(source);
    let first = messages.lines().find_map(|line| line.split_once(": error")).map_or("", |it| it.0);
    let place: Vec<u32> = first.split(':').flat_map(str::parse).collect();
    let has_given_up = messages.contains("fatal error");
    let (has_reached_linker, errors) =
        (messages.contains("undefined reference"), messages.matches("error").count());
    (lacks_standard, has_given_up, !has_reached_linker, is_misnamed, errors, Reverse(place))
}

/// Up to a screenful of the errors, including the first one.
pub(super) fn excerpt(messages: &str) -> String {
    let first = messages.lines().position(|line| line.contains("error")).unwrap_or(0);
    let lines = messages.lines().skip(first.saturating_sub(LINES_BEFORE_ERROR)).take(LINES);
    let line = |line: &str| printable(line.replace('\t', "    ").as_bytes());
    lines.map(line).collect::<Vec<_>>().join("\n")
}

/// The line that holds a tool's version, and the major and minor numbers.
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
    /// The warning only says that a variable may be uninitialized.
    pub is_maybe: bool,
}

/// The warnings about `source` itself, at most one for each line.
pub(super) fn warnings(messages: &str, source: &str) -> Vec<Warning> {
    let parse = |line: &str| {
        let (place, rest) = line.strip_prefix(source)?.split_once(": warning: ")?;
        let (text, option) = rest.rsplit_once(" [-W")?;
        let is_among = |names: &[&str]| names.iter().any(|name| option.starts_with(name));
        let is_bug = is_among(&BUG_WARNINGS) && !is_harmless(text);
        let (line, is_maybe) = (place.split(':').nth(1)?.parse().ok()?, is_among(&MAYBE_UNSET));
        (is_bug || is_maybe).then(|| Warning { line, text: text.to_owned(), is_maybe })
    };
    let mut warnings: Vec<_> = messages.lines().filter_map(parse).collect();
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
    fn an_unsupported_standard_does_not_hide_the_sources_error() {
        let real = "/a.cpp:1:1: error: one\n/a.cpp:2:1: error: two\n";
        for (standard, messages) in [
            ("gnu++2c", "error: invalid value 'gnu++2c' in '-std=gnu++2c'"),
            ("gnu++2c", "g++: error: unrecognized command-line option '-std=gnu++2c'"),
            ("2024", "error: argument for `--edition` must be one of: 2021 (instead was `2024`)"),
        ] {
            let real = rank(real, Some("gnu++17"), "/a.cpp", false);
            assert!(real < rank(messages, Some(standard), "/a.cpp", false), "{messages}");
        }
    }

    #[test]
    fn each_tools_version_line_is_parsed() {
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
