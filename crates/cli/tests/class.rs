//! `firemaze stress` on a class.

use crate::{Shell, tools::json};

const QUICK: &str = "firemaze stress --max-side 12";

#[test]
fn a_class_gets_a_line_each_and_tests_that_fail_every_wrong_one() {
    let shell = Shell::new();
    let setup = r#"mkdir class; cd class; cp ../benches/textbook.cpp .; sed 's/min(best, .*)/min(best, minute)/' ../datasets/two-bugs.cpp > ties.cpp; echo notes > a.txt; echo '}' > broken.c
        sed 's|int cases,|freopen("in.txt", "r", stdin), freopen("output.txt", "w", stdout); std::ios::sync_with_stdio(true); &|; /sync_with_stdio(false/d' textbook.cpp > files.cpp
        sed 's|int r = row|volatile int most = 2147483647; most = most + rows; &|' textbook.cpp > undefined.cpp
        cd ..; echo mine > output.txt"#;
    shell.expect(setup, 0, "");
    let table = "solution       verdict    score  problem
broken.c       no build       0  broken.c:1:1: error: [..]
files.cpp      no input      95  [..] it reads in.txt, not standard input[..]
textbook.cpp   pass         100
ties.cpp       wrong         [..]  the runner wins ties
undefined.cpp  pass         100  warning: line 22: undefined behaviour[..]

2 of 5 solutions passed
skipped 1 file in no known language: a.txt
saved in out: [..] 1 test [..]

the commonest failed skills:
    1  reading standard input
    1  the judge's output format
    1  a tie with the fire
";
    shell.expect(&format!("{QUICK} class --save out"), 1, table);
    let files = "mine\ncounterexample.ans\ncounterexample.in\nreport.txt\n";
    shell.expect("cat output.txt; ls out/ties.cpp", 0, files);
    let handed_back = "ties.cpp: wrong, score [..] of 100

fails: a tie with the fire [..]
...
input, saved as counterexample.in: [..]
...
replay: firemaze stress --max-side 12 ties.cpp ([..] s)

[..]2 of 8[..]
...
";
    shell.expect("cat out/ties.cpp/report.txt", 0, handed_back);

    let report = json(
        &shell,
        &format!("{QUICK} --json --tests out/tests class/{{ties.cpp,broken.c,a.txt}}"),
    );
    let [ties, broken] = &report["solutions"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&ties["path"], &ties["ok"]), (&"class/ties.cpp".into(), &false.into()));
    assert_eq!(ties["bug"]["test"]["file"], "out/tests/01.in");
    assert_eq!(
        ties["bug"]["replay"],
        "firemaze stress --seed 1 --max-side 12 --json --tests out/tests class/ties.cpp"
    );
    assert!(broken["error"].as_str().unwrap().contains("does not compile"));
    assert_eq!((&broken["score"], &report["skipped"][0]), (&0.into(), &"class/a.txt".into()));
}

/// A shell with `files` in `class/` and with `t.in`, a case that `print(2)` gets right.
fn class_of(files: &[(&str, &str)]) -> Shell {
    let shell = Shell::new();
    shell.write("t.in", "1\n3 3\n###\n#J.\n###\n");
    for (name, text) in files {
        shell.write(&format!("class/{name}"), text);
    }
    shell
}

const MARK: &str = "firemaze stress --max-side 5 --tests t.in --save out class";

#[test]
fn an_exported_folder_gives_each_submission_a_folder_and_a_row_of_text() {
    let right = "import queue\nprint(2)";
    let shell = class_of(&[
        ("Kim 민수_17_file/main.py", right),
        ("Kim 민수_17_file/README.md", ""),
        ("kim 민수_17_file/fire.py", right),
        ("zed/fire.zip", ""),
        ("__MACOSX/Kim/._main.py", "\0"),
        ("marks.csv/main.py", right),
        ("=1+1.py", right),
        ("@a,\"b\";-c.py", right),
        // The others must not import it.
        ("queue.py", "print(2)"),
    ]);
    shell.write("out/marks.csv.1", "older\n");
    shell.write("out/marks.csv", "notes\n");
    shell.expect(MARK, 0, "...\nno solution in class/zed\n...\n");
    shell.expect("cat out/marks.csv.{1,2}", 0, "older\nnotes\n");
    let marks = "\u{feff}path,verdict,score,first problem
'=1+1.py,pass,100,
\"'@a,\"\"b\"\";'-c.py\",pass,100,
Kim 민수_17_file/main.py,pass,100,
kim 민수_17_file/fire.py,pass,100,
marks.csv/main.py,pass,100,
queue.py,pass,100,
";
    shell.expect(
        "sed -E 's/,(reading|not judged|,).*/,/; s/problem,/problem/' out/marks.csv",
        0,
        marks,
    );
    let folders = "find out -name report.txt | cut -d / -f 2 | tr A-Z a-z | sort -u | wc -l";
    shell.expect(folders, 0, "6\n");
}

#[test]
fn a_submission_with_no_compiler_gets_no_score() {
    let shell = class_of(&[("a.py", "print(2)")]);
    let script =
        format!("tools=$(dirname $(command -v firemaze)); PATH=$tools {MARK} > /dev/null; echo $?");
    let marks = "2\na.py,not tried,,[..]it is not installed[..]\n";
    shell.expect(&format!("{script}; tail -n 1 out/marks.csv"), 0, marks);
}

#[test]
fn a_signal_keeps_the_reports_that_are_finished() {
    let shell = class_of(&[("a.py", "print(2)"), ("b.c", "#include \"../pipe\"")]);
    let script = format!(
        "mkfifo pipe; {MARK} -j 1 & exec 3> pipe; kill -TERM $!; wait $! 2> /dev/null
        find out -type f; head -n 1 out/a.py/report.txt"
    );
    shell.expect(&script, 0, "out/a.py/report.txt\na.py: pass, score 100 of 100\n");
}
