//! Draws a scene in text. Colour only repeats what the characters say.

use std::ops::Range;

use console::{Style, Term, measure_text_width};
use firemaze_core::{Cell, Position, Step};

use super::{Look, Scene};

/// Lines of a terminal kept for everything but the two panels' rows.
const RESERVED_LINES: usize = 8;
const GAP: usize = 3;

/// The maze with its route beside the fire's times, cropped around the runner to fit the terminal.
pub fn draw(scene: &Scene, max_rows: Option<usize>) -> String {
    let (height, width) =
        Term::stdout().size_checked().map_or((48, 100), |(rows, cols)| (rows.into(), cols.into()));
    let centre = scene.runner().or(scene.route.last().copied()).unwrap_or(scene.grid.runner());
    let max_rows = max_rows.unwrap_or(usize::saturating_sub(height, RESERVED_LINES));
    let rows = around(centre.row, scene.grid.rows(), max_rows);
    let widest = around(centre.col, scene.grid.cols(), width / 4);
    let latest = rows
        .clone()
        .flat_map(|row| {
            widest.clone().filter_map(move |col| scene.fire.at(Position::new(row, col)))
        })
        .max();
    let digits = latest.map(|time| time.to_string().len());
    // Without a fire in sight the second panel would say nothing.
    let cell_width = 2 + digits.map_or(0, |digits| digits + 1);
    let cols =
        around(centre.col, scene.grid.cols(), usize::saturating_sub(width, GAP + 2) / cell_width);
    let cols = if digits.is_some() {
        cols.start.max(widest.start)..cols.end.min(widest.end)
    } else {
        cols
    };

    let panel = |title: &str, cell: &dyn Fn(Position) -> String| -> Vec<String> {
        let line = |row| {
            cols.clone().map(|col| cell(Position::new(row, col))).collect::<Vec<_>>().join(" ")
        };
        std::iter::once(title.to_owned()).chain(rows.clone().map(line)).collect()
    };
    let mut lines =
        panel(if scene.route.is_empty() { "maze" } else { "route" }, &|place| symbol(scene, place));
    if let Some(digits) = digits {
        let left_width = (2 * cols.len() - 1).max("route".len()) + GAP;
        for (line, times) in
            lines.iter_mut().zip(panel("fire arrives at", &|place| fire_time(scene, place, digits)))
        {
            *line += &" ".repeat(left_width - measure_text_width(line));
            *line += &times;
        }
    }
    if (rows.len(), cols.len()) != (scene.grid.rows(), scene.grid.cols()) {
        let span = |range: &Range<usize>| format!("{}-{}", range.start + 1, range.end);
        lines.push(format!(
            "(only rows {} and columns {}; show --svg draws it all)",
            span(&rows),
            span(&cols)
        ));
    }
    lines.iter().flat_map(|line| ["  ", line, "\n"]).collect()
}

fn around(centre: usize, len: usize, most: usize) -> Range<usize> {
    let most = most.max(3).min(len);
    let start = centre.saturating_sub(most / 2).min(len - most);
    start..start + most
}

fn symbol(scene: &Scene, place: Position) -> String {
    let look = scene.look(place);
    let character = match look {
        Look::Wall => '#',
        Look::Floor => '.',
        Look::Fire => scene.format.symbol(Cell::Fire),
        Look::Runner => scene.format.symbol(Cell::Runner),
        Look::Route(Some(Step::Up)) => '^',
        Look::Route(Some(Step::Down)) => 'v',
        Look::Route(Some(Step::Left)) => '<',
        Look::Route(Some(Step::Right)) => '>',
        Look::Route(None) => 'x',
    };
    colour(look).apply_to(character).to_string()
}

fn fire_time(scene: &Scene, place: Position, digits: usize) -> String {
    let look = scene.look(place);
    let never = || if look == Look::Wall { "#" } else { "." }.to_owned();
    let text = scene.fire.at(place).map_or_else(never, |time| time.to_string());
    colour(look).apply_to(format!("{text:>digits$}")).to_string()
}

fn colour(look: Look) -> Style {
    match look {
        Look::Wall => Style::new().dim(),
        Look::Fire => Style::new().red().bold(),
        Look::Runner => Style::new().cyan().bold(),
        Look::Route(_) => Style::new().green().bold(),
        Look::Floor => Style::new(),
    }
}
