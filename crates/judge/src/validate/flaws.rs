//! A file has the exact format if writing its cases out again gives the same bytes. So no second
//! parser is needed: the first byte that differs is the flaw.

use firemaze_core::{Case, Format, printable};

pub struct Flaw {
    /// From the start of the text that was compared.
    pub offset: usize,
    pub expected: String,
    pub found: String,
}

pub fn in_layout(written: &[u8], exact: &[u8]) -> Option<Flaw> {
    if written == exact {
        return None;
    }
    let offset = written.iter().zip(exact).take_while(|(a, b)| a == b).count();
    let starts_line = offset == 0 || written[offset - 1] == b'\n';
    let found = match written[offset..] {
        [] => "the end of the file".to_owned(),
        [b'\n', ..] if starts_line => "an empty line".to_owned(),
        [b'0', ..] => "a leading zero".to_owned(),
        [0xEF, 0xBB, 0xBF, ..] => "a byte order mark".to_owned(),
        [0xC2, 0xA0, ..] => "a no-break space".to_owned(),
        [0x80..=0xFF, ..] => {
            let character =
                String::from_utf8_lossy(&written[offset..written.len().min(offset + 4)])
                    .chars()
                    .take(1)
                    .collect::<String>();
            format!("`{}`", printable(character.as_bytes()))
        }
        [byte, ..] => name(byte),
    };
    let expected = exact
        .get(offset)
        .map_or_else(|| "a case or the end of the file".to_owned(), |&it| name(it));
    Some(Flaw { offset, expected, found })
}

fn name(byte: u8) -> String {
    match byte {
        b'\n' => "a line feed".to_owned(),
        b'\r' => "a carriage return (a Windows line end?)".to_owned(),
        b' ' => "a space".to_owned(),
        b'\t' => "a tab".to_owned(),
        _ => format!("`{}`", byte.escape_ascii()),
    }
}

pub fn in_limits(case: &Case, format: Format) -> Option<Flaw> {
    let max_side = format.max_side().map(|side| side as u64);
    let limits = [
        (case.grid.rows() as u64, max_side, "rows"),
        (case.grid.cols() as u64, max_side, "columns"),
        (case.deadline.unwrap_or(0), format.max_deadline(), "minutes to the deadline"),
    ];
    limits.into_iter().find_map(|(value, limit, unit)| {
        let limit = limit.filter(|&limit| value > limit)?;
        Some(Flaw {
            offset: 0,
            expected: format!("at most {limit} {unit}"),
            found: value.to_string(),
        })
    })
}
