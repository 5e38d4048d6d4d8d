//! Modules whose classes, tests and contracts have the same names.

use pickglass_integration::Scratch;

use crate::modules::{aggregate, module, output};

/// Its `app.Main` and `app.MainTest` are its own. Only its class `name` has no namesake.
fn application(name: &str, blank_lines: usize) -> Scratch {
    let mut module = module(name, &[]);
    let gap = "\n".repeat(blank_lines);
    let main = format!("package app;{gap} public class Main {{ int size() {{ return 1; }} }}");
    let own = format!("package app; public class {name} {{ public int size() {{ return 2; }} }}");
    let test = format!(
        "package app;{gap} class MainTest {{ @org.junit.jupiter.api.Test void sizes() {{
           org.junit.jupiter.api.Assertions.assertEquals(3, new Main().size() + new {name}().size());
         }} }}"
    );
    let contract = format!(
        "@startuml\ntitle <<always>> Size\nparticipant \"app.{name}\" as it\n[-> it : size()\n@enduml\n"
    );
    module
        .main_source("app/Main.java", &main)
        .main_source(&format!("app/{name}.java"), &own);
    module
        .test_source("app/MainTest.java", &test)
        .file("src/test/contracts/size.puml", contract);
    module.javac(&[]).run_junit().succeeded();
    module
}

#[test]
fn tests_and_contracts_stay_apart_and_classes_are_unmeasured() {
    let (east, mut west) = (application("East", 0), application("West", 5));
    west.project.encoding = "ISO-8859-1".to_owned();
    let source =
        b"package app; public class West { public int size() { return 2; } } // gr\xf6\xdfe";
    west.file("src/main/java/app/West.java", source);
    let all = aggregate(&[&east, &west]);
    // Read as UTF-8, the two letters would be lost.
    let summary = std::fs::read(output(&[&east]).join("report.html")).unwrap();
    west.project.encoding = "UTF-8".to_owned();
    aggregate(&[&east, &west]);
    assert!(std::fs::read(output(&[&east]).join("report.html")).unwrap() != summary);

    let [first, second] = all.tests() else {
        panic!("{:?}", all.tests())
    };
    assert!(first["uniqueId"] == second["uniqueId"] && first["id"] != second["id"]);
    for (module, test, line) in [(&east, first, 2), (&west, second, 7)] {
        let name = &module.project.module;
        assert_eq!(test["module"], *name);
        let returned = (all.outputs().iter()).find(|it| {
            it["kind"] == "return"
                && it["at"]["file"]
                    .as_str()
                    .unwrap()
                    .contains(&format!("{name}.java"))
        });
        let check = &returned.unwrap()["checkedBy"][0];
        let file = module
            .project
            .root
            .join(check["at"]["file"].as_str().unwrap());
        assert_eq!(file, module.path("src/test/java/app/MainTest.java"));
        assert_eq!(
            (&check["test"], &check["at"]["line"]),
            (&test["id"], &line.into())
        );
    }

    let contracts = all.list("/contracts/contracts");
    assert_eq!(
        [&contracts[0]["name"], &contracts[1]["name"]],
        ["Size", "Size (West)"]
    );
    assert_ne!(contracts[0]["id"], contracts[1]["id"]);
    assert_eq!(contracts[1]["items"][0]["tests"][0], second["id"]);

    assert_eq!(all.list("/lines/files").len(), 2);
    assert!(!all.unmeasured().is_empty());
    for item in all.unmeasured() {
        assert_eq!(item["class"], "app.Main");
        assert!(
            item["reason"]
                .as_str()
                .unwrap()
                .contains("the modules East, West have")
        );
    }
}
