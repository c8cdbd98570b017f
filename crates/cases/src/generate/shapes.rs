//! The kinds of maze. A new one needs a variant, a function, and entries in `TABLE` and
//! `Shape::ALL`.

use firemaze_core::{Cell, GridView, Position, Step};

use super::{canvas::Canvas, random::Random};
use crate::reference::{NEVER, Times, flood};

/// A kind of maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Shape {
    /// Any of the others.
    #[default]
    Mix,
    /// Scattered walls.
    Rubble,
    /// No walls.
    Open,
    /// A depth-first maze with a few loops and doors.
    Maze,
    /// One corridor that winds back and forth, along the rows or along the columns.
    Snake,
    /// One corridor, wound from the middle outwards.
    Spiral,
    /// Rooms joined by doors.
    Rooms,
    /// Fires in up to about a tenth of the cells.
    ManyFires,
    /// Scattered walls and nothing burning.
    NoFire,
    /// A fire that cannot reach the runner.
    WalledOffFire,
    /// A fire that ties with the runner, or wins or loses by a minute.
    PhotoFinish,
    /// A side of one to four cells.
    Thin,
}

type Drawing = fn(&mut Canvas);

/// In the order of the enum.
static TABLE: [(&str, Drawing); 12] = [
    ("mix", rubble),
    ("rubble", rubble),
    ("open", open),
    ("maze", maze),
    ("snake", snake),
    ("spiral", spiral),
    ("rooms", rooms),
    ("many-fires", many_fires),
    ("no-fire", no_fire),
    ("walled-off-fire", walled_off_fire),
    ("photo-finish", photo_finish),
    ("thin", thin),
];

impl Shape {
    /// Every shape.
    pub const ALL: &[Self] = &[
        Self::Mix,
        Self::Rubble,
        Self::Open,
        Self::Maze,
        Self::Snake,
        Self::Spiral,
        Self::Rooms,
        Self::ManyFires,
        Self::NoFire,
        Self::WalledOffFire,
        Self::PhotoFinish,
        Self::Thin,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub(super) fn draw(self, canvas: &mut Canvas) {
        TABLE[self as usize].1(canvas);
    }

    pub(super) fn resolve(self, random: &mut Random) -> Self {
        use Shape::{
            ManyFires, Maze, NoFire, Open, PhotoFinish, Rooms, Rubble, Snake, Spiral, Thin,
            WalledOffFire,
        };
        // Close races and rubble catch the most mistakes, so they come up more often. Never change
        // this list, not even for a new shape: that would change the cases of every seed.
        #[rustfmt::skip]
        const MIX: [Shape; 16] = [
            Rubble, Rubble, Rubble, Open, Maze, Snake, Spiral, Rooms, ManyFires, NoFire,
            WalledOffFire, PhotoFinish, PhotoFinish, PhotoFinish, PhotoFinish, Thin,
        ];
        if self == Self::Mix { random.one_of(MIX) } else { self }
    }
}

fn rubble(canvas: &mut Canvas) {
    canvas.scatter_walls(5..=40);
    canvas.maybe_wall_border();
    canvas.scatter_fires(1..=4);
    if canvas.random.chance(0.15) {
        let place = canvas.random_place();
        canvas.set(place, Cell::Runner);
    }
}

fn open(canvas: &mut Canvas) {
    canvas.scatter_fires(0..=4);
}

fn many_fires(canvas: &mut Canvas) {
    canvas.scatter_walls(0..=25);
    let cells = canvas.rows * canvas.cols;
    canvas.scatter_fires(2 + cells / 500..=3 + cells / 10);
}

fn no_fire(canvas: &mut Canvas) {
    canvas.scatter_walls(0..=40);
    canvas.maybe_wall_border();
}

fn thin(canvas: &mut Canvas) {
    canvas.scatter_walls(0..=15);
    let gaps = 2.0 / (canvas.rows + canvas.cols) as f64;
    canvas.wall_border(1.0 - gaps);
    canvas.scatter_fires(0..=2);
}

fn walled_off_fire(canvas: &mut Canvas) {
    canvas.scatter_walls(0..=25);
    let runner = canvas.view().runner();
    for _ in 0..8 {
        let fire = canvas.random_place();
        if fire.row.abs_diff(runner.row) + fire.col.abs_diff(runner.col) > 1 {
            canvas.set(fire, Cell::Fire);
            for wall in
                Step::ALL.map(|step| canvas.view().neighbour(fire, step)).into_iter().flatten()
            {
                canvas.set(wall, Cell::Wall);
            }
            return;
        }
    }
}

fn rooms(canvas: &mut Canvas) {
    let longest = (canvas.rows.min(canvas.cols) / 3).clamp(3, 60);
    let (height, width) = (canvas.random.within(2..=longest), canvas.random.within(2..=longest));
    for place in canvas.view().places() {
        if place.row % height == 0 || place.col % width == 0 {
            canvas.set(place, Cell::Wall);
        }
    }
    for top in (0..canvas.rows).step_by(height) {
        for left in (0..canvas.cols).step_by(width) {
            let (down, across) =
                (canvas.random.within(1..=height - 1), canvas.random.within(1..=width - 1));
            for door in [Position::new(top + down, left), Position::new(top, left + across)] {
                if canvas.random.chance(0.75) {
                    canvas.set(door, Cell::Floor);
                }
            }
        }
    }
    canvas.scatter_fires(0..=3);
}

fn maze(canvas: &mut Canvas) {
    let (rows, cols) = (canvas.rows, canvas.cols);
    if rows.min(cols) < 3 {
        return thin(canvas);
    }
    let odd = |middle: usize| (middle - 1) | 1;
    let start = Position::new(odd((rows - 1) / 2), odd((cols - 1) / 2));
    canvas.fill_with_walls(start);
    let mut stack = vec![start];
    while let Some(&place) = stack.last() {
        let grid = canvas.view();
        let dig = |step| {
            let wall = grid.neighbour(place, step)?;
            let room = grid.neighbour(wall, step).filter(|&room| !grid.is_on_border(room))?;
            (grid.cell(room) == Cell::Wall).then_some((wall, room))
        };
        let choices: Vec<_> = Step::ALL.into_iter().filter_map(dig).collect();
        if let Some((wall, room)) = canvas.random.pick(&choices) {
            canvas.set(wall, Cell::Floor);
            canvas.set(room, Cell::Floor);
            stack.push(room);
        } else {
            stack.pop();
        }
    }
    for _ in 0..canvas.random.within(0..=1 + rows * cols / 500) {
        let gap =
            Position::new(canvas.random.within(1..=rows - 2), canvas.random.within(1..=cols - 2));
        canvas.set(gap, Cell::Floor);
    }
    for _ in 0..canvas.random.within(1..=4) {
        open_door(canvas);
    }
    canvas.scatter_fires(0..=2);
}

/// The BFS distance of each cell from `source`, ignoring the fire.
fn distances(grid: GridView, source: Position) -> Times {
    flood(grid, [source], |place, _| grid.cell(place) != Cell::Wall)
}

/// Opens a border cell next to a cell that the runner can reach.
fn open_door(canvas: &mut Canvas) -> Option<Position> {
    let grid = canvas.view();
    let distance = distances(grid, grid.runner());
    let is_reachable = |place| {
        Step::ALL
            .into_iter()
            .filter_map(|step| grid.neighbour(place, step))
            .any(|it| distance[it] != NEVER)
    };
    let doors: Vec<_> =
        grid.places().filter(|&it| grid.is_on_border(it) && is_reachable(it)).collect();
    let door = canvas.random.pick(&doors)?;
    canvas.set(door, Cell::Floor);
    Some(door)
}

/// Places a fire that reaches a cell of the runner's shortest path within a minute of him.
fn photo_finish(canvas: &mut Canvas) {
    canvas.scatter_walls(0..=30);
    canvas.wall_border(1.0);
    let Some(door) = open_door(canvas) else { return };
    let grid = canvas.view();
    let path = distances(grid, grid.runner()).path_to(grid, door);
    if path.is_empty() {
        return;
    }
    let at_exit = canvas.random.chance(0.5);
    let minute = if at_exit { path.len() } else { canvas.random.within(1..=path.len()) };
    let fire_minute = minute + canvas.random.one_of([0, 1, 1, 2, 2]) - 1;
    let grid = canvas.view();
    let distance = distances(grid, path[minute - 1].1);
    let is_site =
        |&place: &Position| distance[place] as usize == fire_minute && place != grid.runner();
    let sites: Vec<_> = grid.places().filter(is_site).collect();
    if let Some(site) = canvas.random.pick(&sites) {
        canvas.set(site, Cell::Fire);
    }
}

fn snake(canvas: &mut Canvas) {
    let runs_down = canvas.random.chance(0.5);
    let (lanes, len) =
        if runs_down { (canvas.cols, canvas.rows) } else { (canvas.rows, canvas.cols) };
    if lanes.min(len) < 3 {
        return thin(canvas);
    }
    let place = |lane, along| {
        if runs_down { Position::new(along, lane) } else { Position::new(lane, along) }
    };
    let mut corridor = Vec::new();
    for lane in 1..lanes {
        let is_forward = (lane - 1) % 4 < 2;
        if lane % 2 == 1 && lane < lanes - 1 {
            corridor.extend(
                (1..len - 1).map(|at| place(lane, if is_forward { at } else { len - 1 - at })),
            );
        } else {
            let is_forward = if lane % 2 == 1 { !is_forward } else { is_forward };
            corridor.push(place(lane, if is_forward { len - 2 } else { 1 }));
        }
    }
    dig_corridor(canvas, &corridor);
}

fn spiral(canvas: &mut Canvas) {
    if canvas.rows.min(canvas.cols) < 3 {
        return thin(canvas);
    }
    let mut corridor = vec![Position::new(1, 0)];
    let mut place = corridor[0];
    let (across, down) = (canvas.cols - 2, canvas.rows - 3);
    for (turn, step) in
        [Step::Right, Step::Down, Step::Left, Step::Up].into_iter().cycle().enumerate()
    {
        // Each leg is two cells shorter than the last one parallel to it.
        let len = match turn {
            0 => across,
            _ if turn % 2 == 0 => (across + 1).saturating_sub(turn),
            _ => (down + 1).saturating_sub(turn),
        };
        for _ in 0..len {
            place = canvas.view().neighbour(place, step).unwrap_or(place);
            corridor.push(place);
        }
        if len < 2 {
            break;
        }
    }
    corridor.reverse();
    dig_corridor(canvas, &corridor);
}

/// Digs a corridor that ends at the border. The runner is near its start, and a fire may be just
/// behind him.
fn dig_corridor(canvas: &mut Canvas, corridor: &[Position]) {
    let lead = canvas.random.below((corridor.len() / 4 + 2).min(50).min(corridor.len() - 1));
    canvas.fill_with_walls(corridor[lead]);
    for &place in corridor {
        canvas.set(place, Cell::Floor);
    }
    if canvas.has_fire_density() {
        canvas.scatter_fires(0..=0);
    } else if canvas.random.chance(0.6) {
        canvas.set(corridor[0], Cell::Fire);
    }
}
