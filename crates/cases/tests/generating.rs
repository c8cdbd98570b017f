//! Tests the generated cases, and the two reference solvers on them.

use firemaze_cases::{Generator, LimitCase, Shape, TestCase, TestFile, reference, suite};
use firemaze_core::{Format, Solver};

fn generator(shape: Shape, sides: std::ops::RangeInclusive<usize>) -> Generator {
    let mut generator = Generator::new(Format::Uva, 1).sized(sides.clone(), sides);
    generator.shape = shape;
    generator
}

fn cases(generator: &Generator, count: u64) -> Vec<TestCase> {
    (0..count).map(|index| generator.case(index)).collect()
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// These bytes are promised to users. If this fails, the code is wrong and not the hashes.
#[test]
fn a_seed_always_gives_the_same_bytes() {
    let hash = |generator: &Generator| {
        fnv1a(&TestCase::input_file(&cases(generator, 300), generator.format))
    };
    let mut dense = generator(Shape::Mix, 1..=40);
    (dense.wall_density, dense.fire_density) = (Some(0.3), Some(0.02));
    let hashes: Vec<u64> = (Shape::ALL[..12].iter().map(|&shape| hash(&generator(shape, 1..=30))))
        .chain([
            hash(&Generator::new(Format::Uva, 7)),
            hash(&Generator::new(Format::Hrbust, u64::MAX)),
            hash(&dense),
        ])
        .collect();
    let promised: [u64; 15] = [
        0xfdcc_3f54_ed58_8b83,
        0x2111_89c0_4ff3_0f95,
        0xe624_5f8c_b517_8af6,
        0xcbf6_686b_e688_397d,
        0x7754_e0a3_27ac_1ef5,
        0x3ad3_c1a2_2ed0_8c00,
        0x497f_5d65_c147_839b,
        0x4f6e_1b65_424a_1c69,
        0xd271_266d_c765_31b3,
        0x1b34_b5b9_e69d_f41c,
        0x69a0_e2ab_cb2f_8fb3,
        0xe74a_dc12_6fc1_1cde,
        0xca65_94d0_160d_917a,
        0xb363_babd_fc8b_4c09,
        0xf9ae_837c_a964_d3e3,
    ];
    assert_eq!(hashes, promised, "{hashes:#x?}");
}

/// A suite may gain files. Add a file's line to `suite.txt` when it is released.
#[test]
fn a_released_suite_file_keeps_its_name_and_bytes() {
    let line = |file: TestFile| {
        let input = TestCase::input_file(&file.cases, Format::Hrbust);
        let answers = TestCase::answer_file(&file.cases, Format::Hrbust);
        format!("{} {:016x}", file.name, fnv1a(&[input, answers].concat()))
    };
    let today: Vec<String> = suite(Format::Hrbust, 1).map(line).collect();
    for released in include_str!("suite.txt").lines() {
        assert!(today.iter().any(|line| line == released), "{released} is not in {today:#?}");
    }
}

#[test]
fn both_references_and_the_solver_agree_on_every_shape_and_size() {
    let mut solver = Solver::new();
    for &shape in Shape::ALL {
        let generator = generator(shape, 1..=14);
        for (index, case) in (0..).zip(cases(&generator, 600)) {
            let grid = case.grid.view();
            assert_eq!(generator.size(index), (grid.rows(), grid.cols()));
            assert_eq!(case.answer(), reference::simulate(grid), "{grid:?}");
            assert_eq!(case.answer(), solver.escape_time(grid), "{grid:?}");
            assert_eq!(case.answer(), reference::route(grid).map(|steps| steps.len() as u32 + 1));
        }
    }
}

#[test]
fn the_mix_has_few_instant_escapes_and_a_fair_share_of_impossible_cases() {
    let answers: Vec<_> =
        cases(&Generator::new(Format::Uva, 1), 2000).iter().map(TestCase::answer).collect();
    let count = |answer| answers.iter().filter(|&&it| it == answer).count();
    assert!(count(Some(1)) < 400 && (200..1400).contains(&count(None)));
}

#[test]
fn corridors_wind_through_half_the_grid() {
    for shape in [Shape::Snake, Shape::Spiral] {
        for case in cases(&generator(shape, 97..=104), 40) {
            assert!(case.answer() > Some(97 * 97 * 9 / 20), "{:?}", case.grid);
        }
    }
}

#[test]
fn deadlines_fall_on_and_around_the_answer() {
    let slack = |case: &TestCase| {
        Some(case.deadline? as i64 - i64::from(reference::escape_time(case.grid.view())?))
    };
    let slacks: Vec<i64> =
        cases(&Generator::new(Format::Hrbust, 1), 200).iter().filter_map(slack).collect();
    assert!([-1, 0, 1].iter().all(|slack| slacks.contains(slack)));
}

#[test]
fn the_corridors_at_the_limits_lead_out_at_any_size() {
    for limit in LimitCase::all() {
        for side in 1..=30 {
            let case = limit.case(Format::Uva, 1, side);
            assert_eq!(case.grid.view().rows().max(case.grid.view().cols()), side);
            if side > 6 && ["corridor-beside-fire", "fire-at-heels"].contains(&limit.name()) {
                assert!(case.answer() > Some((side * side / 9) as u32), "{:?}", case.grid);
            }
        }
    }
}
