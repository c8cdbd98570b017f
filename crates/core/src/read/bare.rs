//! A grid with no header, as tests and examples write it.

use std::str::FromStr;

use super::{Locator, ReadError, error::Flaw, header::Dimensions, scan::is_line_end, tolerant};
use crate::{Format, Grid, MAX_CELLS};

/// Reads rows of `#`, `.`, `J` and `F`, with no header. The first row sets the width.
impl FromStr for Grid {
    type Err = ReadError;

    fn from_str(rows: &str) -> Result<Self, ReadError> {
        let text = rows.as_bytes();
        let lines = text.split(|&byte| is_line_end(byte));
        let mut widths =
            lines.map(|line| line.iter().filter(|byte| byte.is_ascii_graphic()).count());
        let cols = widths.find(|&width| width > 0).unwrap_or(1);
        let rows = 1 + widths.filter(|&width| width > 0).count();
        let locate = |flaw: Flaw| Locator::new(text).locate(flaw, None);
        if rows.saturating_mul(cols) > MAX_CELLS {
            return Err(locate(Flaw::new(0, "at most 2^30 cells", format!("{rows} x {cols}"))));
        }
        let header = Dimensions { rows, cols, deadline: None, end: 0 };
        tolerant::read(text, 0, header, Format::Uva.symbols(), &mut Vec::new())
            .map(|(grid, _)| grid.to_grid())
            .map_err(locate)
    }
}
