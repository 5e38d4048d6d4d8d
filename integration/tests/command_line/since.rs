//! `since`: what counts as changed, and `check` over that alone.

use std::fs;
use std::process::Command;

use pickglass_integration::mutation::{CODE_STYLE, PLAIN};
use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{Finished, capture, full, jdk, run};
use serde_json::{Value, json};

use super::exports::{results, valid_sarif};
use super::{SILO, TANK, assert_ends, assert_fits_schema, farm, has_report, measured_farm, score};

const TANK_FILE: &str = "src/main/java/farm/Tank.java";
const SILO_FILE: &str = "src/main/java/farm/Silo.java";

/// Runs commands that are joined by `;`.
fn git(project: &Scratch, commands: &str) -> String {
    let each = commands.split(';').map(|command| {
        let options =
            "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
        let arguments = options.split(' ').chain(command.split_whitespace());
        run(Command::new("git")
            .current_dir(project.root())
            .args(arguments))
        .stdout
    });
    each.collect()
}

/// The branch `base` has the sources as they are, and `work` is checked out.
fn commit(project: &mut Scratch) {
    project.file(".gitignore", "target\nproject.toml\n");
    git(
        project,
        "init -q; checkout -qb base; add .; commit -qm base; checkout -qb work",
    );
}

/// Edits a line and leaves its code alone, so that the record still holds.
fn touched(text: &str, line: usize) -> String {
    let lines = (1..).zip(text.lines());
    String::from_iter(
        lines.map(|(at, text)| format!("{text}{}\n", if at == line { " // new" } else { "" })),
    )
}

fn pickglass(project: &Scratch, arguments: &str) -> Finished {
    capture(&mut project.command(arguments))
}

#[track_caller]
fn since(project: &Scratch) -> Value {
    pickglass(project, "report --since base").succeeded();
    Report::read(&project.project.output).json["since"].take()
}

#[test]
fn thresholds_and_findings_are_those_of_the_changed_lines() {
    let mut project = measured_farm();
    project.file(
        "pickglass.toml",
        "[check]\nlines.all = 100\ndataflow.all = 50",
    );
    commit(&mut project);
    assert_ends(&project.pickglass("check"), 1, &["4/6", "2/5"]);
    let idle = pickglass(&project, "check --since base");
    assert_ends(
        &idle,
        0,
        &["nothing that is measured has changed since base"],
    );

    // What the other branch has changed since is no change of this one's.
    git(&project, "checkout -q base");
    project.file(SILO_FILE, touched(SILO, 4));
    git(&project, "commit -qam other; checkout -q work");
    project.file(TANK_FILE, touched(TANK, 7));
    git(&project, "commit -qam own");
    let met = [
        "lines changed since base",
        "`lines.all` on changed lines is 1/1",
        "1/2 = 50.0%",
    ];
    assert_ends(&pickglass(&project, "check --since base"), 0, &met);
    let changes = since(&project);
    assert_eq!(changes["files"], json!({ TANK_FILE: [[7, 7]] }));
    assert_eq!(changes["commit"], git(&project, "rev-parse work~1").trim());
    let report = Report::read(&project.project.output);
    assert_fits_schema(&report);
    assert_eq!(report.json["summary"]["lines"]["all"], score(4, 6));
    let read = |name| fs::read_to_string(project.project.output.join(name)).unwrap();
    let found = results(&valid_sarif(&read("report.sarif")));
    // One is about the write on line 4, whose value misses line 7. A pull request would not show it there.
    assert_eq!(found, vec![format!("unchecked-output {TANK_FILE}:7"); 2]);
    assert!(read("summary.md").contains("Changed at `Tank.java:7`"));
    assert!(read("summary.md").contains("| Lines | 100.0% (1/1) | 66.6% (4/6) |"));
    assert!(read("jacoco.xml").contains("Silo.java"));

    project
        .file(SILO_FILE, touched(SILO, 5))
        .property("since", "base");
    assert_ends(
        &project.pickglass("check"),
        1,
        &["`lines.all` on changed lines is 1/2", "1/3"],
    );
    assert_ends(
        &pickglass(&project, "check --since="),
        1,
        &["`lines.all` is 4/6"],
    );
}

#[test]
fn an_edit_to_any_line_of_a_wrapped_statement_counts_for_the_statement() {
    let silo = SILO.replace("return size;", "return size\n    - 7;");
    let mut project = farm();
    project.main_source("farm/Silo.java", &silo).javac(&[]);
    project.run_main("farm.Demo");
    commit(&mut project);
    (project.file(SILO_FILE, touched(&silo, 6))).property("check.lines.all", "100");
    let failed = ["`lines.all` on changed lines is 0/1"];
    assert_ends(&pickglass(&project, "check --since base"), 1, &failed);
}

#[test]
fn a_source_outside_the_repository_counts_as_changed() {
    let (mut project, mut outside) = (measured_farm(), Scratch::new());
    commit(&mut project);
    outside.main_source("farm/Silo.java", SILO);
    (project.project.sources).insert(0, outside.path("src/main/java"));
    assert_eq!(since(&project)["summary"]["lines"]["all"], score(0, 2));
}

#[test]
fn only_a_changed_method_counts_as_unmeasured() {
    let mut project = farm();
    project.run_main("farm.Demo");
    project.file("target/classes/farm/Silo.class", b"\xca\xfe\xba\xbe");
    commit(&mut project);
    (project
        .property("since", "base")
        .property("check.max-unmeasured", "0"))
    .file(TANK_FILE, touched(TANK, 5));
    assert_ends(&project.pickglass("check"), 0, &["changed methods is 0/1"]);
    project.file(SILO_FILE, touched(SILO, 5));
    assert_ends(
        &project.pickglass("check"),
        1,
        &["changed methods is 1/2", "farm.Silo"],
    );

    // With no line numbers, a change anywhere in a file may be one to any of its methods.
    project.javac(&["-g:none"]).pickglass("prepare").succeeded();
    project
        .file(SILO_FILE, SILO)
        .property("check.lines.all", "1")
        .run_main("farm.Demo");
    let failed = [
        "changed methods is 4/4",
        "all that it could count is unmeasured",
    ];
    assert_ends(&project.pickglass("check"), 1, &failed);
}

#[test]
fn changes_are_found_however_the_tree_is_laid_out() {
    let mut project = measured_farm();
    commit(&mut project);
    git(
        &project,
        "config diff.noprefix true; config diff.renames false; config color.ui always; config diff.interHunkContext 9",
    );
    project.file(".gitattributes", "*.java -diff\n");

    // The build's top folder is below the repository's. One file is renamed and edited, and
    // the other is untracked.
    let root = project.path("größe [1]");
    fs::create_dir(&root).unwrap();
    fs::rename(project.path("src/main/java"), root.join("-a b")).unwrap();
    (project.project.root, project.project.directory) = (root.clone(), root.clone());
    project.project.sources = vec![root.join("-a b")];
    let edited = touched(&touched(TANK, 4), 7);
    let tank = "größe [1]/-a b/farm/Tank.java";
    git(&project, "add -A -- :!*1*Silo.java; commit -qm moved");
    project.file(tank, &edited);
    let files = json!({ "-a b/farm/Silo.java": [[1, 6]], "-a b/farm/Tank.java": [[4, 4], [7, 7]] });
    assert_eq!(since(&project)["files"], files);
    let sarif = fs::read_to_string(project.project.output.join("report.sarif")).unwrap();
    assert!(sarif.contains("\"uri\":\"gr%C3%B6%C3%9Fe%20%5B1%5D/-a%20b/farm/Silo.java\""));

    // A source that is not found must not let its changes pass.
    let sources = std::mem::take(&mut project.project.sources);
    assert_eq!(
        since(&project)["files"]["farm/Tank.java"],
        json!([[4, 4], [7, 7]])
    );
    project.project.sources = sources;

    git(&project, "add -A; commit -qm all; branch -f base");
    let mut lines =
        |text: String| since(project.file(tank, text))["files"]["-a b/farm/Tank.java"].take();
    assert_eq!(lines(edited.replace('\n', "\r\n")), Value::Null);
    assert_eq!(
        lines(edited.replace("  public void fill() { level = 9; }\n", "")),
        json!([[4, 5]])
    );
    // To Git this is one line.
    assert_eq!(lines(edited.replace('\n', "\r")), json!([[1, 8]]));

    // Git names a repository within this one, and none of its files.
    git(
        &project,
        "rm -rq --cached -- :/*.java; commit -qm gone; branch -f base",
    );
    run(Command::new("git")
        .args(["init", "-q"])
        .current_dir(root.join("-a b")));
    assert_eq!(
        since(&project)["files"]["-a b/farm/Silo.java"],
        json!([[1, 6]])
    );
}

#[test]
fn what_git_cannot_tell_is_an_error_and_never_a_pass() {
    let mut project = measured_farm();
    project.property("check.lines.all", "100").report();
    let mut outside = project.command("check --since base");
    outside.env("GIT_CEILING_DIRECTORIES", project.root().parent().unwrap());
    assert_ends(&capture(&mut outside), 2, &["in a Git working tree"]);

    commit(&mut project);
    let without_git = capture(project.command("check --since base").env("PATH", ""));
    assert_ends(&without_git, 2, &["git cannot be started"]);
    assert_ends(
        &pickglass(&project, "check --since=--output=x"),
        2,
        &["a Git commit or branch"],
    );
    let unknown = pickglass(&project, "report --since nowhere");
    assert_ends(
        &unknown,
        2,
        &["since `nowhere`", "that this clone has", "previous.html"],
    );
    assert!(!has_report(&project));

    git(
        &project,
        "commit -qm later --allow-empty; clone -q --no-local --depth=1 --no-single-branch . target/shallow",
    );
    project.project.root = project.path("target/shallow");
    let shallow = pickglass(&project, "check --since origin/base");
    assert_ends(&shallow, 2, &["no commit in common", "fetch-depth: 0"]);
}

#[test]
fn mutate_and_merge_judge_the_changed_lines_and_their_verdicts_pass_for_no_more() {
    if !full() {
        return;
    }
    let mut project = PLAIN.tested(jdk());
    commit(&mut project);
    let file = "src/main/java/plain/Till.java";
    let till = fs::read_to_string(project.path(file)).unwrap();
    project
        .file(file, touched(&till, 34))
        .file("pickglass.toml", "check.mutation.all = 0");
    project
        .property("mutation.operators", "MATH")
        .property("since", "base");
    let mutants = project.mutate("");
    assert_eq!(
        Vec::from_iter(mutants.iter().map(|it| &it["at"]["line"])),
        [34]
    );
    assert_ends(
        &project.pickglass("check"),
        0,
        &["`mutation.all` on changed lines is"],
    );
    assert_ends(
        &pickglass(&project, "check --since="),
        0,
        &["only some of the mutants"],
    );
    assert!(project.mutate("--since=").len() > 1);

    project.property("since", "");
    let own = pickglass(&project, "mutate --since base");
    assert_ends(&own, 0, &["`mutation.all` on changed lines is"]);
    let partial = ["only some of the mutants"];
    assert_ends(&project.pickglass("check"), 0, &partial);

    let merge = |flags: &str| {
        for shard in ["1", "2"] {
            project.mutate(&format!("--shard {shard}/2 {flags}"));
            let report = project.project.output.join("report.json");
            fs::copy(report, project.path(shard)).unwrap();
        }
        let arguments = "merge --since base --output target/all 1 2".split(' ');
        run(command_line(jdk())
            .current_dir(project.root())
            .args(arguments))
    };
    git(&project, "commit -qam touched");
    assert_ends(&merge("--since HEAD"), 0, &partial);
    merge("");
    let merged = Report::read(&project.path("target/all"));
    assert_eq!(merged.json["mutation"]["partial"], false);
    assert!(merged.mutants().len() > 1);
    assert_eq!(
        merged.json["since"]["summary"]["mutation"]["all"]["denominator"],
        1
    );
}

#[test]
fn where_every_line_is_new_the_scores_are_those_of_the_whole() {
    let mut project = match full() {
        true => CODE_STYLE.tested(jdk()),
        false => measured_farm(),
    };
    if full() {
        project.project.properties.clear();
        project.pickglass("prepare").succeeded();
        project.run_junit().succeeded();
        project.mutate("--operators pointcut");
    }
    git(
        &project,
        "init -q; checkout -qb base; commit -qm empty --allow-empty",
    );
    let changed = since(&project)["summary"].take();
    assert_eq!(changed["advice"].is_object(), full());
    assert_eq!(
        changed,
        Report::read(&project.project.output).json["summary"]
    );
}

#[test]
fn an_aggregate_has_the_changes_of_all_its_modules() {
    let mut project = measured_farm();
    let mut barn = Scratch::new();
    let text = SILO.replace("farm", "barn");
    barn.main_source("barn/Silo.java", &text).javac(&[]);
    project.file("barn/src/barn/Silo.java", &text);
    commit(&mut project);
    (barn.project.root, barn.project.directory) = (project.path(""), project.path("barn"));
    barn.project.sources = vec![project.path("barn/src")];
    barn.project.module = "barn".to_owned();
    (project.file(TANK_FILE, touched(TANK, 7))).file("barn/src/barn/Silo.java", touched(&text, 5));

    run((command_line(jdk()).current_dir(project.root()))
        .args("merge --since base --output target/all".split(' '))
        .args([project.project.write(), barn.project.write()]));
    let since = &Report::read(&project.path("target/all")).json["since"];
    assert_eq!(
        since["files"],
        json!({ "barn/src/barn/Silo.java": [[5, 5]], TANK_FILE: [[7, 7]] })
    );
    assert_eq!(since["summary"]["lines"]["all"], score(1, 2));
    let xml = fs::read_to_string(project.path("target/all/jacoco.xml")).unwrap();
    assert!(xml.contains("<package name=\"barn\">") && xml.contains("<package name=\"farm\">"));
}

#[test]
fn a_change_to_either_of_two_classes_of_one_name_is_seen_in_its_own_file() {
    let mut project = measured_farm();
    let mut barn = Scratch::new();
    let text = SILO.replace("return size", "return -size");
    barn.main_source("farm/Silo.java", &text).javac(&[]);
    commit(project.file("barn/src/farm/Silo.java", &text));
    (barn.project.root, barn.project.directory) = (project.path(""), project.path("barn"));
    barn.project.sources = vec![project.path("barn/src")];
    // Its sources are searched first.
    barn.project.module = "barn".to_owned();
    project.file(SILO_FILE, touched(SILO, 5));
    let changes = |barn: &Scratch| {
        run((command_line(jdk()).current_dir(project.root()))
            .args("merge --since base --output target/all".split(' '))
            .args([project.project.write(), barn.project.write()]));
        Report::read(&project.path("target/all")).json["since"].take()
    };
    assert_eq!(changes(&barn)["summary"]["unmeasured"], score(1, 1));
    let skipped = changes(barn.property("skip", "true"));
    assert_eq!(skipped["summary"]["lines"]["all"], score(0, 1));
}
