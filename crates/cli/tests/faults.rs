//! When the world misbehaves.

use std::io::Write;

use crate::Shell;

const MANY_ANSWERS: &str = "yes $'1 1\\nJ' | head -n 4000000 > many.in";

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for threads in [1, 4] {
        Shell::new().expect(
            &format!("{MANY_ANSWERS}; firemaze solve -j {threads} many.in | head -n 1"),
            0,
            "1\n",
        );
    }
}

#[test]
fn a_closed_pipe_does_not_turn_a_verdict_into_success() {
    let script = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; firemaze check datasets/uva/sample.in /dev/null >&4";
    Shell::new().expect(script, 1, "");
    let script = format!("{MANY_ANSWERS}; firemaze solve gone many.in | head -n 1");
    Shell::new().expect(&script, 2, "error: cannot open gone[..]\n1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for command in [
        "solve datasets/uva/sample.in",
        "solve datasets/pitfalls",
        "gen",
        "audit datasets/bapc",
        "completions bash",
    ] {
        let error = "error: cannot write [..]No space left on device[..]\n";
        Shell::new().expect(&format!("firemaze {command} > /dev/full"), 2, error);
    }
}

#[test]
fn a_file_truncated_while_mapped_is_named_as_the_cause() {
    // The unread pipe holds the solver back until the file is gone.
    let script = format!(
        "{MANY_ANSWERS}; firemaze solve -j 1 many.in | (read -r; : > many.in; cat > /dev/null)"
    );
    Shell::new().expect(&script, 2, "error: an input file was truncated[..]--no-mmap[..]\n");
}

#[test]
fn a_signal_leaves_the_earlier_output_and_no_litter() {
    let script = "echo earlier > out; mkfifo input; firemaze solve input -o out & exec 3> input
        kill -TERM $!; wait $! 2> /dev/null; echo $?; cat out; ls -A | grep -c firemaze";
    Shell::new().expect(script, 1, "143\nearlier\n0\n");
}

#[test]
fn a_signal_during_a_stress_test_kills_the_solution() {
    let script = "mkfifo alive; firemaze stress --time-limit 1h -- sh -c 'exec > alive; echo started; sleep 600' &
        exec 3< alive; read -r <&3; kill -TERM $!; timeout 60 cat <&3";
    Shell::new().expect(script, 0, "");
}

#[test]
fn a_corrupt_archive_is_an_error() {
    let shell = Shell::new();
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(b"1 2\nJ.\n").unwrap();
    let mut packed = encoder.finish().unwrap();
    let cell = packed.iter().position(|&byte| byte == b'.').unwrap();
    packed[cell] = b'#';
    shell.write("bad.gz", packed);
    shell.expect("firemaze solve bad.gz", 2, "error: cannot read bad.gz: [..]\n");
    shell.expect("echo BZh91AY | firemaze", 2, "error: cannot read <stdin>: [..]bzip2[..]\n");
}

#[test]
fn a_hostile_file_name_stays_text() {
    let shell = Shell::new();
    shell.write("<a>&\x1b$(b).in", "1 1\nJ\n");
    let (_, report) = shell.run("firemaze check *.in /dev/null; firemaze show *.in --svg -");
    assert!(!report.contains('\x1b') && report.contains("&lt;a&gt;&amp;"), "{report}");
    let suggestion = report.lines().find_map(|line| line.strip_prefix("see it: ")).unwrap();
    shell.expect(&format!("{suggestion} --raw"), 0, "1 1\nJ\n");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_one_line_and_leaves_no_litter() {
    let script = "(echo 30000 30000; yes $(printf '.%.0s' {1..30000}) | head -n 29999) 2> /dev/null |
        (ulimit -v 150000; firemaze solve -j 16 -o out); echo ${PIPESTATUS[1]}; ls -A | grep -c -e firemaze -e out";
    Shell::new().expect(script, 1, "error: out of memory[..]\n2\n0\n");
    let validate =
        script.replace("solve -j 16 -o out", "validate --format cses --protocol testlib");
    Shell::new().expect(&validate, 1, "FAIL out of memory[..]\n3\n0\n");
    Shell::new().expect("firemaze bench --size 1000PB", 2, "error: --size is more than [..]\n");
}
