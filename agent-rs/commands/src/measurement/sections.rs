//! Runs each analysis, and hands its results to the report with places for file names.

use pickglass_dataflow as dataflow;
use pickglass_program::Position;
use pickglass_record::Run;
use pickglass_report::wire::{Kind, Line};
use pickglass_report::{Draft, Gap, Pair};

use super::gaps::Gaps;

pub(super) fn add_lines(draft: &mut Draft, run: &Run, gaps: &Gaps<'_>) {
    let files = pickglass_lines::measure(gaps.program, run);
    draft.set_lines(files.iter().map(|file| {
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
}

pub(super) fn add_dataflow(draft: &mut Draft, coverage: dataflow::Coverage, gaps: &Gaps<'_>) {
    let program = gaps.program;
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
    for (method, reason) in coverage.unmeasured_methods {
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
