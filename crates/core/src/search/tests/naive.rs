//! Simulates the statement minute by minute on rows of characters. It shares no code with the
//! solver.

type Place = (usize, usize);

pub struct Race {
    pub escape_time: Option<u32>,
    pub fire_times: Vec<Vec<Option<u32>>>,
}

pub fn simulate(rows: &[Vec<u8>]) -> Race {
    let (height, width) = (rows.len(), rows[0].len());
    let find = |symbol: u8| -> Vec<Place> {
        let places = (0..height).flat_map(|row| (0..width).map(move |col| (row, col)));
        places.filter(|&(row, col)| rows[row][col] == symbol).collect()
    };
    let reachable = |from: &[Place]| -> Vec<Place> {
        let around = |&(row, col): &Place| {
            [(row + 1, col), (row, col + 1), (row.wrapping_sub(1), col), (row, col.wrapping_sub(1))]
        };
        let is_open = |&(row, col): &Place| row < height && col < width && rows[row][col] != b'#';
        from.iter().flat_map(around).filter(is_open).collect()
    };

    let (mut escape_time, mut fire_times) = (None, vec![vec![None; width]; height]);
    let mut visited = vec![vec![false; width]; height];
    let (mut fires, mut runners, mut minute) = (find(b'F'), find(b'J'), 0);
    while !fires.is_empty() || !runners.is_empty() {
        fires.retain(|&(row, col)| {
            fire_times[row][col].is_none() && fire_times[row][col].replace(minute).is_none()
        });
        runners.retain(|&(row, col)| {
            fire_times[row][col].is_none() && !std::mem::replace(&mut visited[row][col], true)
        });
        if runners
            .iter()
            .any(|&(row, col)| row.min(col) == 0 || row + 1 == height || col + 1 == width)
        {
            escape_time.get_or_insert(minute + 1);
        }
        (fires, runners, minute) = (reachable(&fires), reachable(&runners), minute + 1);
    }
    Race { escape_time, fire_times }
}
