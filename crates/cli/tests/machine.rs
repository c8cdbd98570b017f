//! `firemaze stress` does not blame a program for the machine's faults, and cleans up after itself.
#![cfg(target_os = "linux")]

use crate::Shell;

/// A shell with the source and with `t.in`, a case whose answer is 2.
fn shell_with(name: &str, source: &str) -> Shell {
    let shell = Shell::new();
    shell.write("t.in", "1\n3 3\n###\n#J.\n###\n");
    shell.write(name, source);
    shell
}

const STRESS: &str = "firemaze stress --max-side 5 --tests t.in";
const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"2\"); }";
const PASS: &str = "no bug found [..]\n...\n";

#[test]
fn a_hard_stack_limit_excuses_deep_calls_but_no_other_crash() {
    let deep = r#"#include <stdio.h>
        int f(int n) { volatile char pad[1000]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 0; }
        int main() { printf("%d\n", 2 + f(50000)); }"#;
    let shell = shell_with("deep.c", deep);
    shell.expect(&format!("ulimit -S -s 8192; {STRESS} deep.c"), 0, PASS);
    let error = "error: this machine limits the stack to 8 MB [..]\n";
    shell.expect(&format!("ulimit -s 8192; {STRESS} deep.c"), 2, error);
    shell.write(
        "a.py",
        "from resource import *\nsetrlimit(RLIMIT_STACK, (1 << 28, getrlimit(RLIMIT_STACK)[1]))",
    );
    shell.expect(&format!("ulimit -s 8192; {STRESS} a.py"), 2, "error: this machine [..]\n");
    shell.write("a.py", "from resource import *\nsetrlimit(RLIMIT_STACK, (2 << 28, 1 << 28))");
    let code = if shell.run("ulimit -Hs; ulimit -v").1 == "unlimited\nunlimited\n" { 1 } else { 2 };
    shell.expect(&format!("{STRESS} a.py"), code, "...\n");
    // Only the sanitized build, which is not optimised, needs much stack for this.
    let tail_calls = "int f(int n) { return n ? f(n - 1) : 0; } int g() { return f(900000); }";
    shell.write("tail.c", format!("{tail_calls}\nint main() {{ puts(\"2\"); return g(); }}"));
    let (code, report) = shell.run(&format!("ulimit -s 8192; {STRESS} tail.c"));
    assert!(code == 0 && !report.contains("warning"), "{report}");
    shell.write("null.c", "int main() { *(volatile int *)0 = 1; }");
    let report = "fails: [..]\n  line 1: store to null pointer[..]\n...\n";
    shell.expect(&format!("ulimit -s 8192; {STRESS} null.c"), 1, report);
}

#[test]
fn a_memory_ulimit_lets_compilers_work_and_excuses_a_failed_allocation() {
    let shell = shell_with("a.rs", "fn main() { println!(\"2\") }");
    shell.expect(&format!("ulimit -v 2000000; {STRESS} a.rs"), 0, PASS);
    shell.write(
        "a.cpp",
        "#include <cstdio>\nint main() { char *volatile it = new char[3u << 30]; puts(\"2\"); }",
    );
    let error = "error: this machine limits memory to 1953 MB [..]bad_alloc[..]\n";
    shell.expect(&format!("ulimit -v 2000000; {STRESS} a.cpp"), 2, error);
    shell.write("a.c", format!("char unused[2000 << 20];\n{RIGHT}"));
    let error = "error: this machine limits memory [..] a crash ([..])\n";
    shell.expect(&format!("ulimit -v 2000000; {STRESS} a.c"), 2, error);
    for check in ["", "if (!it) return 1;"] {
        let grab = format!("volatile char *it = malloc(1 << 30); {check} *it = 0;");
        let main = format!("int main() {{ getchar(); for (int i = 0; i < 9; i++) {{ {grab} }} }}");
        shell.write("a.c", format!("#include <stdio.h>\n#include <stdlib.h>\n{main}"));
        shell.expect(&format!("ulimit -v 8000000; {STRESS} a.c"), 2, error);
    }
    shell.write("a.c", "int main() { *(volatile int *)0 = 1; }");
    shell.write("a.py", "def alloc(): return [][0]\nalloc()");
    for name in ["a.c", "a.py"] {
        shell.expect(&format!("ulimit -v 16000000; {STRESS} {name}"), 1, "fails: [..]\n...\n");
    }
    shell
        .write("a.py", "import threading\nthreading.Thread(target=lambda: bytes(3 << 30)).start()");
    shell.expect(&format!("ulimit -v 2000000; {STRESS} a.py"), 2, "error: [..]MemoryError\n");
}

#[test]
fn a_temporary_folder_with_no_room_is_our_error() {
    let shell = shell_with("a.c", RIGHT);
    shell.expect(&format!("ulimit -f 4; {STRESS} a.c"), 2, "error: this machine [..]\n");
    let error = "error: cannot write in the temporary folder [..]\n";
    shell.expect(&format!("ulimit -f 4; {STRESS} -- echo 2"), 2, error);
    // Only some systems let a user make a disk of his own.
    let disk =
        |size| format!("mkdir -p tmp; unshare -rm sh -c 'mount -t tmpfs -o size={size} x tmp");
    if shell.run(&(disk("4k") + "'")).0 == 0 {
        for size in ["4k", "16k", "40k"] {
            let script = format!("{}; TMPDIR=tmp {STRESS} a.c'", disk(size));
            shell.expect(&script, 2, "error: [..]No space left on device[..]\n");
        }
    }
}

#[test]
fn a_run_that_was_paused_is_repeated() {
    // The first run stops us for longer than the limit, as Ctrl-Z would.
    let script = "mkdir paused 2> /dev/null && { kill -STOP $PPID; sleep 6; kill -CONT $PPID; sleep 1; echo 0; }; echo 2";
    shell_with("a.sh", script).expect(&format!("{STRESS} --time-limit 5s -- sh a.sh"), 0, PASS);
}

#[test]
fn a_run_that_something_else_killed_is_repeated() {
    for death in ["kill -TERM $$", "exit 143"] {
        let script = format!("mkdir 1 2> /dev/null || ! mkdir 2 2> /dev/null || {death}; echo 2");
        shell_with("a.sh", &script).expect(&format!("{STRESS} -- sh a.sh"), 0, PASS);
    }
}

#[test]
fn an_old_or_broken_compiler_is_named_and_the_source_is_not_blamed() {
    let shell = shell_with("a.c", "int main() { return oops; } // File too large");
    let with_compilers = |script: &str| {
        format!(
            "mkdir -p bin; for tool in gcc g++; do echo \"#!/bin/sh\n{script}; exec $(command -v $tool) \\\"\\$@\\\"\" > bin/$tool; done
            chmod +x bin/*; PATH=$PWD/bin:$PATH {STRESS} a.c"
        )
    };
    let old = with_compilers("[ \\$1 = --version ] && echo 4.8.5 && exit");
    shell.expect(&old, 2, "error: [..] may be too old for it (4.8.5):\n...\n");
    let broken = with_compilers("echo error: no linker; exit 1");
    shell.expect(&broken, 2, "error: gcc cannot build even an empty program:\nerror: no linker\n");
    let picky = with_compilers("case \\$2 in *2?) echo error: invalid value in \\$2; exit 1; esac");
    let (_, error) = shell.run(&picky);
    assert!(error.contains("does not compile") && error.contains("oops"), "{error}");
}

#[test]
fn a_signal_during_a_build_leaves_no_files() {
    // The compiler waits for the pipe, with its temporary files made.
    let shell = shell_with("a.c", "#include \"pipe\"");
    let script = format!(
        "mkdir tmp; mkfifo pipe; TMPDIR=tmp {STRESS} a.c & exec 3> pipe
        find tmp -name 'cc*' | wc -l; kill -TERM $!; wait $! 2> /dev/null; ls -A tmp"
    );
    shell.expect(&script, 0, "1\n");
}

#[test]
fn a_solution_and_its_children_end_even_after_kill_9() {
    let script = "mkfifo alive; firemaze stress --time-limit 1h -- sh -c 'exec > alive; sleep 600 & echo started; wait' &
        exec 3< alive; read -r <&3; disown; kill -9 $!; timeout 60 cat <&3";
    Shell::new().expect(&format!("export TMPDIR=.; {script}"), 0, "");
}

#[test]
fn a_missing_library_is_no_crash_and_a_neighbour_hides_no_module() {
    let shell = shell_with("a.py", "import two");
    shell.expect(&format!("{STRESS} a.py"), 1, "...\nstderr: [..]No module named 'two'\n...\n");
    shell.write("b.py", "import numpy");
    let script = format!("{STRESS} --compiler-flags -S b.py");
    shell.expect(&script, 2, "error: it needs numpy, which is not installed on this machine\n");
    shell.write("two.py", "print(2)");
    shell.expect(&format!("touch code.py; {STRESS} a.py"), 0, PASS);
}
