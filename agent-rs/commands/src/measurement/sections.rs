//! Runs each analysis, and hands its results to the report with places for file names.

use pickglass_dataflow as dataflow;
use pickglass_program::Position;
use pickglass_record::Run;
use pickglass_report::wire::{Kind, Line};
use pickglass_report::{Draft, Gap, Pair};
use rustc_hash::FxHashMap;

use super::gaps::Gaps;

pub(super) fn add_lines(draft: &mut Draft, run: &Run, gaps: &Gaps<'_>) {
    let coverage = pickglass_lines::measure(gaps.program, run);
    draft.set_lines(coverage.files.iter().map(|file| {
        let lines = file.lines.iter().map(|line| Line {
            line: line.line,
            ran: line.ran,
            branches_taken: line.branches_taken,
            branches_missed: line.branches_missed,
        });
        (
            file.file.as_str(),
            gaps.sources.path(&file.file),
            lines.collect(),
        )
    }));
    if coverage.unmeasured.is_empty() {
        return;
    }

    // The analysis describes its methods, but ids and the unmeasured share need their keys.
    let mut methods = FxHashMap::<_, Vec<_>>::default();
    for method in gaps
        .program
        .methods()
        .filter(|&method| gaps.method_key(method).is_some())
    {
        let (class, name, line) = gaps.describe(method);
        methods
            .entry((class.file.name(), name, line))
            .or_default()
            .push(method);
    }
    let analysis = pickglass_lines::ANALYSIS;
    for item in &coverage.unmeasured {
        match item
            .member
            .as_deref()
            .and_then(|name| methods.get(&(item.class.as_str(), name, item.line)))
        {
            Some(found) => found
                .iter()
                .for_each(|&method| draft.add_gap(gaps.of_method(analysis, method, &item.reason))),
            None => draft.add_gap(gaps.of_class(analysis, &item.class, &item.reason)),
        }
    }
}

pub(super) fn add_dataflow(draft: &mut Draft, run: &Run, gaps: &Gaps<'_>) {
    let program = gaps.program;
    let coverage = dataflow::measure(program, run);
    let place = |position: Position| {
        gaps.sources
            .place(&program[position.member].file, position.line)
    };
    draft.set_dataflow(coverage.associations.iter().map(|association| Pair {
        key: &association.key,
        variable: &association.variable,
        kind: match association.kind {
            dataflow::Kind::Class => Kind::Class,
            dataflow::Kind::Observation => Kind::Observation,
            dataflow::Kind::Activation => Kind::Activation,
            dataflow::Kind::Aspect => Kind::Aspect,
            dataflow::Kind::MultiAspect => Kind::MultiAspect,
        },
        def: place(association.definition),
        used: place(association.used),
        predicted: association.predicted,
        points: &association.points,
    }));

    let analysis = dataflow::ANALYSIS;
    for item in run
        .unmeasured
        .iter()
        .filter(|item| item.analysis == analysis)
    {
        draft.add_gap(gaps.recorded(item));
    }
    let problems = program
        .methods()
        .filter_map(|method| Some((method, program[method].problem.clone()?)));
    for (method, reason) in problems.chain(coverage.unmeasured_methods) {
        draft.add_gap(gaps.of_method(analysis, method, &reason));
    }
    for variable in coverage.unmeasured_variables {
        draft.add_gap(Gap {
            class: variable.class,
            member: Some(variable.name),
            key: variable.key,
            analysis: analysis.to_owned(),
            at: place(variable.declaration),
            reason: variable.reason,
            methods: variable
                .methods
                .iter()
                .filter_map(|&method| gaps.method_key(method))
                .collect(),
        });
    }
}
