//! Counting and showing scores.

use crate::wire::{
    AdviceScores, Application, ApplicationStatus, Association, Branch, Contract, ContractItem,
    ContractItemKind, ContractScores, DataflowScores, InterferenceScores, Kind, Line, LineScores,
    Mechanism, Output, OutputStatus, Score, SharedJoinPoint, StateScores, Status, Summary,
};

impl Score {
    pub(crate) fn add(&mut self, numerator: u32, denominator: u32) {
        self.numerator += numerator;
        self.denominator += denominator;
    }

    /// `None` when there was nothing to cover.
    pub fn percent(self) -> Option<f64> {
        (self.denominator > 0)
            .then(|| f64::from(self.numerator) * 100.0 / f64::from(self.denominator))
    }

    /// Such as `66.6%`. It is rounded down, so `100.0%` means all, and `0.0%` is kept for none.
    pub fn percent_text(self) -> Option<String> {
        let tenths = (u64::from(self.numerator) * 1000).checked_div(u64::from(self.denominator))?;
        Some(if tenths == 0 && self.numerator > 0 {
            "<0.1%".to_owned()
        } else {
            format!("{}.{}%", tenths / 10, tenths % 10)
        })
    }
}

impl DataflowScores {
    pub fn of_kind(&self, kind: Kind) -> Score {
        match kind {
            Kind::Class => self.class,
            Kind::Observation => self.observation,
            Kind::Activation => self.activation,
            Kind::Aspect => self.aspect,
            Kind::MultiAspect => self.multi_aspect,
        }
    }

    pub(crate) fn count(&mut self, association: &Association) {
        if !association.predicted || association.ignored.is_some() {
            return;
        }
        let covered = u32::from(association.status == Status::Covered);
        self.all.add(covered, 1);
        let of_kind = match association.kind {
            Kind::Class => &mut self.class,
            Kind::Observation => &mut self.observation,
            Kind::Activation => &mut self.activation,
            Kind::Aspect => &mut self.aspect,
            Kind::MultiAspect => &mut self.multi_aspect,
        };
        of_kind.add(covered, 1);
    }
}

impl LineScores {
    pub(crate) fn count(&mut self, line: &Line) {
        self.all.add(u32::from(line.ran), 1);
        self.branches.add(
            line.branches_taken,
            line.branches_taken + line.branches_missed,
        );
    }
}

impl StateScores {
    pub(crate) fn count(&mut self, output: &Output) {
        if output.status == OutputStatus::Unmeasured || output.ignored.is_some() {
            return;
        }
        let checked = u32::from(output.status == OutputStatus::Checked);
        self.all.add(checked, 1);
        self.executed.add(
            checked,
            u32::from(output.status != OutputStatus::Unexecuted),
        );
    }
}

impl AdviceScores {
    /// Counts all but `matched`, with those of its branches that are `wanted`.
    pub(crate) fn count(&mut self, application: &Application, wanted: impl Fn(&Branch) -> bool) {
        if application.ignored.is_some() {
            return;
        }
        (self.all).add((application.status == ApplicationStatus::Ran).into(), 1);
        for branch in application.branches.iter().filter(|it| wanted(it)) {
            self.branches.add(branch.taken.into(), 1);
        }
        if application.by == Mechanism::Proxy {
            (self.unbypassed).add(application.bypasses.is_empty().into(), 1);
        }
    }
}

impl InterferenceScores {
    pub(crate) fn count(&mut self, shared: &SharedJoinPoint) {
        if shared.ignored.is_none() {
            let is_decided = !shared.is_undecided();
            self.decided.add(is_decided.into(), 1);
            (self.all).add(
                (is_decided && !shared.is_at_risk()).into(),
                is_decided.into(),
            );
        }
    }
}

impl ContractScores {
    /// Counts a contract, with those of its items that are `chosen`.
    pub(crate) fn count(&mut self, contract: &Contract, chosen: impl Fn(&ContractItem) -> bool) {
        if contract.ignored.is_none() {
            self.deployed.add(contract.deployed.into(), 1);
        }
        let items = contract.items.iter();
        for item in items.filter(|it| it.wanted && it.ignored.is_none() && chosen(it)) {
            let of_kind = match item.kind {
                ContractItemKind::Message => &mut self.messages,
                ContractItemKind::Operand | ContractItemKind::Skipped => &mut self.operands,
                ContractItemKind::String => &mut self.strings,
                ContractItemKind::Value => &mut self.values,
            };
            for score in [of_kind, &mut self.all] {
                score.add((item.status == Status::Covered).into(), 1);
            }
        }
    }
}

impl Summary {
    /// The score that a threshold names, such as `dataflow.multi-aspect`, if its analysis ran.
    pub fn score(&self, name: &str) -> Option<Score> {
        match name.split_once('.')? {
            ("advice", "all") => Some(self.advice?.all),
            ("advice", "branches") => Some(self.advice?.branches),
            ("advice", "matched") => Some(self.advice?.matched),
            ("advice", "unbypassed") => Some(self.advice?.unbypassed),
            ("contracts", "all") => Some(self.contracts?.all),
            ("contracts", "messages") => Some(self.contracts?.messages),
            ("contracts", "operands") => Some(self.contracts?.operands),
            ("contracts", "strings") => Some(self.contracts?.strings),
            ("contracts", "values") => Some(self.contracts?.values),
            ("contracts", "deployed") => Some(self.contracts?.deployed),
            ("interference", "all") => Some(self.interference?.all),
            ("interference", "decided") => Some(self.interference?.decided),
            ("lines", "all") => Some(self.lines?.all),
            ("lines", "branches") => Some(self.lines?.branches),
            ("mutation", "all") => Some(self.mutation?.all),
            ("state", "all") => Some(self.state?.all),
            ("state", "executed") => Some(self.state?.executed),
            ("dataflow", "all") => Some(self.dataflow?.all),
            ("dataflow", name) => Some(
                self.dataflow?
                    .of_kind(*Kind::ALL.iter().find(|kind| kind.name() == name)?),
            ),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Score;

    #[test]
    fn a_percentage_claims_all_or_none_only_when_that_is_exact() {
        let text = |numerator, denominator| {
            Score {
                numerator,
                denominator,
            }
            .percent_text()
        };
        assert_eq!(text(0, 0), None);
        assert_eq!(text(0, 5).unwrap(), "0.0%");
        assert_eq!(text(1, 5000).unwrap(), "<0.1%");
        assert_eq!(text(2, 3).unwrap(), "66.6%");
        assert_eq!(text(99_999, 100_000).unwrap(), "99.9%");
        assert_eq!(text(7, 7).unwrap(), "100.0%");
    }
}
