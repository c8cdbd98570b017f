//! The setting that limits a solver to some of its searches.

/// Which searches a [`Solver`](crate::Solver) may use. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Picks the fastest search for each grid.
    #[default]
    Auto,
    /// Only the flat-array breadth-first search.
    Flat,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Flat];

    /// The engine's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Flat => "flat",
        }
    }
}
