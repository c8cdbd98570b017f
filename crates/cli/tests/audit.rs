//! `firemaze audit`

use firemaze_core::Format;
use serde_json::Value;

use crate::{Shell, tools::json};

#[test]
fn audit_names_the_first_catch_and_the_survivors() {
    let shell = Shell::new();
    assert_eq!(shell.run("firemaze audit datasets/uva/sample.in").0, 1);
    let report = json(&shell, "firemaze audit --json datasets/uva/sample.in");
    let catch = |name: &str| {
        report["mistakes"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["caught_by"].clone()
    };
    assert_eq!(catch("step-out-not-counted")["case"], 1);
    assert_eq!(catch("only-first-fire"), Value::Null);
    assert_eq!(report["answers"][1], serde_json::json!({ "min": 2, "max": 9, "cases": 2 }));
}

#[test]
fn fill_writes_valid_tests_that_leave_no_survivor() {
    for format in Format::ALL {
        let script = format!(
            "set -e; audit='firemaze audit --format {format} datasets/{format}/sample.in'
            $audit --fill new; firemaze validate --format {format} new
            firemaze check --format {format} new
            $audit new --fill none; $audit new none; rmdir none"
        );
        let (code, output) = Shell::new().run(&script);
        assert_eq!(code, 0, "{output}");
    }
}

#[test]
fn fill_overwrites_nothing() {
    let script = "fill='firemaze audit datasets/hrbust/sample.in --fill new'
        $fill > /dev/null; rm new/*.in; for file in new/*; do echo mine > $file; done
        $fill > /dev/null; cat $(ls new/*.ans | grep -v -e -2.ans) | uniq
        firemaze audit datasets/hrbust/sample.in new/*-2.in > /dev/null";
    Shell::new().expect(script, 0, "mine\n");
}
