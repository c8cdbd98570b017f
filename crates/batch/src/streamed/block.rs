//! A stretch of a stream, and what was dropped from it.

use firemaze_core::split;

use crate::positions::Gaps;

/// Longer than any header, and than the text that an error shows.
pub(super) const CONTEXT_LEN: usize = 1024;

#[derive(Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    pub gaps: Gaps,
    pub dropped_bytes: u64,
    /// How much of the text is squeezed already, and the line ends in that much.
    squeezed: (usize, u64),
}

impl Block {
    pub fn new(text: Vec<u8>) -> Self {
        Self { text, ..Self::default() }
    }

    /// The number of lines, including dropped ones.
    pub fn lines(&self) -> u64 {
        split::count_lines(&self.text) + self.gaps.lines_before(u64::MAX)
    }

    /// Removes the first `len` bytes, and returns their number of lines, including dropped ones.
    pub fn remove_opening(&mut self, len: usize) -> u64 {
        let lines = split::count_lines(&self.text[..len]);
        let dropped = self.gaps.lines_before(lines + 1);
        self.text.drain(..len);
        self.gaps.0.retain(|&(after, _)| after > lines);
        self.gaps.0.iter_mut().for_each(|(after, _)| *after -= lines);
        lines + dropped
    }

    /// Keeps only the count of lines and bytes.
    pub fn emptied(mut self) -> Self {
        self.gaps = Gaps(vec![(0, self.lines())]);
        self.dropped_bytes += self.text.len() as u64;
        self.text.clear();
        self
    }

    /// Shortens each long run of blanks and line ends, moving the text up in place.
    pub fn squeeze(&mut self) {
        let (mut read, mut lines) = self.squeezed;
        let mut written = read;
        // The very end may be half of a character or of a CRLF, so it is left for next time.
        let end = cut_before(&self.text, self.text.len().saturating_sub(4));
        while end.saturating_sub(read) > CONTEXT_LEN {
            let space = split::leading_space(&self.text[read..end]);
            if space < CONTEXT_LEN {
                let piece = read..cut_before(&self.text, read + CONTEXT_LEN);
                lines += split::count_lines(&self.text[piece.clone()]);
                self.text.copy_within(piece.clone(), written);
                (read, written) = (piece.end, written + piece.len());
                continue;
            }
            let run_lines = split::count_lines(&self.text[read..read + space]);
            // The blank keeps a CR before it from pairing with an LF. Two LFs keep a blank line.
            let kept_lines = run_lines.min(2);
            let kept = &b" \n\n"[..=kept_lines as usize];
            self.text[written..written + kept.len()].copy_from_slice(kept);
            lines += kept_lines;
            self.gaps.0.extend((run_lines > 2).then(|| (lines, run_lines - 2)));
            (read, written) = (read + space, written + kept.len());
        }
        self.text.drain(written..read);
        self.dropped_bytes += (read - written) as u64;
        self.squeezed = (written, lines);
    }
}

/// The last place up to `at` that is not inside a CRLF or a character.
pub(super) fn cut_before(text: &[u8], at: usize) -> usize {
    let is_inside = |at: usize| match text.get(at) {
        Some(b'\n') => at > 0 && text[at - 1] == b'\r',
        byte => byte.is_some_and(|byte| byte & 0xC0 == 0x80),
    };
    (at.saturating_sub(3)..=at).rfind(|&at| !is_inside(at)).unwrap_or(at)
}
