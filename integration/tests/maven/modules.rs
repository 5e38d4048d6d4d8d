//! Builds of several modules.

use std::fs;

use pickglass_testkit::{full, jdks};
use serde_json::json;

use super::{OUTPUT, OWN_OPTION, OWN_OPTION_FILE, dependency, replace_element};
use crate::builds::basket::{self, Framework, JUNIT_4, JUNIT_5, JUNIT_6, TESTNG, TESTS};
use crate::builds::{AWKWARD, Build, Project, VERSION, depot, kettle, mutation};

#[test]
fn one_modules_tests_count_for_anothers_code_and_nothing_counts_twice() {
    let project = Project::example_in(AWKWARD, "depot");
    project
        .maven("test -T2")
        .succeeded()
        .summarizes(&["stock", depot::NAME]);
    depot::assert_reports(&project, OUTPUT, false);
    if !full() {
        return;
    }

    fs::remove_dir_all(project.path("target")).unwrap();
    project
        .maven("pickglass:aggregate")
        .succeeded()
        .summarizes(&[depot::NAME]);
    depot::assert_reports(&project, OUTPUT, false);

    // After `package`, the modules meet as jars.
    for goals in ["pickglass:mutate", "clean verify pickglass:mutate -T2"] {
        project.maven(goals).succeeded();
        depot::assert_reports(&project, OUTPUT, true);
    }
}

#[test]
fn thresholds_hold_for_each_module_or_else_for_the_aggregate() {
    if !full() {
        return;
    }
    let project = Project::example("depot");
    depot::hold_aggregate_to(&project, 85);
    project.maven("verify").succeeded().says("16/18");
    project
        .maven("pickglass:check -Dpickglass.check.aggregate=false")
        .failed()
        .says("5/10");
    depot::hold_aggregate_to(&project, 90);
    for goals in ["verify", "pickglass:check", "pickglass:aggregate"] {
        let build = project.maven(goals).failed().says("BUILD FAILURE");
        build.says("16/18 = 88.8%, below the threshold of 90%");
    }
    project.maven("test").succeeded();
    depot::assert_stray_limits_are_refused(&project, || project.maven("pickglass:check"));
    depot::hold_aggregate_to(&project, 90);
    project.maven("verify -pl stock -am").succeeded();
}

#[test]
fn an_aggregate_of_earlier_builds_runs_no_mutants_and_names_a_module_that_was_tested_apart() {
    if !full() {
        return;
    }
    let project = Project::example("depot");
    project.maven("package").succeeded();
    project.maven("pickglass:mutate -pl stock -am").succeeded();
    project.maven("pickglass:aggregate").succeeded();
    let all = project.report(&format!("{OUTPUT}/aggregate"));
    assert_eq!(all.json["mutation"]["partial"], true);

    // As `install` would, but not into the user's own repository.
    let pom = "acceptance/pom.xml";
    let jars = ["stock", "api"].map(|module| {
        format!(
            "<dependency><groupId>example</groupId><artifactId>{module}</artifactId>\
             <version>1.0</version><scope>system</scope>\
             <systemPath>${{basedir}}/../{module}/target/{module}-1.0.jar</systemPath></dependency>"
        )
    });
    let text = project.read(pom);
    let (start, end) = (text.find("<dependency>"), text.find("</dependency>"));
    let on_stock = &text[start.unwrap()..end.unwrap() + "</dependency>".len()];
    project.edit(pom, on_stock, &jars.concat());
    project.maven("test -rf :acceptance").succeeded();
    let build = project.maven("pickglass:aggregate").succeeded();
    build.says("leaves out acceptance").says("Add -am");
}

#[test]
fn an_aggregate_has_failed_tests_and_names_the_modules_that_it_lacks() {
    if !full() {
        return;
    }
    let project = Project::example("depot");
    depot::break_acceptance(&project);
    project.maven("test").failed();
    depot::assert_outcomes(&project, OUTPUT, &["passed", "failed", "passed"]);

    // The records of the last module are still there, and must not be taken for this build's.
    let test = "stock/src/test/java/depot/stock/ShelfTest.java";
    project.edit(test, "assertEquals(7,", "assertEquals(8,");
    project.maven("test").failed().says("leaves out acceptance");
    let all = depot::assert_outcomes(&project, OUTPUT, &["failed"]);
    assert_eq!(all.json["absentModules"], json!(["acceptance"]));

    project
        .maven("test -DskipTests")
        .succeeded()
        .never_says("Pickglass");
}

#[test]
fn the_goals_aggregate_by_their_full_names_with_no_change_to_the_poms() {
    if full() {
        let project = Project::example("depot");
        replace_element(&project, "plugin", "");
        let plugin = format!("dev.pickglass:pickglass-maven-plugin:{VERSION}");
        project
            .maven(&format!("{plugin}:prepare-agent test {plugin}:aggregate"))
            .succeeded()
            .summarizes(&["stock", depot::NAME]);
        depot::assert_reports(&project, OUTPUT, false);
    }
}

#[test]
fn a_dependency_that_another_module_weaves_is_attributed_to_its_own_sources() {
    if !full() {
        return;
    }
    let project = kettle::divided();
    let pom = project.read("pom.xml");
    let head = "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId>\
                <version>1.0</version>";
    let plugin = format!(
        "<build><plugins><plugin><groupId>dev.pickglass</groupId><version>{VERSION}</version>\
         <artifactId>pickglass-maven-plugin</artifactId><extensions>true</extensions></plugin>\
         <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version>\
         <configuration><release>17</release></configuration></plugin></plugins></build>"
    );
    let plain = "<groupId>example</groupId><artifactId>plain</artifactId>";
    let woven = pom
        .replacen(
            "<dependencies>",
            &format!("<dependencies><dependency>{plain}<version>1.0</version></dependency>"),
            1,
        )
        .replace(
            "<complianceLevel>",
            &format!(
                "<weaveDependencies><weaveDependency>{plain}</weaveDependency>\
                 </weaveDependencies><complianceLevel>"
            ),
        );
    project.write("woven/pom.xml", woven);
    project.write(
        "plain/pom.xml",
        format!("{head}<artifactId>plain</artifactId>{plugin}</project>"),
    );
    project.write(
        "pom.xml",
        format!(
            "{head}<artifactId>top</artifactId><packaging>pom</packaging>\
             <modules><module>plain</module><module>woven</module></modules></project>"
        ),
    );
    project.maven("package -Dpickglass.skip").succeeded();
    let unmeasured = project.class_files();
    project.maven("clean package").succeeded();
    kettle::assert_report(&project, &format!("{OUTPUT}/aggregate"));
    assert!(project.class_files() == unmeasured);
}

#[test]
fn each_module_of_a_parallel_build_in_an_awkward_folder_gets_its_own_report() {
    if !full() {
        return;
    }
    for jdk in jdks() {
        let mut project = Project::empty(AWKWARD);
        project.jdk = jdk;
        write_reactor(&project);
        project
            .maven("verify pickglass:mutate -T2")
            .succeeded()
            .summarizes(&[
                "junit4",
                "junit5",
                "junit6",
                "testng",
                "failsafe",
                "all modules of basket",
            ])
            .says("meets the threshold of 75%")
            .never_says("recorded nothing")
            .never_says("restricted method");

        for module in ["junit4", "junit5", "testng"] {
            basket::assert_report(&project, &format!("{module}/{OUTPUT}"), &TESTS);
        }
        for module in ["junit6", "failsafe"] {
            let output = format!("{module}/{OUTPUT}");
            basket::assert_report(&project, &output, &basket::with_second_test());
        }
        for module in ["junit4", "junit5", "junit6", "testng", "failsafe"] {
            mutation::assert_basket(&project, &format!("{module}/{OUTPUT}"));
        }
        for module in ["junit4", "junit5"] {
            assert!(project.path(module).join(OWN_OPTION_FILE).exists());
        }
        assert!(
            !project
                .path("untested/target/pickglass/report.json")
                .exists()
        );

        // Six modules have a `shop.Basket`, and the aggregate must not take them for one.
        let all = project.report(&format!("{OUTPUT}/aggregate"));
        assert_eq!(all.tests().len(), 22);
        assert!(all.associations().is_empty() && !all.unmeasured().is_empty());
    }
}

fn write_reactor(project: &Project) {
    let surefire = |configuration: &str| {
        format!(
            "<plugin><artifactId>maven-surefire-plugin</artifactId>\
             <configuration>{configuration}</configuration></plugin>"
        )
    };
    let failsafe = "<plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.6.1</version>\
        <executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals>\
        </execution></executions></plugin>";
    let modules = [
        (
            "junit4",
            &JUNIT_4,
            surefire(&format!("<argLine>{OWN_OPTION}</argLine>")),
        ),
        (
            "junit5",
            &JUNIT_5,
            surefire(&format!("<argLine>@{{argLine}} {OWN_OPTION}</argLine>")),
        ),
        (
            "junit6",
            &JUNIT_6,
            surefire("<forkCount>2</forkCount><reuseForks>false</reuseForks>"),
        ),
        ("testng", &TESTNG, surefire("<forkCount>1C</forkCount>")),
        ("failsafe", &JUNIT_6, failsafe.to_owned()),
        ("untested", &JUNIT_6, String::new()),
    ];
    let mut names = String::new();
    for (name, framework, plugins) in &modules {
        write_module(project, name, framework, plugins);
        names += &format!("<module>{name}</module>");
    }
    for (module, class) in [("junit6", "VoucherTest"), ("failsafe", "VoucherIT")] {
        let file = format!("{module}/src/test/java/shop/{class}.java");
        project.write(&file, basket::second_class(class));
    }
    fs::remove_dir_all(project.path("untested/src/test")).unwrap();

    project.write("pickglass.toml", basket::source("pickglass.toml"));
    project.write("pom.xml", basket::source("pom.xml"));
    project.edit(
        "pom.xml",
        "<properties>",
        &format!(
            "<packaging>pom</packaging><modules>{names}</modules>\
             <properties><pickglass.version>{VERSION}</pickglass.version>"
        ),
    );
    replace_element(project, "dependencies", "");
}

fn write_module(project: &Project, name: &str, framework: &Framework, plugins: &str) {
    basket::write_module(project, name, framework);
    let dependency = dependency(framework.coordinates);
    project.write(
        &format!("{name}/pom.xml"),
        format!(
            "<project><modelVersion>4.0.0</modelVersion><parent><groupId>example</groupId>\
             <artifactId>basket</artifactId><version>1.0</version></parent>\
             <artifactId>{name}</artifactId><dependencies>{dependency}</dependencies>\
             <build><plugins>{plugins}</plugins></build></project>"
        ),
    );
}
