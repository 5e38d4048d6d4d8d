//! Turns a diagram's statements into a [`Contract`].

mod activations;
mod fragments;
mod lifelines;
mod messages;

use crate::contract::{Action, Contract, End, Goal, NamedPolicy, Piece, Row, RowKind, Step};
use crate::fault::{Fault, Result};
use crate::java::Java;
use crate::limits::{MAX_SCOPES, MAX_STEPS};
use crate::notation::{Diagram, Note, Statement};
use activations::Activation;

struct Builder<'a> {
    statements: &'a [(u32, Statement)],
    /// The next statement to read.
    next: usize,
    line: u32,
    contract: Contract,
    /// The calls that run at this point of the diagram, outermost first.
    running: Vec<Activation>,
    /// How many of them the innermost loop began with. It cannot end those.
    floor: usize,
    policy: Option<String>,
    nesting: usize,
    scopes: usize,
    activates_all: bool,
    /// The lifelines that a `create` has announced.
    announced: Vec<usize>,
    /// The lifelines that have been bound or called.
    met: Vec<usize>,
}

pub fn build(diagram: &Diagram) -> Result<Contract> {
    let statements = &diagram.statements;
    if statements.len() > MAX_STEPS {
        return Err(too_long(diagram.line));
    }
    let mut builder = Builder {
        statements,
        next: 0,
        line: diagram.line,
        contract: lifelines::header(diagram)?,
        running: Vec::new(),
        floor: 0,
        policy: None,
        nesting: 0,
        scopes: 0,
        activates_all: false,
        announced: Vec::new(),
        met: Vec::new(),
    };
    builder.operand()?;
    if let Some((line, statement)) = statements.get(builder.next) {
        let title = match statement {
            Statement::End => "this `end` closes no fragment",
            _ => "this `else` is in no `alt`",
        };
        return Err(Fault::new(*line, title));
    }
    builder.close_to(0)?;
    builder.add(Action::End);
    let contract = builder.contract;
    if contract.steps.len() > MAX_STEPS {
        return Err(too_long(diagram.line));
    }
    contract.java().try_for_each(Java::check_brackets)?;
    if contract.calls().next().is_none() && contract.refs().next().is_none() {
        return Err(Fault::new(
            contract.line,
            format!("`{}` has no message", contract.name),
        ));
    }
    Ok(contract)
}

fn too_long(line: u32) -> Fault {
    let title = format!("this diagram is past the limit of {MAX_STEPS} steps");
    Fault::new(line, title).with_help("split it with `ref`")
}

impl Builder<'_> {
    /// Reads up to the next `else` or `end` of this level. Variables and policies end there.
    fn operand(&mut self) -> Result<()> {
        let (policy, scopes) = (self.policy.clone(), self.scopes);
        while let Some((line, statement)) = self.statements.get(self.next) {
            if matches!(statement, Statement::Else(_) | Statement::End) {
                break;
            }
            self.line = *line;
            self.next += 1;
            self.statement(statement)?;
        }
        for _ in scopes..self.scopes {
            self.piece(Piece::EndOfScope);
        }
        (self.policy, self.scopes) = (policy, scopes);
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Participant(declared) => {
                let lifeline = self.lifeline(&declared.name)?;
                if self.nesting > 0 && lifeline >= self.contract.parameters {
                    self.add(Action::Unbind(lifeline));
                }
            }
            Statement::Create(declared) => self.announced.push(self.lifeline(&declared.name)?),
            Statement::Arrow(arrow) => self.arrow(arrow)?,
            Statement::Return(label) => self.return_latest(label)?,
            Statement::Activate(name) => self.activate(self.lifeline(name)?),
            Statement::Deactivate(name) => self.deactivate(self.find(name))?,
            Statement::AutoActivate(is_on) => self.activates_all = *is_on,
            Statement::Note(note) => self.note(note)?,
            Statement::Ref { over, label } => self.reference(over, label)?,
            Statement::Open(fragment, label) => self.fragment(*fragment, label)?,
            Statement::Title(_) | Statement::Else(_) | Statement::End => {}
        }
        Ok(())
    }

    fn note(&mut self, note: &Note) -> Result<()> {
        let line = self.line;
        match note {
            Note::Variables { over, java } => {
                self.scopes += 1;
                if self.scopes > MAX_SCOPES {
                    let title = format!("more than {MAX_SCOPES} notes of variables are in scope");
                    return Err(Fault::new(line, title).with_help("declare several in one note"));
                }
                self.run(
                    over,
                    &format!("var {}", java.text.trim()),
                    Piece::Variables(java.clone()),
                )?;
            }
            Note::Block { over, java } => {
                self.run(over, java.text.trim(), Piece::Block(java.clone()))?
            }
            Note::Imports(imports) => self.contract.imports.extend_from_slice(imports),
            Note::Goal { name, values } => {
                let (name, values) = (name.clone(), values.clone());
                self.contract.goals.push(Goal { line, name, values });
            }
            Note::Policy { name, policy } => {
                let (name, policy) = (name.clone(), *policy);
                self.contract
                    .policies
                    .push(NamedPolicy { line, name, policy });
            }
            Note::Use(name) => {
                self.policy = Some(name.clone());
                // So that an unknown name is met first on this line.
                self.add(Action::Jump(self.contract.steps.len() + 1));
            }
        }
        Ok(())
    }

    fn run(&mut self, over: &Option<String>, shown: &str, piece: Piece) -> Result<()> {
        let beside = over.as_ref().and_then(|name| self.find(name));
        let beside = beside.or(self.running.last().map(|it| it.receiver));
        let beside = beside.map_or(End::Outside, End::Lifeline);
        self.draw(RowKind::Note, beside, beside, shown);
        self.close_if_empty()?;
        let piece = self.piece(piece);
        self.add(Action::Run(piece));
        Ok(())
    }

    fn add(&mut self, action: Action) -> usize {
        let (line, policy) = (self.line, self.policy.clone());
        self.contract.steps.push(Step {
            line,
            policy,
            action,
        });
        self.contract.steps.len() - 1
    }

    fn piece(&mut self, piece: Piece) -> usize {
        self.contract.pieces.push(piece);
        self.contract.pieces.len() - 1
    }

    fn java(&self, text: &str) -> Java {
        Java::new(self.line, text)
    }

    fn draw(&mut self, kind: RowKind, from: End, to: End, label: &str) {
        let (line, label) = (self.line, label.to_owned());
        self.contract.rows.push(Row {
            line,
            kind,
            from,
            to,
            label,
        });
    }
}
