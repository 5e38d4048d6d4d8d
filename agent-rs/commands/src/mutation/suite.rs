//! The tests that the build ran, in the units in which a framework can run them alone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use pickglass_classfile::ClassFile;
use pickglass_record::{Outcome, Test};
use pickglass_report::Id;
use pickglass_workers::Failure;

use super::Stop;
use super::classes::Classes;
use super::setting::Setting;
use crate::Message;

/// A test method, with all its invocations.
#[derive(Hash)]
pub(super) struct Unit {
    pub framework: &'static str,
    pub selector: String,
    /// With dots.
    pub class: String,
    /// The id in the report, and the framework's.
    pub tests: Vec<(Id, String)>,
    pub name: String,
    /// Whether its class gives its tests an order, so that a later one may check what it did.
    pub needs_its_class: bool,
}

pub(super) struct Suite {
    pub units: Vec<Unit>,
    /// The units of each test class.
    pub classes: Vec<Range<usize>>,
    /// For each unit, its position in `classes`.
    pub class_of: Vec<usize>,
}

/// The framework, what it is asked for to run the test, and the class that sets the test up.
fn identify(test: &Test, has_launcher: bool) -> (&'static str, Cow<'_, str>, &str) {
    let id = test.unique_id.as_str();
    let method = test.name.split('[').next().unwrap_or_default();
    let class = method.rsplit_once('.').map_or(method, |(class, _)| class);
    // Surefire brings its own platform for these two, which the project's class path then lacks.
    if !has_launcher && id.starts_with("[engine:testng]") {
        return ("testng", method.into(), class);
    }
    if let Some((_, last)) = id
        .rsplit_once("/[test:")
        .filter(|_| !has_launcher && id.starts_with("[engine:junit-vintage]"))
    {
        let name = percent_decode_str(last.trim_end_matches(']')).decode_utf8_lossy();
        return ("junit", without_parameters(&name).into(), class);
    }
    if id.starts_with("[engine:") {
        let mut selector = id;
        while let Some((parent, _)) = selector
            .rsplit_once('/')
            .filter(|(_, last)| last.contains(":#"))
        {
            selector = parent;
        }
        let end = id
            .match_indices('/')
            .nth(1)
            .map_or(id.len(), |(end, _)| end);
        // The platform can only be asked for all of a parameterized JUnit 4 class, or for exact names.
        if id.starts_with("[engine:junit-vintage]") && id.contains("/[test:%5B") {
            selector = &id[..end];
        }
        return ("platform", selector.into(), &id[..end]);
    }
    match id
        .strip_prefix(method)
        .is_some_and(|it| it.starts_with('('))
    {
        true => ("testng", method.into(), class),
        false => (
            "junit",
            without_parameters(id).into(),
            id.rsplit('(').next().unwrap_or(id),
        ),
    }
}

/// By the names in a test class and its superclasses.
fn orders_tests(classes: &Classes, name: &str) -> bool {
    const WORDS: [&str; 6] = [
        "Lorg/junit/jupiter/api/TestMethodOrder;",
        "PER_CLASS",
        "Lorg/junit/FixMethodOrder;",
        "dependsOnMethods",
        "dependsOnGroups",
        "priority",
    ];
    let parse = |name: &str| ClassFile::parse(classes.get(name)?).ok();
    let lineage = std::iter::successors(parse(name), |class| parse(class.super_name()?));
    (lineage.take(classes.len())).any(|class| class.pool().texts().any(|it| WORDS.contains(&it)))
}

/// JUnit 4 puts a test's parameters in its name, and a mutant can change how they read.
fn without_parameters(display_name: &str) -> String {
    match (display_name.split_once('['), display_name.rsplit_once("](")) {
        (Some((method, _)), Some((_, class))) => format!("{method}({class}"),
        _ => display_name.to_owned(),
    }
}

impl Suite {
    pub fn new(setting: &Setting) -> Result<Self, Stop> {
        let class_of = |test: &Test| {
            let method = test.name.split(['[', '(']).next().unwrap_or_default();
            method
                .rsplit_once('.')
                .map_or(method, |(class, _)| class)
                .to_owned()
        };
        let patterns = &setting.chosen.tests;
        let is_chosen = |test: &&Test| {
            let class = class_of(test).replace('.', "/");
            test.outcome != Outcome::Skipped
                && (patterns.is_empty() || patterns.iter().any(|it| it.pattern.matches(&class)))
        };
        let tests: Vec<_> = setting.run.tests.iter().filter(is_chosen).collect();
        let failed: Vec<_> = tests
            .iter()
            .filter(|it| it.outcome == Outcome::Failed)
            .map(|it| it.name.clone())
            .collect();
        if !failed.is_empty() {
            return Err(Stop::TestsFail(failed));
        }
        if tests.is_empty() && patterns.iter().all(|it| !it.inherited) {
            let title = if patterns.is_empty() {
                "no test ran, so none can kill a mutant"
            } else {
                "`mutation.tests` matches no test that ran"
            };
            return Err(Message::error(title).into());
        }

        let is_launcher = |jar: &PathBuf| {
            jar.file_name()
                .is_some_and(|it| it.to_string_lossy().starts_with("junit-platform-"))
        };
        let has_launcher = setting.launch.class_path.iter().any(is_launcher);
        let mut groups: BTreeMap<_, BTreeMap<_, Unit>> = BTreeMap::new();
        for test in &tests {
            let (framework, selector, group) = identify(test, has_launcher);
            let unit = groups
                .entry((framework, group))
                .or_default()
                .entry(selector.clone())
                .or_insert_with(|| Unit {
                    framework,
                    selector: selector.into_owned(),
                    class: class_of(test),
                    tests: Vec::new(),
                    needs_its_class: orders_tests(
                        &setting.compiled.tests,
                        &class_of(test).replace('.', "/"),
                    ),
                    name: test.name.split('[').next().unwrap_or_default().to_owned(),
                });
            unit.tests.push((
                Id::of_test(&setting.project.module, &test.unique_id),
                test.unique_id.clone(),
            ));
        }
        let mut suite = Self {
            units: Vec::new(),
            classes: Vec::new(),
            class_of: Vec::new(),
        };
        for group in groups.into_values() {
            let start = suite.units.len();
            for unit in group.into_values() {
                // Some engines have tests inside tests.
                let is_inside = |outer: &&mut Unit| {
                    unit.selector
                        .strip_prefix(&outer.selector)
                        .is_some_and(|it| it.starts_with('/'))
                };
                match suite.units[start..].last_mut().filter(is_inside) {
                    Some(outer) => outer.tests.extend(unit.tests),
                    None => suite.units.push(unit),
                }
            }
            suite
                .class_of
                .resize(suite.units.len(), suite.classes.len());
            suite.classes.push(start..suite.units.len());
        }
        Ok(suite)
    }

    pub fn tests_of(&self, units: &[usize]) -> impl Iterator<Item = Id> {
        units
            .iter()
            .flat_map(|&unit| &self.units[unit].tests)
            .map(|test| test.0)
    }

    /// The tests that a failure among these units stands for: itself, or all those that it kept from running.
    pub fn failed_tests(&self, units: &[usize], failure: &Failure) -> Vec<Id> {
        let units = || units.iter().map(|&unit| &self.units[unit]);
        let is_under = |id: &str| {
            id.strip_prefix(&failure.id)
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        let mut tests: Vec<_> = units()
            .flat_map(|it| &it.tests)
            .filter(|it| is_under(&it.1))
            .collect();
        if tests.is_empty() {
            tests.extend(
                units()
                    .filter(|it| failure.test.is_empty() || it.selector == failure.test)
                    .flat_map(|it| &it.tests),
            );
        }
        tests.into_iter().map(|test| test.0).collect()
    }
}
