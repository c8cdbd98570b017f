//! The results of `firemaze bench`, as a table or as JSON.

use std::fmt::Write;

use anyhow::Result;
use bytesize::ByteSize;
use console::style;
use firemaze_batch::Pool;
use firemaze_core::Engine;
use serde::Serialize;

use super::measure::{Measurement, Role, Times, Timing};
use crate::{
    args,
    messages::{count, escaped},
};

impl Role {
    fn label(&self) -> String {
        match self {
            Self::ReadingOnly => "reading only".to_owned(),
            Self::Firemaze { engine, threads } => format!("{} -j {threads}", engine.name()),
            Self::Other(command) => escaped(command),
        }
    }
}

impl Measurement {
    /// The median of `times`, divided by that of firemaze's default engine with the most threads.
    fn ratio(&self, times: &Times) -> Option<f64> {
        let is_auto = |role: &Role| matches!(role, Role::Firemaze { engine: Engine::Auto, .. });
        let (_, ours) = self.entries.iter().rfind(|(role, _)| is_auto(role))?;
        Some(times.median() / ours.as_ref().ok()?.median())
    }
}

/// The geometric mean of entry `index`'s ratios, unless it failed somewhere.
fn mean_ratio(results: &[Measurement], index: usize) -> Option<f64> {
    let logs = results
        .iter()
        .map(|result| Some(result.ratio(result.entries[index].1.as_ref().ok()?)?.ln()));
    Some((logs.sum::<Option<f64>>()? / results.len() as f64).exp())
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

pub fn table(args: &args::Bench, results: &[Measurement]) -> Result<String> {
    let cores = count(Pool::new(None).threads() as u64, "core");
    let mut text = format!("{}, {cores}, {}\n", cpu_name(), args.simd.unwrap_or_default());
    writeln!(
        text,
        "Whole processes, median of {} after a warm-up.",
        count(args.runs.get() as u64, "run")
    )?;
    let roles = || results.iter().take(1).flat_map(|result| &result.entries).map(|(role, _)| role);
    let width = roles().map(|role| role.label().chars().count()).max().unwrap_or(0);
    for result in results {
        let size = ByteSize(result.bytes).display().si();
        writeln!(
            text,
            "\n{}: {size}, {}",
            style(&result.name).bold(),
            count(result.cases, "case")
        )?;
        writeln!(
            text,
            "  {:width$} {:>9} {:>7} {:>7} {:>11} {:>8} {:>8}",
            "", "ms", "spread", "MB/s", "cases/s", "peak MB", "time"
        )?;
        for (role, timing) in &result.entries {
            write!(text, "  {:width$} ", role.label())?;
            match timing {
                Ok(times) => writeln!(text, "{}", figures(result, times))?,
                Err(failure) => writeln!(text, "{}", style(failure).red())?,
            }
        }
    }
    if results.len() > 1 {
        writeln!(text, "\n{}", style("time, geometric mean").bold())?;
        for (index, role) in roles().enumerate() {
            let mean = mean_ratio(results, index)
                .map_or_else(|| "-".to_owned(), |mean| format!("{mean:.2}x"));
            writeln!(text, "  {:width$} {mean:>9}", role.label())?;
        }
    }
    Ok(text)
}

fn figures(result: &Measurement, times: &Times) -> String {
    let (median, (fastest, slowest)) = (times.median(), times.range());
    format!(
        "{:>9.1} {:>7} {:>7.0} {:>11.0} {:>8} {:>8}",
        median * 1e3,
        format!("±{:.0}%", 50.0 * (slowest - fastest) / median),
        result.bytes as f64 / 1e6 / median,
        result.cases as f64 / median,
        times.peak_memory.map_or_else(|| "-".to_owned(), |it| format!("{:.1}", it as f64 / 1e6)),
        result.ratio(times).map(|ratio| format!("{ratio:.2}x")).unwrap_or_default(),
    )
}

#[derive(Serialize)]
pub struct Report<'a> {
    version: &'static str,
    cpu: String,
    cores: usize,
    simd: &'static str,
    runs: usize,
    workloads: Vec<Workload<'a>>,
}

#[derive(Serialize)]
struct Workload<'a> {
    name: &'a str,
    bytes: u64,
    cases: u64,
    results: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    label: String,
    kind: &'static str,
    engine: Option<&'static str>,
    threads: Option<usize>,
    failure: Option<&'a String>,
    median_seconds: Option<f64>,
    min_seconds: Option<f64>,
    max_seconds: Option<f64>,
    megabytes_per_second: Option<f64>,
    cases_per_second: Option<f64>,
    peak_memory_bytes: Option<u64>,
    time_ratio: Option<f64>,
}

impl<'a> Report<'a> {
    pub fn new(args: &args::Bench, results: &'a [Measurement]) -> Self {
        let workload = |result: &'a Measurement| Workload {
            name: &result.name,
            bytes: result.bytes,
            cases: result.cases,
            results: result.entries.iter().map(|entry| Entry::new(result, entry)).collect(),
        };
        Self {
            version: env!("CARGO_PKG_VERSION"),
            cpu: cpu_name(),
            cores: Pool::new(None).threads(),
            simd: args.simd.unwrap_or_default().name(),
            runs: args.runs.get(),
            workloads: results.iter().map(workload).collect(),
        }
    }
}

impl<'a> Entry<'a> {
    fn new(result: &Measurement, (role, timing): &'a (Role, Timing)) -> Self {
        let times = timing.as_ref().ok();
        let (kind, engine, threads) = match *role {
            Role::ReadingOnly => ("floor", None, None),
            Role::Firemaze { engine, threads } => ("firemaze", Some(engine.name()), Some(threads)),
            Role::Other(_) => ("against", None, None),
        };
        let (min_seconds, max_seconds) = times.map(Times::range).unzip();
        Self {
            label: role.label(),
            kind,
            engine,
            threads,
            failure: timing.as_ref().err(),
            median_seconds: times.map(Times::median),
            min_seconds,
            max_seconds,
            megabytes_per_second: times.map(|times| result.bytes as f64 / 1e6 / times.median()),
            cases_per_second: times.map(|times| result.cases as f64 / times.median()),
            peak_memory_bytes: times.and_then(|times| times.peak_memory),
            time_ratio: times.and_then(|times| result.ratio(times)),
        }
    }
}
