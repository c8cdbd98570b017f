//! Finds the lines of a program's standard error that say what went wrong.

const ERROR_WORDS: [&str; 9] = [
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
const SANITIZER_REPORTS: [&str; 2] = ["ERROR: AddressSanitizer: ", ": runtime error: "];
const STACK_OVERFLOWS: [&str; 5] =
    ["StackOverflow", "RecursionError", "call stack size", "stack overflow", "stack-overflow"];
const LINES_BEFORE: usize = 4;
const LINES: usize = 8;
const LINE_LEN: usize = 200;

/// The last line with an error word and the lines around it, or else the last lines. Stack traces
/// are left out.
pub(super) fn error_lines(errors: &str) -> String {
    let is_frame = |line: &str| {
        let text = line.trim_start();
        text.len() < line.len() && (text.starts_with("at ") || text.starts_with('#'))
    };
    // A sanitizer prints a memory dump after its summary.
    let errors = errors.split("Shadow bytes around").next().unwrap_or_default();
    let lines: Vec<&str> =
        errors.lines().filter(|it| !it.trim().is_empty() && !is_frame(it)).collect();
    let first = match lines.iter().rposition(|line| has_error_word(line)) {
        Some(error) => error.saturating_sub(LINES_BEFORE),
        None => lines.len().saturating_sub(LINES),
    };
    lines[first..]
        .iter()
        .take(LINES)
        .flat_map(|line| line.chars().take(LINE_LEN).chain(['\n']))
        .collect()
}

fn has_error_word(line: &str) -> bool {
    let line = line.to_lowercase();
    ERROR_WORDS.iter().any(|word| line.contains(word))
}

/// The line number of the crash, in the source file called `name`.
pub(super) fn source_line(errors: &str, name: &str) -> Option<u32> {
    // Debug output before the error may contain line numbers too.
    let lines: Vec<_> = errors.lines().collect();
    let report =
        lines.iter().rposition(|line| SANITIZER_REPORTS.iter().any(|it| line.contains(it)));
    let error = report.or_else(|| lines.iter().position(|line| has_error_word(line)));
    let number_after = |line: &str, mark: &str| {
        let (before, rest) = line.split_once(&format!("{name}{mark}"))?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|_| !before.ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    // Python lists the innermost call last. The other languages list it first.
    let in_python = lines.iter().rev().find_map(|line| number_after(line, "\", line "));
    in_python.or_else(|| lines[error?..].iter().find_map(|line| number_after(line, ":")))
}

/// What the sanitizers, or the checks in the C++ library, found.
pub(super) fn sanitizer_error(errors: &str) -> Option<String> {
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

/// Python and Go have their own recursion limit, whatever the size of the stack.
pub(super) fn reports_recursion_limit(errors: &str) -> bool {
    errors.contains("RecursionError") || errors.contains("goroutine stack exceeds")
}

pub(super) fn reports_stack_overflow(errors: &str) -> bool {
    STACK_OVERFLOWS.iter().any(|words| errors.contains(words))
}

/// A runtime that knows the memory limit stops the program itself, with one of these messages.
pub(super) fn reports_full_heap(errors: &str) -> bool {
    errors.contains("OutOfMemoryError: Java heap") || errors.contains("heap out of memory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_is_found_between_debug_output_and_a_long_stack_trace() {
        let message = "a.js:4\n  g[9][0]\n      ^\nTypeError: g[9] is undefined\n";
        let errors =
            "debug\n".repeat(99) + message + &"    at walk (a.js:4:1)\n".repeat(99) + "\nNode.js\n";
        assert_eq!(error_lines(&errors), format!("debug\n{message}Node.js\n"));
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
