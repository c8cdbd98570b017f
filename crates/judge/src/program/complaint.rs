//! Finds, in all that a program wrote to standard error, the lines that say what went wrong.

const ALARMS: [&str; 8] =
    ["error", "exception", "panic", "assert", "fatal", "terminate", "overflow", "abort"];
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
    let is_alarming = |line: &&str| ALARMS.iter().any(|alarm| line.to_lowercase().contains(alarm));
    let first = match lines.iter().rposition(is_alarming) {
        Some(alarm) => alarm.saturating_sub(LINES_BEFORE),
        None => lines.len().saturating_sub(LINES),
    };
    lines[first..]
        .iter()
        .take(LINES)
        .flat_map(|line| line.chars().take(LINE_LEN).chain(['\n']))
        .collect()
}

/// The line of the source called `name` at which it happened.
pub(super) fn source_line(errors: &str, name: &str) -> Option<u32> {
    let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let after = || errors.split(name).skip(1);
    // Python lists the innermost call last, and all others first.
    let in_python = after().filter_map(|rest| number(rest.strip_prefix("\", line ")?)).last();
    in_python.or_else(|| after().find_map(|rest| number(rest.strip_prefix(':')?)))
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
            "debug\n".repeat(99) + message + &"    at walk (a.js:9:1)\n".repeat(99) + "\nNode.js\n";
        assert_eq!(telling_lines(&errors), format!("debug\n{message}Node.js\n"));
        assert_eq!(source_line(&errors, "a.js"), Some(4));
        assert_eq!(
            source_line("File \"a.py\", line 20, in x\nFile \"a.py\", line 7", "a.py"),
            Some(7)
        );
    }
}
