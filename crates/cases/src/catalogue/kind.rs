//! A row of the catalogue.

use firemaze_core::{Format, GridView, Step};

use super::twist::Twist;

/// A kind whose name has `{edge}` or `{way}` in it stands for four mistakes, one for each side.
#[derive(Debug)]
pub(super) struct Kind {
    pub name: &'static str,
    pub summary: &'static str,
    pub advice: &'static str,
    pub twists: &'static [Twist],
    /// How many ways to make this mistake give different answers. A twist gets the way's number.
    pub variants: usize,
    /// Whether the order of a cell's neighbours changes the answers too.
    pub depends_on_order: bool,
    /// The least escape time at which it can show, for a mistake that needs a long route.
    pub least_time: Option<u32>,
    pub is_possible_in: fn(Format) -> bool,
    pub effect: Effect,
    /// False for a grid and a side on which no variant can show. It only saves time.
    pub may_show_on: fn(GridView, Step) -> bool,
}

/// Which way the first variant of a mistake can move the answer. `Other` is always safe to say.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    /// The runner's search is right, but the fire is late or ignored on some cells.
    WeakensFire,
    /// Some moves or exits are lost, and which ones does not depend on the rest of the search.
    HindersRunner,
    Other,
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
        depends_on_order: false,
        least_time: None,
        is_possible_in: |_| true,
        effect: Effect::Other,
        may_show_on: |_, _| true,
    }
}

impl Kind {
    pub const fn variants(self, variants: usize) -> Self {
        Self { variants, ..self }
    }

    pub const fn in_any_order(self) -> Self {
        Self { depends_on_order: true, ..self }
    }

    pub const fn shows_from(self, minutes: u32) -> Self {
        Self { least_time: Some(minutes), ..self }
    }

    pub const fn weakens_fire(self) -> Self {
        Self { effect: Effect::WeakensFire, ..self }
    }

    pub const fn hinders_runner(self) -> Self {
        Self { effect: Effect::HindersRunner, ..self }
    }

    pub const fn needs(self, may_show_on: fn(GridView, Step) -> bool) -> Self {
        Self { may_show_on, ..self }
    }

    pub const fn only_if(self, is_possible_in: fn(Format) -> bool) -> Self {
        Self { is_possible_in, ..self }
    }
}
