//! `firemaze stress`, on one solution.

use crate::{Shell, tools::json};

#[test]
fn stress_saves_a_counterexample_that_replays() {
    let shell = Shell::new();
    shell.write("off.sh", "firemaze | sed 's/^3$/4/'");
    let report = json(
        &shell,
        "firemaze stress --duration 5m --max-side 9 --time-limit 1m --json --save bug -- sh off.sh",
    );
    assert_eq!((&report["bug"]["expected"], &report["bug"]["actual"]), (&"3".into(), &"4".into()));
    shell.expect("firemaze check bug/counterexample.{in,ans}", 0, "ok: 1 case\n");
    assert_eq!(
        json(&shell, report["bug"]["replay"].as_str().unwrap())["bug"]["input"],
        report["bug"]["input"]
    );
    shell.expect(
        "firemaze stress --duration 1ms -- sh -c 'sleep 0.01; firemaze'",
        0,
        "incomplete: [..]\nnot tried: [..]\n...\n",
    );
    let script =
        "RUST_BACKTRACE=1 firemaze stress --max-side 9 --json -- sh -c 'echo x$RUST_BACKTRACE >&2'";
    assert_eq!(json(&shell, script)["bug"]["stderr"], "x\n");
    shell.expect("firemaze stress -- ./gone", 2, "error: cannot run \"./gone\": [..]\n");
}

const QUICK: &str = "firemaze stress --max-side 12";

#[test]
fn a_pass_tells_its_worst_case_beside_the_limits_as_they_were_typed() {
    let script = format!(
        "trap '' CHLD; {QUICK} --duration 4s --time-limit 90s --memory-limit 256MB 'firemaze solve'"
    );
    let report = "no bug found [..]\nworst time:   [..] s of 90s, on [..]\nworst memory: [..] MB of 256MB, on [..]\n";
    Shell::new().expect(&script, 0, report);
}

#[test]
fn the_case_that_is_drawn_is_the_one_with_the_wrong_answer() {
    let (code, report) = Shell::new().run(&format!("{QUICK} -- sh -c 'firemaze | sort'"));
    assert!(code == 1 && report.contains("the first wrong answer is to case 1\n"), "{report}");
    assert!(report.contains("\ncase 1: ") && !report.contains("\ncase 2: "), "{report}");
}

#[test]
fn json_tells_the_size_and_number_of_the_wrong_case() {
    let shell = Shell::new();
    shell.write("t.in", "3\r\n1 1\r\nJ\r\n3 4\r\n####\r\n#J..\r\n####\r\n1 2\r\nJ.\r\n");
    // It is wrong only on the test's own text, which therefore cannot be shrunk.
    shell.write(
        "a.sh",
        r"cat > $$; grep -q $(printf '\r') $$ && echo 1 4 1 | xargs -n1 || firemaze < $$",
    );
    let report = json(&shell, &format!("{QUICK} --json --tests t.in -- sh a.sh"));
    let bug = &report["bug"];
    assert_eq!([&bug["test"]["case"], &bug["rows"], &bug["cols"]], [2, 3, 4], "{report}");
}

#[test]
fn a_source_in_another_language_is_shown_the_command_form() {
    let error = "error: [..]firemaze stress -- COMMAND a.swift\n";
    Shell::new().expect("touch a.swift; chmod +x a.swift; firemaze stress a.swift", 2, error);
}

#[test]
fn a_variants_output_is_compared_token_by_token() {
    let shell = Shell::new();
    shell.write("variant.sh", "firemaze | sed s/IMPOSSIBLE/-1/");
    let script =
        format!("{QUICK} --duration 1s --reference 'sh variant.sh' 'sh variant.sh' > /dev/null");
    shell.expect(&script, 0, "");
    let (code, report) = shell.run(&format!("{QUICK} --reference 'sh variant.sh' firemaze"));
    assert!(
        code == 1 && report.contains("expected: -1\n") && !report.contains("escape"),
        "{report}"
    );
}

#[test]
fn compiler_flags_reach_the_compiler() {
    let shell = Shell::new();
    shell.write("a.c", "#include <stdio.h>\nint main() { puts(SAID); }");
    shell.write("t.in", "3 3\n###\n#A.\n###\n");
    let stress = |moves| {
        format!(r#"{QUICK} --tests t.in a.c --compiler-flags "-DSAID='\"YES 1 {moves}\"'""#)
    };
    shell.expect(&stress('R'), 0, "no bug found in 1 case [..]\n...\n");
    let (code, report) = shell.run(&stress('L'));
    assert!(code == 1 && report.contains("found on t.in, case 1"), "{report}");
}

#[test]
fn a_wrong_solution_gets_the_compilers_warnings_with_their_lines() {
    let shell = Shell::new();
    shell.write(
        "a.c",
        "#include <stdio.h>\nint main() { long n;\nscanf(\"%d\", &n); puts(\"2\"); }",
    );
    let warning = "...\nwarning: line 3: the compiler says: format [..]\n...\n";
    shell.expect("firemaze stress --max-side 5 a.c", 1, warning);
}

#[cfg(target_os = "linux")]
#[test]
fn endless_output_on_standard_error_is_not_called_waiting() {
    let report = "...\nactual:   still running after [..] KB written to standard error [..]\n...\n";
    let script = "firemaze stress --max-side 5 --duration 1ms --time-limit 0.5s -- sh -c 'yes >&2'";
    Shell::new().expect(script, 1, report);
}

#[test]
fn a_likely_cause_is_dropped_if_the_run_shows_another() {
    for (program, is_guessed) in [
        ("read a; echo IndexError >&2; exit 1", true),
        ("read a; echo NameError >&2; exit 1", false),
        ("echo IndexError >&2; exit 1", false),
        ("read a", true),
        ("read a; echo Exception in thread: IndexError >&2", false),
    ] {
        let (_, report) =
            Shell::new().run(&format!("firemaze stress --max-side 5 -- sh -c '{program}'"));
        assert_eq!(report.contains("likely cause"), is_guessed, "{report}");
    }
}
