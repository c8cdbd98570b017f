//! Draws a scene in text. Colour only repeats what the characters say.

use std::ops::Range;

use console::{Style, Term, measure_text_width};
use firemaze_core::{Cell, Position, Step};

use super::{Mark, Scene};

/// The terminal lines that are kept free for everything except the grid's rows.
const RESERVED_LINES: usize = 8;
const GAP: usize = 3;

type TimeAt<'a> = &'a dyn Fn(Position) -> Option<u32>;

/// Draws the maze and its route, beside panels of arrival times. A large maze is cropped around the
/// runner to fit the terminal.
pub fn draw(scene: &Scene, max_rows: Option<usize>) -> String {
    let (height, width) =
        Term::stdout().size_checked().map_or((48, 100), |(rows, cols)| (rows.into(), cols.into()));
    let centre = scene
        .runner
        .or_else(|| scene.path().last().map(|(place, _)| place))
        .unwrap_or(scene.grid.runner());
    let max_rows = max_rows.unwrap_or(usize::saturating_sub(height, RESERVED_LINES));
    let rows = around(centre.row, scene.grid.rows(), max_rows);
    let widest = around(centre.col, scene.grid.cols(), width / 4);
    let runner_time =
        |place| Some(scene.runner_times.as_ref()?[place]).filter(|&it| it != u32::MAX);
    let time_panels: [(&str, TimeAt); 2] =
        [("fire arrives at", &|place| scene.fire.at(place)), ("runner arrives at", &runner_time)];
    // Leave out a panel that has no time in the visible cells.
    let with_digits = |(title, time_at): (_, TimeAt<'_>)| {
        let places =
            rows.clone().flat_map(|row| widest.clone().map(move |col| Position::new(row, col)));
        places.filter_map(time_at).max().map(|latest| (title, latest.to_string().len()))
    };
    let time_panels: Vec<_> = time_panels
        .into_iter()
        .filter(|_| scene.has_answer)
        .filter_map(|it| Some((with_digits(it)?, it.1)))
        .collect();
    let cell_width = 2 + time_panels.iter().map(|((_, digits), _)| digits + 1).sum::<usize>();
    let cols = around(
        centre.col,
        scene.grid.cols(),
        usize::saturating_sub(width, GAP * time_panels.len().max(1) + 2) / cell_width,
    );
    let cols = if time_panels.is_empty() {
        cols
    } else {
        cols.start.max(widest.start)..cols.end.min(widest.end)
    };

    let panel = |title: &str, cell: &dyn Fn(Position) -> String| -> Vec<String> {
        let line = |row| {
            cols.clone().map(|col| cell(Position::new(row, col))).collect::<Vec<_>>().join(" ")
        };
        std::iter::once(title.to_owned()).chain(rows.clone().map(line)).collect()
    };
    let title = match scene.route {
        _ if scene.has_bad_step => "its route, wrong at !",
        None => "maze",
        Some(_) => "route",
    };
    let mut lines = panel(title, &|place| symbol(scene, place));
    for ((title, digits), time_at) in time_panels {
        let left_width =
            lines.iter().map(|line| measure_text_width(line)).fold("route".len(), usize::max) + GAP;
        for (line, times) in
            lines.iter_mut().zip(panel(title, &|place| time(scene, place, time_at, digits)))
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
    let mark = scene.mark(place);
    let character = match mark {
        Mark::Wall => '#',
        Mark::Floor => '.',
        Mark::BadStep => '!',
        Mark::Fire => scene.format.symbol(Cell::Fire),
        Mark::Runner => scene.format.symbol(Cell::Runner),
        Mark::Route(Some(Step::Up)) => '^',
        Mark::Route(Some(Step::Down)) => 'v',
        Mark::Route(Some(Step::Left)) => '<',
        Mark::Route(Some(Step::Right)) => '>',
        Mark::Route(None) => 'x',
    };
    colour(mark).apply_to(character).to_string()
}

fn time(scene: &Scene, place: Position, time_at: TimeAt, digits: usize) -> String {
    let never = || if scene.grid.cell(place) == Cell::Wall { "#" } else { "." }.to_owned();
    let text = time_at(place).map_or_else(never, |time| time.to_string());
    colour(scene.mark(place)).apply_to(format!("{text:>digits$}")).to_string()
}

fn colour(mark: Mark) -> Style {
    match mark {
        Mark::Wall => Style::new().dim(),
        Mark::Fire | Mark::BadStep => Style::new().red().bold(),
        Mark::Runner => Style::new().cyan().bold(),
        Mark::Route(_) => Style::new().green().bold(),
        Mark::Floor => Style::new(),
    }
}
