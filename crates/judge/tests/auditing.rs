//! Where an audit says that a mistake is caught.

use firemaze_batch::{Batch, Input, Options};
use firemaze_judge::Audit;

#[test]
fn a_surplus_case_does_not_move_a_catch() {
    let test = format!("150001\n{}3 3\nF.F\n.J.\n.F.\n1 1\nJ\n", "1 1\nJ\n".repeat(150_000));
    let (mut audit, mut options) = (Audit::default(), Options::default());
    options.chunk_len = std::num::NonZeroUsize::new(1 << 18);
    audit.add(&Batch::new(options), Input::from_reader(test.as_bytes())).unwrap();
    let (_, catch) = audit.mistakes().find(|(it, _)| it.name() == "runner-wins-ties").unwrap();
    assert_eq!(catch.map(|catch| catch.case), Some(150_001));
}

#[test]
fn a_small_case_is_tried_before_a_larger_one() {
    let large = format!(
        "30 30\n{}",
        format!("J{}\n", ".".repeat(29)) + &format!("{}\n", ".".repeat(30)).repeat(29)
    );
    let (test, mut audit) = (format!("2\n{large}1 1\nJ\n"), Audit::default());
    audit.add(&Batch::new(Options::default()), Input::from_reader(test.as_bytes())).unwrap();
    let (_, catch) = audit.mistakes().find(|(it, _)| it.name() == "never-escapes").unwrap();
    assert_eq!(catch.map(|catch| catch.case), Some(2));
}
