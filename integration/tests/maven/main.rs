//! Real Maven builds that use the plugin.

#[path = "../builds/mod.rs"]
mod builds;
mod hard_cases;
mod modules;

use std::fs;

use builds::basket::{self, JUNIT_4, TESTS};
use builds::{Build, Project, VERSION, contracts, example, kettle, mutation, readme, store};
use pickglass_testkit::{Jdk, full, jdks};

const OUTPUT: &str = "target/pickglass";

/// A JVM option that leaves a file behind, to show that the user's own options still arrive.
const OWN_OPTION: &str = "-Xlog:gc:file=target/own-option.log";
const OWN_OPTION_FILE: &str = "target/own-option.log";

#[test]
fn the_examples_use_this_version() {
    let in_maven = format!("pickglass-maven-plugin</artifactId>\n        <version>{VERSION}<");
    for (file, declaration) in [
        ("basket/pom.xml", in_maven.clone()),
        ("kettle/pom.xml", in_maven.clone()),
        ("contracts/pom.xml", in_maven.clone()),
        (
            "contracts/build.gradle",
            format!("pickglass-api:{VERSION}'"),
        ),
        ("contracts/build.gradle", format!("version '{VERSION}'")),
        ("depot/pom.xml", in_maven.clone()),
        (
            "depot/settings.gradle.kts",
            format!("version \"{VERSION}\""),
        ),
        ("store/pom.xml", in_maven),
        ("store/build.gradle", format!("version '{VERSION}'")),
        ("basket/build.gradle", format!("version '{VERSION}'")),
        ("kettle/build.gradle.kts", format!("version \"{VERSION}\"")),
    ] {
        let text = fs::read_to_string(example(file)).unwrap();
        assert!(text.replace('\r', "").contains(&declaration), "{file}");
    }
}

#[test]
fn kettle_gives_the_same_associations_however_it_is_woven() {
    let mut ids = Vec::new();
    for jdk in jdks() {
        for weaving in kettle::WEAVINGS {
            let mut project = Project::example("kettle");
            project.jdk = jdk.clone();
            ids.push(kettle::build_with_maven(&project, weaving));
        }
    }
    for other in &ids[1..] {
        assert_eq!(other, &ids[0]);
    }
}

#[test]
fn spring_boot_has_its_faults_found_and_its_matches_guarded() {
    for boot in store::boots() {
        let project = Project::example("store");
        let run = |goals: &str| project.maven(&format!("{goals} -Dboot={boot}"));
        let build = run("test pickglass:check").says("matches what is listed");
        store::assert_both_faults_found(&project, OUTPUT, build);
        store::assert_matches_guarded(&project, "test pickglass:matches", "verify", run);
    }
}

#[test]
fn contracts_fail_their_tests_and_a_wrong_one_stops_the_build() {
    contracts::assert_contracts_checked(OUTPUT, |project| project.maven("test pickglass:check"));
}

#[test]
fn contracts_are_checked_where_the_agent_is_prepared_before_the_classes_exist() {
    if full() {
        let project = Project::example("contracts");
        project.edit("pom.xml", "<extensions>true</extensions>", "");
        let goals = "pickglass:prepare-agent test pickglass:check";
        project
            .maven(goals)
            .succeeded()
            .says("`contracts.values` is 3/3");
        project.edit("src/test/contracts/login.puml", "verify(", "verfy(");
        project
            .maven(goals)
            .failed()
            .says("login.puml:15:")
            .says("the nearest is `verify`");
    }
}

#[test]
fn mutate_works_on_a_clean_checkout_and_its_verdicts_are_those_of_real_builds() {
    let kettles = kettle::weavings()
        .iter()
        .map(|it| ("kettle", format!("-Dweaving={it}")));
    let stores = store::boots()
        .iter()
        .filter(|_| full())
        .map(|it| ("store", format!("-Dboot={it}")));
    for (example, option) in kettles.chain(stores) {
        let project = Project::example(example);
        let goal = format!("pickglass:mutate {option} -D{}", mutation::operators());
        project
            .maven(&goal)
            .succeeded()
            .summarizes(&[example])
            .says("survived");
        mutation::assert_maven_agrees(example, &option, &mutation::mutants(&project, OUTPUT), 1);
    }
}

#[test]
fn the_readmes_snippets_are_all_the_set_up() {
    let project = Project::example("basket");
    replace_element(&project, "plugin", &readme::snippets("xml")[0]);
    project.write("pickglass.toml", &readme::snippets("toml")[0]);
    let build = project.maven("verify").failed();
    readme::assert_summary_shown(&build.says("below the threshold of 80%").output());
    basket::assert_report(&project, OUTPUT, &TESTS);
}

#[test]
fn thresholds_fail_verify_until_the_misses_are_ignored() {
    let project = Project::example("basket");
    project
        .maven("verify -Dpickglass.check.dataflow.all=100")
        .failed()
        .summarizes(&["basket"])
        .says("below the threshold of 100%");
    let report = basket::assert_report(&project, OUTPUT, &TESTS);

    // The goals run alone on the earlier build's records, and its property is forgotten.
    project
        .maven("pickglass:check")
        .succeeded()
        .says("meets the threshold of 75%");
    basket::ignore_misses(&project, &report);
    project
        .maven("pickglass:report pickglass:check -Dpickglass.check.dataflow.all=100")
        .succeeded()
        .summarizes(&["basket"])
        .says("7/7");
}

#[test]
fn an_unchecked_output_fails_verify_unless_state_coverage_is_off() {
    if !full() {
        return;
    }
    let project = Project::example("basket");
    basket::drop_voucher_assertions(&project);
    let build = project.maven("verify -Dpickglass.check.state.executed=100");
    basket::assert_voucher_unchecked(&project, OUTPUT, build);

    project
        .maven("verify -Dpickglass.analyses=lines,dataflow")
        .succeeded()
        .never_says("no test checks");
    assert_eq!(project.report(OUTPUT).json.get("state"), None);
}

#[test]
fn each_run_is_reported_afresh_whatever_its_outcome() {
    let project = Project::example("basket");
    basket::break_one_test(&project);
    project
        .maven("verify")
        .failed()
        .says("There are test failures")
        .summarizes(&["basket"]);
    basket::assert_one_test_failed(&basket::assert_report(&project, OUTPUT, &TESTS));

    // One test misses the threshold, which `test` does not enforce.
    project
        .maven(&format!(
            "test -Dtest=BasketTest#emptyBasketIsFree -DargLine={OWN_OPTION}"
        ))
        .succeeded()
        .summarizes(&["basket"]);
    let report = basket::assert_report(&project, OUTPUT, &TESTS[..1]);
    assert!(project.path(OWN_OPTION_FILE).exists());

    project
        .maven("verify -DskipTests")
        .succeeded()
        .never_says("Pickglass");
    assert_eq!(project.report(OUTPUT), report);
}

#[test]
fn a_settings_error_stops_the_build_unless_pickglass_is_skipped() {
    let project = Project::example("basket");
    project.edit("pickglass.toml", "[check]", "[chek]");
    configure_surefire(&project, "<argLine>@{argLine} -Xmx200m</argLine>");
    project
        .maven("test")
        .failed()
        .says("pickglass.toml:2")
        .says("`check`")
        .never_says("Tests run");
    fs::remove_dir_all(project.path(OUTPUT)).unwrap();

    project
        .maven("verify -Dpickglass.skip")
        .succeeded()
        .says("Tests run: 4")
        .never_says("Pickglass");
    assert!(!project.path(OUTPUT).exists());
}

#[test]
fn goals_work_by_their_full_names_with_no_change_to_the_pom() {
    if !full() {
        return;
    }
    let project = Project::example("basket");
    replace_element(&project, "plugin", "");
    configure_surefire(&project, &format!("<argLine>{OWN_OPTION}</argLine>"));
    let plugin = format!("dev.pickglass:pickglass-maven-plugin:{VERSION}");

    let advice = "The tests of basket did not run with the Pickglass agent";
    project
        .maven(&format!("{plugin}:check"))
        .failed()
        .says(advice);

    project
        .maven(&format!(
            "{plugin}:prepare-agent test {plugin}:report {plugin}:check"
        ))
        .succeeded()
        .summarizes(&["basket"])
        .says("meets the threshold of 75%");
    basket::assert_report(&project, OUTPUT, &TESTS);
    assert!(project.path(OWN_OPTION_FILE).exists());

    // The earlier records must not be shown for tests that had no agent.
    project
        .maven(&format!("test {plugin}:report"))
        .failed()
        .says(advice)
        .says("prepare-agent")
        .summarizes(&[]);
}

#[test]
fn tests_without_a_jvm_of_their_own_get_advice_and_no_score() {
    let project = Project::example("basket");
    project
        .maven("verify -DforkCount=0")
        .failed()
        .says("Tests run: 4, Failures: 0")
        .says("Set forkCount to 1 or more")
        .says("Building jar")
        .says("Pickglass check failed")
        .summarizes(&[]);
    assert!(!project.path(OUTPUT).join("report.json").exists());
}

#[test]
fn jacoco_keeps_working_beside_the_agent() {
    let project = Project::example("basket");
    let jacoco = "org.jacoco:jacoco-maven-plugin:0.8.16";
    project
        .maven(&format!("{jacoco}:prepare-agent test {jacoco}:report"))
        .succeeded()
        .summarizes(&["basket"]);
    basket::assert_report(&project, OUTPUT, &TESTS);
    basket::assert_jacoco(&project.read("target/site/jacoco/jacoco.csv"));
}

#[test]
fn the_tests_jvm_may_be_another_than_mavens() {
    if !full() {
        return;
    }
    let project = Project::example("basket");
    basket::write_module(&project, ".", &JUNIT_4);
    replace_element(&project, "dependency", &dependency(JUNIT_4.coordinates));
    project.edit("pom.xml", "release>17<", "release>11<");
    let pom = project.read("pom.xml");

    for jdk in jdks().into_iter().chain([Jdk::of_release(11)]) {
        let (home, version) = (
            jdk.home.display(),
            format!("<version>{}</version>", jdk.release),
        );
        project.write(
            "toolchains.xml",
            format!(
                "<toolchains><toolchain><type>jdk</type><provides>{version}</provides>\
                 <configuration><jdkHome>{home}</jdkHome></configuration></toolchain></toolchains>"
            ),
        );
        let choices = [
            format!("<jvm>{home}/bin/java</jvm>"),
            format!("<jdkToolchain>{version}</jdkToolchain>"),
        ];
        for choice in choices {
            project.write("pom.xml", &pom);
            configure_surefire(&project, &choice);
            let build = project
                .maven("test --toolchains toolchains.xml")
                .succeeded()
                .says("Tests run: 4");
            if jdk.release < 17 {
                build.says("needs Java 17 or later").summarizes(&[]);
            } else {
                build
                    .summarizes(&["basket"])
                    .never_says("restricted method");
                basket::assert_report(&project, OUTPUT, &TESTS);
            }
        }
    }
}

#[test]
fn aspects_are_found_where_the_aspectj_plugin_is_told_they_are() {
    if !full() {
        return;
    }
    let project = Project::example("kettle");
    fs::rename(project.path("src/main/aspect"), project.path("advice")).unwrap();
    fs::rename(
        project.path("advice/kettle/SafetyControl.aj"),
        project.path("src/main/java/kettle/SafetyControl.aj"),
    )
    .unwrap();
    project.edit(
        "pom.xml",
        "<complianceLevel>",
        "<aspectDirectory>advice</aspectDirectory><complianceLevel>",
    );
    kettle::build_with_maven(&project, "inlined");
}

fn dependency(coordinates: &str) -> String {
    let [group, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..] else {
        panic!("`{coordinates}` is not group:artifact:version");
    };
    format!(
        "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>\
         <version>{version}</version><scope>test</scope></dependency>"
    )
}

fn configure_surefire(project: &Project, configuration: &str) {
    let name = "<artifactId>maven-surefire-plugin</artifactId>";
    let configured = format!("{name}<configuration>{configuration}</configuration>");
    project.edit("pom.xml", name, &configured);
}

/// Replaces the POM's first element of this name.
fn replace_element(project: &Project, name: &str, replacement: &str) {
    let mut pom = project.read("pom.xml");
    let closing = format!("</{name}>");
    let start = pom.find(&format!("<{name}>")).unwrap();
    let end = pom.find(&closing).unwrap() + closing.len();
    pom.replace_range(start..end, replacement);
    project.write("pom.xml", pom);
}
