//! A row of the catalogue.

use firemaze_core::Format;

use super::model::Twist;

/// A kind whose name has `{edge}` or `{way}` in it stands for four mistakes, one for each side.
#[derive(Debug)]
pub(super) struct Kind {
    pub name: &'static str,
    pub summary: &'static str,
    pub advice: &'static str,
    pub twists: &'static [Twist],
    /// How many ways there are to make it that answer differently. Twists are told which.
    pub variants: usize,
    /// Whether the order of a cell's neighbours makes a difference too.
    pub is_order_seen: bool,
    /// The escape time from which it shows, if it shows on no shorter route.
    pub least_time: Option<u32>,
    pub is_possible_in: fn(Format) -> bool,
}

pub(super) const fn kind(
    name: &'static str,
    summary: &'static str,
    advice: &'static str,
    twists: &'static [Twist],
) -> Kind {
    Kind {
        name,
        summary,
        advice,
        twists,
        variants: 1,
        is_order_seen: false,
        least_time: None,
        is_possible_in: |_| true,
    }
}

impl Kind {
    pub const fn variants(self, variants: usize) -> Self {
        Self { variants, ..self }
    }

    pub const fn in_any_order(self) -> Self {
        Self { is_order_seen: true, ..self }
    }

    pub const fn shows_from(self, minutes: u32) -> Self {
        Self { least_time: Some(minutes), ..self }
    }

    pub const fn only_if(self, is_possible_in: fn(Format) -> bool) -> Self {
        Self { is_possible_in, ..self }
    }
}
