//! Words of a program's output, in bounded memory however long they are.

use std::io::{self, BufRead};

use firemaze_core::printable;

/// The most that a message quotes of a program's output.
const QUOTED_LEN: usize = 60;
/// Most words and lines are shorter than this, and are copied as one block.
const SHORT: usize = 32;

#[derive(Debug)]
pub(super) struct Tokens<R> {
    text: R,
    /// The last token. Empty at the end of the text.
    pub token: Vec<u8>,
    /// The last quote, in ASCII and as it was typed.
    quote: [String; 2],
}

/// Ctrl-Z ends files saved by DOS tools.
#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' ' && (byte.is_ascii_whitespace() || byte == 0x1A)
}

impl<R: BufRead> Tokens<R> {
    pub fn new(text: R) -> Self {
        Self { text, token: Vec::new(), quote: Default::default() }
    }

    #[inline]
    pub fn next(&mut self) -> io::Result<&[u8]> {
        self.next_up_to(QUOTED_LEN + 1)
    }

    /// The next token, cut off after `limit` bytes.
    #[inline(always)]
    pub fn next_up_to(&mut self, limit: usize) -> io::Result<&[u8]> {
        self.token.clear();
        self.skip_spaces()?;
        self.append_until(|text| text.iter().position(|&byte| is_space(byte)), limit)?;
        Ok(&self.token)
    }

    /// Skips `words` if the buffered text has them next, with the same spacing.
    #[inline(always)]
    pub fn skip_words(&mut self, words: &[u8]) -> io::Result<bool> {
        self.skip_spaces()?;
        let buffer = self.text.fill_buf()?;
        let is_next = buffer.first() == words.first()
            && buffer.strip_prefix(words).and_then(<[u8]>::first).is_some_and(|&it| is_space(it));
        if is_next {
            self.text.consume(words.len());
        }
        Ok(is_next)
    }

    /// Skips as many whole `lines` as the buffered text repeats, and returns them.
    pub fn skip_same<'l>(&mut self, lines: &'l [u8]) -> io::Result<&'l [u8]> {
        self.skip_spaces()?;
        let buffer = self.text.fill_buf()?;
        let mut len = buffer.len().min(lines.len());
        if buffer[..len] != lines[..len] {
            len = buffer.iter().zip(lines).take_while(|(said, right)| said == right).count();
        }
        let len = memchr::memrchr(b'\n', &lines[..len]).map_or(0, |last| last + 1);
        self.text.consume(len);
        Ok(&lines[..len])
    }

    /// Adds the rest of its line to the last token.
    #[inline]
    pub fn finish_line(&mut self) -> io::Result<()> {
        self.append_until(|text| memchr::memchr2(b'\n', b'\r', text), QUOTED_LEN + 1)
    }

    /// The last token, safe to print.
    pub fn quote(&mut self) -> String {
        let text = self.token.trim_ascii();
        let ellipsis = if text.len() > QUOTED_LEN { "[..]" } else { "" };
        let text = &text[..text.len().min(QUOTED_LEN)];
        self.quote = [text.escape_ascii().to_string(), printable(text)].map(|it| it + ellipsis);
        self.quote[0].clone()
    }

    /// If `message` ends in the last quote, gives it with that quote as it was typed.
    pub fn as_typed(&self, message: &str) -> String {
        let [ascii, typed] = &self.quote;
        message
            .strip_suffix(ascii)
            .map_or_else(|| message.to_owned(), |start| format!("{start}{typed}"))
    }

    #[inline(always)]
    fn skip_spaces(&mut self) -> io::Result<()> {
        loop {
            let buffer = self.text.fill_buf()?;
            let len = buffer.iter().take_while(|&&byte| is_space(byte)).count();
            let is_done = len < buffer.len() || buffer.is_empty();
            self.text.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }

    /// Reads up to the place that `find_end` gives. The token keeps at most `limit` bytes.
    #[inline(always)]
    fn append_until(
        &mut self,
        find_end: impl Fn(&[u8]) -> Option<usize>,
        limit: usize,
    ) -> io::Result<()> {
        loop {
            let buffer = self.text.fill_buf()?;
            let len = find_end(buffer).unwrap_or(buffer.len());
            let kept = limit.min(self.token.len() + len);
            match buffer.first_chunk::<SHORT>().filter(|_| len <= SHORT) {
                Some(block) => self.token.extend_from_slice(block),
                None => self.token.extend_from_slice(&buffer[..len.min(limit)]),
            }
            self.token.truncate(kept);
            let is_done = len < buffer.len() || buffer.is_empty();
            self.text.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }
}
