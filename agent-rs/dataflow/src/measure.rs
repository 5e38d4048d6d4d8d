//! Sets the pairs that ran beside the pairs that were predicted.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use pickglass_classfile::InstructionIndex;
use pickglass_program::{ClassIndex, Position, Program, VariableId};
use pickglass_record::{self as record, Definition, Point, PointId, Run};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::blind_spots::BlindSpots;
use crate::graph::Graph;
use crate::limits::{MAX_DEFINITIONS, MAX_PAIRS, MAX_STEPS};
use crate::reaching::{Pair, Predictor, TooComplex};
use crate::sites::{Site, Sites};
use crate::{Association, Coverage, Kind, UnmeasuredVariable};

type Hits = BTreeMap<Pair, Vec<PointId>>;

/// The program's first classes must be the run's, in the run's order.
pub fn measure<'a>(program: &'a Program<'a>, run: &Run) -> Coverage {
    let sites = Sites::new(program);
    let mut blind = BlindSpots::new(program, &sites, run);
    let mut hits = pairs_that_ran(program, &sites, run, &mut blind);
    let graph = Graph::new(program, &sites);
    let predictor = Predictor::new(&graph);

    let failures = (sites.failures.iter()).map(|(method, error)| (*method, error.to_string()));
    let mut coverage = Coverage {
        unmeasured_methods: failures.collect(),
        ..Coverage::default()
    };
    let used = program
        .variables()
        .filter(|&variable| !sites[variable].uses.is_empty());
    let used: Vec<_> = used.collect();
    let predictions = used
        .par_iter()
        .map(|&variable| match blind.variables.get(&variable) {
            Some(reason) => Err(reason.clone()),
            None => predict(&predictor, &sites, variable),
        });
    for (&variable, predicted) in used.iter().zip(predictions.collect::<Vec<_>>()) {
        match predicted {
            Ok(predicted) => {
                let hits = hits.remove(&variable).unwrap_or_default();
                let all = associations(program, &sites, variable, &predicted, hits);
                coverage
                    .associations
                    .extend(all.filter(|each| !blind.members.contains(&each.used.member)));
            }
            Err(reason) => coverage
                .unmeasured_variables
                .extend(
                    program
                        .declaration(variable)
                        .map(|declaration| UnmeasuredVariable {
                            key: program[variable].key.clone(),
                            class: class_name(program, variable),
                            name: program[variable].name.to_owned(),
                            declaration,
                            methods: sites[variable].methods.clone(),
                            reason,
                        }),
                ),
        }
    }
    coverage
}

fn predict(
    predictor: &Predictor,
    sites: &Sites,
    variable: VariableId,
) -> Result<Vec<Pair>, String> {
    if sites[variable].definitions.len() > MAX_DEFINITIONS {
        return Err(too_many_definitions());
    }
    match predictor.pairs(variable, &sites[variable]) {
        Ok(pairs) if pairs.len() <= MAX_PAIRS => Ok(pairs),
        Ok(pairs) => Err(format!(
            "it has {} def-use pairs, and the limit is {MAX_PAIRS}",
            pairs.len()
        )),
        Err(TooComplex) => Err(format!(
            "finding its def-use pairs takes more than {MAX_STEPS} steps"
        )),
    }
}

fn too_many_definitions() -> String {
    format!("it is written in more than {MAX_DEFINITIONS} places")
}

/// A pair with an end in code that has no requirements, such as a library's inlined advice, is
/// no association.
fn pairs_that_ran(
    program: &Program,
    sites: &Sites,
    run: &Run,
    blind: &mut BlindSpots,
) -> FxHashMap<VariableId, Hits> {
    let find = |site: record::Site| -> Option<&Site> {
        let method = program.method_at(ClassIndex(site.class.0), site.method)?;
        sites.at(method, InstructionIndex(site.instruction))
    };
    let mut hits: FxHashMap<VariableId, Hits> = FxHashMap::default();
    for (id, point) in (0..).map(PointId).zip(&run.points) {
        let Point::Pair { definition, used } = *point else {
            continue;
        };
        let Some((variable, used)) =
            find(used).and_then(|site| Some((site.access.variable, site.used?)))
        else {
            continue;
        };
        let definition = match definition {
            Definition::Default => None,
            Definition::Write(site) => {
                let site = find(site).filter(|site| site.access.variable == variable);
                let Some(index) = site.and_then(|site| site.definition) else {
                    continue;
                };
                Some(index)
            }
            Definition::Unnumbered => {
                blind
                    .variables
                    .entry(variable)
                    .or_insert_with(too_many_definitions);
                continue;
            }
        };
        hits.entry(variable)
            .or_default()
            .entry((definition, used))
            .or_default()
            .push(id);
    }
    hits
}

fn associations<'p>(
    program: &'p Program,
    sites: &'p Sites,
    variable: VariableId,
    predicted: &'p [Pair],
    hits: Hits,
) -> impl Iterator<Item = Association> + 'p {
    // A default value and an initialiser share a line, and so are one def.
    let declaration = LazyCell::new(move || program.declaration(variable));
    let place = |at: &Position| (&program[at.member].file, at.line);
    let mut pairs: BTreeMap<Pair, (bool, Vec<PointId>)> = BTreeMap::new();
    let foreseen = predicted.iter().map(|&pair| (pair, true, Vec::new()));
    let ran = hits.into_iter().map(|(pair, points)| (pair, false, points));
    for ((definition, used), is_predicted, points) in foreseen.chain(ran) {
        let definition = definition.or_else(|| {
            let declaration = place(declaration.as_ref()?);
            (sites[variable].definitions.iter()).position(|each| place(each) == declaration)
        });
        let merged = pairs.entry((definition, used)).or_default();
        merged.0 |= is_predicted;
        merged.1.extend(points);
    }
    let name = format!(
        "{}.{}",
        class_name(program, variable),
        program[variable].name
    );
    let sites = &sites[variable];
    let keyed = |all: &[Position], index: usize| {
        let position = all[index];
        let rank = index - all.partition_point(|each| each.member < position.member);
        (position, format!("{}#{rank}", program[position.member].key))
    };
    pairs
        .into_iter()
        .filter_map(move |(pair, (predicted, points))| {
            let (definition, definition_key) = match pair.0 {
                Some(index) => keyed(&sites.definitions, index),
                None => ((*declaration)?, "default".to_owned()),
            };
            let (used, use_key) = keyed(&sites.uses, pair.1);
            Some(Association {
                key: format!("{} {definition_key} {use_key}", program[variable].key),
                variable: name.clone(),
                kind: Kind::of(program[definition.member].owner, program[used.member].owner),
                definition,
                used,
                predicted,
                points,
            })
        })
}

fn class_name(program: &Program, variable: VariableId) -> String {
    program[program[variable].class]
        .file
        .name()
        .replace('/', ".")
}
