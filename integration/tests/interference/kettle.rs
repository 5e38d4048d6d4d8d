//! The Kettle example, woven in both orders of its two aspects.

use std::fs;

use pickglass_integration::Scratch;
use pickglass_testkit::{files_under, root};

use crate::{join_points, text, verdict};

/// Both orders, each in a package of its own. The second is `mirror`.
fn kettle(edit: impl Fn(String) -> String) -> Scratch {
    let mut scratch = Scratch::new();
    let folder = root().join("integration/kettle/src/main");
    let files = [files_under(&folder, "java"), files_under(&folder, "aj")].concat();
    let sources = files.iter().map(|it| {
        (
            it.file_name().unwrap().to_str().unwrap(),
            fs::read_to_string(it).unwrap(),
        )
    });
    for (name, source) in sources.chain([("Boil.java", include_str!("java/Boil.java").to_owned())])
    {
        let source = edit(source);
        let mirrored = (source.replace("package kettle", "package mirror"))
            .replace("SafetyControl, HeatControl", "HeatControl, SafetyControl");
        scratch
            .main_source(&format!("kettle/{name}"), &source)
            .main_source(&format!("mirror/{name}"), &mirrored);
    }
    scratch.ajc(&[]);
    scratch
}

/// Each verdict, once it has been held against the runs.
fn verdicts(scratch: &Scratch) -> Vec<String> {
    let outputs = ["kettle.Boil", "mirror.Boil"].map(|it| scratch.run_main(it).stdout);
    let report = scratch.report();
    let own = join_points(&report)
        .iter()
        .filter(|it| text(&it["name"]).contains(" kettle."));
    let judged = own.map(|join_point| {
        let operation = text(&join_point["name"]).rsplit('.').next().unwrap();
        let [one, other] = outputs.each_ref().map(|it| {
            it.lines()
                .filter(|it| it.starts_with(operation))
                .collect::<Vec<_>>()
        });
        assert!(!one.is_empty());
        assert_eq!(
            join_point["verdict"] == "commutes",
            one == other,
            "{join_point:#}"
        );
        verdict(join_point)
    });
    judged.collect()
}

#[test]
fn the_two_after_advices_commute_and_the_around_advice_does_not() {
    let whole = kettle(|it| it);
    assert_eq!(
        verdicts(&whole),
        [
            "commutes ordered",
            "commutes ordered",
            "interferes ordered",
            "interferes ordered"
        ]
    );
    assert!(
        !whole
            .pickglass("report")
            .succeeded()
            .output()
            .contains("order of advice")
    );
    let only_afters = kettle(|it| it.replace("&& args(cups)", "&& args(cups) && !within(Kettle)"));
    assert_eq!(verdicts(&only_afters), ["commutes ordered"; 4]);
}
