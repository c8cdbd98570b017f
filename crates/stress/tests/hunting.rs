//! Real programs with known flaws, and the verdict that each must get. Needs a C compiler.
#![cfg(unix)]

use std::{num::NonZeroUsize, path::Path, sync::LazyLock, thread, time::Duration};

use firemaze_core::{Format, Grid};
use firemaze_stress::{Bug, Hunt, Judge, Mistake, OwnTest, Program, Verdict};

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

fn flawed(flaw: &str) -> Program {
    static BUILT: LazyLock<Program> = LazyLock::new(|| {
        Program::compile(Path::new("tests/solutions/flawed.c"), Path::new(FOLDER)).unwrap()
    });
    LazyLock::force(&BUILT);
    Program::new(Path::new(FOLDER).join("solution"), [flaw])
}

/// A hunt with limits that even a busy machine will not reach. It ends at the first bug.
fn patient_hunt(format: Format) -> Hunt {
    let mut hunt = Hunt::new(format);
    (hunt.duration, hunt.limits.time) = (Duration::from_secs(300), Duration::from_secs(60));
    hunt.threads = NonZeroUsize::new(1);
    hunt
}

fn find(hunt: &Hunt, program: &Program) -> Bug {
    let mut bugs = find_all(hunt, program);
    assert_eq!(bugs.len(), 1, "{bugs:?}");
    bugs.remove(0)
}

fn find_all(hunt: &Hunt, program: &Program) -> Vec<Bug> {
    hunt.run(Some(program), |_| ()).unwrap().bugs
}

/// A hunt without large cases, which a test of a logic bug does not need.
fn small_hunt(format: Format) -> Hunt {
    let mut hunt = patient_hunt(format);
    hunt.max_side = NonZeroUsize::new(20);
    hunt
}

/// A hunt for a flaw that the chosen cases show. All of those run, but few random cases do.
fn short_hunt(format: Format) -> Hunt {
    let mut hunt = small_hunt(format);
    (hunt.duration, hunt.patience) = (Duration::from_millis(400), hunt.duration);
    hunt
}

/// A hunt mostly runs for a fixed time, so three at once take little longer than one.
fn three_at_a_time<T: Copy + Send>(items: &[T], test: impl Fn(T) + Sync) {
    for some in items.chunks(3) {
        thread::scope(|scope| {
            for (&item, test) in some.iter().zip([&test; 3]) {
                scope.spawn(move || test(item));
            }
        });
    }
}

fn size(bug: &Bug) -> (usize, usize) {
    let grid = bug.cases.last().unwrap().grid.view();
    (grid.rows(), grid.cols())
}

#[test]
fn logic_bugs_are_identified() {
    let flaws = [
        "only-first-fire",
        "only-last-fire",
        "never-burns-is-zero",
        "runner-wins-ties",
        "burnt-while-leaving",
        "fire-drains-first",
        "fire-step-per-dequeue",
        "in-place-sweep",
        "fire-through-walls",
        "dequeue-count-as-time",
        "exit-only-after-move",
        "step-out-not-counted",
        "sides-swapped",
        "fire-misses-top",
    ];
    three_at_a_time(&flaws, |flaw| {
        let bug = find(&short_hunt(Format::Uva), &flawed(flaw));
        assert_eq!(bug.verdict, Verdict::WrongAnswer, "{flaw}");
        assert_eq!(bug.mistake.map(Mistake::name), Some(flaw), "{bug:?}");
        assert_eq!(bug.cases.len(), 1, "{flaw}");
        assert!(size(&bug).0 * size(&bug).1 <= 150, "{bug:?}");
    });
}

#[test]
fn every_variation_of_a_mistake_is_identified() {
    let name = |bug: Bug| bug.mistake.map(Mistake::name);
    let bug = find(&short_hunt(Format::Uva), &flawed("sides-swapped-by-word"));
    assert_eq!(name(bug), Some("sides-swapped"));

    let folder = tempfile::tempdir().unwrap();
    let program = Program::compile(Path::new("tests/solutions/monsters.c"), folder.path()).unwrap();
    three_at_a_time(&[1, 2, 3, 4], |seed| {
        let mut hunt = short_hunt(Format::Cses);
        hunt.seed = seed;
        assert_eq!(name(find(&hunt, &program)), Some("runner-wins-ties"), "seed {seed}");
    });
}

#[test]
fn left_over_state_is_shown_on_two_tiny_cases() {
    let bug = find(&short_hunt(Format::Uva), &flawed("state-left-over"));
    assert_eq!((bug.skill, bug.cases.len()), (Some("several cases in one file"), 2));
    assert!(bug.cases.iter().all(|case| case.cells() <= 9), "{bug:?}");
}

fn bugs_of_source(text: &str, format: Format) -> Vec<Bug> {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("solution.c");
    std::fs::write(&source, text).unwrap();
    find_all(&short_hunt(format), &Program::compile(&source, folder.path()).unwrap())
}

#[test]
fn a_bad_route_of_the_wrong_length_fits_no_known_mistake() {
    let text = "#include <stdio.h>\nint main(void) { puts(\"YES 0\"); }";
    let bugs = bugs_of_source(text, Format::Cses);
    assert!(!bugs.is_empty() && bugs.iter().all(|bug| bug.mistake.is_none()), "{bugs:?}");
}

#[test]
fn a_route_that_is_written_wrongly_is_one_finding_and_hides_no_other() {
    let changes = [
        ("route[--len]", "route[--len, k++]", "the routes are written backwards"),
        ("putchar(", "printf(\"%c \", ", "the moves must be one word of capitals"),
        (", len);", ", len + 1);", "the stated length is 1 more than the number of moves"),
    ];
    three_at_a_time(&changes, |(right, wrong, sentence)| {
        let text = include_str!("solutions/monsters.c").replace(right, wrong);
        let bugs =
            bugs_of_source(&text.replace("for (printf(", "for (k = 0, printf("), Format::Cses);
        let said: Vec<_> = bugs.iter().map(said).collect();
        assert!(said[0].ends_with(sentence), "{said:?}");
        assert_eq!(said[1..], ["runner-wins-ties"]);
    });
}

#[test]
fn a_crash_at_the_size_limit_is_reported_with_its_standard_error() {
    let bug = find(&patient_hunt(Format::Uva), &flawed("crash-at-limit"));
    assert_eq!((bug.verdict, size(&bug), bug.mistake), (Verdict::RunTimeError, (1000, 3), None));
    assert_eq!(bug.fails_when[1], "this maze is right up to 999 rows, wrong at 1,000");
    assert!(bug.actual.contains("SIGABRT"), "{}", bug.actual);
    assert_eq!(bug.error_tail, b"row 1000 is out of range\n");
}

#[test]
fn a_hang_endless_output_and_a_memory_leak_get_their_verdicts() {
    let flaws = [
        ("hang", Verdict::TimeLimit),
        ("flood", Verdict::EndlessOutput),
        ("hoard", Verdict::MemoryLimit),
    ];
    three_at_a_time(&flaws, |(flaw, verdict)| {
        let mut hunt = small_hunt(Format::Uva);
        (hunt.limits.memory, hunt.limits.output) = (64 << 20, 1 << 20);
        if flaw == "hang" {
            hunt.limits.time = Duration::from_millis(500);
        }
        let bug = find(&hunt, &flawed(flaw));
        assert_eq!((bug.verdict, bug.cases.len(), bug.cases[0].answer()), (verdict, 1, Some(3)));
    });
}

#[test]
fn a_right_solution_and_our_own_engines_pass() {
    let brief = |format| {
        let mut hunt = patient_hunt(format);
        hunt.duration = Duration::from_millis(500);
        hunt
    };
    let program = flawed("none");
    let ours = Format::ALL.iter().map(|&format| brief(format).run(None, |_| ()));
    for report in ours.chain([brief(Format::Uva).run(Some(&program), |_| ())]).map(Result::unwrap) {
        assert!(report.bug.is_none() && !report.passed.is_empty(), "{report:?}");
    }
}

#[test]
fn another_reference_decides_what_is_right() {
    let mut hunt = patient_hunt(Format::Uva);
    hunt.reference = Some(flawed("step-out-not-counted"));
    let bug = find(&hunt, &flawed("none"));
    assert_eq!((bug.expected.as_str(), bug.actual.as_str(), bug.mistake), ("0", "1", None));
}

#[test]
fn a_solution_for_another_judge_is_recognised() {
    assert_eq!(
        find(&patient_hunt(Format::LightOj), &flawed("none")).likely_format,
        Some(Format::Uva)
    );
}

#[test]
fn a_route_with_no_grid_is_the_callers_error_and_not_the_solutions() {
    let grid: Grid = "###\n#J.\n###".parse().unwrap();
    let judge =
        |output: &str, grid| Judge::new(output.as_bytes(), Format::Cses).next(Some(2), grid);
    assert_eq!(judge("YES 1 R", Some(grid.view())).unwrap(), None);
    assert_eq!(judge("YES 1 R", None).unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
    assert_eq!(judge("NO", None).unwrap().unwrap().actual, "NO");
}

fn said(bug: &Bug) -> String {
    bug.mistake.map_or_else(|| bug.fails_when.join("; "), |it| it.name().to_owned())
}

#[test]
fn the_report_on_a_slow_method_says_what_its_time_grows_with() {
    let (mut hunt, program) = (patient_hunt(Format::Uva), flawed("rescan"));
    hunt.limits = program.judges_limits(Format::Waterloo);
    let bug = find(&hunt, &program);
    assert!(
        bug.verdict == Verdict::TimeLimit && said(&bug).contains("time grows with"),
        "{:?}",
        bug.fails_when
    );
}

#[test]
fn a_failure_in_the_users_test_is_located_shrunk_and_identified() {
    let mut hunt = patient_hunt(Format::Uva);
    let test = |text: &str| vec![OwnTest::new("mine".to_owned(), text.into(), None).unwrap()];
    (hunt.duration, hunt.tests) = (Duration::ZERO, test("2\n1 1\nJ\n3 5\n#####\n#J..F\n##.##\n"));
    let report = hunt.run(Some(&flawed("runner-wins-ties")), |_| ()).unwrap();
    assert!(report.bug.is_none() && report.passed.values().sum::<u64>() == 2);

    hunt.tests = test("2\n1 1\nJ\n3 5\n#####\n#J.F#\n##.##\n");
    let bug = find(&hunt, &flawed("runner-wins-ties"));
    assert_eq!(
        (said(&bug), bug.origin),
        ("runner-wins-ties".to_owned(), Some(("mine".to_owned(), 2)))
    );

    hunt.tests = test("0\n");
    let bug = find_all(&hunt, &Program::new("sh", ["-c", "echo 7"])).remove(0);
    assert_eq!((bug.cases.len(), &*bug.expected, &*bug.actual), (0, "nothing", "7"));

    hunt.tests = test("1\r\n3 3\r\n###\r\n#J#\r\n#.#\r\n");
    let bug = find(&hunt, &flawed("none"));
    assert!(said(&bug).contains("line ends") && bug.input.contains(&b'\r'), "{bug:?}");
}

#[test]
fn a_solution_that_opens_standard_input_by_name_is_not_told_that_it_reads_none() {
    let text = r#"#include <stdio.h>
        int main(void) { fopen("input.txt", "r"); fgetc(fopen("/dev/stdin", "r")); puts("77"); }"#;
    let bugs = bugs_of_source(text, Format::Uva);
    assert!(!bugs.is_empty() && bugs.iter().all(|it| !said(it).contains("input.txt")), "{bugs:?}");
}

#[test]
fn garbage_is_not_taken_for_answers_if_the_input_file_cannot_be_created() {
    let text = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) { freopen("/nowhere/in.txt", "r", stdin); printf("%d", getpid()); }"#;
    let bugs = bugs_of_source(text, Format::Uva);
    assert!(bugs.len() == 1 && said(&bugs[0]).contains("names /nowhere/in.txt"), "{bugs:?}");
}

#[test]
fn a_crash_before_the_first_read_is_not_blamed_on_a_file_that_the_source_names() {
    let text = r#"#include <stdio.h>
        int main(int words) { if (words > 9) fopen("input.txt", "r"); puts("Hi"); return 3; }"#;
    assert_eq!(bugs_of_source(text, Format::Uva)[0].skill, Some("a straight corridor"));
}

#[test]
fn a_file_that_only_a_comment_names_is_not_blamed() {
    let text = "// freopen(\"input.txt\", \"r\", stdin);\nint main(void) {}";
    assert_eq!(bugs_of_source(text, Format::Uva)[0].skill, Some("a straight corridor"));
}
