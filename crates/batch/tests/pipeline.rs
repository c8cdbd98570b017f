//! However a file is read, cut and shared out, the answers and the errors are the same.

use std::{
    io::{self, Read, Write},
    num::NonZeroUsize,
};

use firemaze_batch::{Batch, Error, Input, Options};
use firemaze_core::{Format, ReadError, Reader, Solver};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

type Outcome = (String, Vec<([u64; 2], Option<u64>, String)>);

fn outcome(answers: Vec<u8>, errors: &[ReadError]) -> Outcome {
    let errors = errors.iter().map(|it| ([it.line, it.column], it.case, it.expected.clone()));
    (String::from_utf8(answers).unwrap(), errors.collect())
}

/// One reader, one solver, no pipeline.
fn serially(text: &[u8], keep_going: bool) -> Outcome {
    let mut reader = match Reader::new(text, None) {
        Ok(reader) => reader,
        Err(error) => return outcome(Vec::new(), &[error]),
    };
    let (format, mut solver) = (reader.format(), Solver::new());
    let (mut answers, mut errors) = (Vec::new(), Vec::new());
    while (keep_going || errors.is_empty())
        && let Some(case) = reader.next_case()
    {
        match case {
            Ok(case) => format.write_answer(solver.answer(&case, format), &mut answers),
            Err(error) => {
                if keep_going {
                    answers.extend(b"ERROR\n");
                }
                errors.push(error);
            }
        }
    }
    outcome(answers, &errors)
}

fn batch(threads: usize, chunk_len: usize, keep_going: bool) -> Batch {
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(threads);
    options.chunk_len = NonZeroUsize::new(chunk_len);
    options.keep_going = keep_going;
    Batch::new(options)
}

fn solve(batch: &Batch, input: Input) -> Outcome {
    let mut answers = Vec::new();
    match batch.solve(input, &mut answers) {
        Ok(solved) => outcome(answers, &solved.summary.errors),
        Err(Error::Malformed(error)) => outcome(answers, &[error]),
        Err(error) => panic!("{error}"),
    }
}

fn assert_all_paths_agree(text: &[u8], chunk_lens: impl IntoIterator<Item = usize>) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text).unwrap();
    let expected = [serially(text, false), serially(text, true)];
    for chunk_len in chunk_lens {
        for (threads, keep_going) in [(1, false), (1, true), (3, chunk_len % 2 == 0)] {
            let batch = batch(threads, chunk_len, keep_going);
            for input in [Input::open(file.path()).unwrap(), Input::from_reader(text)] {
                let label = format!("{input:?}, chunks of {chunk_len}, {threads} threads");
                let shown = text[..text.len().min(400)].escape_ascii();
                assert_eq!(
                    solve(&batch, input),
                    expected[usize::from(keep_going)],
                    "{label}: {shown}"
                );
            }
        }
    }
}

const SAMPLE: &str =
    "4\n4 4\n####\n#JF#\n#..#\n#..#\n3 3\n###\n#J.\n#.F\n1 1\nJ\n3 4\n#.##\n#.J#\n####\n";

#[test]
fn a_cut_may_fall_on_any_byte() {
    assert_eq!(serially(SAMPLE.as_bytes(), false).0, "3\nIMPOSSIBLE\n1\n3\n");
    let messy =
        format!("Sample Input 1\n{}\x1a", SAMPLE.replace(' ', "\n\n ").replace('#', "#\u{a0}"));
    for text in [SAMPLE, &SAMPLE.replace('\n', "\r\n"), &SAMPLE.replace('\n', "\r"), &messy] {
        assert_eq!(serially(text.as_bytes(), false), serially(SAMPLE.as_bytes(), false));
        assert_all_paths_agree(text.as_bytes(), 0..=text.len());
    }
}

#[test]
fn damaged_files_fail_alike() {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let mut below = |bound: usize| dice.next_u32() as usize % bound;
    for _ in 0..400 {
        let mut text = SAMPLE.as_bytes().to_vec();
        for _ in 0..=below(4) {
            let (at, byte) = (below(text.len()), b"\n\n\r 0123J.#x-,"[below(14)]);
            text.splice(at..at + below(2), vec![byte; below(2)]);
        }
        assert_all_paths_agree(&text, [0, 1, 2 + below(30)]);
    }
}

#[test]
fn what_a_stream_drops_changes_no_answer_and_no_line_number() {
    let floods = ["\n", "\r\n", "\r", " ", " \n\u{a0}", ".", "x\r\n", "..\n", "7", "7\n"];
    for flood in floods.map(|unit| unit.repeat(40_000)) {
        for at in [0, 2, 6, 11, 26, SAMPLE.len()] {
            let text = format!("{}{flood}\n{}1 1\n?\n", &SAMPLE[..at], &SAMPLE[at..]);
            assert_all_paths_agree(text.replacen("4\n", "5\n", 1).as_bytes(), [500, 3001]);
        }
    }
}

#[test]
fn an_endless_bad_stream_is_refused_at_once() {
    for threads in [1, 2] {
        let endless = b"2\n1 1\nJ\n30000 30000\n".chain(io::repeat(b'.'));
        let (answers, errors) = solve(&batch(threads, 0, false), Input::from_reader(endless));
        assert_eq!((answers.as_str(), errors[0].0[0]), ("1\n", 5));
    }
}

fn compress(text: &[u8], format: niffler::Format) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut writer =
        niffler::get_writer(Box::new(&mut packed), format, niffler::Level::One).unwrap();
    writer.write_all(text).unwrap();
    drop(writer);
    packed
}

#[test]
fn packed_and_transcoded_files_give_the_same_answers() {
    let text = SAMPLE.as_bytes();
    let units = || "\u{feff}".encode_utf16().chain(SAMPLE.encode_utf16());
    let utf16: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let gzip = |text| compress(text, niffler::Format::Gzip);
    for stored in [
        [gzip(&text[..20]), gzip(&text[20..])].concat(),
        compress(text, niffler::Format::Zstd),
        gzip(&utf16),
        units().flat_map(u16::to_be_bytes).collect(),
        format!("\u{feff}{SAMPLE}").into_bytes(),
    ] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&stored).unwrap();
        assert_eq!(solve(&batch(2, 0, false), Input::open(&file).unwrap()), serially(text, false));
    }
}

#[test]
fn half_a_utf16_character_at_the_end_reads_alike_at_any_chunk_length() {
    let stored = b"\xff\xfe1\0 \x001\0\n\0J\0.";
    for chunk_len in 0..10 {
        let result = batch(1, chunk_len, false).solve(Input::from_reader(&stored[..]), io::sink());
        assert!(
            matches!(&result, Err(Error::Malformed(it)) if it.found == "`\\u{fffd}`"),
            "{result:?}"
        );
    }
}

#[test]
fn a_cut_off_archive_is_an_error_after_the_answers_it_held() {
    let packed = compress(SAMPLE.as_bytes(), niffler::Format::Gzip);
    let mut answers = Vec::new();
    let result =
        batch(2, 0, true).solve(Input::from_reader(&packed[..packed.len() - 4]), &mut answers);
    assert!(matches!(result, Err(Error::Input(_))), "{result:?}");
    assert_eq!(answers, b"3\nIMPOSSIBLE\n1\n");
}

#[test]
fn cases_beyond_the_count_are_counted_and_answers_are_numbered_across_chunks() {
    let mut options = Options::default();
    (options.format, options.chunk_len) = (Some(Format::LightOj), NonZeroUsize::new(20));
    let (text, mut answers) = (SAMPLE.replacen('4', "3", 1) + "2 2\n?\n", Vec::new());
    let solved =
        Batch::new(options).solve(Input::from_reader(text.as_bytes()), &mut answers).unwrap();
    assert_eq!(answers, b"Case 1: 3\nCase 2: IMPOSSIBLE\nCase 3: 1\n");
    assert_eq!((solved.summary.cases, solved.summary.extra_cases, solved.escapes), (3, 1, 2));
    assert_eq!(solved.summary.extra_line, Some(13));
    assert_eq!(solved.summary.bytes, text.len() as u64);
}

#[test]
fn a_failing_output_stops_the_run() {
    let text = "1 1\nJ\n".repeat(10_000);
    for threads in [1, 4] {
        let result =
            batch(threads, 64, false).solve(Input::from_reader(text.as_bytes()), &mut [0; 100][..]);
        assert!(matches!(result, Err(Error::Output(_))), "{result:?}");
    }
}

#[test]
fn notes_and_titles_read_alike_however_the_file_is_cut() {
    let text = "11624 - Fire!\n1 1\nJ\n1\n\n3 3\n###\n#J#\n###\nans: none\n7 is wrong\n2\n1\nJ\n.\n1\n```\n";
    assert_eq!(serially(text.as_bytes(), false), ("1\nIMPOSSIBLE\n1\n".to_owned(), Vec::new()));
    assert_all_paths_agree(text.as_bytes(), 0..=text.len());
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    for chunk_len in 0..20 {
        for input in [Input::open(&file).unwrap(), Input::from_reader(text.as_bytes())] {
            let summary = batch(2, chunk_len, false).solve(input, io::sink()).unwrap().summary;
            assert_eq!((summary.note_lines, summary.first_note_line), (5, Some(4)));
        }
    }
    for flood in ["x\n", "7\n", "\u{200b}", "x"].map(|unit| unit.repeat(100_000)) {
        assert_all_paths_agree(format!("1 1\nJ\n{flood}\n1 1\nJ\n").as_bytes(), [3001]);
    }
}

#[test]
fn all_cases_and_marked_rows_read_alike_however_the_file_is_cut() {
    let marked = "1 2\nJ.\n## x\n1 1\nJ\n// 1 2\n// J.\n1 2<br>\nJ.<br>\n1 2\nJ.\n\n## x\n";
    assert_eq!(serially(marked.as_bytes(), true).0, "ERROR\n1\nERROR\nERROR\n1\n");
    assert_all_paths_agree(marked.as_bytes(), 0..=marked.len());

    let text = format!("{SAMPLE}=> 3\n{}", SAMPLE.replacen('4', "1", 1).repeat(2));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    for chunk_len in 0..60 {
        let mut options = Options::default();
        (options.all_cases, options.chunk_len) = (true, NonZeroUsize::new(chunk_len));
        let batch = Batch::new(options);
        for input in [Input::open(&file).unwrap(), Input::from_reader(text.as_bytes())] {
            let mut answers = Vec::new();
            assert_eq!(batch.solve(input, &mut answers).unwrap().summary.note_lines, 1);
            assert_eq!(answers, b"3\nIMPOSSIBLE\n1\n3\n".repeat(3));
        }
    }
}

#[test]
fn joined_inputs_are_found_and_their_cases_counted() {
    for chunk_len in [0, 1, 9] {
        let solved = batch(2, chunk_len, false)
            .solve(Input::from_reader(SAMPLE.repeat(3).as_bytes()), io::sink());
        let summary = solved.unwrap().summary;
        assert_eq!((summary.cases, summary.extra_cases, summary.joined_line), (4, 8, Some(17)));
    }
}

/// Were each header to send us through what it promises, this would run for hours.
#[test]
fn headers_that_promise_too_much_cost_only_what_is_there() {
    let text = format!("1000000\n1 1\nJ\n{}", "900000 3\n.J.\n...\n".repeat(300_000));
    let solved = batch(1, 1 << 24, true).solve(Input::from_reader(text.as_bytes()), io::sink());
    assert_eq!(solved.unwrap().summary.error_count, 300_001);
}
