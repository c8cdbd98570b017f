//! Reads judge files. Each step tries the clean layout first and falls back to a tolerant reading.

mod bare;
mod clean;
mod error;
mod header;
mod locator;
mod marked;
mod notes;
mod preamble;
mod run;
mod scan;
pub mod split;
mod tolerant;

use error::Flaw;
pub use error::{AsTyped, ReadError};
use header::Dimensions;
pub use locator::Locator;
use preamble::Prose;
pub(crate) use run::TinyCase;

use crate::{Format, GridView, Join, SimdLevel, join::IN_TURN};

/// One case of a file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Case<'r> {
    /// The maze.
    pub grid: GridView<'r>,
    /// The latest escape time that counts, in formats that have one.
    pub deadline: Option<u64>,
    /// Counted from 1.
    pub number: u64,
    /// Where the case starts in the reader's text.
    pub offset: usize,
    /// The case as it was written, with any blank lines after it.
    pub source: &'r [u8],
}

impl Case<'_> {
    /// An escape `time`, if it meets the deadline.
    #[inline]
    pub fn in_time(&self, time: Option<u32>) -> Option<u32> {
        time.filter(|&minutes| self.deadline.is_none_or(|last| u64::from(minutes) <= last))
    }
}

/// Reads the cases of a text one by one. After a bad case it goes on with the next.
///
/// ```
/// use firemaze_core::{Format, Reader};
///
/// let mut reader = Reader::new(b"2\n1 2\nJF\n1 2\nJ?\n", None)?;
/// assert_eq!(reader.format(), Format::Uva);
/// assert_eq!(reader.next_case().unwrap()?.grid.cols(), 2);
/// assert_eq!(reader.next_case().unwrap().unwrap_err().line, 5);
/// assert!(reader.next_case().is_none());
/// # Ok::<(), firemaze_core::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Reader<'t> {
    text: &'t [u8],
    format: Format,
    at: usize,
    /// Reading ends at the first boundary from here.
    stop: usize,
    next_number: u64,
    declared_cases: Option<u64>,
    ignores_counts: bool,
    prose: Prose,
    /// How many lines of notes were skipped, and the offset of the first.
    notes: Option<(u64, usize)>,
    locator: Locator<'t>,
    clean_copy: Vec<u8>,
    simd: SimdLevel,
    join: Join,
    first_stretch: usize,
}

impl<'t> Reader<'t> {
    /// Opens a whole file. Without a `format`, the first header and grid decide.
    ///
    /// # Errors
    /// If the text does not start like a maze file, or is evidently in another format.
    pub fn new(text: &'t [u8], format: Option<Format>) -> Result<Self, ReadError> {
        Self::open(text, format, false)
    }

    /// Opens a whole file to read every case in it, whatever its count lines say. Notes between
    /// the cases are skipped, as in a format with no count line.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn for_all_cases(text: &'t [u8], format: Option<Format>) -> Result<Self, ReadError> {
        Self::open(text, format, true)
    }

    fn open(
        text: &'t [u8],
        format: Option<Format>,
        ignores_counts: bool,
    ) -> Result<Self, ReadError> {
        let preamble = preamble::read(text, format, ignores_counts)
            .map_err(|flaw| Locator::new(text).locate(flaw, None))?;
        Ok(Self {
            at: preamble.end,
            declared_cases: preamble.declared_cases,
            ignores_counts,
            prose: preamble.prose,
            ..Self::for_part(text, text.len(), preamble.format)
        })
    }

    /// Opens a part of a file that starts with a case and ends at the first
    /// [boundary](split) from `len` on.
    pub fn for_part(text: &'t [u8], len: usize, format: Format) -> Self {
        Self {
            text,
            format,
            at: scan::skip_blank_lines(text, 0),
            stop: len.min(text.len()),
            next_number: 1,
            declared_cases: None,
            ignores_counts: false,
            prose: Prose::default(),
            notes: None,
            locator: Locator::new(text),
            clean_copy: Vec::new(),
            simd: SimdLevel::best(),
            join: IN_TURN,
            first_stretch: clean::FIRST_STRETCH,
        }
    }

    /// Numbers the cases from `first`. With a `last`, reading ends after that case, and a text that
    /// ends before it is an error.
    #[must_use]
    pub fn with_numbers(self, first: u64, last: Option<u64>) -> Self {
        Self { next_number: first, declared_cases: last, ..self }
    }

    /// Whether to read a part as [`Self::for_all_cases`] reads a whole file.
    #[must_use]
    pub fn with_counts_ignored(self, ignores_counts: bool) -> Self {
        Self { ignores_counts, ..self }
    }

    /// Uses `simd` in place of the fastest level.
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Shares the checking of giant grids through `join`.
    #[must_use]
    pub fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// The format that was named or detected.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of cases that the file says it has.
    pub fn declared_cases(&self) -> Option<u64> {
        self.declared_cases
    }

    /// How many lines of prose, such as `Sample Input`, were skipped at the top.
    pub fn prose_lines(&self) -> u64 {
        self.prose.lines
    }

    /// The last of those lines, which may hold a count that was not seen. Empty without any.
    pub fn last_prose_line(&self) -> &'t [u8] {
        &self.text[self.prose.last.clone()]
    }

    /// How many lines of notes have been skipped between and after the cases, and the offset of
    /// the first. Notes are skipped only if the format has no count line, or it is ignored.
    pub fn notes(&self) -> Option<(u64, usize)> {
        self.notes
    }

    /// Where the next case or the notes before it start, or where reading ended.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The line that holds the byte at `offset`. Rising offsets are the cheapest to ask for.
    ///
    /// # Panics
    /// If `offset` is beyond the text.
    pub fn line_at(&mut self, offset: usize) -> u64 {
        self.locator.line_at(offset)
    }

    /// The next case, or what is wrong with it.
    #[inline(always)]
    pub fn next_case(&mut self) -> Option<Result<Case<'_>, ReadError>> {
        let Self { text, format, at: offset, next_number: number, .. } = *self;
        if self.declared_cases.is_some_and(|cases| number > cases) {
            return None;
        }
        if offset >= self.stop && self.is_at_end() {
            return self.missing_cases().map(Err);
        }
        if let Some(header) = header::read_clean(text, offset, format)
            && let Some(grid) = self.clean_grid(header)
            && let after = header.end + grid.len()
            && let Some(end) = scan::next_header(text, after)
                .or_else(|| tolerant::next_case(text, after, &grid).ok())
        {
            (self.at, self.next_number) = (end, number + 1);
            let source = &text[offset..end];
            return Some(Ok(Case { grid, deadline: header.deadline, number, offset, source }));
        }
        self.messy_case()
    }

    #[inline(always)]
    fn clean_grid(&self, header: Dimensions) -> Option<GridView<'t>> {
        clean::read(
            &self.text[header.end..],
            header,
            self.format.symbols(),
            self.simd,
            self.join,
            self.first_stretch,
        )
    }

    /// The slow path, for anything but a clean case.
    #[inline(never)]
    fn messy_case(&mut self) -> Option<Result<Case<'_>, ReadError>> {
        let Self { text, format, next_number: number, .. } = *self;
        let skips_notes = self.ignores_counts || !format.has_case_count();
        let marked_row = if skips_notes { self.skip_notes() } else { None };
        if marked_row.is_none() && self.at >= self.stop && self.is_at_end() {
            return None;
        }
        self.next_number += 1;
        let (offset, symbols) = (self.at, format.symbols());
        let header = marked_row.map_or_else(|| header::read(text, offset, format), Err);
        let clean = header.as_ref().ok().and_then(|&header| self.clean_grid(header));
        let read = header.and_then(|header| {
            let (grid, end) = match clean {
                Some(grid) => (grid, header.end + grid.len()),
                None => tolerant::read(text, offset, header, symbols, &mut self.clean_copy)
                    .map_err(|flaw| tolerant::with_swap_hint(flaw, text, header, symbols))?,
            };
            Ok((grid, header.deadline, tolerant::next_case(text, end, &grid)?))
        });
        Some(match read {
            Ok((grid, deadline, end)) => {
                self.at = end;
                Ok(Case { grid, deadline, number, offset, source: &text[offset..end] })
            }
            Err(mut flaw) => {
                if !skips_notes {
                    // Say what a reader that skips notes makes of this place.
                    let notes = notes::skip(text, offset, offset + 1, format);
                    flaw = notes.flaw.unwrap_or(flaw.about_count(notes.lines > 0));
                }
                self.first_stretch = clean::AFTER_ERROR;
                self.at = split::first_boundary(text, offset + 1..text.len()).unwrap_or(text.len());
                Err(self.locator.locate(flaw, Some(number)))
            }
        })
    }

    /// Returns the flaw of a row that stands among the notes.
    fn skip_notes(&mut self) -> Option<Flaw> {
        let notes = notes::skip(self.text, self.at, self.stop, self.format);
        let lines = notes.lines - u64::from(self.ignores_counts && notes.ends_with_count);
        if lines > 0 {
            self.notes.get_or_insert((0, self.at)).0 += lines;
        }
        self.at = notes.end;
        notes.flaw
    }

    #[cold]
    fn is_at_end(&self) -> bool {
        self.at == self.text.len() || split::is_boundary(self.text, self.at)
    }

    #[cold]
    fn missing_cases(&mut self) -> Option<ReadError> {
        let declared = self.declared_cases.filter(|_| self.at == self.text.len())?;
        self.declared_cases = None;
        let expected = format!("{declared} case{}", if declared == 1 { "" } else { "s" });
        let found = format!("the end of the input after {}", self.next_number - 1);
        let flaw = Flaw::new(self.at, expected, found).about_count(true);
        Some(self.locator.locate(flaw, Some(self.next_number)))
    }
}
