//! Building and running programs. Needs gcc, g++ and python3.
#![cfg(unix)]

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    process::Command,
    sync::mpsc,
    thread,
    time::Duration,
};

use firemaze_core::Format;
use firemaze_judge::{
    Ending, HeaderCache, Language, Limits, Program, ProgramError, Run, adopt_orphans,
};
use tempfile::TempDir;

fn build(name: &str, text: &str) -> Result<(Program, TempDir), ProgramError> {
    let folder = tempfile::tempdir().unwrap();
    let (source, built) = (folder.path().join(name), folder.path().join("built"));
    fs::write(&source, text).and_then(|()| fs::create_dir(&built)).unwrap();
    Program::compile(&source, &built).map(|program| (program, folder))
}

fn long_time_limit() -> Limits {
    let mut limits = Limits::default();
    limits.time = Duration::from_secs(120);
    limits
}

fn run_c(text: &str, limits: Limits) -> Run {
    let (program, _folder) = build("a.c", text).unwrap();
    program.run_on(b"", limits).unwrap()
}

/// Each orphan holds a pipe open, so the pipe only closes if the orphan is killed.
#[test]
fn nothing_that_a_program_starts_outlives_it() {
    adopt_orphans();
    let linux_only = [
        "setsid sleep 100 & sleep 0.1",
        "timeout 100 sleep 100 & sleep 0.1",
        "(setsid sleep 100 &); sleep 100",
    ];
    for script in
        ["sleep 100 &"].iter().chain(linux_only.iter().filter(|_| cfg!(target_os = "linux")))
    {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("alive");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let program =
            Program::new("sh", ["-c", &format!("exec > $0; {script}"), pipe.to_str().unwrap()]);
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || sender.send(File::open(pipe).unwrap().read(&mut [0]).unwrap()));
        program.run(File::open("/dev/zero").unwrap(), Limits::default()).unwrap();
        assert_eq!(ended.recv_timeout(Duration::from_secs(20)), Ok(0), "{script}");
    }
}

/// Each program doubles a number. If a language's tools are not installed, the error must say so.
#[test]
fn every_language_is_built_and_run() {
    let sources = [
        (
            "a.c",
            "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }",
        ),
        (
            "My File.CPP",
            "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
        ),
        (
            "a b.rs",
            "fn main() { print!(\"{}\", 2 * std::io::stdin().lines().next().unwrap().unwrap().parse::<u8>().unwrap()) }",
        ),
        (
            "a_test.go",
            "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Print(2 * n) }",
        ),
        (
            "1.java",
            "\u{feff}// 불\nclass Main { public static void main(String[] a) { System.out.print(Integer.getInteger(\"ONLINE_JUDGE\") * 2 * new java.util.Scanner(System.in).nextInt()); } }",
        ),
        ("4179.kt", "fun main(args: Array<String>) { print(2 * readLine()!!.toInt()) }"),
        (
            "a.cs",
            "class A { static void Main() { System.Console.Write(2 * int.Parse(System.Console.ReadLine())); } }",
        ),
        ("a.PY", "print(2 * int(input()))"),
        ("a.js", "console.log(2 * require('fs').readFileSync('../dev/stdin'))"),
    ];
    assert_eq!(sources.len(), Language::ALL.len());
    for (language, (name, text)) in Language::ALL.iter().zip(sources) {
        match build(name, text) {
            Ok((program, _folder)) => {
                let run = program.run_on(b"21\n", long_time_limit()).unwrap();
                assert_eq!(run.output.trim_ascii(), b"42", "{name}: {run:?}");
            }
            Err(ProgramError::CannotStart { name, source }) => {
                assert!(Command::new(name).output().is_err());
                assert_eq!(
                    source.to_string(),
                    format!("it is not installed, and {} needs it", language.name)
                );
            }
            Err(error) => panic!("{name}: {error}"),
        }
    }
}

#[test]
fn any_judges_standard_is_accepted_and_an_error_quotes_the_compiler() {
    let standard = |text| build("a.cpp", text).map(|(program, _)| program.unusual_standard());
    assert_eq!(standard("int main() {}").unwrap(), None);
    assert_eq!(standard("void f() throw(int) {} int main() {}").unwrap(), Some("gnu++11"));
    assert_eq!(standard("consteval int f() { return 0; } int main() {}").unwrap(), Some("gnu++2b"));
    let clash = "#include <queue>\nusing namespace std; int next; int main() { return next; }";
    assert_eq!(standard(clash).unwrap(), Some("gnu++98"));
    let misnamed = build("a.c", "#include <queue>\nint main() {}").unwrap().0;
    assert_eq!(misnamed.unusual_standard(), Some("gnu++17"));
    for (text, words) in [
        ("int f();\nint main() { for (int i = 0; i < 2; i++) f(); }", "undefined reference"),
        ("int main() { return oops; }", "that was gcc"),
        ("#include <queue>\nint main() { return oops; }", "that was g++"),
        ("struct P { int x; };\nint main(void *it) { P *p = it; P *q; P *r; }", "that was gcc"),
    ] {
        let error = build("a.c", text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let error =
        standard("consteval int f() { return oops; } int main() {}").unwrap_err().to_string();
    assert!(error.contains("oops") && !error.contains("does not name a type"), "{error}");
    assert!(
        matches!(build("a.swift", "print(1)"), Err(ProgramError::CannotStart { source, .. }) if source.kind() == ErrorKind::Unsupported)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_is_as_large_as_the_memory_limit_and_its_overflow_is_called_that() {
    let deep = "int f(int n) { volatile char pad[1000]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 0; } int main() { return f(200000); }";
    assert_eq!(run_c(deep, long_time_limit()).ending, Ending::Finished);
    let mut limits = long_time_limit();
    limits.memory = 150 << 20;
    let ending = run_c(deep, limits).ending;
    assert!(
        matches!(&ending, Ending::Crashed(cause) if cause.starts_with("stack overflow")),
        "{ending:?}"
    );
}

#[test]
fn a_built_source_runs_in_an_empty_folder_each_time() {
    let text = "#include <stdio.h>\nint main() { if (fopen(\"out\", \"r\")) return 1; fputs(\"7\", fopen(\"out\", \"w\")); }";
    let (program, _folder) = build("a.c", text).unwrap();
    for _ in 0..2 {
        let run = program.run_on(b"", long_time_limit()).unwrap();
        assert_eq!(
            (run.ending, run.written_file),
            (Ending::Finished, Some(("out".to_owned(), b"7".to_vec())))
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_judges_time_is_cpu_time_with_leeway_and_a_sleeper_is_stopped_too() {
    let mut limits = Limits::default();
    (limits.time, limits.is_time_a_judges) = (Duration::from_millis(400), true);
    let spin = |ms: u32| {
        format!(
            "#include <time.h>\nint main() {{ while (clock() < CLOCKS_PER_SEC / 1000 * {ms}); }}"
        )
    };
    let run = run_c(&spin(600), limits);
    assert!(run.ending == Ending::Finished && run.cpu_time > limits.time, "{run:?}");
    assert_eq!(run_c(&spin(1000), limits).ending, Ending::OutOfTime);
    assert_eq!(
        run_c("#include <unistd.h>\nint main() { pause(); }", limits).ending,
        Ending::OutOfTime
    );
}

#[test]
fn a_judge_allows_slow_languages_more() {
    let limits = |command, format| {
        let limits = Program::new(command, ["a"]).judges_limits(format);
        (limits.time.as_secs(), limits.memory >> 20)
    };
    assert_eq!(limits("./a.out", Format::Bapc), (1, 256));
    assert_eq!(limits("java", Format::Waterloo), (3, 528));
    assert_eq!(limits("/usr/bin/pypy3.10", Format::Hrbust), (5, 96));
    assert_eq!(limits("node", Format::Uva), (8, 1056));
    assert_eq!(limits("python3", Format::Cses), (1, 512));
}

/// `None` if the language's tools are not installed, which has its own test.
fn build_if_installed(name: &str, text: &str) -> Option<Result<(Program, TempDir), ProgramError>> {
    Some(build(name, text)).filter(|it| !matches!(it, Err(ProgramError::CannotStart { .. })))
}

#[test]
fn c_sharp_gets_the_line_of_a_crash_and_no_blame_for_new_syntax() {
    let text = "class A { static void Main(string[] words) {\n words[0] = \"\";\n} }";
    let Some(built) = build_if_installed("a.cs", text) else { return };
    let (program, _folder) = built.unwrap();
    assert_eq!(program.run_on(b"", long_time_limit()).unwrap().source_line, Some(2));
    let error = build("a.cs", "System.Console.WriteLine(2);").unwrap_err();
    assert!(matches!(&error, ProgramError::Machine(it) if it.contains("too old")), "{error}");
}

#[test]
fn java_gets_the_same_leeway_in_memory_as_others() {
    let text = "class Main { public static void main(String[] a) {
        System.out.print(new byte[new java.util.Scanner(System.in).nextInt() << 20].length); } }";
    let Some(built) = build_if_installed("Main.java", text) else { return };
    let ((program, _folder), mut limits) = (built.unwrap(), long_time_limit());
    (limits.memory, limits.is_memory_a_judges) = (100 << 20, true);
    assert_eq!(program.run_on(b"90", limits).unwrap().ending, Ending::Finished);
    assert_eq!(program.run_on(b"210", limits).unwrap().ending, Ending::OutOfMemory);
}

#[test]
fn a_sanitizer_error_is_found_after_much_debug_output_and_inside_a_library() {
    for (fault, objection) in [
        ("return std::queue<int>().front();", "an element is taken from an empty container"),
        ("return (new int[1])[count];", "heap buffer overflow"),
    ] {
        let text = format!(
            "#include <cstdio>\n#include <queue>\nint main(int count, char **) {{
            for (int i = 0; i < 99999; i++) fputs(\"a.cpp:1: error\\n\", stderr);\n{fault} }}"
        );
        let (program, _folder) = build("a.cpp", &text).unwrap();
        let run = program.sanitized().unwrap().run_on(b"", long_time_limit()).unwrap();
        assert_eq!((run.source_line, run.objection.as_deref()), (Some(5), Some(objection)));
    }
}

#[test]
fn at_most_three_warnings_are_given_and_none_about_a_harmless_habit() {
    let lines = |body: &str, input: &[u8]| {
        let (program, _folder) = build("a.cpp", &format!("#include <cstdio>\n{body}")).unwrap();
        let warnings = program.compiler_warnings(&[input], long_time_limit());
        warnings.into_iter().map(|(line, _)| line).collect::<Vec<_>>()
    };
    let faults = r#"int f() {}
        int g() { int unset; return unset; }
        int h() { long n; return scanf("%d", &n); }
        int main() { return printf("%s", 1); }"#;
    assert_eq!(lines(faults, b""), [2, 3, 4]);
    assert_eq!(lines(r#"int main() { printf("%u"); }"#, b""), [2]);
    let habits = r#"char row[9];
        main() { int unused, start; scanf("%s", &row); fprintf(stderr, "%d", sizeof row);
            for (int i = 0; row[i]; i++) if (row[i] == 'J') start = i;
            printf("%d", start); }"#;
    assert_eq!(lines(habits, b".J"), [0; 0]);
    assert_eq!(lines(habits, b".."), [5]);
}

#[test]
fn a_neighbour_named_like_a_python_module_changes_no_run() {
    let text = "print(__debug__, sorted(name for name in dir() if name[0] != '_'))
import array, helper, os, queue, sys
print(helper.size, array.array('i'), queue.Queue().empty(), [os.path.basename(it) for it in sys.argv])";
    for neighbour in ["other.py", "queue.py", "array.py"] {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in
            [("a.py", text), ("helper.py", "size = 3"), (neighbour, "def put(): pass")]
        {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let (source, built) = (folder.path().join("a.py"), tempfile::tempdir().unwrap());
        let program = Program::compile_with(&source, built.path(), &["-O".into()]).unwrap();
        let output = program.run_on(b"", long_time_limit()).unwrap().output;
        assert_eq!(output, b"False []\n3 array('i') True ['a.py']\n", "{neighbour}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_precompiled_header_is_used_and_changes_no_program() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, source) = (HeaderCache::new(folder.path()), folder.path().join("a.cpp"));
    // A small header replaces the library's. Changing it later shows which builds still parse it.
    let header = folder.path().join("library/bits/stdc++.h");
    fs::create_dir_all(header.parent().unwrap()).unwrap();
    fs::write(&header, "#include <cstdio>\n#ifndef n\n#define n 7\n#endif").unwrap();
    let flags = ["-isystem".to_owned(), folder.path().join("library").display().to_string()];
    let output = |start: &str| {
        let text = format!("{start}#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", n); }}");
        fs::write(&source, text).unwrap();
        let program = cache.compile(&source, folder.path(), &flags).unwrap();
        program.run_on(b"", long_time_limit()).unwrap().output
    };
    assert_eq!([output(""), output("// Fire!\n"), output("")], [b"7"; 3]);
    fs::write(&header, "#include <cstdio>\n#ifndef n\n#define n 8\n#endif").unwrap();
    assert_eq!([output(""), output("#pragma GCC optimize(3)\n")], [b"7", b"8"]);
    assert_eq!(output("#include <bits/stdc++.h>\n"), b"7");
    fs::write(&source, "#include <bits/stdc++.h>\nint main() { puts(); }").unwrap();
    let error = cache.compile(&source, folder.path(), &flags).unwrap_err().to_string();
    assert!(error.contains("from a.cpp:1"), "{error}");
}
