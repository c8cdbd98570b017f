//! Draws a scene as SVG. A small maze gets a square and a number for each cell. A large maze is an
//! embedded bitmap, so that the file stays small and opens quickly.

use std::fmt::Write;

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use firemaze_core::{Cell, Position};

use super::Scene;

const MAX_PIXELS: f64 = 1000.0;
const MAX_CELL_PIXELS: f64 = 32.0;
const MAX_VECTOR_SIDE: usize = 50;
const MAX_BITMAP_SIDE: usize = 2000;
const MARGIN: f64 = 16.0;
const HEADING_HEIGHT: f64 = 60.0;
const MIN_WIDTH: f64 = 620.0;

type Colour = [u8; 3];
const ROUTE: &str = "#0b5cd5";
/// Wall, floor that never burns, fire, and then shades for floor that burns later and later.
const PALETTE: [Colour; 11] = [
    [0x37, 0x3d, 0x47],
    [0xff, 0xff, 0xff],
    [0xd7, 0x26, 0x1e],
    [0xf7, 0x7f, 0x4a],
    [0xf9, 0x93, 0x56],
    [0xfb, 0xa6, 0x64],
    [0xfc, 0xb8, 0x75],
    [0xfd, 0xc9, 0x89],
    [0xfe, 0xd8, 0x9f],
    [0xfe, 0xe5, 0xb6],
    [0xff, 0xf0, 0xcd],
];
const FIRST_SHADE: usize = 3;

struct Painter<'a> {
    scene: &'a Scene<'a>,
    latest_fire: u32,
    /// Pixels per cell, across and down. They differ only where a thin maze would vanish.
    scale: [f64; 2],
    svg: String,
}

pub fn draw(scene: &Scene, title: &str) -> Result<String> {
    let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
    let pixels = (MAX_PIXELS / rows.max(cols) as f64).min(MAX_CELL_PIXELS);
    let scale = [cols, rows].map(|side| pixels.max(24.0 / side as f64));
    let (maze_width, maze_height) = (scale[0] * cols as f64, scale[1] * rows as f64);
    let latest_fire =
        scene.grid.places().filter_map(|place| scene.fire.at(place)).max().unwrap_or(0);
    let mut painter = Painter { scene, latest_fire, scale, svg: String::new() };

    let (width, height) =
        (maze_width.max(MIN_WIDTH) + 2.0 * MARGIN, maze_height + HEADING_HEIGHT + 48.0);
    writeln!(
        painter.svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN}" y="24" font-weight="bold">{}</text>
<text x="{MARGIN}" y="44">{}</text>
<g transform="translate({MARGIN} {HEADING_HEIGHT})">"#,
        escape(title),
        scene.caption(),
    )?;
    let is_small = rows.max(cols) <= MAX_VECTOR_SIDE;
    if is_small {
        painter.squares()?;
    } else {
        painter.bitmap(maze_width, maze_height)?;
    }
    writeln!(
        painter.svg,
        r#"<rect width="{maze_width:.1}" height="{maze_height:.1}" fill="none" stroke="gray"/>"#
    )?;
    painter.route()?;
    painter.legend(maze_height + 18.0)?;
    Ok(painter.svg + "</g>\n</svg>\n")
}

impl Painter<'_> {
    fn shade(&self, place: Position) -> usize {
        match self.scene.fire.at(place) {
            _ if self.scene.grid.cell(place) == Cell::Wall => 0,
            None => 1,
            Some(_) if self.scene.is_burning(place) => 2,
            Some(time) => {
                FIRST_SHADE
                    + (time as usize - 1) * (PALETTE.len() - FIRST_SHADE)
                        / self.latest_fire as usize
            }
        }
    }

    fn centre(&self, place: Position) -> (f64, f64) {
        ((place.col as f64 + 0.5) * self.scale[0], (place.row as f64 + 0.5) * self.scale[1])
    }

    fn squares(&mut self) -> Result<()> {
        let (grid, side) = (self.scene.grid, self.scale[0]);
        writeln!(self.svg, r#"<g font-size="{:.0}" shape-rendering="crispEdges">"#, side * 0.34)?;
        for place in grid.places() {
            let (x, y, fill) =
                (place.col as f64 * side, place.row as f64 * side, hex(PALETTE[self.shade(place)]));
            write!(
                self.svg,
                r#"<rect x="{x:.1}" y="{y:.1}" width="{0:.1}" height="{0:.1}" fill="{fill}"/>"#,
                side + 0.1
            )?;
            if let Some(time) = self.scene.fire.at(place) {
                write!(
                    self.svg,
                    r#"<text x="{:.1}" y="{:.1}">{time}</text>"#,
                    x + 2.0,
                    y + side * 0.36
                )?;
            }
            self.svg.push('\n');
        }
        Ok(writeln!(self.svg, "</g>")?)
    }

    fn bitmap(&mut self, width: f64, height: f64) -> Result<()> {
        let sides = [self.scene.grid.rows(), self.scene.grid.cols()];
        // Viewers blur a bitmap that they enlarge, so it is made at least as large as it is shown.
        let [rows, cols] = [(sides[0], height), (sides[1], width)].map(|(side, shown)| {
            (side * (shown / side as f64).ceil() as usize).min(MAX_BITMAP_SIDE)
        });
        let source = |pixel: Position| {
            Position::new(pixel.row * sides[0] / rows, pixel.col * sides[1] / cols)
        };
        let pixels: Vec<u8> = (0..rows * cols)
            .map(|at| self.shade(source(Position::new(at / cols, at % cols))) as u8)
            .collect();
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, cols as u32, rows as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(PALETTE.as_flattened());
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(writeln!(
            self.svg,
            r#"<image width="{width:.1}" height="{height:.1}" preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(png),
        )?)
    }

    fn route(&mut self) -> Result<()> {
        let shown =
            self.scene.minute.map_or(usize::MAX, |minute| (minute as usize).saturating_add(1));
        let (mut points, mut len, mut last_step) = (String::new(), 0, None);
        for (place, step) in self.scene.path().take(shown) {
            len += 1;
            if len == 1 || len == shown || step != last_step {
                let (x, y) = self.centre(place);
                write!(points, "{x:.1},{y:.1} ")?;
            }
            last_step = step;
        }
        let is_dense = len > 20_000;
        let stroke = if is_dense { self.scale[0] } else { (self.scale[0] / 7.0).max(2.0) };
        writeln!(
            self.svg,
            r#"<polyline points="{points}" fill="none" stroke="{ROUTE}" stroke-width="{stroke:.2}" stroke-linejoin="round" stroke-linecap="round"/>"#
        )?;
        if let Some((x, y)) = self.scene.runner.map(|place| self.centre(place)) {
            writeln!(
                self.svg,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="7" fill="{ROUTE}" stroke="white"/>"#
            )?;
        }
        Ok(())
    }

    fn legend(&mut self, y: f64) -> Result<()> {
        let square = |shade: usize| {
            format!(
                r#"<rect width="14" height="14" fill="{}" stroke="gray"/>"#,
                hex(PALETTE[shade])
            )
        };
        let entries = [
            (format!(r#"<circle cx="7" cy="7" r="7" fill="{ROUTE}"/>"#), "runner"),
            (format!(r#"<path d="M0 7h14" stroke="{ROUTE}" stroke-width="4"/>"#), "route"),
            (square(0), "wall"),
            (square(2), "fire"),
            (square(FIRST_SHADE), "burns soon"),
            (square(PALETTE.len() - 1), "burns late"),
            (square(1), "never burns"),
        ];
        let mut x = 0;
        for (mark, label) in entries {
            writeln!(
                self.svg,
                r#"<g transform="translate({x} {y:.0})">{mark}<text x="19" y="12">{label}</text></g>"#
            )?;
            x += 34 + 7 * label.len();
        }
        Ok(())
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "?")
}
