//! Finds, in all that a program wrote to standard error, the lines that say what went wrong.

const ALARMS: [&str; 9] = [
    "error",
    "exception",
    "panic",
    "assert",
    "fatal",
    "terminate",
    "overflow",
    "abort",
    "sanitizer",
];
/// How a sanitizer's report begins.
const REPORTS: [&str; 2] = ["ERROR: AddressSanitizer: ", ": runtime error: "];
const STACK_OVERFLOWS: [&str; 5] =
    ["StackOverflow", "RecursionError", "call stack size", "stack overflow", "stack-overflow"];
const LINES_BEFORE: usize = 4;
const LINES: usize = 8;
const LINE_LEN: usize = 200;

/// The last alarming line and those around it, without the stack trace, or else the last lines.
pub(super) fn telling_lines(errors: &str) -> String {
    let is_frame = |line: &str| {
        let text = line.trim_start();
        text.len() < line.len() && (text.starts_with("at ") || text.starts_with('#'))
    };
    // A sanitizer ends with its summary, and then a dump of memory.
    let errors = errors.split("Shadow bytes around").next().unwrap_or_default();
    let lines: Vec<&str> =
        errors.lines().filter(|it| !it.trim().is_empty() && !is_frame(it)).collect();
    let first = match lines.iter().rposition(|line| is_alarming(line)) {
        Some(alarm) => alarm.saturating_sub(LINES_BEFORE),
        None => lines.len().saturating_sub(LINES),
    };
    lines[first..]
        .iter()
        .take(LINES)
        .flat_map(|line| line.chars().take(LINE_LEN).chain(['\n']))
        .collect()
}

fn is_alarming(line: &str) -> bool {
    let line = line.to_lowercase();
    ALARMS.iter().any(|alarm| line.contains(alarm))
}

/// The line of the source called `name` at which it happened.
pub(super) fn source_line(errors: &str, name: &str) -> Option<u32> {
    // Debug output before the alarm may name lines too.
    let lines: Vec<_> = errors.lines().collect();
    let report = lines.iter().rposition(|line| REPORTS.iter().any(|it| line.contains(it)));
    let alarm = report.or_else(|| lines.iter().position(|line| is_alarming(line)));
    let number_after = |line: &str, mark: &str| {
        let (before, rest) = line.split_once(&format!("{name}{mark}"))?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|_| !before.ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    // Python lists the innermost call last, and all others first.
    let in_python = lines.iter().rev().find_map(|line| number_after(line, "\", line "));
    in_python.or_else(|| lines[alarm?..].iter().find_map(|line| number_after(line, ":")))
}

/// What the sanitizers, or the checks in the C++ library, found.
pub(super) fn objection(errors: &str) -> Option<String> {
    let after = |mark| errors.rsplit_once(mark)?.1.lines().next();
    let Some(summary) = after("SUMMARY: AddressSanitizer: ") else {
        return after(": runtime error: ").map(str::to_owned);
    };
    Some(match summary.split(' ').next()? {
        "ABRT" => match after(": Assertion '")?.trim_end_matches("' failed.") {
            check if check.ends_with("empty()") => {
                "an element is taken from an empty container".into()
            }
            check if check.ends_with("size()") => "an index is out of a container's range".into(),
            check => format!("the library's check `{check}` fails"),
        },
        kind => kind.replace('-', " "),
    })
}

/// Python and Go set their own limit to the depth of calls.
pub(super) fn tells_of_own_depth_limit(errors: &str) -> bool {
    errors.contains("RecursionError") || errors.contains("goroutine stack exceeds")
}

pub(super) fn tells_of_stack_overflow(errors: &str) -> bool {
    STACK_OVERFLOWS.iter().any(|words| errors.contains(words))
}

/// A runtime that is told the memory limit ends the program itself.
pub(super) fn tells_of_full_heap(errors: &str) -> bool {
    errors.contains("OutOfMemoryError: Java heap") || errors.contains("heap out of memory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_outlasts_debug_output_and_a_long_stack_trace() {
        let message = "a.js:4\n  g[9][0]\n      ^\nTypeError: g[9] is undefined\n";
        let errors =
            "debug\n".repeat(99) + message + &"    at walk (a.js:4:1)\n".repeat(99) + "\nNode.js\n";
        assert_eq!(telling_lines(&errors), format!("debug\n{message}Node.js\n"));
        assert_eq!(source_line(&errors, "a.js"), Some(4));
        assert_eq!(
            source_line("File \"a.py\", line 20, in x\nFile \"a.py\", line 7", "a.py"),
            Some(7)
        );
    }

    #[test]
    fn debug_output_and_library_files_are_not_taken_for_the_line_of_a_crash() {
        assert_eq!(source_line("a.cpp:3: rows = 5\n", "a.cpp"), None);
        let trace =
            "Exception\n\tat ArrayList.get(ArrayList.java:427)\n\tat List.main(List.java:5)";
        assert_eq!(source_line(trace, "List.java"), Some(5));
    }
}
