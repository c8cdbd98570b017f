//! Picks a time out of other text. The likeliest reading accuses only if no other reading is right.
//!
//! ```text
//! it wrote       size 5 8     Case 1: 2      Trapped, 2 cells seen
//!                2            Time: 3 ms
//! likeliest      2            3              2
//! or else                     2, 1, none     none
//! ```
//!
//! Stray numbers are no readings if the likeliest is clear: in the same *frame* of words as the
//! right answers to the easiest mazes or, while no frame is known, alone on the last line.

use firemaze_core::Format;

use crate::Answer;

/// The lines that were printed for one case.
pub struct Text<'a> {
    pub lines: &'a [&'a str],
    /// What the judge wants in front of the answer.
    pub label: &'a str,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The right answer is only one of the readings, and not the likeliest.
    MayBeWrong,
    /// No reading is right, and which one was meant is not known.
    WhichWrongOne,
}

impl<'a> Text<'a> {
    /// The answer as the judge writes it.
    pub fn answer(&self, right: Answer, frame: Option<&str>) -> Option<(String, Option<Doubt>)> {
        let no_escape = self.format.no_escape_text();
        let wanted = right.map_or(no_escape.to_owned(), |time| time.to_string());
        let Some((at, likeliest)) = self.likeliest() else {
            return right.is_none().then_some((wanted, Some(Doubt::MayBeWrong)));
        };
        if likeliest == wanted {
            return Some((wanted, None));
        }
        let is_clear = self.is_clear(at, frame);
        let may_be_right = if let Some(time) = right {
            // A dash in front of it need not be a minus sign.
            let is_time = |it: &str| it.trim_start_matches('-').parse() == Ok(f64::from(time));
            let is_bare = self.lines.iter().any(|line| self.bare(line) == Some(&wanted));
            is_bare || (!is_clear && self.numbers().any(is_time))
        } else {
            !is_clear || self.no_escape_line().is_some() || ["-1", "0"].contains(&likeliest)
        };
        if may_be_right {
            return Some((wanted, Some(Doubt::MayBeWrong)));
        }
        let is_sure = is_clear || likeliest == no_escape;
        Some((likeliest.to_owned(), (!is_sure).then_some(Doubt::WhichWrongOne)))
    }

    /// The words round the likeliest reading, unless it may be a mere copy of the answer.
    pub fn frame(&self) -> Option<String> {
        let (at, likeliest) = self.likeliest()?;
        let is_only = self.numbers().filter(|&it| it == likeliest).count() == 1;
        is_only.then(|| self.frame_at(at))
    }

    /// The answer, if the line has nothing else.
    pub fn bare(&self, line: &'a str) -> Option<&'a str> {
        line.strip_prefix(self.label).filter(|body| is_answer(body, self.format))
    }

    /// The last line that has something like the judge's word.
    pub fn no_escape_line(&self) -> Option<&'a str> {
        self.lines.iter().copied().rfind(|line| self.is_like_no_escape(line))
    }

    /// With its line: the last bare time, or else the bare word, or else whatever comes last.
    fn likeliest(&self) -> Option<(usize, &'a str)> {
        let no_escape = self.format.no_escape_text();
        let last = |find: &dyn Fn(&'a str) -> Option<&'a str>| {
            self.lines.iter().enumerate().rev().find_map(|(at, line)| Some((at, find(line)?)))
        };
        let among_text = |line| {
            let time = numbers(line).rfind(|it| is_answer(it, self.format));
            if self.is_like_no_escape(line) { Some(no_escape) } else { time }
        };
        last(&|line| self.bare(line).filter(|&it| it != no_escape))
            .or_else(|| last(&|line| self.bare(line)))
            .or_else(|| last(&among_text))
    }

    fn is_clear(&self, at: usize, frame: Option<&str>) -> bool {
        let here = self.frame_at(at);
        let Some(frame) = frame else {
            return at + 1 == self.lines.len() && self.bare(self.lines[at]).is_some();
        };
        // A prompt for the number of cases stands only before the first, on the same line.
        let is_shorter_prompt = |prompt: &str| !prompt.contains('\n') && !here.starts_with('\n');
        frame == here
            || (!here.is_empty() && frame.strip_suffix(&here).is_some_and(is_shorter_prompt))
    }

    /// This line and the next, without digits or the judge's word.
    fn frame_at(&self, at: usize) -> String {
        let text = self.lines[at..self.lines.len().min(at + 2)].join("\n");
        text.replace(self.format.no_escape_text(), "").replace(|c: char| c.is_ascii_digit(), "")
    }

    fn is_like_no_escape(&self, line: &str) -> bool {
        let word = self.format.no_escape_text();
        line.to_lowercase().contains(&word[..word.len().min(4)].to_lowercase())
    }

    fn numbers(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().flat_map(|line| numbers(line))
    }
}

pub fn is_answer(text: &str, format: Format) -> bool {
    text == format.no_escape_text() || text.parse::<i64>().is_ok()
}

fn numbers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    pieces.map(|it| it.trim_end_matches(['.', '-']).trim_start_matches('.'))
}
