//! The title and the participants, which hold for the whole diagram wherever they stand.

use super::Builder;
use crate::contract::{Contract, End, Lifeline};
use crate::fault::{Fault, Result};
use crate::limits::MAX_PARTICIPANTS;
use crate::notation::{Diagram, Party, Statement};

pub fn header(diagram: &Diagram) -> Result<Contract> {
    let mut titles = diagram.statements.iter().filter_map(|(line, it)| match it {
        Statement::Title(title) => Some((*line, title)),
        _ => None,
    });
    let Some((line, title)) = titles.next() else {
        let help = "name the contract with `title Name`";
        return Err(Fault::new(diagram.line, "this diagram has no title").with_help(help));
    };
    if let Some((second, _)) = titles.next() {
        return Err(Fault::new(
            second,
            format!("this diagram has a title already, on line {line}"),
        ));
    }
    let mut contract = Contract {
        name: title.name.clone(),
        line,
        is_always: title.is_always,
        parameters: title.parameters.len(),
        ..Contract::default()
    };
    for (type_name, name) in &title.parameters {
        if find(&contract, name).is_some() {
            return Err(Fault::new(
                line,
                format!("two parameters are named `{name}`"),
            ));
        }
        add(&mut contract, line, name, type_name)?;
    }
    for (line, statement) in &diagram.statements {
        let (Statement::Participant(declared) | Statement::Create(declared)) = statement else {
            continue;
        };
        let lifeline = match find(&contract, &declared.name) {
            Some(known) if known < contract.parameters || declared.type_name == declared.name => {
                known
            }
            Some(known) if contract.lifelines[known].type_name == declared.type_name => known,
            Some(known) => {
                let (name, first) = (&declared.name, contract.lifelines[known].line);
                return Err(Fault::new(
                    *line,
                    format!("`{name}` has another type on line {first}"),
                ));
            }
            None => add(&mut contract, *line, &declared.name, &declared.type_name)?,
        };
        contract.lifelines[lifeline].is_actor |= declared.is_actor;
        show(&mut contract, lifeline);
    }
    Ok(contract)
}

fn find(contract: &Contract, name: &str) -> Option<usize> {
    contract.lifelines.iter().position(|it| it.name == name)
}

fn add(contract: &mut Contract, line: u32, name: &str, type_name: &str) -> Result<usize> {
    if contract.lifelines.len() == MAX_PARTICIPANTS {
        let title =
            format!("a contract can have at most {MAX_PARTICIPANTS} participants and parameters");
        return Err(Fault::new(line, title));
    }
    let (name, type_name) = (name.to_owned(), type_name.to_owned());
    contract.lifelines.push(Lifeline {
        name,
        type_name,
        line,
        is_actor: false,
        is_given: false,
    });
    Ok(contract.lifelines.len() - 1)
}

fn show(contract: &mut Contract, lifeline: usize) {
    if !contract.columns.contains(&lifeline) {
        contract.columns.push(lifeline);
    }
}

impl Builder<'_> {
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        find(&self.contract, name)
    }

    /// PlantUML would draw an undeclared name as one more participant, and so hide a slip.
    pub(super) fn lifeline(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let known = self.contract.lifelines.iter().map(|it| it.name.as_str());
            Fault::unknown(
                self.line,
                format!("there is no participant `{name}`"),
                name,
                known,
            )
            .with_help(format!(
                "declare a new one as `participant \"app.Type\" as {name}`"
            ))
        })
    }

    /// As [`Self::lifeline`], for one that is drawn from here on.
    pub(super) fn column(&mut self, name: &str) -> Result<usize> {
        let lifeline = self.lifeline(name)?;
        show(&mut self.contract, lifeline);
        Ok(lifeline)
    }

    pub(super) fn end(&mut self, party: &Party) -> Result<End> {
        match party {
            Party::Outside => Ok(End::Outside),
            Party::Named(name) => self.column(name).map(End::Lifeline),
        }
    }

    /// Notes that a lifeline gets its object here. The first such place decides how it is bound.
    pub(super) fn meet(&mut self, lifeline: usize, is_given: bool) {
        if !self.met.contains(&lifeline) {
            self.met.push(lifeline);
            self.contract.lifelines[lifeline].is_given = is_given;
        }
    }

    pub(super) fn name(&self, end: End) -> String {
        match end {
            End::Outside => "the diagram's edge".to_owned(),
            End::Lifeline(it) => format!("`{}`", self.contract.lifelines[it].name),
        }
    }
}
