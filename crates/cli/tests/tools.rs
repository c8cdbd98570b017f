//! The commands around `solve`.

use firemaze_core::Format;
use serde_json::Value;

use crate::Shell;

pub fn json(shell: &Shell, script: &str) -> Value {
    let (_, output) = shell.run(script);
    let report: Value = serde_json::from_str(&output).unwrap_or_else(|_| panic!("{output}"));
    assert_eq!(report["schema"], 1);
    report
}

#[test]
fn gen_gives_the_same_bytes_on_any_number_of_threads() {
    let script = "cmp <(firemaze gen --size 3MB -j 1) <(firemaze gen --size 3MB -j 3) && firemaze gen --size 3MB | cksum";
    Shell::new().expect(script, 0, "2222855392 3289019\n");
}

#[test]
fn each_suite_is_valid_has_right_answers_and_lets_no_mistake_through() {
    for format in Format::ALL {
        let script = format!(
            "set -e; firemaze gen --format {format} --suite suite 2> /dev/null
            firemaze validate --format {format} suite | grep -c ': valid$' | grep -qv '^.$'
            firemaze audit --format {format} suite > /dev/null
            for input in suite/*/*.in; do
                firemaze solve --format {format} $input | firemaze check --format {format} $input - ${{input%.in}}.ans > /dev/null
            done"
        );
        Shell::new().expect(&script, 0, "");
    }
}

#[test]
fn check_names_wrong_missing_and_extra_answers() {
    let shell = Shell::new();
    let check = |output: &str| {
        format!("cp datasets/uva/sample.in t.in; echo {output} | firemaze check t.in -")
    };
    shell.expect(&check("4 IMPOSSIBLE 6"), 0, "ok: 3 cases\n");
    shell.expect(
        &check("4 3"),
        1,
        "case 2 (t.in:8): expected IMPOSSIBLE, found 3\ncase 3 (t.in:13): expected 6, found nothing\n\
         wrong: 2 of 3 cases\nsee it: firemaze show t.in --case 2\n",
    );
    shell.expect(
        &check("4 IMPOSSIBLE 6 7"),
        1,
        "expected the end of the output, found 7\nwrong: [..]\n",
    );
    assert_eq!(json(&shell, &(check("4 3") + " --json"))["output"]["first_faults"][0]["line"], 8);
}

#[test]
fn check_speaks_the_judges_protocols() {
    let shell = Shell::new();
    shell.run("cp datasets/uva/sample.in in; cp datasets/uva/sample.ans ok; echo 5 IMPOSSIBLE 6 > wa; echo four > pe; gzip < ok > packed");
    for (files, code) in [
        ("in ok ok", 0),
        ("in wa ok report", 1),
        ("in pe ok", 2),
        ("in ok wa", 3),
        ("gone ok ok", 3),
        ("in ok ok --format nope", 3),
        ("in packed ok", 2),
    ] {
        assert_eq!(
            shell.run(&format!("firemaze check --protocol testlib {files}")).0,
            code,
            "{files}"
        );
    }
    for (files, code) in [("in ok . < ok", 42), ("in wa . < ok", 2), ("in ok . < wa", 43)] {
        assert_eq!(
            shell.run(&format!("firemaze check --protocol kattis {files}")).0,
            code,
            "{files}"
        );
    }
    shell.expect(
        "cmp report judgemessage.txt && head -n 1 report",
        0,
        "case 1 (in:2): expected 4, found 5\n",
    );
    shell.expect(
        "firemaze check in ok wa",
        1,
        "ok: 3 cases\nthe answer file wa is itself wrong:\n...\n",
    );
}

#[test]
fn check_replays_routes_to_our_exit_and_to_others() {
    let shell = Shell::new();
    shell.write("t.in", "4 7\n#######\n#A....M\n#..####\n##.####\n");
    for (route, code) in
        [("3 DRD", 0), ("3 RDD", 0), ("5 DUDRD", 0), ("7 DUDUDRD", 1), ("3 DDR", 1)]
    {
        assert_eq!(
            shell.run(&format!("echo YES {route} | firemaze check t.in -")).0,
            code,
            "{route}"
        );
    }
}

#[test]
fn validate_finds_what_solve_forgives() {
    let shell = Shell::new();
    for (text, problem) in [
        ("1\n1 1\nJ", "3:2: case 1: expected a line feed, found the end of the file"),
        (
            "1\n1 1\nJ\n\n",
            "4:1: case 1: expected a case or the end of the file, found an empty line",
        ),
        ("1\n1 1\nJ\r\n", "3:2: case 1: expected a line feed, found a carriage return[..]"),
        ("1\n1  1\nJ\n", "2:3: case 1: expected `1`, found a space"),
        ("01\n1 1\nJ\n", "1:1: expected `1`, found a leading zero"),
        ("\u{feff}1\n1 1\nJ\n", "1:1: expected `1`, found a byte order mark"),
        ("1\n1 1\nj\n", "3:1: case 1: expected `J`, found `j`"),
        ("1\n1 1\nJ\n1 1\nJ\n", "1:1: expected 1 case, as declared, found 2"),
        ("1\n1 1\nJ\nthe end\n", "1:1: expected 1 case, as declared, found more text at line 4"),
        ("1\n1 1\n.\n", "2:1: case 1: expected a runner [..]"),
        (
            &format!("1\n1 1001\nJ{}\n", ".".repeat(1000)),
            "2:1: case 1: expected at most 1000 columns, found 1001",
        ),
    ] {
        shell.write("t.in", text);
        shell.expect(
            "firemaze validate --format uva t.in 2> /dev/null",
            1,
            &format!("t.in:{problem}\nt.in: 1 problem\n"),
        );
        assert_eq!(shell.run("firemaze validate --format uva --protocol kattis < t.in").0, 43);
    }
    assert_eq!(
        shell.run("firemaze validate --format uva --protocol kattis < datasets/uva/sample.in").0,
        42
    );
    assert_eq!(json(&shell, "firemaze validate --format uva --json t.in")["ok"], false);
    shell.write("t.in", b"\xFF\xFE0\0\n\0");
    shell.expect("firemaze validate --format uva t.in", 1, "[..]byte order mark of UTF-16)\n...\n");
}

#[test]
fn validate_fixes_layout_but_drops_no_case() {
    let shell = Shell::new();
    let script = "for input in datasets/messy/*.in; do
        firemaze validate --format uva --fix -o fixed $input > /dev/null && cmp fixed datasets/uva/sample.in || exit; done";
    shell.expect(script, 0, "");
    shell.write("extra.in", "1\n1 1\nJ\n1 1\nJ\n");
    shell.write("text.in", "3\nno maze here\n");
    for input in ["--format uva extra.in", "--format cses text.in"] {
        let script = format!("firemaze validate {input} --fix -o new; test -e new");
        shell.expect(&script, 1, "...\n[..]nothing was written\n...\n");
    }
    shell.write("row.in", "1\n1 1\nJ\nalso try\n// 1 2\n// J.\n");
    let script = "firemaze validate --format uva row.in --fix -o new; test -e new";
    shell.expect(script, 1, "...\n[..]nothing was written\n...\n");
    shell.write("notes.in", "Input\n1\n1 1\nJ\nOutput\n1\n");
    shell.expect(
        "firemaze validate --format uva notes.in --fix -o new; cat new",
        0,
        "notes.in: fixed; dropped 3 lines of other text\n1\n1 1\nJ\n",
    );
    let refusal = "error: expected a case, found only other text\n...\n";
    shell.expect("firemaze solve --format cses text.in", 2, refusal);
}

#[test]
fn show_says_why_there_is_no_escape() {
    let shell = Shell::new();
    for (text, reason) in [
        ("3 3\n###\n#J#\n##F\n", "the runner is walled in"),
        ("3 3\n###\n#J.\n##F\n", "the fire cuts off every way out"),
        ("1\n3 3 1\n###\n#S.\n###\n", "the way out takes 2 minutes, past the deadline of 1"),
    ] {
        shell.write("t.in", text);
        shell.expect(
            "firemaze show t.in",
            0,
            &format!("t.in, case 1\n3 x 3, no escape: {reason}\n...\n"),
        );
    }
    shell.expect("firemaze show t.in --case 2", 2, "error: there is no case 2: t.in has 1 case\n");
    shell.expect(
        "firemaze show datasets/bapc/sample.in --case 2 --raw",
        0,
        "1\n5 4\n##.##\n#@.*#\n#...#\n#####\n",
    );
}

#[test]
fn a_picture_of_a_large_maze_is_small() {
    let script = "firemaze gen --shape rubble --rows 1000 --cols 1000 --cases 1 | firemaze show - --svg - | wc -c";
    let bytes: usize = Shell::new().run(script).1.trim().parse().unwrap();
    assert!((10_000..500_000).contains(&bytes), "{bytes}");
}

#[test]
fn bench_gives_no_ratio_to_a_wrong_or_crashed_program() {
    let script = "firemaze bench datasets/uva/sample.in --runs 1 -j 1 --json --against firemaze --against 'echo 4' --against false";
    let report = json(&Shell::new(), script);
    let others = &report["workloads"][0]["results"].as_array().unwrap()[1..4];
    let outcomes: Vec<_> =
        others.iter().map(|it| (it["time_ratio"].is_number(), it["failure"].as_str())).collect();
    assert_eq!(
        outcomes,
        [
            (true, None),
            (false, Some("wrong answer to case 2")),
            (false, Some("crashed: exit code 1"))
        ]
    );
}

#[test]
fn bench_has_the_awkward_shapes_and_flat_on_request() {
    let script = "firemaze bench --size 20kB --runs 1 -j 1 --engine flat --json";
    let report = json(&Shell::new(), script);
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    for name in ["spaced", "medium", "hall", "strip"] {
        let mut workloads = report["workloads"].as_array().unwrap().iter();
        let flat = &workloads.find(|it| it["name"] == name).unwrap()["results"][1];
        assert!(flat["engine"] == "flat" && flat["time_ratio"].is_number(), "{flat}");
    }
}

#[test]
fn bench_gives_each_program_its_own_peak_memory() {
    let shell = Shell::new();
    let script = "echo 'head -c 60000000 /dev/zero | tail -n 1 >/dev/null; cat datasets/uva/sample.ans' > hog
        firemaze bench datasets/uva/sample.in --runs 1 -j 1 --json --against \"env -C '$PWD' sh hog\"";
    let results = &json(&shell, script)["workloads"][0]["results"];
    let peak = |index: usize| results[index]["peak_memory_bytes"].as_u64();
    assert!(peak(0) < Some(40_000_000) && peak(1) > Some(60_000_000), "{results}");
}

#[test]
fn a_shifted_output_is_reported_once() {
    let shell = Shell::new();
    for (format, edit, cause) in [
        ("uva", "1d", "missing there"),
        ("uva", "1a debug 1", "extra"),
        ("lightoj", "1d", "missing there"),
    ] {
        let script = format!(
            "sed '{edit}' datasets/{format}/sample.ans | firemaze check --format {format} datasets/{format}/sample.in -"
        );
        shell.expect(
            &script,
            1,
            &format!("case [..]\nwrong: [..] is {cause}, [..]shifted by one\n"),
        );
    }
}

#[test]
fn testlibs_flags_messages_and_codes_are_followed() {
    let shell = Shell::new();
    shell.run("cp datasets/uva/sample.in in; cp datasets/uva/sample.ans ok; echo 5 > wa; (printf '\\xef\\xbb\\xbf'; cat ok) > bom; echo '<불>' > pe; gzip < in > packed");
    let check = "firemaze check --protocol testlib";
    shell.expect(&format!("{check} --testset tests in bom ok --group 1"), 0, "ok 3 cases\n");
    shell.expect(&format!("{check} in wa ok"), 1, "wrong answer case 1 [..]\n...\n");
    shell.expect(&format!("{check} in gone ok"), 2, "wrong output format [..]\n");
    shell.expect(&format!("{check} gone ok ok"), 3, "FAIL [..]\n");
    let xml = "<?xml [..]?><result outcome = \"presentation-error\">case 1 [..] found &#60;&#48520;&#62;\n";
    shell.expect(&format!("{check} in pe ok report -appes 2> /dev/null; head -n 1 report"), 0, xml);

    let validate =
        "firemaze validate --protocol testlib --testset a --group b --testOverviewLogFileName log";
    shell.expect(&format!("{validate} --format uva < in && cat log"), 0, "");
    let files = "--testMarkupFileName stderr --testCase 1 --testCaseFileName case";
    shell.expect(
        &format!("{validate} --format uva {files} < in && cat case && test ! -e stderr"),
        0,
        "",
    );
    shell.expect(
        &format!("mkdir empty; {validate} --format uva empty"),
        3,
        "FAIL empty has no [..]\n",
    );
    shell.expect(&format!("{validate} --format uva < packed"), 3, "FAIL [..]gz archive[..]\n...\n");
    shell.expect(
        &format!("echo 0 | {validate} --format bapc"),
        3,
        "FAIL [..]at least 1 case[..]\n...\n",
    );
}

#[test]
fn show_gives_the_answer_the_route_and_the_fire_in_json() {
    let report = json(&Shell::new(), "echo $'3 4\\n####\\nFJ..\\n####' | firemaze show - --json");
    assert_eq!((&report["answer"], &report["route"]), (&3.into(), &"RR".into()));
    assert_eq!(report["fire_times"][1], serde_json::json!([0, 1, 2, 3]));
    assert_eq!(report["fire_times"][0][0], Value::Null);
}

#[test]
fn faults_after_the_first_five_are_still_counted() {
    let shell = Shell::new();
    for (format, edit, wrong) in [
        ("uva", "d", 100),
        ("uva", "31,$d", 70),
        ("uva", "1~2s/.*/no way out/", 50),
        ("hrbust", "1~4s/.*/Poor Severus must run/", 25),
        ("lightoj", "1~5s/Case/case/", 20),
        ("lightoj", "1~5s/: .*/: -1/", 20),
    ] {
        let script = format!(
            "firemaze gen --format {format} -o t.in; firemaze solve --format {format} t.in |
            sed '{edit}' | firemaze check --format {format} t.in - --json"
        );
        assert_eq!(json(&shell, &script)["output"]["wrong_cases"], wrong, "{format} {edit}");
    }
    shell.write("t.in", "3 5\n#####\nMA...\n#####\n".repeat(8) + "3 3\n###\n#A.\n##M\n");
    let routes = "yes 'YES 5 RLRRR' | head -n 7; echo YES 3 RRR YES 1 R";
    let report = json(&shell, &format!("({routes}) | firemaze check t.in - --json"));
    assert_eq!(report["output"]["wrong_cases"], 8);
}

#[test]
fn check_names_a_routes_first_bad_step_and_sees_no_shift_in_a_typo() {
    let shell = Shell::new();
    shell.write("t.in", "3 4\n####\n#AM.\n####\n");
    let burns = "[..] step 1 (R) enters row 2, column 3, burning since minute 0\n...\n";
    shell.expect("echo YES 2 RU | firemaze check t.in -", 1, burns);
    let typo = "echo 4 IMPOSIBLE 6 | firemaze check datasets/uva/sample.in - | grep -c shifted";
    shell.expect(typo, 1, "0\n");
}
