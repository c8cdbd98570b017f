//! `firemaze solve` on good files and bad.

use crate::Shell;

const SAMPLE_ANSWERS: &str = "4\nIMPOSSIBLE\n6\n";

#[test]
fn every_dataset_gets_its_answers_on_every_path() {
    let script = r#"
        for input in datasets/*/*.in; do
            case $input in */lightoj/*) format=--format=lightoj;; *) format=;; esac
            for way in "-j 1" "-j 3" "-j 1 --no-mmap" "-j 3 --no-mmap" "--engine flat"; do
                firemaze solve $format $way $input 2>/dev/null | cmp - ${input%.in}.ans || exit
            done
            files=$((files + 1))
        done
        test $files -ge 25"#;
    Shell::new().expect(script, 0, "");
}

#[test]
fn with_no_arguments_it_stands_in_for_a_submission() {
    let shell = Shell::new();
    shell.expect("firemaze < datasets/uva/sample.in", 0, SAMPLE_ANSWERS);
    shell.expect(
        "cat datasets/hrbust/sample.in | firemaze | cmp - datasets/hrbust/sample.ans",
        0,
        "",
    );
}

#[test]
fn a_mistake_is_located_and_the_answers_before_it_are_written() {
    let shell = Shell::new();
    shell.write("bad.in", "3\n1 1\nJ\n1 3\nJ?.\n1 1\nJ\n");
    let error = "error: case 2: expected one of `#`, `.`, `J`, `F`, found `?`\n --> bad.in:5:2\n5 | J?.\n  |  ^\n";
    shell.expect("firemaze solve bad.in", 2, &format!("1\n{error}"));
    shell.expect("firemaze solve bad.in --keep-going", 2, &format!("1\nERROR\n1\n{error}"));
    shell.expect("echo $'5\\n1 1\\nJ' | firemaze solve --keep-going 2> /dev/null", 2, "1\nERROR\n");
}

#[test]
fn a_mistake_on_the_line_of_the_count_is_shown_with_that_line() {
    let error = "error: [..] found `제`\n --> [..]:1:7\n1 | 1 1\u{3000}1 제\n  |        ^\n";
    Shell::new().expect("echo $'1 1\u{3000}1 제\\nJ' | firemaze", 2, error);
}

#[test]
fn mistakes_on_the_command_line_get_a_tip() {
    let shell = Shell::new();
    shell.expect("touch a.in; firemaze a.in", 2, "...\n  tip: [..]'firemaze solve'[..]\n...\n");
    shell.expect("firemaze show a.in --case 0", 2, "error: [..]a whole number from 1 up\n...\n");
    shell.expect("firemaze gen -o a.gz", 0, "warning: a.gz will be plain text[..]\n");
    shell.expect(
        "firemaze check datasets/lightoj/sample.{in,ans}",
        1,
        "...\n[..]try --format lightoj\n",
    );
}

#[test]
fn skipped_text_is_mentioned() {
    let shell = Shell::new();
    shell.write("more.in", "Sample Input\n1\n1 1\nJ\n1 1\nJ\n");
    let remarks = "1\nnote: more.in: skipped 1 line [..]\nwarning: more.in declares 1 case but holds 2; [..]\n";
    shell.expect("firemaze solve more.in", 0, remarks);
    shell.write("pasted.in", "1\n1 1\nJ\n\nSample Output\n1\n");
    let remark = "1\nwarning: pasted.in declares 1 case but goes on with other text; all from line 5 on is ignored; [..]\n";
    shell.expect("firemaze solve pasted.in", 0, remark);
    shell.expect("echo 0 | firemaze", 0, "");
    shell.expect("echo $'BZOJ 1\\n1 1\\nJ' | firemaze", 0, "1\nnote: [..]\n");
}

#[test]
fn an_output_file_is_whole_or_as_it_was() {
    let shell = Shell::new();
    shell.write("short.in", "2\n1 1\nJ\n");
    shell.expect("firemaze solve datasets/uva/sample.in -o out; cat out", 0, SAMPLE_ANSWERS);
    shell.expect("firemaze solve short.in -o out 2>/dev/null; cat out", 0, SAMPLE_ANSWERS);
    shell.expect(
        "ln short.in link; firemaze solve short.in -o link",
        2,
        "error: link is an input[..]\n",
    );
    shell.expect("firemaze solve -o short.in < short.in", 2, "error: short.in is an input[..]\n");
    shell.expect(
        "cp short.in s.ans; firemaze solve s.ans --out-dir .",
        2,
        "error: ./s.ans is an input[..]\n",
    );
    shell.expect(
        "echo 0 > log; echo $'1 1\\nJ' | firemaze solve -o /dev/stdout >> log; cat log",
        0,
        "0\n1\n",
    );
    shell.expect("ls -A | grep -c firemaze", 1, "0\n");
}

#[test]
fn one_bad_file_in_a_folder_stops_no_other() {
    let shell = Shell::new();
    let setup =
        "mkdir -p in/deep; cp datasets/uva/sample.in in/a.in; ln -s gone in/b.in; echo 1 > in/c.in
        gzip < datasets/cses/sample.in > in/deep/d.in.gz";
    let errors = "error: cannot open in/b.in: [..]\nerror: case 1: expected 1 case, [..]\n...\n";
    shell.expect(&format!("{setup}; firemaze solve in --out-dir out"), 2, errors);
    shell.expect("find out -type f | sort", 0, "out/a.ans\nout/deep/d.ans\n");
    shell.expect("firemaze solve in 2>/dev/null", 2, "4\nIMPOSSIBLE\n6\nYES\n5\nURRDD\n");
    shell.expect(
        "mkdir via; ln -s ../in/deep via/deep; ln -s . via/loop; firemaze solve via",
        0,
        "YES\n5\nURRDD\n",
    );
    let clash = "firemaze solve datasets/{uva,bapc}/sample.in --out-dir out";
    shell.expect(clash, 2, "error: [..] would both be answered in out/sample.ans\n");
}

#[test]
fn stats_count_cases_and_escapes() {
    let script = "firemaze solve datasets/uva/sample.in --stats >/dev/null";
    Shell::new().expect(script, 0, "3 cases, 2 escapes, 138 B in [..] MB/s, [..] cases/s\n");
}

#[test]
fn pasted_notes_and_joined_files_get_a_warning() {
    let shell = Shell::new();
    shell.write("list", "Input: 3\n1 1\nJ\nans: 1\n1 1\nJ\n1\n");
    let remarks = "1\n1\nnote: list: [..]`Input: 3`, and read 2 cases with no count line\nwarning: list: skipped 2 lines [..] at line 4\n";
    shell.expect("firemaze solve list", 0, remarks);
    let joined = "warning: <stdin> declares 3 cases but another input follows at line [..], making 6 in all; [..]\n";
    shell.expect("cat datasets/uva/sample.in{,} | firemaze > /dev/null", 0, joined);
}

#[test]
fn an_archive_is_named_as_such() {
    let shell = Shell::new();
    shell.write("a.zip", b"PK\x03\x04\x0a\0\0\0\0\0a.in\n1 1\nJ\n");
    shell.write("a.zst", b"\x50\x2a\x4d\x18\x04\0\0\0\0\0\0\0\x28\xb5\x2f\xfd\0\0\0\0");
    for (script, kind) in [
        ("cat a.zip", "zip"),
        ("tar c datasets/uva/sample.in", "tar"),
        ("tar cz datasets/uva/sample.in", "tar"),
        ("cat a.zst", "zstd"),
    ] {
        shell.expect(
            &format!("{script} | firemaze"),
            2,
            &format!("error: [..] a {kind} archive[..]unpack it[..]\n...\n"),
        );
    }
    shell.expect(
        "(gzip < datasets/uva/sample.in; head -c 99 /dev/zero) | firemaze > /dev/null",
        2,
        "error: [..]padded[..]\n",
    );
}

#[test]
fn an_output_file_is_written_as_a_shell_would() {
    let (shell, solve) = (Shell::new(), "echo $'1 1\\nJ' | firemaze solve -o");
    shell.expect(
        &format!("echo 0 > a; chmod 444 a; {solve} a; cat a"),
        0,
        "error: cannot write a: [..]\n0\n",
    );
    shell.expect(&format!("ln -s new b; {solve} b; readlink b; cat new"), 0, "new\n1\n");
    shell.expect(&format!("echo 0 > c; ln c d; {solve} c; cat d"), 0, "1\n");
    shell.expect(
        &format!("echo 0 > e; {solve} /dev/fd/3 3>> e; {solve} /dev/stderr 2>> e; cat e"),
        0,
        "0\n1\n1\n",
    );
    shell.expect(&format!("{solve} /dev/fd/4 4>&-"), 2, "error: cannot write /dev/fd/4: [..]\n");
    let owner = "ls -ln f | cut -d ' ' -f 1,3,4";
    shell.expect(&format!("touch f; chmod 640 f; chown 7:7 f 2> /dev/null; was=$({owner}); {solve} f; test \"$was\" = \"$({owner})\""), 0, "");
}

#[test]
fn a_file_that_is_replaced_unasked_is_named_if_it_differs() {
    let script = "mkdir t; cp datasets/uva/sample.{in,ans} t; firemaze solve t --out-dir t; echo 5 > t/sample.ans; firemaze solve t --out-dir t";
    Shell::new().expect(script, 0, "warning: replaced t/sample.ans, which was different\n");
}

#[test]
fn each_message_about_a_count_points_to_all() {
    let shell = Shell::new();
    for (text, code, message) in [
        ("1\n1 1\nJ\n1 1\nJ\n", 0, "declares 1 case but holds 2"),
        ("1\n1 1\nJ\n1\n1 1\nJ\n", 0, "another input follows at line 4"),
        ("3\n1 1\nJ\n1 1\nJ\n", 2, "expected 3 cases, found the end of the input after 2"),
        ("3\n1 1\nJ\n1 1\nJ\nOutput\n1\n1\n", 2, "promised 3 cases, and 2 came before"),
        ("1 1\n@\n1 1\n@\n", 2, "the count is missing"),
    ] {
        shell.write("t.in", text);
        let (actual, said) = shell.run("firemaze solve t.in");
        assert!(actual == code && said.contains(message) && said.contains("solve --all"), "{said}");
        shell.expect("firemaze solve --all t.in 2> /dev/null", 0, "1\n1\n");
    }
    shell.expect(
        "cat datasets/uva/sample.in{,} | firemaze solve --all",
        0,
        &SAMPLE_ANSWERS.repeat(2),
    );
}

#[test]
fn every_command_passes_on_the_readers_warnings() {
    let shell = Shell::new();
    shell.write("t.in", "Input\n1\n1 1\nJ\n1 1\nJ\n");
    shell.write("t.ans", "1\n");
    for command in [
        "solve t.in",
        "check t.in t.ans",
        "check .",
        "show t.in",
        "audit t.in",
        "bench t.in --runs 1",
        "stress --tests t.in -- echo 1",
    ] {
        let (_, said) =
            shell.run(&format!("rm -f datasets benches; firemaze {command} > /dev/null"));
        assert!(said.contains("up to `Input`") && said.contains("declares 1 case"), "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_mounted_output_file_is_written_in_place() {
    let shell = Shell::new();
    let mounted = |command: &str| {
        format!("touch real out; unshare -rm sh -c 'mount --bind real out && {command}'")
    };
    // Not every system lets a user mount a file.
    if shell.run(&mounted("true")).0 == 0 {
        let solve = mounted("firemaze solve datasets/uva/sample.in -o out");
        shell.expect(&format!("{solve} && cat real"), 0, SAMPLE_ANSWERS);
    }
}
