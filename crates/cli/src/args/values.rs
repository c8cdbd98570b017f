//! Reads the values of options.

use std::{num::NonZeroUsize, ops::RangeInclusive, str::FromStr, time::Duration};

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use firemaze_core::{Engine, Format, MAX_CELLS, SimdLevel};

pub fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=1024)
        .try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| {
        PossibleValue::new(format.name()).aliases(format.aliases()).help(format.judge())
    };
    PossibleValuesParser::new(Format::ALL.iter().map(value)).try_map(|name| name.parse::<Format>())
}

pub fn engine() -> impl TypedValueParser<Value = Engine> {
    one_of(Engine::ALL.to_vec(), Engine::name)
}

pub fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    one_of(SimdLevel::available(), SimdLevel::name)
}

pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<T>,
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name_of)).try_map(move |name| {
        choices.iter().copied().find(|&choice| name_of(choice) == name).ok_or("unknown name")
    })
}

/// Parses a `NonZero` type. Its own error message would mean little to a user.
pub fn positive<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().or(Err("expected a whole number from 1 up"))
}

pub fn sides(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (least.parse(), most.trim_start_matches('=').parse()) {
        (Ok(least @ 1..), Ok(most @ ..=MAX_CELLS)) if least <= most => Ok(least..=most),
        _ => Err("expected a side such as 40, or a rising range such as 10..99, within 1 to 2^30"),
    }
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

/// A bare number is in seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let usable = Duration::from_millis(1)..=Duration::from_secs(u32::MAX.into());
    (seconds.or_else(|| humantime::parse_duration(text).ok()))
        .filter(|time| usable.contains(time))
        .ok_or("expected a positive time such as 500ms, 10s or 2m")
}

pub fn memory(text: &str) -> Result<ByteSize, &'static str> {
    let size = text.parse().ok().filter(|&size| size >= ByteSize::mb(1));
    size.ok_or("expected a size of at least 1MB, with its unit, such as 256MB")
}

/// A value, and the words that the user typed for it.
#[derive(Clone)]
pub struct Typed<T> {
    pub value: T,
    pub text: String,
}

impl<T> Typed<T> {
    pub fn new(
        text: &str,
        read: fn(&str) -> Result<T, &'static str>,
    ) -> Result<Self, &'static str> {
        let unit = if text.parse::<f64>().is_ok() { " s" } else { "" };
        Ok(Self { value: read(text)?, text: format!("{text}{unit}") })
    }
}
