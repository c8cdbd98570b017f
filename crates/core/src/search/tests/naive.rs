//! The rule, played out minute by minute on rows of characters. It shares nothing with the solver.

use std::collections::BTreeSet;

type Place = (usize, usize);

pub struct Race {
    pub escape_time: Option<u32>,
    pub fire_times: Vec<Vec<Option<u32>>>,
}

pub fn play(rows: &[Vec<u8>]) -> Race {
    let (height, width) = (rows.len(), rows[0].len());
    let find = |symbol: u8| -> BTreeSet<Place> {
        let places = (0..height).flat_map(|row| (0..width).map(move |col| (row, col)));
        places.filter(|&(row, col)| rows[row][col] == symbol).collect()
    };
    let reachable = |from: &BTreeSet<Place>| -> BTreeSet<Place> {
        let around = |&(row, col): &Place| {
            [(row + 1, col), (row, col + 1), (row.wrapping_sub(1), col), (row, col.wrapping_sub(1))]
        };
        let is_open = |&(row, col): &Place| row < height && col < width && rows[row][col] != b'#';
        from.iter().flat_map(around).filter(is_open).collect()
    };

    let mut race = Race { escape_time: None, fire_times: vec![vec![None; width]; height] };
    let mut trodden = vec![vec![false; width]; height];
    let (mut flames, mut runners) = (find(b'F'), find(b'J'));
    let mut minute = 0;
    while !flames.is_empty() || !runners.is_empty() {
        flames.retain(|&(row, col)| race.fire_times[row][col].is_none());
        for &(row, col) in &flames {
            race.fire_times[row][col] = Some(minute);
        }
        runners.retain(|&(row, col)| race.fire_times[row][col].is_none() && !trodden[row][col]);
        for &(row, col) in &runners {
            trodden[row][col] = true;
            if row == 0 || col == 0 || row == height - 1 || col == width - 1 {
                race.escape_time.get_or_insert(minute + 1);
            }
        }
        (flames, runners) = (reachable(&flames), reachable(&runners));
        minute += 1;
    }
    race
}
