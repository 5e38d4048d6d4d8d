//! The `dataflow` section: each association with its tests, and the scores of variables and classes.

use std::collections::BTreeMap;

use pickglass_record::PointId;

use super::{Draft, Reason};
use crate::Id;
use crate::wire::{Association, Class, Dataflow, DataflowScores, Kind, Place, Status, Variable};

/// An association, as its analysis knows it.
pub struct Pair<'a> {
    /// Names the pair in source terms, without line numbers.
    pub key: &'a str,
    pub variable: &'a str,
    pub kind: Kind,
    pub def: Place,
    pub used: Place,
    pub predicted: bool,
    /// The points that cover it.
    pub points: &'a [PointId],
}

impl Draft {
    /// Gives the report its `dataflow` section.
    pub fn set_dataflow<'a>(&mut self, pairs: impl IntoIterator<Item = Pair<'a>>) {
        self.associations = Some(
            pairs
                .into_iter()
                .map(|pair| self.association(pair))
                .collect(),
        );
    }

    fn association(&self, pair: Pair<'_>) -> Association {
        let (tests, containers) = self.hitters(pair.points);
        Association {
            id: Id::of("association", &[pair.key]),
            variable: pair.variable.to_owned(),
            kind: pair.kind,
            def: pair.def,
            used: pair.used,
            status: if pair.points.is_empty() {
                Status::Missed
            } else {
                Status::Covered
            },
            predicted: pair.predicted,
            tests,
            containers,
            ignored: None,
        }
    }
}

pub(super) fn finish(
    mut associations: Vec<Association>,
    reason: &mut Reason<'_>,
) -> (Dataflow, DataflowScores) {
    associations.sort_by(|a, b| {
        (&a.variable, &a.def, &a.used, a.id).cmp(&(&b.variable, &b.def, &b.used, b.id))
    });
    let mut scores = DataflowScores::default();
    let mut classes = BTreeMap::new();
    let mut variables = Vec::new();
    for pairs in associations.chunk_by_mut(|a, b| a.variable == b.variable) {
        let name = pairs[0].variable.clone();
        let class_name = name
            .rsplit_once('.')
            .map_or("", |(class, _)| class)
            .to_owned();
        let class = classes.entry(class_name.clone()).or_insert_with(|| {
            let id = Id::of("class", &[&class_name]);
            Class {
                id,
                name: class_name.clone(),
                summary: DataflowScores::default(),
                ignored: reason(id),
            }
        });
        let id = Id::of("variable", &[&name]);
        let ignored = reason(id).or_else(|| class.ignored.clone());
        let mut summary = DataflowScores::default();
        for pair in pairs {
            pair.ignored = reason(pair.id).or_else(|| ignored.clone());
            for counter in [&mut scores, &mut class.summary, &mut summary] {
                counter.count(pair);
            }
        }
        variables.push(Variable {
            id,
            name,
            class: class_name,
            summary,
            ignored,
        });
    }
    (
        Dataflow {
            associations,
            classes: classes.into_values().collect(),
            variables,
        },
        scores,
    )
}
