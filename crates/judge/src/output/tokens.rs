//! Words of a program's output, in bounded memory however long they are.

use std::io::{self, BufRead};

use firemaze_core::printable;

/// The most that a message quotes of a program's output.
const QUOTED_LEN: usize = 60;

#[derive(Debug)]
pub(super) struct Tokens<R> {
    text: R,
    /// The last token. Empty at the end of the text.
    pub token: Vec<u8>,
    /// The last quote, in ASCII and as it was typed.
    quote: [String; 2],
}

/// Ctrl-Z ends files saved by DOS tools.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x1A
}

impl<R: BufRead> Tokens<R> {
    pub fn new(text: R) -> Self {
        Self { text, token: Vec::new(), quote: Default::default() }
    }

    pub fn next(&mut self) -> io::Result<&[u8]> {
        self.next_up_to(QUOTED_LEN + 1)
    }

    /// The next token, cut off after `limit` bytes.
    #[inline]
    pub fn next_up_to(&mut self, limit: usize) -> io::Result<&[u8]> {
        self.token.clear();
        self.read_while(is_space, 0)?;
        self.read_while(|byte| !is_space(byte), limit)?;
        Ok(&self.token)
    }

    /// Goes past the first of `lines` for as long as the text at hand repeats them. Returns those.
    pub fn skip_same<'l>(&mut self, lines: &'l [u8]) -> io::Result<&'l [u8]> {
        self.read_while(is_space, 0)?;
        let buffer = self.text.fill_buf()?;
        let mut len = buffer.len().min(lines.len());
        if buffer[..len] != lines[..len] {
            len = buffer.iter().zip(lines).take_while(|(said, right)| said == right).count();
        }
        let len = memchr::memrchr(b'\n', &lines[..len]).map_or(0, |last| last + 1);
        self.text.consume(len);
        Ok(&lines[..len])
    }

    /// The last token and the rest of its line, safe to print. Reading goes on with the next line.
    pub fn quote_line(&mut self) -> io::Result<String> {
        self.read_while(|byte| byte != b'\n' && byte != b'\r', QUOTED_LEN + 1)?;
        let text = self.token.trim_ascii();
        let ellipsis = if text.len() > QUOTED_LEN { "[..]" } else { "" };
        let text = &text[..text.len().min(QUOTED_LEN)];
        self.quote = [text.escape_ascii().to_string(), printable(text)].map(|it| it + ellipsis);
        Ok(self.quote[0].clone())
    }

    /// A message that may end in the last quote, with that as it was typed.
    pub fn as_typed(&self, message: &str) -> String {
        let [ascii, typed] = &self.quote;
        message
            .strip_suffix(ascii)
            .map_or_else(|| message.to_owned(), |start| format!("{start}{typed}"))
    }

    #[inline]
    fn read_while(&mut self, is_wanted: impl Fn(u8) -> bool, limit: usize) -> io::Result<()> {
        loop {
            let buffer = self.text.fill_buf()?;
            let len = buffer.iter().take_while(|&&byte| is_wanted(byte)).count();
            self.token.extend(buffer[..len].iter().take(limit.saturating_sub(self.token.len())));
            let is_done = len < buffer.len() || buffer.is_empty();
            self.text.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }
}
