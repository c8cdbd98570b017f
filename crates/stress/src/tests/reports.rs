//! Things that a report must never say, or leave out.

use firemaze_cases::TestCase;
use firemaze_judge::Ending;

use super::*;
use crate::{OwnTest, Verdict, messages};

fn fires(case: &TestCase) -> usize {
    case.grid.view().fires().count()
}

fn uva_text(answer: Option<u32>) -> String {
    answer.map_or("IMPOSSIBLE".to_owned(), |it| it.to_string())
}

fn sentences(report: &Report) -> String {
    report.bugs.iter().flat_map(|bug| &bug.fails_when).cloned().collect::<Vec<_>>().join("; ")
}

#[test]
fn a_wrong_answer_counts_however_slowly_it_comes() {
    let report = on_uva(40, |reply| {
        if reply.case.cells() >= 1600 {
            (reply.cost, reply.answer) = (Duration::from_millis(3900), Some(1 << 20));
        }
    });
    assert_eq!(only_bug(&report).verdict, Verdict::WrongAnswer);
}

#[test]
fn tests_skipped_for_lack_of_time_are_listed() {
    let mut hunt = hunt(Format::Uva, 40);
    hunt.patience = Duration::ZERO;
    let is_listed = |report: &Report, name| report.untried.iter().any(|it| it == name);
    let right = run(&hunt, &Fake::new(Format::Uva, |_| ()));
    assert!(right.bugs.is_empty() && is_listed(&right, "many fires"), "{right:?}");

    let wrong = run(&hunt, &with_mistake("nothing-moves-up"));
    assert!(
        is_listed(&wrong, "many fires") && is_listed(&wrong, messages::LIMIT_CASES),
        "{wrong:?}"
    );
}

#[test]
fn answers_are_called_right_only_after_the_large_cases() {
    let debug_line = |reply: &mut Reply| {
        reply.text = reply.answer.map(|time| format!("here\n{time}\n"));
    };
    assert!(sentences(&on_uva(40, debug_line)).ends_with("were right, up to 40 x 40"));

    let report = on_uva(40, move |reply| {
        reply.answer = reply.answer.filter(|_| reply.case.grid.view().rows() <= 30);
        debug_line(reply);
    });
    let said = sentences(&report);
    assert!(said.contains("wants it: `here`") && said.contains("up to 30 rows"), "{said}");
    assert!(!said.contains("were right"), "{said}");
}

#[test]
fn answers_are_not_called_right_if_a_file_of_several_may_be_wrong() {
    let report = on_uva(40, |reply| {
        let answer = reply.answer.or(reply.earlier.last().and_then(TestCase::answer));
        reply.text = answer.map(|time| format!("here\n{time}\n"));
    });
    assert!(!sentences(&report).contains("were right"), "{}", sentences(&report));
}

#[test]
fn an_offset_that_some_answers_lack_is_not_claimed_for_all() {
    let report = on_uva(12, |reply| {
        reply.answer = reply.answer.map(|time| time - u32::from(fires(reply.case) == 1));
    });
    let bug = only_bug(&report);
    let seen = "on these mazes the answers are 1 too small, and the other skills allow for that";
    let headline = "counting and writing the moves (16 of 16: answer too small)";
    assert_eq!(bug.fails_when, [headline, seen]);
    assert_eq!((bug.likely_cause, bug.mistake), (None, None));
}

#[test]
fn text_that_is_no_integer_is_not_taken_for_an_answer() {
    for text in [":\n", "2.0\n"] {
        let report = on_uva(12, move |reply| reply.text = reply.answer.map(|_| text.to_owned()));
        assert!(only_bug(&report).fails_when[0].ends_with("output that is no answer)"), "{text}");
    }
}

fn on_own_test(text: &str, fake: &Fake) -> Report {
    let mut hunt = hunt(Format::Uva, 12);
    hunt.duration = Duration::ZERO;
    hunt.tests.push(OwnTest::new("mine".to_owned(), text.into(), Some(Format::Uva)).unwrap());
    run(&hunt, fake)
}

#[test]
fn a_bug_that_fails_the_users_test_and_a_skill_is_reported_once() {
    const TIE: &str = "1\n3 5\n#####\n#J.F#\n##.##\n";
    let crash = |reply: &mut Reply| reply.crash_line = (fires(reply.case) == 0).then_some(15);
    let ties = with_mistake("runner-wins-ties");
    for (text, fake, skill) in [
        ("1\n1 1\nJ\n", Fake::new(Format::Uva, crash), "a maze with no fire"),
        (TIE, ties, "a tie with the fire"),
    ] {
        let report = on_own_test(text, &fake);
        let bug = only_bug(&report);
        assert_eq!((bug.skill, bug.origin.is_some()), (Some(skill), true));
    }
    let both = imitator("runner-wins-ties").and(&imitator("only-last-fire"));
    let report = on_own_test(TIE, &Fake::new(Format::Uva, |_| ()).making(both));
    let found: Vec<_> = report.bugs.iter().map(|bug| bug.skill).collect();
    assert_eq!(found, [Some("a tie with the fire"), Some("two fires")]);
}

#[test]
fn a_failure_in_the_users_test_has_the_number_of_its_own_case() {
    const TEXT: &str = "3\n1 1\nJ\n1 2\nJF\n3 3\n###\n#J#\n###\n";
    let left_over = |reply: &mut Reply| {
        if reply.answer.is_none() && reply.earlier.last().is_some_and(|it| fires(it) > 0) {
            reply.answer = Some(9);
        }
    };
    let misspelt =
        |reply: &mut Reply| reply.text = reply.answer.is_none().then(|| "No\n".to_owned());
    for act in [left_over, misspelt] {
        let report = on_own_test(TEXT, &Fake::new(Format::Uva, act));
        assert_eq!(only_bug(&report).origin, Some(("mine".to_owned(), 3)));
    }
}

#[test]
fn output_after_the_last_answer_is_reported_and_not_excused() {
    for last in [0, 99] {
        let report = on_uva(12, move |reply| {
            if reply.earlier.len() == last {
                let answer = uva_text(reply.answer);
                (reply.text, reply.ending) = (Some(format!("{answer}\n1\n")), Ending::OutOfTime);
            }
        });
        assert!(only_bug(&report).actual.starts_with(messages::GOES_ON), "{last}");
    }
}

#[test]
fn a_wrong_answer_that_is_not_the_last_gets_its_case_number() {
    let fake = Fake::new(Format::Uva, |reply| {
        if reply.earlier.is_empty() && reply.later > 0 {
            reply.answer = Some(77);
        }
    });
    let said = sentences(&run(&hunt(Format::Uva, 12), &fake));
    assert!(said.contains("the first wrong answer is to case 1"), "{said}");
}

#[test]
fn each_misspelling_is_listed() {
    let report = on_uva(12, |reply| {
        let word = if fires(reply.case) == 1 { "Impossible\n" } else { "IMPOSIBLE\n" };
        reply.text = reply.answer.is_none().then(|| word.to_owned());
    });
    let said = sentences(&report);
    assert!(said.contains("`Impossible` must") && said.contains("`IMPOSIBLE` must"), "{said}");
}

#[test]
fn a_bad_exit_code_after_the_right_answer_is_not_blamed_on_an_index() {
    let report = on_uva(12, |reply| reply.ending = Ending::Crashed("exit code 1".into()));
    assert_eq!(only_bug(&report).likely_cause, Some(messages::BAD_END));
}

#[test]
fn the_judges_word_is_asked_for_only_where_it_would_make_the_line_right() {
    let said = |format, text: fn(usize) -> String| {
        let fake = Fake::new(format, move |reply| {
            reply.text = reply.answer.is_none().then(|| text(reply.earlier.len() + 1));
        });
        only_bug(&run(&hunt(format, 12), &fake)).fails_when[1..].to_vec()
    };
    let numbered = said(Format::Uva, |case| format!("{case}: Impossible\n"));
    assert_eq!(numbered.iter().filter(|it| it.contains("must be written")).count(), 1);
    let labelled = said(Format::LightOj, |_| "\nImpossible\n".to_owned());
    assert_eq!(labelled[0], "a line is not as the judge wants it: `Case 1:`");
}

#[test]
fn a_solution_for_another_judge_is_told_only_that() {
    let fake = Fake::new(Format::Bapc, |_| ()).making(imitator("runner-wins-ties"));
    for report in [run(&hunt(Format::Uva, 12), &fake), on_own_test("1\n1 1\nJ\n", &fake)] {
        let bug = only_bug(&report);
        assert_eq!((bug.likely_format, bug.mistake), (Some(Format::Bapc), None));
    }
}

#[test]
fn skills_are_still_tested_when_case_labels_are_extra_or_missing() {
    for (ours, theirs) in [(Format::Uva, Format::LightOj), (Format::LightOj, Format::Uva)] {
        let (hunt, right) = (hunt(ours, 12), Fake::new(theirs, |_| ()));
        assert_eq!(only_bug(&run(&hunt, &right)).likely_format, Some(theirs));
        let report = run(&hunt, &right.making(imitator("runner-wins-ties")));
        let found: Vec<_> = report.bugs.iter().map(|it| (it.skill, it.likely_format)).collect();
        let labels = (Some("the judge's output format"), Some(theirs));
        assert_eq!(found, [labels, (Some("a tie with the fire"), None)]);
    }
}

#[test]
fn a_number_left_over_from_an_earlier_case_is_not_called_a_misspelt_word() {
    let report =
        on_uva(12, |reply| reply.answer = reply.earlier.first().map_or(reply.answer, |_| Some(0)));
    assert_eq!(only_bug(&report).skill, Some("several cases in one file"));
}

#[test]
fn a_fault_that_only_shows_between_cases_never_passes() {
    let separated = |offset| {
        Fake::new(Format::Uva, move |reply| {
            let time = reply.answer.filter(|_| !reply.earlier.is_empty());
            reply.text = time.map(|time| format!("---\n{}\n", time + offset));
        })
    };
    assert_eq!(on_own_test("2\n1 1\nJ\n1 1\nJ\n", &separated(1)).bugs.len(), 1);
    let ties = separated(0).making(imitator("runner-wins-ties"));
    let report = run(&hunt(Format::Uva, 12), &ties);
    assert_eq!(report.bugs[0].cases.len(), 2);
    let said = sentences(&report);
    assert!(said.contains("`---`") && said.contains("a tie"), "{said}");
}

#[test]
fn other_cases_still_run_when_the_max_side_is_too_short_for_the_skills() {
    let right = on_uva(4, |_| ());
    assert!(right.bugs.is_empty() && right.passed.values().sum::<u64>() > 40, "{right:?}");
    let ties = with_mistake("runner-wins-ties");
    assert_eq!(only_bug(&run(&hunt(Format::Uva, 4), &ties)).verdict, Verdict::WrongAnswer);
}

#[test]
fn a_number_among_other_text_is_not_taken_for_an_escape() {
    for (before, none) in
        [("Answer: ", "-1"), ("at 2 3\n", ""), ("step 3\n", "Trapped"), ("5\n", "impossible")]
    {
        let report = on_uva(12, move |reply| {
            let answer = reply.answer.map_or(none.to_owned(), |time| time.to_string());
            reply.text = Some(format!("{before}{answer}\n"));
        });
        assert_eq!(only_bug(&report).skill, Some("the judge's output format"), "{before}{none}");
    }
}

#[test]
fn other_text_does_not_hide_that_the_judges_word_is_missing() {
    for (none, is_missing) in [("None", true), ("-1", true), ("", true), ("IMPOSSIBLE", false)] {
        let report = on_uva(12, move |reply| {
            let answer = reply.answer.map_or(none.to_owned(), |time| time.to_string());
            reply.text = Some(format!("size 5 5\n{answer}\n"));
        });
        let said = only_bug(&report).fails_when.concat();
        assert!(said.contains("`size 5 5`"), "{said}");
        assert_eq!(said.contains("do not get `IMPOSSIBLE`"), is_missing, "{said}");
        assert_eq!(said.contains("were right"), !is_missing, "{said}");
    }
}

#[test]
fn text_that_may_mean_an_escape_is_shown_and_neither_passes_nor_fails_a_skill() {
    let wordy = Fake::new(Format::Uva, |reply| {
        reply.text = reply.answer.map(|time| format!("Out of the grid in {time}, on try 1\n"));
    });
    let report = run(&hunt(Format::Uva, 12), &wordy.making(imitator("runner-wins-ties")));
    let bug = &report.bugs[0];
    assert!(bug.expected == "IMPOSSIBLE" && bug.actual.starts_with("Out of"), "{bug:?}");
    assert!(skills(&report, Status::NotJudged).contains(&"a tie with the fire"));
    assert!(!sentences(&report).contains("were right"));
}

#[test]
fn a_right_search_with_labels_fails_only_the_output_format() {
    let texts: [fn(usize) -> String; 5] = [
        |case| format!("Case #{case}: -1\n"),
        |case| format!("No way out of maze {}\n", case - 1),
        |_| "No escape for 1 person\n".to_owned(),
        |case| format!("Joe cannot escape maze {case}\n"),
        |case| format!("-----\nCase #{case}: IMPOSSIBLE\n"),
    ];
    for text in texts {
        let report = on_uva(12, move |reply| {
            let case = reply.earlier.len() + 1;
            reply.text = Some(match reply.answer {
                Some(time) => format!("Case #{case}: {time}\n"),
                None if case == 1 && fires(reply.case) == 1 => "Case #1: IMPOSSIBLE\n".to_owned(),
                None => text(case),
            });
        });
        assert_eq!(only_bug(&report).skill, Some("the judge's output format"), "{}", text(1));
    }
}

/// Ways to print the time or the judge's word among other text. Each has a misleading number or
/// word.
const WRAPPINGS: [fn(Option<u32>, &str) -> String; 13] = [
    |_, it| format!("Case 1: {it}\nTime: 3 ms\n"),
    |_, it| format!("{it} minutes in case 1\n"),
    |_, it| format!("7\nAnswer: {it}\n"),
    |time, it| format!("Answer: {it}\nvisited: {}\n", time.map_or(3, |it| it.max(2))),
    |_, it| format!("I print IMPOSSIBLE or a time\nAnswer: {it}\n"),
    |time, it| time.map_or("No escape, cells seen: 2\n".into(), |_| format!("Time: {it}\n")),
    |time, it| format!("7\n{}\n", time.map_or("Trapped", |_| it)),
    |_, it| format!("{it}\nTime: 3 ms\n"),
    |_, it| format!("Answer-{it}\n"),
    |time, it| format!("{}\nTest 1 done\n", time.map_or("Trapped", |_| it)),
    |time, it| format!("{}\nAnswer: {it}\n", time.map_or(3, |it| it.max(2))),
    |time, it| time.map_or("7 8\n".into(), |_| format!("7 8\nTime: {it}\n")),
    |time, it| time.map_or("Trapped\nMinutes: 2\n".into(), |_| format!("Out\nMinutes: {it}\n")),
];

fn wrapped(wrap: fn(Option<u32>, &str) -> String, offset: u32) -> Fake {
    Fake::new(Format::Uva, move |reply| {
        let answer = uva_text(reply.answer.map(|it| it + offset));
        reply.text = Some(wrap(reply.answer, &answer));
    })
}

#[test]
fn a_stray_number_fails_no_search_skill_and_passes_none_that_is_wrong() {
    for wrap in WRAPPINGS {
        let (hunt, text) = (hunt(Format::Uva, 12), wrap(Some(5), "5"));
        let right = run(&hunt, &wrapped(wrap, 0));
        assert_eq!(only_bug(&right).skill, Some("the judge's output format"), "{text}");

        let wrong = run(&hunt, &wrapped(wrap, 0).making(imitator("runner-wins-ties")));
        assert!(!skills(&wrong, Status::Passed).contains(&"a tie with the fire"), "{text}");
        assert!(!sentences(&wrong).contains("were right"), "{text}");
    }
}

#[test]
fn a_wrong_answer_beside_a_stray_number_is_not_called_too_small_or_large() {
    let report = run(&hunt(Format::Uva, 12), &wrapped(WRAPPINGS[0], 10));
    assert!(
        sentences(&report).contains("a straight corridor (8 of 8: wrong answer)"),
        "{report:?}"
    );
}

#[test]
fn the_easiest_mazes_show_where_the_answer_is_printed() {
    let sentence = |_, it: &str| format!("Joe is out of the 5 x 8 maze in {it} minutes\n");
    for wrap in [sentence, WRAPPINGS[7]] {
        let ties = wrapped(wrap, 0).making(imitator("runner-wins-ties"));
        let failed = skills(&run(&hunt(Format::Uva, 12), &ties), Status::Failed);
        assert_eq!(failed, ["the judge's output format", "a tie with the fire"]);
    }
}

#[test]
fn a_prompt_before_the_first_case_hides_no_failure_in_the_others() {
    for first in ["Cases? Size? ", "First maze: "] {
        let prompting = Fake::new(Format::Uva, move |reply| {
            let prompt = if reply.earlier.is_empty() { first } else { "Size? " };
            let answer = uva_text(reply.answer);
            reply.text = Some(format!("{prompt}{answer}\n"));
        });
        let report = run(&hunt(Format::Uva, 12), &prompting.making(imitator("runner-wins-ties")));
        assert!(sentences(&report).contains("a tie with the fire (8 of 8"), "{first}");
    }
}

#[test]
fn a_label_does_not_hide_a_wrong_answer_to_the_users_test() {
    let ties = Fake::new(Format::LightOj, |_| ()).making(imitator("runner-wins-ties"));
    let report = on_own_test("1\n3 5\n#####\n#J.F#\n##.##\n", &ties);
    let bug = report.bugs.iter().find(|bug| bug.skill == Some("a tie with the fire")).unwrap();
    assert!(bug.origin.is_some() && bug.mistake.is_some(), "{bug:?}");
}

#[test]
fn an_offset_that_a_stray_number_hides_is_not_blamed_on_a_higher_skill() {
    let report = on_uva(12, |reply| {
        let seen = reply.answer.map(|time| time + 10 * u32::from(fires(reply.case) != 1));
        let both = reply.answer.zip(seen);
        reply.text = both.map(|(time, seen)| format!("{seen} cells\nAnswer: {}\n", time - 1));
    });
    assert_eq!(skills(&report, Status::Failed), ["the judge's output format"]);
    assert_eq!(skills(&report, Status::Passed), ["reading standard input"]);
    assert_eq!(report.bugs.last().unwrap().verdict, Verdict::WrongAnswer);
}

#[test]
fn a_counter_that_is_taken_for_the_answer_gets_no_mistake_or_cause() {
    let counting = Fake::new(Format::Uva, |reply| {
        let both = reply.case.answer().zip(reply.answer);
        reply.text = both.map(|(time, seen)| format!("Answer: {}\nCells: {seen}\n", time - 1));
    });
    let report = run(&hunt(Format::Uva, 12), &counting.making(imitator("dequeue-count-as-time")));
    assert!(report.bugs.len() > 1 && !sentences(&report).contains("too large"), "{report:?}");
    assert!(report.bugs.iter().all(|it| it.mistake.is_none() && it.likely_cause.is_none()));
}

#[test]
fn a_stray_number_that_is_right_does_not_make_an_offset_partial() {
    let report = on_uva(12, |reply| reply.text = reply.answer.map(|it| format!("2\n{}\n", it - 1)));
    assert_eq!(report.bugs.len(), 2);
    let headline = "counting and writing the moves (12 of 12: answer too small)";
    assert_eq!(report.bugs[1].fails_when, [headline, "the answers are 1 too small"]);
}

#[test]
fn a_prompt_for_each_row_hides_no_failure() {
    let prompting = Fake::new(Format::Uva, |reply| {
        let prompts: Vec<_> =
            (0..reply.case.grid.view().rows()).map(|row| format!("Row {row}: ")).collect();
        reply.text = reply.answer.map(|time| format!("{}{time}\n", prompts.concat()));
    });
    let report = run(&hunt(Format::Uva, 12), &prompting.making(imitator("runner-wins-ties")));
    assert_eq!(identified(&report), ["runner-wins-ties"]);
}

#[test]
fn a_mistake_is_identified_despite_debug_text_that_varies_with_the_maze() {
    for name in ["runner-wins-ties", "only-last-fire"] {
        let with_debug_line = Fake::new(Format::Uva, |reply| {
            let word = if fires(reply.case) == 1 { "fire" } else { "fires" };
            let answer = uva_text(reply.answer);
            reply.text = Some(format!("{} {word}\nAnswer: {answer}\n", fires(reply.case)));
        });
        assert_eq!(
            identified(&run(&hunt(Format::Uva, 12), &with_debug_line.making(imitator(name)))),
            [name]
        );
    }
}

#[test]
fn a_second_way_to_say_no_escape_is_not_taken_for_an_escape() {
    for rest in [" after # minutes\n", "\nTime: #\n", "\n#\n"] {
        let report = on_uva(12, move |reply| {
            let is_burnt = reply.answer.is_none() && fires(reply.case) > 1;
            let say = |word, time: u32| format!("{word}{}", rest.replace('#', &time.to_string()));
            let text = reply.answer.map(|time| say("Out", time));
            reply.text = text.or(is_burnt.then(|| say("Burnt", 3)));
        });
        assert_eq!(only_bug(&report).skill, Some("the judge's output format"), "{rest}");
    }
}

#[test]
fn a_right_time_before_a_colon_fails_no_search_skill() {
    let report = on_uva(12, |reply| {
        reply.text = reply.answer.map(|time| format!("Out in {time}: exit (30, 70)\n"));
    });
    assert_eq!(only_bug(&report).skill, Some("the judge's output format"));
}

#[test]
fn a_number_after_the_judges_word_is_not_called_too_large() {
    let report = on_uva(12, |reply| {
        reply.text = (fires(reply.case) == 0).then(|| "IMPOSSIBLE\n1000000000\n".to_owned());
    });
    assert!(report.bugs.len() > 1 && !sentences(&report).contains("too large"), "{report:?}");
}

#[test]
fn a_time_after_a_label_is_an_escape_even_if_it_is_the_number_of_the_case() {
    let fake = Fake::new(Format::LightOj, |reply| {
        reply.answer = reply.answer.or(Some(reply.earlier.len() as u32 + 1));
    });
    let said = sentences(&run(&hunt(Format::Uva, 12), &fake));
    assert!(said.contains("8 of 8: escapes where nobody can"), "{said}");
}

#[test]
fn labels_hide_neither_left_over_state_nor_a_misspelt_word() {
    let stale_state = Fake::new(Format::LightOj, |reply| {
        reply.answer = reply.answer.filter(|_| reply.earlier.is_empty());
    });
    let failed = skills(&run(&hunt(Format::Uva, 12), &stale_state), Status::Failed);
    assert_eq!(failed, ["the judge's output format", "several cases in one file"]);

    let misspelt = Fake::new(Format::Uva, |reply| {
        reply.text = reply.answer.is_none().then(|| "Impossible\n".to_owned());
    });
    let said = sentences(&run(&hunt(Format::LightOj, 12), &misspelt));
    assert!(said.contains("do not get `IMPOSSIBLE`") && !said.contains("were right"), "{said}");
}

#[test]
fn other_text_that_takes_all_the_time_is_reported_once() {
    let report = on_uva(100, |reply| {
        reply.cost += Duration::from_millis(reply.case.cells() as u64 / 2000 * 2000);
        reply.text = reply.answer.map(|time| format!("here\n{time}\n"));
    });
    assert!(!only_bug(&report).fails_when.concat().contains("were right"));
}

#[test]
fn no_output_is_not_called_malformed() {
    let report = on_uva(12, |reply| reply.text = Some(String::new()));
    assert!(!report.bugs.is_empty());
    assert!(report.bugs.iter().all(|bug| bug.verdict == Verdict::NoOutput), "{report:?}");

    let report = on_uva(12, |reply| reply.text = reply.answer.is_none().then(String::new));
    assert_eq!(only_bug(&report).verdict, Verdict::NoOutput);
    assert!(sentences(&report).contains("nothing where there is no escape"));
}

#[test]
fn a_surplus_line_is_shown_on_its_own_case() {
    let report =
        on_uva(12, |reply| reply.text = reply.answer.map(|it| format!("{it}\nIMPOSSIBLE\n")));
    let bug = only_bug(&report);
    assert_eq!(
        (bug.cases.len(), &*bug.fails_when[1]),
        (1, "it prints several answers or numbers for one case")
    );
}

#[test]
fn one_crash_is_one_finding_however_many_skills_it_fails() {
    let report = on_uva(12, |reply| reply.crash_line = (fires(reply.case) > 1).then_some(7));
    let expected = ["two fires (16 of 16: crashes at line 7)", "also fails: several fires behind"];
    assert_eq!(only_bug(&report).fails_when, expected);
}

#[test]
fn scattered_failures_after_an_unexplained_one_are_listed_under_it() {
    let report = on_uva(12, |reply| {
        let runner = reply.case.grid.view().runner();
        if fires(reply.case) != 1 && runner.col < runner.row {
            reply.answer = Some(77);
        }
    });
    let bug = only_bug(&report);
    assert!(bug.fails_when.last().unwrap().starts_with("also fails"), "{:?}", bug.fails_when);
}

#[test]
fn a_crash_does_not_hide_a_wrong_answer() {
    let crash = |reply: &mut Reply| reply.crash_line = (fires(reply.case) == 0).then_some(15);
    let fake = Fake::new(Format::Uva, crash).making(imitator("only-last-fire"));
    let report = run(&hunt(Format::Uva, 12), &fake);
    assert_eq!(report.bugs[0].fails_when, ["a maze with no fire (12 of 12: crashes at line 15)"]);
    assert_eq!((report.bugs.len(), identified(&report)), (2, vec!["only-last-fire"]));
}

#[test]
fn a_mistake_that_one_answer_contradicts_is_not_reported() {
    let quirk = |reply: &mut Reply| {
        if fires(reply.case) == 4 {
            reply.answer = Some(99);
        }
    };
    let fake = Fake::new(Format::Uva, quirk).making(imitator("runner-wins-ties"));
    let report = run(&hunt(Format::Uva, 12), &fake);
    assert_eq!(
        (only_bug(&report).skill, identified(&report)),
        (Some("a tie with the fire"), vec![])
    );
}

#[test]
fn a_failure_outside_the_skills_is_shrunk_and_not_explained() {
    let report = on_uva(12, |reply| reply.crash_line = (fires(reply.case) == 4).then_some(3));
    let bug = only_bug(&report);
    assert!(bug.cases[0].cells() <= 9, "{bug:?}");
    assert_eq!((bug.skill, bug.likely_cause, bug.fails_when.len()), (None, None, 0));
}

#[test]
fn both_cases_of_a_bug_of_left_over_state_are_shrunk() {
    let fake = with_mistake("state-left-over");
    let report = run(&hunt(Format::Uva, 12), &fake);
    let cells: Vec<_> = only_bug(&report).cases.iter().map(TestCase::cells).collect();
    assert!(cells.len() == 2 && cells.iter().all(|&cells| cells <= 9), "{cells:?}");
}

#[test]
fn a_hang_that_needs_an_earlier_case_is_shown_with_it() {
    let report = on_uva(12, |reply| {
        if reply.earlier.last().is_some_and(|it| it.answer().is_none()) {
            reply.cost = Duration::from_secs(100);
        }
    });
    let bug = only_bug(&report);
    assert_eq!((bug.verdict, bug.cases.len()), (Verdict::TimeLimit, 2));
}

fn against(format: Format, reference: &Fake, solution: &Fake) -> Report {
    run_stages(Tester::new(&hunt(format, 40), solution, Some(reference), &mut drop)).unwrap()
}

#[test]
fn agreeing_with_a_reference_that_never_varies_is_incomplete() {
    let same = || Fake::new(Format::Uva, |reply| reply.text = Some("hello\n".to_owned()));
    let report = against(Format::Uva, &same(), &same());
    assert!(report.bugs.is_empty());
    assert_eq!(report.untried, [messages::CONSTANT_REFERENCE]);

    let labelled = || Fake::new(Format::LightOj, |reply| reply.text = Some("hello\n".to_owned()));
    assert_eq!(against(Format::LightOj, &labelled(), &labelled()).untried, report.untried);

    let right = || Fake::new(Format::Uva, |_| ());
    assert!(against(Format::Uva, &right(), &right()).untried.is_empty());
}

#[test]
fn there_are_no_skills_or_causes_with_the_users_reference() {
    let slow = Fake::new(Format::Uva, |reply| reply.cost *= fires(reply.case).max(1).pow(2) as u32);
    let report = against(Format::Uva, &Fake::new(Format::Uva, |_| ()), &slow);
    let bug = only_bug(&report);
    assert_eq!(
        (bug.verdict, bug.likely_cause, bug.fails_when.len()),
        (Verdict::TimeLimit, None, 0)
    );
    assert!(report.skills.is_empty());
}
