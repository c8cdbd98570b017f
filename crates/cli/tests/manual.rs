//! What the manual shows is what the program does.

use std::{fs, path::Path};

use snapbox::assert_data_eq;

use crate::{ROOT, Shell};

/// Runs each `$` line of the `console` blocks. Times in brackets may differ.
#[test]
fn the_manuals_examples_give_the_output_shown() {
    for page in ["README.md", "crates/cli/README.md"] {
        let (shell, text) = (Shell::new(), fs::read_to_string(Path::new(ROOT).join(page)).unwrap());
        let blocks =
            text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(examples.len() >= 3, "{page}");
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let (code, output) = shell.run(&command.replace("cargo run --release --", "firemaze"));
            let loosen = |line: &str| match line.rsplit_once(" (") {
                Some((text, _)) if line.ends_with(" s)") => format!("{text} ([..] s)\n"),
                // The comparison turns the output's backslashes round, as it would in a path.
                _ => format!("{}\n", line.replace('\\', "/")),
            };
            assert_data_eq!(output, shown.lines().map(loosen).collect::<String>());
            assert!(code < 2, "{command}");
        }
    }
}

#[test]
fn every_help_ends_with_an_example_and_has_a_manual_page() {
    let shell = Shell::new();
    shell.expect(
        "firemaze man pages && firemaze completions zsh | grep -c -m 1 keep-going || true",
        0,
        "1\n",
    );
    let (_, commands) =
        shell.run("ls pages | sed -n 's/^firemaze-\\(.*\\)\\.1$/\\1/p' | grep -v ^help");
    assert_eq!(commands.lines().count(), 10, "{commands}");
    for command in commands.lines().chain([""]) {
        let script = format!("firemaze {command} --help | tail -n 2");
        shell.expect(&script, 0, &format!("Example:\n  [..]firemaze {command}[..]\n"));
    }
}

#[test]
fn the_manual_lists_each_languages_commands() {
    let manual = fs::read_to_string(Path::new(ROOT).join("crates/cli/stress.md")).unwrap();
    for firemaze_judge::Language { name, extensions, build, standards, run, .. } in
        firemaze_judge::Language::ALL
    {
        let standards = if standards.is_empty() {
            String::new()
        } else {
            format!(" with {}", standards.join(", "))
        };
        let row =
            format!("| {name} | .{} | `{build}`{standards} | `{run}` |\n", extensions.join(" ."));
        assert!(manual.contains(&row), "{row}");
    }
}
