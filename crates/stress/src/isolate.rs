//! Finds the case to blame when a run on many fails as a whole: keep the half that still fails.
//!
//! ```text
//! a b c D e f g h      It takes a few runs however slow the solution is, so it has no
//! a b c D              budget: a hang that was seen once is never lost for lack of time.
//!     c D
//!       D
//! ```

use std::time::Duration;

use super::trial::{Failure, Trial};
use crate::{Limits, ProgramError};

/// The shortest stretch of cases found to fail, and the time that its two halves took without
/// failing. That is zero for a single case.
pub(super) fn isolate(
    trial: &Trial,
    mut failure: Failure,
    limits: Limits,
) -> Result<(Failure, Duration), ProgramError> {
    'halving: while failure.cases.len() > 1 {
        let mut time_apart = Duration::ZERO;
        let (front, back) = failure.cases.split_at(failure.cases.len() / 2);
        let suspects = match failure.culprit {
            Some(culprit) => vec![&failure.cases[culprit..=culprit]],
            None => vec![front, back],
        };
        for cases in suspects {
            match trial.judge(cases, limits)? {
                (Some(shorter), _) if shorter.verdict == failure.verdict => {
                    failure = shorter;
                    continue 'halving;
                }
                (_, elapsed) => time_apart += elapsed,
            }
        }
        failure.cases.truncate(failure.culprit.map_or(usize::MAX, |culprit| culprit + 1));
        return Ok((failure, time_apart));
    }
    Ok((failure, Duration::ZERO))
}
