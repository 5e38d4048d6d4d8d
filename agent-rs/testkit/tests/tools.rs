//! The tools that the kit hands out are the ones that it names, and they run.

use pickglass_testkit::{
    ajc, gradle, javac, jdk, jdks, join_paths, maven, run, versions, write_file,
};

#[test]
fn each_jdk_has_its_own_java_base() {
    for jdk in jdks() {
        let object = std::fs::read(jdk.java_base().join("java/lang/Object.class")).unwrap();
        assert_eq!(u32::from(object[7]), jdk.release + 44, "{jdk:?}");
        assert!(jdk.java_base_classes().len() > 5000);
    }
}

#[test]
fn a_class_path_holds_the_dependencies_of_an_artifact() {
    let classpath = maven::classpath(&[versions::JUNIT_4]);
    assert_eq!(classpath[0], maven::artifact(versions::JUNIT_4));
    assert!(
        classpath[1].ends_with("hamcrest-core-1.3.jar"),
        "{classpath:?}"
    );
}

#[test]
fn ajc_weaves_what_javac_compiled() {
    let folder = tempfile::tempdir().unwrap();
    let [class, aspect, plain, woven] =
        ["Main.java", "Greeting.aj", "plain", "woven"].map(|name| folder.path().join(name));
    write_file(
        &class,
        "class Main { public static void main(String[] arguments) {} }",
    );
    write_file(
        &aspect,
        r#"aspect Greeting { before(): execution(* main(..)) { System.out.print("woven"); } }"#,
    );
    run(javac(&plain, &[]).args(["--release", "17"]).arg(class));
    run(ajc(&woven, &[]).arg("-inpath").arg(plain).arg(aspect));
    let classpath = join_paths(&[woven, maven::artifact(versions::ASPECTJ_RUNTIME)]);
    assert_eq!(
        run(jdk().java().arg("-cp").arg(classpath).arg("Main")).stdout,
        "woven"
    );
}

#[test]
fn each_gradle_runs_and_has_the_version_claimed() {
    for gradle in gradle::all() {
        let banner = run(gradle.command().arg("--version")).stdout;
        assert!(
            banner.contains(&format!("Gradle {}", gradle.version)),
            "{banner}"
        );
    }
}
