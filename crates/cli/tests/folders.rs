//! Folders of tests, as judges and tools lay them out.

use crate::{Shell, tools::json};

const LAYOUTS: [(&str, &str); 20] = [
    ("1.in", "1.out"),
    ("a.in.gz", "a.out"),
    ("Test01/FIRE.INP", "Test01/FIRE.OUT"),
    ("Test02/Fire.inp", "Test02/FIRE.OUT"),
    ("input/sub/1.in", "output/sub/1.out"),
    ("fire.in.1", "fire.out.1"),
    ("fire.dummy.in.2b", "fire.dummy.out.2b"),
    ("fire.in.1.2", "fire.out.1.2"),
    ("fire.in.1.in", "fire.in.1.out"),
    ("input1.txt", "output1.txt"),
    ("input/input_max.txt", "output/output_max.txt"),
    ("in1.txt", "out1.txt"),
    ("in1a.txt", "out1a.txt"),
    ("in_max.txt", "out_max.txt"),
    ("in/1.txt", "out/1.txt"),
    ("in/in01.txt", "out/in01.txt"),
    ("in/corner.txt", "out/corner.txt"),
    ("tests/01", "tests/01.a"),
    ("out/01", "out/01.a"),
    ("output/input1.txt", "output/output1.txt"),
];

#[test]
fn check_takes_a_tree_of_tests_however_they_are_named() {
    let shell = Shell::new();
    let setup = "mkdir -p t/deep; cd t; for name in 1.in 2.in input3.txt deep/04 5.in; do cp ../datasets/uva/sample.in $name; done
        for name in 1.ans output3.txt deep/04.a 6.ans; do cp ../datasets/uva/sample.ans $name; done
        echo 4 IMPOSSIBLE 7 > 2.out; touch notes.md; mkfifo pipe.in; cd ..";
    let report = "t/2.out is wrong:\n  case 3 [..]\n...\nt/5.in has no answer file\nt/6.ans has no input file\n\
        not ok: 3 tests right, 1 wrong, 2 unpaired, 2 other files skipped\n";
    shell.expect(&format!("{setup}; firemaze check t"), 1, report);
    assert_eq!(json(&shell, "firemaze check t --json")["tests"][1]["wrong_cases"], 1);
    shell.expect("firemaze check t/deep", 0, "ok: 1 test right\n");
    shell.expect(
        "firemaze solve t | wc -l; firemaze solve t/deep | wc -l",
        0,
        "note: t: skipped 3 files [..]\n15\n3\n",
    );
}

#[test]
fn every_layout_is_solved_and_all_its_answer_files_are_checked() {
    for (input, answer) in LAYOUTS {
        let shell = Shell::new();
        shell.write(&format!("t/{input}"), "1\n1 1\nJ\n");
        shell.expect("firemaze solve t --out-dir t && firemaze check t", 0, "ok: 1 test right\n");
        shell.write(&format!("t/{answer}"), "1\n");
        shell.expect("firemaze solve t && firemaze check t", 0, "1\nok: 1 test right\n");
        shell.write(&format!("t/{answer}"), "2\n");
        shell.expect("firemaze check t", 1, &format!("t/{answer} is wrong:\n...\n"));
    }
}

#[test]
fn clutter_is_neither_a_test_nor_an_answer() {
    let shell = Shell::new();
    shell.write("t/a.in", "1\n1 1\nJ\n");
    shell.write("t/a.ans", "1\n");
    for name in [
        "__MACOSX/b.in",
        "._a.in",
        "input_format.txt",
        "output_format.txt",
        "statements/example.01",
        "statements/example.01.a",
        "files/tests/validator-tests/01",
        "stresses/001",
        ".git/refs/heads/11624",
    ] {
        shell.write(&format!("t/{name}"), "junk");
    }
    shell.expect("firemaze check t", 0, "ok: 1 test right\n");
    for name in ["a.out", "4179", "input.txt", "info.txt"] {
        shell.write(&format!("t/{name}"), "\x7fELF");
    }
    for name in ["docs/input_notes.txt", "in/notes.txt", "old/input.txt", "11624"] {
        shell.write(&format!("t/{name}"), "no maze\n");
    }
    for name in ["1", "new/input.txt", "out_mine.txt", "ans1.txt"] {
        shell.write(&format!("t/{name}"), "");
    }
    shell.expect("firemaze check t", 0, "ok: 1 test right, 12 other files skipped\n");
}

#[test]
fn a_test_with_no_answer_is_not_hidden_by_tests_in_another_layout() {
    for name in ["01", "secret/01", "input_big.txt", "in_2.txt", "in/max.txt", "2/input.txt"] {
        let shell = Shell::new();
        shell.write("t/1.in", "1\n1 1\nJ\n");
        shell.write("t/1.ans", "1\n");
        shell.write(&format!("t/{name}"), "1\n1 1\nJ\n");
        shell.expect("firemaze solve t", 0, "1\n1\n");
        shell.expect("firemaze check t", 1, &format!("t/{name} has no answer file\n...\n"));
    }
}

#[test]
fn a_broken_test_is_not_hidden_by_tests_in_another_layout() {
    for (input, answer) in LAYOUTS {
        let shell = Shell::new();
        shell.write("t/sample/1.in", "1\n1 1\nJ\n");
        shell.write(&format!("t/{input}"), "l\nl l\nJ\n");
        shell.write(&format!("t/{answer}"), "1\n");
        for command in ["solve", "validate --format uva", "check", "audit"] {
            let (code, text) = shell.run(&format!("firemaze {command} t"));
            assert!(code != 0 && text.contains(&format!("t/{input}:3")), "{command}: {text}");
        }
    }
}

#[test]
fn a_broken_test_with_no_answer_is_not_taken_for_notes() {
    let shell = Shell::new();
    shell.write("t/sample/1.in", "1\n1 1\nJ\n");
    shell.write("t/secret/input2.txt", "1<br>\n1 1<br>\nJ<br>\n");
    let (code, text) = shell.run("firemaze validate --format uva t");
    assert!(code == 1 && text.contains("t/secret/input2.txt:"), "{text}");
}

#[test]
fn answers_may_be_written_to_a_folder_out_beside_in() {
    let shell = Shell::new();
    shell.write("t/in/1.txt", "1\n1 1\nJ\n");
    shell.expect("firemaze solve t --out-dir t/out && firemaze check t", 0, "ok: 1 test right\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_answer_is_never_held_against_a_test_with_a_similar_name() {
    for [one, other, third] in [["ab", "AB", "Ab"], ["in/s/1", "output/s/1", "out/s/1"]] {
        let shell = Shell::new();
        shell.write(&format!("t/{one}.in"), "1\n1 1\nJ\n");
        shell.write(&format!("t/{other}.in"), "2\n1 1\nJ\n1 1\nJ\n");
        shell.expect("firemaze solve t --out-dir t && firemaze check t", 0, "ok: 2 tests right\n");
        shell.write(&format!("t/{third}.out"), "1\n");
        shell.expect("firemaze check t", 1, &format!("t/{third}.out has no input file\n...\n"));
    }
}

#[test]
fn an_answer_that_has_lost_its_test_is_reported() {
    let shell = Shell::new();
    shell.write("t/in1.txt", "1\n1 1\nJ\n");
    shell.write("t/out1.txt", "1\n");
    shell.write("t/out2.txt", "1\n");
    shell.write("t/output3.txt", "1\n");
    let report = "t/out2.txt has no input file\nt/output3.txt has no input file\n...\n";
    shell.expect("firemaze check t", 1, report);
}

#[test]
fn json_escapes_hidden_characters_in_a_name() {
    let shell = Shell::new();
    shell.write("t/불\u{9b}\u{202e}.in", "");
    let (_, text) = shell.run("firemaze check t --json");
    assert!(text.contains(r"t/불\u009b\u202e.in"), "{text}");
}
