//! What the judge makes of outputs.

use firemaze_core::{Format, Grid};
use firemaze_judge::{FaultKind, Judge};

fn verdict(format: Format, expected: Option<u32>, output: &str) -> Option<(FaultKind, String)> {
    let grid: Grid = "####\n#JF#\n#..#\n#..#".parse().unwrap();
    let mut judge = Judge::new(output.as_bytes(), format);
    let fault = judge.next(expected, grid.view()).unwrap();
    fault.or_else(|| judge.finish().unwrap()).map(|fault| (fault.kind, fault.actual))
}

#[test]
fn spacing_does_not_matter() {
    assert_eq!(verdict(Format::Uva, Some(3), "\r\n 3 \r\n\x1a"), None);
    assert_eq!(verdict(Format::LightOj, None, "Case  1:\nIMPOSSIBLE"), None);
    assert_eq!(
        verdict(Format::Hrbust, None, "Poor Severus must be\ncaught by strong Figo!!!"),
        None
    );
    assert_eq!(verdict(Format::Cses, Some(3), "YES 2 DD"), None);
}

#[test]
fn faults_are_told_apart() {
    use FaultKind::{Extra, Malformed, Missing, Wrong};
    for (format, output, kind, actual) in [
        (Format::Uva, "4", Wrong, "4"),
        (Format::Uva, "-1", Wrong, "-1"),
        (Format::Uva, "IMPOSSIBLE", Wrong, "IMPOSSIBLE"),
        (Format::Uva, "03", Malformed, "03"),
        (Format::Uva, "\x1b[2J oops\n", Malformed, "\\x1b[2J oops"),
        (Format::Uva, "\n", Missing, "nothing"),
        (Format::Uva, "3\n3", Extra, "3"),
        (Format::LightOj, "Case 2: 3", Malformed, "Case 2: 3"),
        (Format::Hrbust, "Poor Severus!", Malformed, "Poor Severus!"),
        (
            Format::Cses,
            "YES 1 L",
            Wrong,
            "a route whose step 1 (L) hits the wall at row 2, column 1",
        ),
        (
            Format::Cses,
            "YES 3 DRD",
            Wrong,
            "a route whose step 2 (R) enters row 3, column 3, burning since minute 1",
        ),
        (
            Format::Cses,
            "YES 1 D",
            Wrong,
            "a route that ends at row 3, column 2, short of the border",
        ),
        (Format::Cses, "YES 3 DDD", Wrong, "a route whose step 3 (D) leaves the grid"),
        (Format::Cses, "YES 3 DD", Wrong, "a route said to have length 3 that has length 2"),
    ] {
        assert_eq!(verdict(format, Some(3), output), Some((kind, actual.to_owned())), "{output}");
    }
}

#[test]
fn a_safe_detour_is_a_right_route() {
    let grid: Grid = "...\n.J.\n...".parse().unwrap();
    let mut judge = Judge::new(&b"YES\n2\nUL\n"[..], Format::Cses);
    assert_eq!(judge.next(Some(2), grid.view()).unwrap(), None);
}
