//! Gives the report its `contracts` section, from the diagrams that the tests ran with.

use std::collections::BTreeMap;

use pickglass_contracts::coverage::{self, Goal, Item};
use pickglass_contracts::{Contract, End, Library, RowKind};
use pickglass_record::{Run, SpotKind, Test, Violation};
use pickglass_report::Id;
use pickglass_report::message::Excerpt;
use pickglass_report::wire::{self, ContractItemKind, Place, Status};

use super::modules::Modules;
use crate::sources::Sources;
use crate::{Message, Project, contracts};

/// By unique id: each test's position in the report, and its id.
type Tests<'a> = BTreeMap<&'a str, (usize, Id)>;

/// `None` if no module has contracts.
pub(super) fn section(
    modules: &Modules,
    run: &Run,
    texts: &Sources,
) -> Result<Option<wire::Contracts>, Message> {
    let mut all: Option<wire::Contracts> = None;
    for (at, module) in modules.all.iter().enumerate() {
        if module.run.contract_files.is_empty() {
            continue;
        }
        let origins = &modules.origins.tests;
        let own = origins.partition_point(|it| *it < at)..origins.partition_point(|it| *it <= at);
        let name = &module.project.module;
        let mut section = of_module(&module.run, &run.tests[own], name, texts)?;
        match &mut all {
            None => all = Some(section),
            Some(all) => {
                tell_apart(&mut section, all, name);
                all.contracts.extend(section.contracts);
                all.violations.extend(section.violations);
            }
        }
    }
    Ok(all)
}

/// Gives another name and other ids to each contract that an earlier module has named.
fn tell_apart(section: &mut wire::Contracts, earlier: &wire::Contracts, module: &str) {
    let renamed = |name: &mut String| {
        let is_taken = earlier.contracts.iter().any(|it| it.name == *name);
        if is_taken {
            *name = format!("{name} ({module})");
        }
        is_taken
    };
    let renumber = |id: &mut Id| *id = Id::of("in-module", &[&id.to_string(), module]);
    for contract in &mut section.contracts {
        if renamed(&mut contract.name) {
            renumber(&mut contract.id);
            (contract.items.iter_mut()).for_each(|it| renumber(&mut it.id));
        }
    }
    for violation in &mut section.violations {
        if renamed(&mut violation.contract) {
            renumber(&mut violation.id);
        }
        (violation.trace.iter_mut()).for_each(|it| _ = renamed(&mut it.contract));
    }
}

fn of_module(
    run: &Run,
    tests: &[Test],
    module: &str,
    texts: &Sources,
) -> Result<wire::Contracts, Message> {
    let unreadable = |title: &str, path: &str| {
        let message = Message::error(title).at(Excerpt::Place {
            path: path.to_owned(),
            line: None,
        });
        message.with_help("run all the tests again")
    };
    if let Some(twice) = run
        .contract_files
        .windows(2)
        .find(|it| it[0].path == it[1].path)
    {
        return Err(unreadable(
            "the tests ran with two versions of this contract",
            &twice[0].path,
        ));
    }
    let library = Library::read(&run.contract_files, &mut Vec::new()).map_err(|faults| {
        unreadable(
            &format!(
                "the contracts that the tests ran with do not fit together: {}",
                faults[0].title
            ),
            &faults[0].file,
        )
    })?;
    run.contract_files
        .iter()
        .for_each(|it| texts.remember(&it.path, &it.text));
    let tests = tests.iter().enumerate();
    let tests = Tests::from_iter(tests.map(|(at, it)| {
        (
            it.unique_id.as_str(),
            (at, Id::of_test(module, &it.unique_id)),
        )
    }));
    let mut names = Names::default();
    let mut violations = Vec::from_iter(&run.violations);
    violations.sort_by_key(|it| tests.get(it.test.as_str()));
    Ok(wire::Contracts {
        contracts: library
            .contracts
            .iter()
            .map(|it| contract(it, &library, run, &tests))
            .collect(),
        violations: violations
            .into_iter()
            .map(|it| violation(it, &library, &tests, &mut names, texts))
            .collect(),
    })
}

/// The warning for a launch block in a module that has no contracts, where nothing looks for it.
pub(super) fn idle_launch(project: &Project, sources: [&Sources; 2]) -> Option<Message> {
    let found = sources.into_iter().flat_map(Sources::found);
    let mut lines = found.filter_map(|it| {
        Some((
            it.text
                .lines()
                .position(|line| line.trim_start().starts_with("/*@launch"))?,
            it,
        ))
    });
    let (line, source) = lines
        .next()
        .filter(|_| !contracts::folder(project).exists())?;
    let message = Message::warning(format!(
        "launch blocks do not run, since there is no {}",
        contracts::FOLDER
    ));
    Some(message.at(Excerpt::Place {
        path: source.path.clone(),
        line: Some(line as u32 + 1),
    }))
}

/// Tells apart the things that read alike, by their order.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    fn unique(&mut self, name: String) -> String {
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        format!("{name}#{count}")
    }
}

fn contract(contract: &Contract, library: &Library, run: &Run, tests: &Tests) -> wire::Contract {
    let coverage = coverage::of(library, contract, &run.observations);
    let mut names = Names::default();
    let keys = BTreeMap::from_iter(
        contract
            .rows
            .iter()
            .map(|it| (it.line, names.unique(contract.spell(it.line)))),
    );
    let column = |end| match end {
        End::Outside => None,
        End::Lifeline(lifeline) => contract
            .columns
            .iter()
            .position(|it| *it == lifeline)
            .map(|it| it as u32),
    };
    let rows = contract.rows.iter().map(|row| wire::Row {
        line: row.line,
        kind: row_kind(row.kind),
        from: column(row.from),
        to: column(row.to),
        label: row.label.clone(),
    });
    let lifelines = contract.columns.iter().map(|it| &contract.lifelines[*it]);
    wire::Contract {
        id: Id::of("contract", &[&contract.name]),
        name: contract.name.clone(),
        at: Place {
            file: contract.file.clone(),
            line: contract.line,
        },
        always: contract.is_always,
        deployed: !coverage.contexts.is_empty(),
        contexts: coverage
            .contexts
            .iter()
            .map(|it| (*it).to_owned())
            .collect(),
        participants: lifelines
            .map(|it| wire::Participant {
                name: it.name.clone(),
                type_name: it.type_name.clone(),
            })
            .collect(),
        rows: rows.collect(),
        items: coverage
            .items
            .iter()
            .map(|it| item(it, contract, &keys, tests))
            .collect(),
        unlisted: coverage.unlisted.iter().map(|it| *it as u32).collect(),
        summary: wire::ContractScores::default(),
        ignored: None,
    }
}

/// `keys` names each row without its line.
fn item(
    item: &Item,
    contract: &Contract,
    keys: &BTreeMap<u32, String>,
    tests: &Tests,
) -> wire::ContractItem {
    let (kind, word, lines) = match &item.goal {
        Goal::Spot(spot) => match spot.kind {
            SpotKind::Message => (ContractItemKind::Message, "message", vec![spot.line]),
            SpotKind::Operand => (ContractItemKind::Operand, "operand", vec![spot.line]),
            SpotKind::Skipped => (ContractItemKind::Skipped, "skipped", vec![spot.line]),
        },
        Goal::String(lines) => (ContractItemKind::String, "string", lines.clone()),
        Goal::Value { .. } => (ContractItemKind::Value, "value", vec![item.line]),
    };
    let mut key = vec![
        contract.name.as_str(),
        word,
        item.context.unwrap_or_default(),
    ];
    let name = match &item.goal {
        Goal::Value { name, value } => {
            key.extend([name.as_str(), value]);
            format!("{name} = {value}")
        }
        _ => {
            key.extend(lines.iter().map(|it| keys[it].as_str()));
            Vec::from_iter(lines.iter().map(|it| contract.spell(*it))).join(", then ")
        }
    };
    let mut covering = Vec::from_iter(item.tests.iter().filter_map(|it| tests.get(it)));
    covering.sort();
    wire::ContractItem {
        id: Id::of("contract-item", &key),
        kind,
        name,
        lines,
        context: item.context.map(str::to_owned),
        status: if item.tests.is_empty() {
            Status::Missed
        } else {
            Status::Covered
        },
        wanted: item.is_wanted,
        tests: covering.iter().map(|it| it.1).collect(),
        ignored: None,
    }
}

fn violation(
    violation: &Violation,
    library: &Library,
    tests: &Tests,
    names: &mut Names,
    texts: &Sources,
) -> wire::Violation {
    let Violation {
        contract,
        test,
        file,
        line,
        expected,
        happened,
        ..
    } = violation;
    // That of a launch block is in a source file.
    texts.add(file);
    let trace = violation.trace.iter().map(|it| wire::TracedMessage {
        contract: it.contract.clone(),
        line: it.line,
    });
    wire::Violation {
        id: Id::of("violation", &[&names.unique(format!("{contract}\0{test}"))]),
        contract: contract.clone(),
        test: tests.get(test.as_str()).map(|it| it.1),
        message: pickglass_contracts::describe(violation, library),
        at: Place {
            file: file.clone(),
            line: *line,
        },
        expected: expected.clone(),
        happened: happened.clone(),
        trace: trace.collect(),
        omitted: violation.omitted,
    }
}

fn row_kind(kind: RowKind) -> wire::RowKind {
    match kind {
        RowKind::Call => wire::RowKind::Call,
        RowKind::Creation => wire::RowKind::Creation,
        RowKind::Return => wire::RowKind::Return,
        RowKind::Binding => wire::RowKind::Binding,
        RowKind::Note => wire::RowKind::Note,
        RowKind::Ref => wire::RowKind::Ref,
        RowKind::Loop => wire::RowKind::Loop,
        RowKind::Opt => wire::RowKind::Opt,
        RowKind::Alt => wire::RowKind::Alt,
        RowKind::Else => wire::RowKind::Else,
        RowKind::End => wire::RowKind::End,
    }
}
