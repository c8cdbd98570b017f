//! The reader and the writer, through the public API.

use firemaze_core::{Cell, Format, Grid, Position, ReadError, Reader, SimdLevel, split};

type Outcome = Result<(Grid, Option<u64>), ReadError>;

fn drain(reader: &mut Reader) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    while let Some(case) = reader.next_case() {
        outcomes.push(case.map(|case| (case.grid.to_grid(), case.deadline)));
    }
    outcomes
}

fn read(text: impl AsRef<[u8]>) -> Vec<Outcome> {
    Reader::new(text.as_ref(), None).map_or_else(|error| vec![Err(error)], |mut it| drain(&mut it))
}

fn first_error(text: impl AsRef<[u8]>) -> String {
    read(text).into_iter().find_map(Result::err).expect("an error").to_string()
}

const CLEAN: &str = "2\n3 4\n####\n#JF#\n#..#\n1 2\nFJ\n";

#[test]
fn every_format_reads_what_it_writes_and_is_detected() {
    let grid: Grid = "#.F\nJ.#".parse().unwrap();
    for &format in Format::ALL {
        let mut text = Vec::new();
        format.write_case_count(1, &mut text);
        format.write_case(grid.view(), Some(7), &mut text);
        let mut reader = Reader::new(&text, Some(format)).unwrap();
        assert_eq!(drain(&mut reader), [Ok((grid.clone(), format.has_deadline().then_some(7)))]);
        let detected = Reader::new(&text, None).unwrap().format();
        assert_eq!(detected, if format == Format::LightOj { Format::Uva } else { format });
        assert_eq!(format.name().to_uppercase().parse(), Ok(format));
    }
}

#[test]
fn messy_files_read_as_the_clean_one() {
    let messy = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replacen('\n', "\r\n", 3),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', " \t\n\u{a0} "),
        CLEAN.replace('#', "# ").replace('F', " F\t"),
        CLEAN.replace(' ', ", "),
        CLEAN.replace(' ', "\n"),
        CLEAN.replacen('\n', " ", 1),
        CLEAN.to_lowercase(),
        CLEAN.trim_end().to_owned(),
        format!("{CLEAN}\x1a"),
        format!("\u{feff}{CLEAN}"),
        format!("Sample Input 1\n\n{CLEAN}"),
        format!("11624 - Fire!\n{CLEAN}"),
        CLEAN.replace('\n', "\u{200b}\n\u{3000}"),
    ];
    assert_eq!(read(CLEAN).iter().flatten().count(), 2);
    for text in messy {
        assert_eq!(read(&text), read(CLEAN), "{text:?}");
    }
}

#[test]
fn errors_say_where_and_what() {
    let examples = [
        ("", "line 1, column 1: expected a number, found the end of the input"),
        ("#J#\n", "line 1, column 1: expected a number, found `#J#`"),
        ("#\n1 \0", "line 1, column 1: expected a number, found `#`"),
        ("1x\n1 1\nJ\n", "line 1, column 1: expected a number, found `1x`"),
        (
            "2\n1 1\nJ\n",
            "line 4, column 1, case 2: expected 2 cases, found the end of the input after 1",
        ),
        ("1\n2 3\nJ..\n..\n", "line 4, column 3, case 1: expected a row of 3 cells, found 2 cells"),
        ("1\n1 2\nJ..\n", "line 3, column 3, case 1: expected a row of 2 cells, found more"),
        (
            "2\n2 1\nJ\n\n1 1\nJ\n",
            "line 3, column 2, case 1: expected row 2 of 2, found the end of the case",
        ),
        (
            "1\n1 1\nJ\n.\n",
            "line 4, column 1, case 1: expected the case to end after row 1, found another row",
        ),
        (
            "1\n1 2\nJ\x1b\n",
            "line 3, column 2, case 1: expected one of `#`, `.`, `J`, `F`, found `\\u{1b}`",
        ),
        (
            "1\n1 2\n.F\n",
            "line 2, column 1, case 1: expected a runner `J` in this grid, found none",
        ),
        ("1\n1 2\nJJ\n", "line 3, column 2, case 1: expected one runner, found a second `J`"),
        (
            "1\n0 2\nJ.\n",
            "line 2, column 1, case 1: expected the number of rows, at least 1, found `0`",
        ),
        (
            "1\n1 -2\nJ.\n",
            "line 2, column 3, case 1: expected the number of columns, at least 1, found `-2`",
        ),
        (
            "1\n1 99999999999999999999\nJ\n",
            "line 2, column 3, case 1: expected the number of columns, below 2^64, found `99999999999999999999`",
        ),
        (
            "1\n40000 40000\nJ\n",
            "line 2, column 1, case 1: expected a grid of at most 1073741824 cells, found 40000 x 40000",
        ),
        (
            "1\r\n30000 30000\r\nJ\r\n",
            "line 3, column 2, case 1: expected a row of 30000 cells, found 1 cell",
        ),
        (
            "1\n3 2\n#J.\n###\n",
            "line 3, column 3, case 1: expected a row of 2 cells, found more (the grid is 2 by 3: the header's sides may be swapped)",
        ),
    ];
    for (text, message) in examples {
        assert_eq!(first_error(text), message, "{text:?}");
    }
}

#[test]
fn a_contradicted_format_names_the_likely_one() {
    let error = Reader::new(b"1\n2 1\n@*\n", Some(Format::Uva)).unwrap_err();
    assert!(error.found.contains("looks like bapc"), "{error}");
}

#[test]
fn an_excerpt_of_a_huge_row_is_short() {
    let error = read(format!("1 1000000\nJ{0}?{0}\n", ".".repeat(499_999))).remove(0).unwrap_err();
    assert_eq!(error.column, 500_001);
    assert!(error.excerpt.len() < 100 && error.excerpt[error.excerpt_offset..].starts_with('?'));
}

#[test]
fn the_fast_path_checks_every_byte_at_every_level() {
    for (rows, cols, line_end) in [(5, 7, "\n"), (11, 16, "\n"), (4, 9, "\r\n"), (3, 130, "\n")] {
        let grid = Grid::new(rows, cols, Position::new(rows - 1, 2)).to_string();
        let header = format!("{rows} {cols}{line_end}");
        let case = header.clone() + &grid.replace('\n', line_end);
        let clean = case.repeat(9).into_bytes();
        for offset in header.len()..case.len() {
            for wrong in [b'J', b'.', b'\n', b'G', b'/', 0, 0xAE] {
                let mut text = clean.clone();
                text[offset] = wrong;
                // A blank before the first row sends the case down the tolerant path.
                let mut indented = text.clone();
                indented.insert(header.len(), b' ');
                let first = |text: &[u8], level| {
                    let reader = Reader::for_part(text, 1, Format::Waterloo);
                    drain(&mut reader.with_simd(level)).remove(0).map_err(|error| error.found)
                };
                for level in SimdLevel::available() {
                    assert_eq!(first(&text, level), first(&indented, level), "{offset} {wrong}");
                }
            }
        }
    }
}

#[test]
fn any_cut_gives_the_same_cases_and_errors() {
    let text = b"1 2\nJ.\n7\nans\n3\n\n 2\n\n1\nJ\n.\n2 2\r\nJ.\r\n1 1\nJ\nnonsense 5\n..\n1,1\nJ\n.\n1 3\n7.J\n1 1\nJ";
    let whole = drain(&mut Reader::for_part(text, text.len(), Format::Waterloo));
    assert_eq!((whole.len(), whole.iter().flatten().count()), (8, 4));
    for cut in 1..=text.len() {
        let mut head = Reader::for_part(text, cut, Format::Waterloo);
        let mut outcomes = drain(&mut head);
        let start = split::first_boundary(text, cut..text.len()).unwrap_or(text.len());
        assert_eq!(head.offset(), start);
        let tail = Reader::for_part(&text[start..], text.len(), Format::Waterloo);
        let mut rest = drain(&mut tail.with_numbers(outcomes.len() as u64 + 1, None));
        for error in rest.iter_mut().filter_map(|outcome| outcome.as_mut().err()) {
            error.line += split::count_lines(&text[..start]);
        }
        outcomes.extend(rest);
        assert_eq!(outcomes, whole, "cut at {cut}");
    }
}

#[test]
fn a_grid_always_has_one_runner() {
    let mut grid: Grid = "J#F".parse().unwrap();
    grid.set(Position::new(0, 0), Cell::Wall);
    grid.set(Position::new(0, 0), Cell::Runner);
    assert_eq!(grid.to_string(), "J#F\n");
    grid.set(Position::new(0, 2), Cell::Runner);
    assert_eq!(grid.to_string(), ".#J\n");
    assert!("..\nJ".parse::<Grid>().is_err());
}

#[test]
fn notes_among_uncounted_cases_are_skipped_but_never_a_row_or_a_header() {
    let (first, second) = ("1 2\nJF\n", "2 1\nJ\n.\n");
    let clean = read(format!("{first}{second}"));
    for (note, lines) in [
        ("1\n", 1),
        ("ans: 1\n\n", 1),
        ("예제 출력 1\n1\n예제 입력 2\n", 3),
        ("```\n## Next\n1\n2\n", 4),
    ] {
        let text = format!("{first}{note}{second}{note}");
        let mut reader = Reader::new(text.as_bytes(), None).unwrap();
        assert_eq!(drain(&mut reader), clean, "{text:?}");
        assert_eq!(reader.notes(), Some((2 * lines, first.len())));
    }
    for (rest, line) in [("ans\n..\n", 3), ("1\n3 3\n", 4), ("1\n２ １\nJ\n.\n", 4), ("\0\n", 3)]
    {
        let outcomes = read(format!("{first}{rest}"));
        assert_eq!(
            (&outcomes[0], outcomes[1].as_ref().unwrap_err().line),
            (&clean[0], line),
            "{rest:?}"
        );
    }
    let routes = Reader::new(b"1 2\nAM\nJust say YES\n", None).unwrap();
    assert_eq!(routes.format(), Format::Cses);
}

#[test]
fn what_pasting_does_to_a_file_is_named() {
    for (text, cause) in [
        ("1 1 2 FJ\n", "were the line breaks lost?"),
        ("2 1\n@*\n", "the count is missing"),
        ("2 1\n@*\nans: 1\n", "the count is missing"),
        ("1\n1 2\nJ.1\n1 2\nJ.\n", "no line break between them"),
        ("# 1 2\n# FJ\n", "comment marks"),
        ("// 1\n// 1 2\n// FJ\n", "comment marks"),
        (
            "2\n1 1\nJ\n1\n\n1 1\nJ\n",
            "line 4, column 1, case 2: expected a uva header, found `1` (a number alone",
        ),
    ] {
        assert!(first_error(text).contains(cause), "{}", first_error(text));
    }
}

#[test]
fn an_error_has_its_text_both_in_ascii_and_as_typed() {
    let error = read("2\n1 1\nJ\n제\u{202e}\u{9b} 1\n").remove(1).unwrap_err();
    assert_eq!(
        (&*error.found, &*error.typed.found),
        (r"`\u{c81c}\u{202e}\u{9b}`", r"`제\u{202e}\u{9b}`")
    );
    let error = read(format!("1\n1 1\nJ{}\n", "불".repeat(40))).remove(0).unwrap_err();
    assert!(error.excerpt.is_ascii() && !error.typed.after.contains('\\'), "{error:?}");
}

#[test]
fn a_case_with_marks_on_its_lines_is_never_skipped() {
    let marks =
        [("// ", ""), ("> ", ""), ("-- ", ""), ("", "<br>"), ("<p>", "</p>"), ("\"", "\\n\"")];
    for case in ["1 1\nJ", "2 1\n#\nJ", "2 2\n##\nJ.", "2 3\n###\n#j.", "1 3\n# J ."] {
        for (before, after) in marks {
            let marked = case.lines().map(|line| [before, line, after, "\n"].concat());
            let marked: String = marked.collect();
            let mark = if before.is_empty() { after } else { before.trim() };
            for text in [format!("1 1\nJ\n{marked}"), format!("{marked}1 1\nJ\n")] {
                assert!(first_error(&text).contains(mark), "{text:?}: {}", first_error(&text));
            }
        }
    }
}

#[test]
fn a_maze_in_source_code_or_in_another_format_is_never_skipped() {
    for maze in [
        "// 3 3\n// .*.\n// *@*\n// .*.",
        r#"input = "3 3\n...\nJ.F\n...\n""#,
        "['#', 'J', '.']",
        "grid = [['#', 'J', '#']]",
        "> 2 2\n>\n> ##\n>\n> J.",
        "| # | J | F | # |",
        "#,J,F",
        "> 2x2\n> J.\n> .F",
        "REM 1 1\nREM J",
    ] {
        for text in [format!("1 2\nJF\nnext\n{maze}\n"), format!("{maze}\n1 2\nJF\n")] {
            assert!(first_error(&text).contains("looks like a row of a maze"), "{text:?}");
        }
    }
}

#[test]
fn a_surplus_row_with_a_remark_fails_its_case() {
    for count in ["", "1\n"] {
        for row in ["### ans 2", "#.#ans", "\n#.. <- oops", "// ...", "# . # ans"] {
            let outcomes = read(format!("{count}2 3\n###\n#J.\n{row}\n"));
            assert!(outcomes[0].as_ref().unwrap_err().found.contains("another row, with"));
        }
    }
}

#[test]
fn a_row_behind_a_digit_reads_alike_after_a_clean_and_a_messy_case() {
    for case in ["1 2\nFJ\n", "1 2\nFJ \n"] {
        assert!(matches!(read(format!("{case}1#J.\n"))[..], [Ok(_), Err(_)]));
    }
}

#[test]
fn prose_is_not_taken_for_a_row() {
    for note in [
        "Case #1: 2",
        "wait...",
        "\n### Output",
        "###Sample Input",
        "## F. Fire",
        "it's... a test from the U.S. in C#.",
        "Time limit: 1 s, 256 MB\n# A test",
        "**Answer**.",
        "- **#**: a wall",
        "Each cell is one of '#', '.', 'J', 'F'.",
        "迷宫由 #、.、J、F 组成",
        "2024-05-02 10:30\n\n## Input",
        "(1 ≤ R, C ≤ 1,000)\n미로가 주어진다.",
        "**답은 3입니다.**",
        "## 예제 (3x3)\n\n### 입력",
        "Posted Jan 1, 2011\nHere is a test",
        "Joe at (1, 1)\nFire at (1, 2).",
    ] {
        for case in ["1 3\n#J.", "1 3\n#A."] {
            let outcomes = read(format!("{note}\n{case}\n{note}\n{case}\n"));
            assert!(matches!(outcomes[..], [Ok(_), Ok(_)]), "{note:?}: {outcomes:?}");
        }
    }
}

#[test]
fn all_cases_are_read_whatever_the_counts_say() {
    for &format in Format::ALL {
        let (grid, mut case): (Grid, _) = ("#.F\nJ.#".parse().unwrap(), Vec::new());
        format.write_case(grid.view(), Some(7), &mut case);
        let case = String::from_utf8(case).unwrap();
        let split = case.replace(' ', "\n");
        for text in [
            case.repeat(3),
            format!("1\n{case}2\n{case}{case}"),
            format!("9\n{case}{split}\n1\n{split}"),
            format!("0\n1\n{case}ans: 1\n{case}{case}1\n"),
        ] {
            for named in [None, Some(format)] {
                let mut reader = Reader::for_all_cases(text.as_bytes(), named).unwrap();
                let expected = Ok((grid.clone(), format.has_deadline().then_some(7)));
                assert_eq!(drain(&mut reader), vec![expected; 3], "{text:?}");
            }
        }
    }
}
