//! What every build of the Spring Boot example must give.

use pickglass_testkit::{Finished, full, versions};

use super::{Build, Project, text};

const ORDERS: &str = "src/main/java/store/Orders.java";

pub fn boots() -> &'static [&'static str] {
    &versions::SPRING_BOOTS[..if full() { 2 } else { 1 }]
}

/// `build` ran the tests, which all pass without the agent.
#[track_caller]
pub fn assert_both_faults_found(project: &Project, output: &str, build: Finished) {
    build
        .succeeded()
        .summarizes(&["store"])
        .says("`Audit.cancelled` matches nothing")
        .says("store.Orders.cancelOrders()")
        .says("this call to `Orders.place` skips");
    let report = project.report(output);
    let outcomes: Vec<_> = report.tests().iter().map(|it| &it["outcome"]).collect();
    assert_eq!(outcomes, ["passed"; 4]);
    assert!(report.unmeasured().is_empty(), "{:?}", report.unmeasured());
    assert!(!report.associations().is_empty() && !report.outputs().is_empty());

    let mut found: Vec<_> = (report.applications().iter())
        .map(|it| {
            let bypasses = it["bypasses"].as_array().unwrap().iter();
            let sites: String = bypasses.map(|it| project.label(&it["at"])).collect();
            (text(&it["advice"]["name"]), text(&it["status"]), sites)
        })
        .collect();
    found.sort();
    let passed = |name| (name, "ran", "past the proxy".to_owned());
    let expected = [
        ("@Cacheable", "ran", String::new()),
        passed("@Transactional"),
        passed("store.Audit.limit"),
        passed("store.Audit.placed"),
    ];
    assert_eq!(found, expected);

    let [shared] = report.list("/interference/joinPoints") else {
        panic!("only `place` has more than one advice");
    };
    // Inside the transaction, the audit lists an order whose commit then fails. Outside, it does not.
    assert_eq!(
        (text(&shared["verdict"]), shared["advice"][2].is_object()),
        ("interferes", true)
    );
    let witness = &shared["witness"];
    assert_eq!(witness["conditions"]["the commit fails"], true, "{witness}");
    assert!(text(&witness["subject"]).contains("Audit.entries"));
    assert!(
        project
            .read(&format!("{output}/interference.dot"))
            .contains("@Transactional")
    );
}

/// `run` runs the build tool. Its arguments here are those that refresh the list, and those that check.
#[track_caller]
pub fn assert_matches_guarded(
    project: &Project,
    refresh: &str,
    check: &str,
    run: impl Fn(&str) -> Finished,
) {
    assert!(
        project
            .read("pickglass-matches.txt")
            .contains("store.Orders.place(")
    );
    project.edit(
        ORDERS,
        "  public int count() {",
        "  public void cancel() {}\n\n  public int count() {",
    );
    run(check)
        .failed()
        .says("+ store.Audit.cancelled now matches method-execution(void store.Orders.cancel())")
        .says(refresh);
    run(refresh).succeeded().says("listed 3 matches");
    assert!(
        project
            .read("pickglass-matches.txt")
            .contains("store.Orders.cancel()")
    );
}
