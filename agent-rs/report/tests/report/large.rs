//! A seeded project of any size. With 250 files it has the dimensions of Commons Lang: 95,000 lines,
//! 16,000 of them with code, 4,000 methods and 60,000 tests.

use std::collections::BTreeMap;

use fastrand::Rng;
use pickglass_record::Run;
use pickglass_report::wire::{
    Assertion, Check, Kind, Line, Mutant, MutantStatus, Mutation, Outcome, Output, OutputKind,
    OutputStatus, Place, Score, State, StateScores, Status, Test, TestResult,
};
use pickglass_report::{Draft, Id, Pair, Report, html};

const METHODS: u32 = 16;
const LINES_IN_METHOD: u32 = 24;
const TEST_METHODS: usize = 32;
const TESTS: usize = 240;
const FILES_IN_PACKAGE: usize = 14;
const FILES_IN_MODULE: usize = 250;
const WORDS: &str = "the of a to is null value string array returns if or for this index and not \
    given an length with be input empty object element will range character code param since type \
    first last may search number format from specified checks whether new all using found start end";

pub fn page(report: &Report, sources: &BTreeMap<String, String>) -> String {
    let sources = sources
        .iter()
        .map(|(file, text)| (file.as_str(), text.as_str()));
    html::page(report, "acme", &sources.collect())
}

/// The report, and the text of each file.
pub fn project(files: usize, seed: u64) -> (Report, BTreeMap<String, String>) {
    let mut maker = Maker {
        random: Rng::with_seed(seed),
        words: WORDS.split(' ').collect(),
        ..Maker::default()
    };
    (0..files).for_each(|number| maker.add_class(number));
    maker.finish()
}

#[derive(Default)]
struct Maker {
    random: Rng,
    words: Vec<&'static str>,
    sources: BTreeMap<String, String>,
    tests: Vec<Test>,
    lines: Vec<(String, Vec<Line>)>,
    /// Each with the first of the tests that cover it, if any do.
    pairs: Vec<(String, String, Place, Place, Option<usize>)>,
    outputs: Vec<Output>,
    results: Vec<TestResult>,
    mutants: Vec<Mutant>,
}

/// The class that is being made.
struct Class {
    name: String,
    file: String,
    test_file: String,
    first_test: usize,
    lines: Vec<Line>,
}

fn place(file: &str, line: u32) -> Place {
    let file = file.to_owned();
    Place { file, line }
}

impl Maker {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn prose(&mut self, words: usize) -> String {
        let words = (0..words).map(|_| self.words[self.random.usize(..self.words.len())]);
        Vec::from_iter(words).join(" ")
    }

    fn add_class(&mut self, number: usize) {
        let module = format!("part{}", number / FILES_IN_MODULE);
        let package = format!("org.acme.{module}.group{}", number / FILES_IN_PACKAGE);
        let name = format!("{package}.Utils{number}");
        let path = name.replace('.', "/");
        let mut class = Class {
            file: format!("{module}/src/main/java/{path}.java"),
            test_file: format!("{module}/src/test/java/{path}Test.java"),
            name,
            first_test: self.tests.len(),
            lines: Vec::new(),
        };
        // One method has all the invocations that the others leave.
        for test in 0..TESTS {
            let name = match test.checked_sub(TEST_METHODS - 1) {
                None => format!("{}Test.testHandlesCase{test}", class.name),
                Some(invocation) => format!("{}Test.testWithEachLocale[{invocation}]", class.name),
            };
            self.tests.push(Test {
                id: Id::of_test(&module, &name),
                unique_id: name.clone(),
                name,
                module: module.clone(),
                shared: false,
                outcome: Outcome::Passed,
                strain: None,
            });
        }
        let first_output = self.outputs.len();
        let methods = String::from_iter((0..METHODS).map(|it| self.add_method(&mut class, it)));
        self.add_results(&class, first_output);
        let assertions = String::from_iter((0..500).map(|_| {
            format!(
                "        assertEquals(\"{}\", utils.get{}());\n",
                self.prose(2),
                self.random.u32(..METHODS)
            )
        }));
        let head = format!("package {package};\n");
        self.sources
            .insert(class.test_file, head.clone() + &assertions);
        self.sources.insert(class.file.clone(), head + &methods);
        self.lines.push((class.file, class.lines));
    }

    /// Four lines of code: a condition, what it guards, a write and a return.
    fn add_method(&mut self, class: &mut Class, method: u32) -> String {
        let first = (method + 1) * LINES_IN_METHOD - 3;
        let (ran, is_guard_taken) = (!self.one_in(25), !self.one_in(10));
        let variable = format!("{}.size{}", class.name, method % 3);
        for (line, offset) in (first..).zip(0..4) {
            let ran = ran && (offset != 1 || is_guard_taken);
            let branches = if offset == 0 { 4 } else { 0 };
            let missed = if ran {
                u32::from(!is_guard_taken || self.one_in(10)).min(branches)
            } else {
                branches
            };
            class.lines.push(Line {
                line,
                ran,
                branches_taken: branches - missed,
                branches_missed: missed,
            });
            let at = place(&class.file, line);
            self.add_mutant(class, method, &at, ran);
            match offset {
                2 if method.is_multiple_of(2) => {
                    self.add_output(class, OutputKind::Field, variable.clone(), &at, ran);
                    for _ in 0..2 {
                        // Those in this method and before it, of which it is known whether they ran.
                        let used = class.lines[4 * self.random.usize(..=method as usize)];
                        let is_covered = ran && used.ran && !self.one_in(6);
                        let test =
                            is_covered.then(|| class.first_test + self.random.usize(..TESTS - 40));
                        let used = place(&class.file, used.line);
                        (self.pairs).push((
                            self.pairs.len().to_string(),
                            variable.clone(),
                            at.clone(),
                            used,
                            test,
                        ));
                    }
                }
                3 => self.add_output(
                    class,
                    OutputKind::Return,
                    format!("{}.get{method}", class.name),
                    &at,
                    ran,
                ),
                _ => {}
            }
        }
        let comment = String::from_iter(
            (0..LINES_IN_METHOD - 8).map(|_| format!("     * {}\n", self.prose(7))),
        );
        let size = method % 3;
        format!(
            "    /**\n{comment}     */\n    public int get{method}(final String text) {{\n        \
             if (text == null || size{size} < 0)\n            throw new IllegalStateException();\n        \
             size{size} = text.length();\n        return size{size} + {method};\n    }}\n"
        )
    }

    fn add_mutant(&mut self, class: &Class, method: u32, at: &Place, ran: bool) {
        let status = match ran {
            false => MutantStatus::Uncovered,
            true if self.one_in(12) => MutantStatus::Survived,
            true => MutantStatus::Killed,
        };
        let killer = self.tests[class.first_test + self.random.usize(..TESTS)].id;
        let ignored = self.one_in(50).then(|| "equivalent".to_owned());
        let (before, after) = (self.prose(6), self.prose(1));
        self.mutants.push(Mutant {
            id: Id::of("mutant", &[&self.mutants.len().to_string()]),
            operator: "NEGATE_CONDITIONALS".to_owned(),
            fault_types: Vec::new(),
            at: at.clone(),
            class: class.name.clone(),
            in_aspect: false,
            member: format!("get{method}"),
            descriptor: None,
            description: "a condition is negated".to_owned(),
            diff: Some(format!(
                "--- a\n+++ b\n@@ -{0} +{0} @@\n-{before}\n+{before} {after}\n",
                at.line
            )),
            status,
            killed_by: Vec::from_iter(status.is_detected().then_some(killer)),
            covered_by: None,
            tests_run: 3,
            reason: None,
            ignored,
        });
    }

    fn add_output(&mut self, class: &Class, kind: OutputKind, name: String, at: &Place, ran: bool) {
        let status = match self.random.u32(..50) {
            _ if !ran => OutputStatus::Unexecuted,
            0 => OutputStatus::Unmeasured,
            1..6 => OutputStatus::Unchecked,
            _ => OutputStatus::Checked,
        };
        let checks = if status == OutputStatus::Checked {
            self.random.usize(1..50)
        } else {
            0
        };
        let checked_by = Vec::from_iter((0..checks).map(|_| Check {
            test: Some(self.tests[class.first_test + self.random.usize(..TESTS)].id),
            container: None,
            at: place(&class.test_file, self.random.u32(2..500)),
            approximate: false,
        }));
        let test = self.tests[class.first_test + self.random.usize(..TEST_METHODS)].id;
        let ignored = self.one_in(50).then(|| "only logged".to_owned());
        self.outputs.push(Output {
            id: Id::of("output", &[&self.outputs.len().to_string()]),
            kind,
            name,
            at: at.clone(),
            status,
            approximate: false,
            checked_by,
            checked_by_count: checks as u32,
            executed_by_count: u32::from(ran) * self.random.u32(1..200),
            assert_in: (status == OutputStatus::Unchecked).then_some(test),
            depth: (status == OutputStatus::Unchecked).then(|| self.random.u8(1..5)),
            reason: None,
            ignored,
        });
    }

    fn add_results(&mut self, class: &Class, first_output: usize) {
        for method in 0..TEST_METHODS {
            let last = if method + 1 == TEST_METHODS {
                TESTS
            } else {
                method + 1
            };
            let outputs = self.outputs[first_output..].iter().map(|it| it.id);
            let (checked, unchecked): (Vec<_>, Vec<_>) = outputs.partition(|_| self.random.bool());
            let assertions = (0..6).map(|_| Assertion {
                at: place(&class.test_file, self.random.u32(2..500)),
                outputs: checked.clone(),
            });
            self.results.push(TestResult {
                tests: self.tests[class.first_test..][method..last]
                    .iter()
                    .map(|it| it.id)
                    .collect(),
                score: score(checked.len(), checked.len() + unchecked.len()),
                assertions: assertions.collect(),
                checked,
                unchecked,
                unmeasured: Vec::new(),
                approximate: Vec::new(),
            });
        }
    }

    fn finish(self) -> (Report, BTreeMap<String, String>) {
        let mut draft = Draft::new("acme", &Run::default());
        draft.set_lines(
            self.lines
                .iter()
                .map(|(file, lines)| (file.as_str(), file.clone(), lines.clone())),
        );
        draft.set_dataflow(self.pairs.iter().map(|(key, variable, def, used, _)| Pair {
            key,
            variable,
            kind: Kind::Class,
            def: def.clone(),
            used: used.clone(),
            predicted: true,
            points: &[],
        }));
        let mut report = draft
            .finish(self.lines.len() as u32 * METHODS, &BTreeMap::new())
            .0;

        let covering = self
            .pairs
            .iter()
            .filter_map(|it| Some((Id::of("association", &[&it.0]), it.4?)));
        let covering = BTreeMap::from_iter(covering);
        for pair in report
            .dataflow
            .iter_mut()
            .flat_map(|it| &mut it.associations)
        {
            if let Some(&first) = covering.get(&pair.id) {
                pair.status = Status::Covered;
                pair.tests = self.tests[first..first + 40]
                    .iter()
                    .step_by(2)
                    .map(|it| it.id)
                    .collect();
            }
        }
        (report.summary.dataflow.iter_mut()).for_each(|it| {
            it.all = score(covering.len(), self.pairs.len());
            it.class = it.all;
        });
        let count = |status| self.outputs.iter().filter(|it| it.status == status).count();
        let [checked, unchecked, unexecuted] = [
            OutputStatus::Checked,
            OutputStatus::Unchecked,
            OutputStatus::Unexecuted,
        ]
        .map(count);
        report.summary.state = Some(StateScores {
            all: score(checked, checked + unchecked + unexecuted),
            executed: score(checked, checked + unchecked),
        });
        report.state = Some(State {
            outputs: self.outputs,
            by_test: self.results,
            tests_checking_nothing: Vec::new(),
            label_memory_reached: false,
        });
        add_mutants(&mut report, self.mutants);
        report.tests = self.tests;
        (report, self.sources)
    }
}

fn score(numerator: usize, denominator: usize) -> Score {
    Score {
        numerator: numerator as u32,
        denominator: denominator as u32,
    }
}

pub fn add_mutants(report: &mut Report, mutants: Vec<Mutant>) {
    let mut mutation = Mutation {
        selection: Id::of("selection", &[]),
        shard: None,
        partial: false,
        matrix: false,
        mutants,
        operators: Vec::new(),
        aspects: Vec::new(),
        fault_types: Vec::new(),
        minimal_tests: None,
        since: None,
    };
    report.summary.mutation = Some(mutation.tally());
    report.mutation = Some(mutation);
}
