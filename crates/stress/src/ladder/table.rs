//! Every skill, from the lowest up.
//!
//! A drawing has `/` between its rows, and its exit on the right. `f;` stands for the two cells
//! behind the runner that the solution is known to get right, usually a fire and some floor.
//! Walls make a drawing square, unless it starts with `=`.
//!
//! ```text
//!                                     # # # # # #
//!                                     # # # # # #
//! ######/#f;J../######     is         # F . J . .     and its turns and mirror images.
//!                                     # # # # # #
//!                                     # # # # # #
//!                                     # # # # # #
//! ```

use super::{
    family::{self, Family},
    skill::{
        Skill, Test,
        When::{Crash, Limit, Missing, NoEscape, Unreadable, Wrong},
    },
};

pub const READING: &str = "reading standard input";
pub const WORDING: &str = "the judge's output format";
pub const COUNTING: &str = "counting and writing the moves";
pub const CORRIDOR: &str = "a straight corridor";
pub const BEND: &str = "a corridor that bends";
pub const NOT_SQUARE: &str = "a grid that is not square";
pub const LONG_SIDE: &str = "a long side";
const WALLED_IN: &str = "a runner who is walled in";
const BORDER: &str = "a start on the border";
pub const WALLED_OFF: &str = "a fire that is walled off";
const FORKS: &str = "side passages";
const BEHIND: &str = "a fire close behind";
const ON_EDGE: &str = "a fire on the edge";
const TWO_EXITS: &str = "two ways out";
const KEEPS_PACE: &str = "a fire behind, and side passages";
const ROOM: &str = "an open room";
const WIN: &str = "a race won by one minute";
const WALL: &str = "a wall between the runner and the fire";
const CORNER: &str = "a fire that touches a corner of the way";
const CUT_OFF: &str = "a fire that cuts off the way out";
const AFAR: &str = "a fire that comes from afar";
const FIRE_IN_ROOM: &str = "a fire that crosses a room";
const LOSS: &str = "a race lost by one minute";
const TIE: &str = "a tie with the fire";
const TWO_FIRES: &str = "two fires";
pub const SEVERAL_CASES: &str = "several cases in one file";
pub const FULL_SIZE: &str = "the full size";
const LARGE_FIRE: &str = "a large fire";

const fn mazes(drawings: &'static [&'static str]) -> Test {
    Test::Mazes { drawings, spare_minutes: None }
}

const fn large(families: &'static [Family]) -> Test {
    Test::Large(families)
}

pub const SKILLS: &[Skill] = &[
    Skill { name: READING, stands_on: &[], test: Test::Footing, causes: &[] },
    Skill { name: WORDING, stands_on: &[], test: Test::Footing, causes: &[] },
    Skill { name: COUNTING, stands_on: &[], test: Test::Footing, causes: &[] },
    Skill {
        name: CORRIDOR,
        stands_on: &[],
        test: mazes(&["#####/#f;J./#####", "########/#f;J..../########"]),
        causes: &[(
            Wrong,
            "a slip in reading the grid, in a move, or in the test for a wall or the exit",
        )],
    },
    Skill {
        // A route that read the same backwards would hide one that is not reversed.
        name: BEND,
        stands_on: &[CORRIDOR],
        test: mazes(&["#######/#f;J.##/####.##/####.../#######"]),
        causes: &[(Wrong, "walls do not stop the runner, or one of the four moves is wrong")],
    },
    Skill {
        name: WALLED_IN,
        stands_on: &[CORRIDOR],
        test: mazes(&["######/#f;J.#/######", "#######/#f;J.#./#######"]),
        causes: &[
            (Wrong, "a wall is taken for a way out, or the case of no way out is not handled"),
            (Missing, "nothing is printed when the search ends without a way out"),
            (Crash, "the search goes on when its queue is empty, or a function lacks a `return`"),
            (Limit, "the search does not stop when there is nowhere left to go"),
        ],
    },
    Skill {
        name: BORDER,
        stands_on: &[CORRIDOR],
        test: mazes(&["####/#f;J/####"]),
        causes: &[(Wrong, "the exit is looked for only after a move, but the start can be one")],
    },
    Skill {
        name: NOT_SQUARE,
        stands_on: &[CORRIDOR, BEND],
        test: mazes(&["=########/#f;J..../########", "=####/#f##/#;##/#J##/#.##/#.##/#.../####"]),
        causes: &[
            (Wrong, "rows and columns are mixed up, as in the test for the right or bottom edge"),
            (Crash, "the numbers of rows and of columns are mixed up somewhere"),
        ],
    },
    Skill {
        name: LONG_SIDE,
        stands_on: &[NOT_SQUARE],
        test: Test::LongSide,
        causes: &[(Wrong, "an array is too small"), (Crash, "an array is too small")],
    },
    Skill {
        name: WALLED_OFF,
        stands_on: &[CORRIDOR],
        test: mazes(&["#######/#F#J.../#######", "#######/#F.####/###J.../#######"]),
        causes: &[
            (NoEscape, "an unburnt cell counts as burning, or the search ends with the fire"),
            (Limit, "the search waits for a fire that has nowhere to spread"),
        ],
    },
    Skill {
        name: "a maze with no fire",
        stands_on: &[WALLED_OFF],
        test: mazes(&["#####/#J.../#####", "#####/#J.##/##.../#####"]),
        causes: &[
            (Wrong, "the code takes for granted that there is a fire"),
            (Missing, "the code takes for granted that there is a fire"),
            (Crash, "the code takes for granted that there is a fire"),
            (Limit, "the code takes for granted that there is a fire"),
        ],
    },
    Skill {
        name: FORKS,
        stands_on: &[BEND],
        test: mazes(&["############/#########.##/#f;.....J.../#########.##/############"]),
        causes: &[(Wrong, "a minute is not exactly one layer of the runner's search")],
    },
    Skill {
        name: BEHIND,
        stands_on: &[CORRIDOR],
        test: mazes(&["########/#F.J..../########", "######/#FJ.../######"]),
        causes: &[(Wrong, "the fire moves too early or too fast, or kills a runner who has left")],
    },
    Skill {
        name: ON_EDGE,
        stands_on: &[BEHIND, WALLED_OFF],
        test: mazes(&["#######/F.J..../#######", "########/.#######/F#J...../.#######/########"]),
        causes: &[
            (
                Wrong,
                "the fire spreads off the grid, or the fire at an exit is taken for the runner",
            ),
            (Crash, "the fire's search does not check that it stays on the grid"),
        ],
    },
    Skill {
        name: TWO_EXITS,
        stands_on: &[BEND, FORKS],
        test: mazes(&[
            "#########/#####f###/#####;###/.....J.../#########",
            "#######/#f;J.../###.###/###.###/###.###/###.###/###.###",
        ]),
        causes: &[(
            Wrong,
            "the search does not keep the nearest exit: it is depth-first, or goes on",
        )],
    },
    Skill {
        name: "a single row or column",
        stands_on: &[BORDER, NOT_SQUARE, ON_EDGE, TWO_EXITS],
        test: mazes(&["=f;J..", "=f;J"]),
        causes: &[(Wrong, "the code takes for granted that the grid has an inside")],
    },
    Skill {
        name: KEEPS_PACE,
        stands_on: &[BEHIND, FORKS],
        test: mazes(&[
            "######/##.###/##.###/#FJ.../######",
            "########/###.#.##/###.#.##/#F.J..../###.#.##/###.#.##/########",
        ]),
        causes: &[(Wrong, "the fire does not move exactly one layer for each of the runner's")],
    },
    Skill {
        name: ROOM,
        stands_on: &[BEND, FORKS, TWO_EXITS],
        test: mazes(&["########/#f;J...#/###....#/###....#/###...../########"]),
        causes: &[
            (Wrong, "the search is not breadth-first, or a cell's time is overwritten"),
            (Limit, "cells are not marked as seen when they enter the queue"),
        ],
    },
    Skill {
        name: WALL,
        stands_on: &[BEHIND],
        test: mazes(&["#########/#.J....../#.#######/#......F#/#########"]),
        causes: &[(Wrong, "the fire spreads through walls")],
    },
    Skill {
        name: CORNER,
        stands_on: &[WALLED_OFF, WALL],
        test: mazes(&["######/#J..##/###.../##F###/######"]),
        causes: &[(Wrong, "the fire spreads diagonally")],
    },
    Skill {
        name: "a way that doubles back",
        stands_on: &[BEND, CORNER],
        test: mazes(&["#######/#..J;f#/#.#####/#....../#######"]),
        causes: &[(Wrong, "the search only heads for the exit, or measures straight lines")],
    },
    Skill {
        name: WIN,
        stands_on: &[CORNER, KEEPS_PACE],
        test: mazes(&[
            "########/#J....../###.####/###.####/###F####/########",
            "####/#J../###./###./###F/####",
        ]),
        causes: &[(Wrong, "the fire is a minute early, or the runner must survive the step out")],
    },
    Skill {
        name: CUT_OFF,
        stands_on: &[CORRIDOR, WALLED_IN],
        test: mazes(&["########/#J....../#####F##/########"]),
        causes: &[(Wrong, "the fire does not spread, or the runner does not look at it")],
    },
    Skill {
        name: "a fire in a grid that is not square",
        stands_on: &[CUT_OFF, NOT_SQUARE],
        test: mazes(&["=########/#J....../#####F##/########"]),
        causes: &[
            (Wrong, "rows and columns are mixed up in the fire's bounds"),
            (Crash, "rows and columns are mixed up in the fire's bounds"),
        ],
    },
    Skill {
        name: AFAR,
        stands_on: &[CUT_OFF],
        test: mazes(&["###########/#J........./########.##/########.##/########F##/###########"]),
        causes: &[(Wrong, "the fire stops after its first step, or is slower than the runner")],
    },
    Skill {
        name: FIRE_IN_ROOM,
        stands_on: &[AFAR],
        test: mazes(&[
            "###########/#J........./#######.###/#####.....#/#####.....#/#####..F..#/###########",
        ]),
        causes: &[(
            Wrong,
            "the fire's search is not breadth-first, or spreads from one cell a minute",
        )],
    },
    Skill {
        name: LOSS,
        stands_on: &[AFAR],
        test: mazes(&["########/#J....../####.###/####F###/########"]),
        causes: &[(Wrong, "the fire starts late, or the runner is held against its earlier state")],
    },
    Skill {
        name: "an exit that burns first",
        stands_on: &[LOSS],
        test: mazes(&[
            "######/#J..../#####./####F./######",
            "###########/#J........./##########./#########F./###########",
        ]),
        causes: &[(
            Wrong,
            "the fire is not spread along the border, or not looked for at the exit",
        )],
    },
    Skill {
        name: "a fire in the doorway",
        stands_on: &[CUT_OFF],
        test: mazes(&["####/#JF./####", "###/#JF/###", "#####/#J.F./#####"]),
        causes: &[(Wrong, "the cells that burn at the start are not marked as burning")],
    },
    Skill {
        name: TIE,
        stands_on: &[LOSS],
        test: mazes(&["########/#J....../###.####/###F####/########"]),
        causes: &[(Wrong, "the runner may enter a cell in the same minute as the fire")],
    },
    Skill {
        name: "a tie at the exit",
        stands_on: &[TIE, "an exit that burns first"],
        test: mazes(&["#####/#J.../####./###F./#####"]),
        causes: &[(Wrong, "the exit is accepted before the fire has made its move")],
    },
    Skill {
        name: TWO_FIRES,
        stands_on: &[CUT_OFF],
        test: mazes(&[
            "########/#F######/##J...../######F#/########",
            "#########/#F####F##/##J....../#########",
        ]),
        causes: &[(Wrong, "only one of the fires is kept, or only one in each row")],
    },
    Skill {
        name: "the nearer of two fires",
        stands_on: &[TWO_FIRES, BEHIND, FIRE_IN_ROOM],
        test: mazes(&["############/#F.J......../##########F#/############"]),
        causes: &[(Wrong, "only one fire counts, or a cell does not keep its earliest time")],
    },
    Skill {
        name: "several fires behind",
        stands_on: &[BEHIND, KEEPS_PACE],
        test: mazes(&[
            "#########/##F######/#F.J...../##F######/#########",
            "########/#FFJ..../########",
        ]),
        causes: &[(Wrong, "time goes on once for each fire, not once for all of them")],
    },
    Skill {
        name: "a detour round the fire",
        stands_on: &[TWO_EXITS, LOSS, BEHIND],
        test: mazes(&["###########/.......J.../#########F#/###########"]),
        causes: &[(Wrong, "only the nearest exit is held against the fire")],
    },
    Skill {
        name: "a race across a room",
        stands_on: &[ROOM, WIN],
        test: mazes(&["########/#...####/#J....../#...#.##/#####.##/###F..##/########"]),
        causes: &[(
            Wrong,
            "the runner's search is not breadth-first, so he reaches a cell too late",
        )],
    },
    Skill {
        name: "a deadline that is just met",
        stands_on: &[CORRIDOR],
        test: Test::Mazes { drawings: &["########/#f;J..../########"], spare_minutes: Some(0) },
        causes: &[(Wrong, "the deadline itself counts as too late")],
    },
    Skill {
        name: "a deadline that is just missed",
        stands_on: &[CORRIDOR, WALLED_IN],
        test: Test::Mazes { drawings: &["########/#f;J..../########"], spare_minutes: Some(-1) },
        causes: &[(Wrong, "the deadline is ignored, or the step out is not counted against it")],
    },
    Skill {
        name: SEVERAL_CASES,
        stands_on: &[CORRIDOR],
        test: Test::SeveralCases,
        causes: &[
            (Missing, "it ends after one case, misreads the next, or prints no line ends"),
            (Unreadable, "an answer is printed without a line end"),
            (Wrong, "something is not cleared between cases, or some input is left unread"),
            (Crash, "something is not cleared between cases, or some input is left unread"),
        ],
    },
    Skill {
        name: "many cases in one file",
        stands_on: &[CORRIDOR],
        test: Test::ManyCases,
        causes: &[
            (Limit, "arrays of the full size are made or cleared for every case"),
            (Wrong, "a counter or a queue's end is not set back between cases"),
            (Crash, "a counter or a queue's end is not set back between cases"),
        ],
    },
    Skill {
        name: FULL_SIZE,
        stands_on: &[ROOM],
        test: large(&[family::HALL]),
        causes: &[
            (Limit, "cells enter the queue more than once, or each costs too much"),
            (Wrong, "an array, a queue or a number is too small"),
            (Crash, "an array or a queue is too small, or the search recurses too deeply"),
        ],
    },
    Skill {
        name: LARGE_FIRE,
        stands_on: &[ROOM, BEHIND],
        test: large(&[family::ONE_FIRE]),
        causes: &[
            (Limit, "every burning cell is visited again each minute, not only the new ones"),
            (Wrong, "the fire's queue or one of its numbers is too small"),
            (Crash, "the fire's queue is too small, or its search recurses too deeply"),
        ],
    },
    Skill {
        name: "a long route",
        stands_on: &[BEND],
        test: large(&[family::CHASE, family::WALK]),
        causes: &[
            (Limit, "each minute goes over the whole grid (cells x minutes), or copies the route"),
            (Wrong, "the number that stands for \"never\" is too small, or a counter overflows"),
            (Crash, "the search recurses too deeply, or an array for the route is too small"),
        ],
    },
    Skill {
        name: "many fires",
        stands_on: &[ROOM, "several fires behind"],
        test: large(&[family::MANY_FIRES]),
        causes: &[
            (Limit, "each fire gets a search of its own; one search can start from all of them"),
            (Wrong, "the array for the fires is too small"),
            (Crash, "the array for the fires is too small"),
        ],
    },
];
