//! Normal forms for arithmetic. Integers wrap, so they form a ring, and sums may be reordered freely.
//! That is what lets two advices add to one counter in either order.

use std::collections::BTreeMap;

use pickglass_classfile::ArithmeticOp;

use super::functions::wrap;
use super::{Function, Node, Scalar, Term, Terms};

fn width(is_long: bool) -> &'static str {
    if is_long { "J" } else { "I" }
}

impl Terms {
    pub fn int(&mut self, value: i64) -> Term {
        self.sum(false, value, &[])
    }

    pub fn is_long(&self, term: Term) -> bool {
        &*self.descriptor(term) == "J"
    }

    /// An integer as a constant and parts with their factors.
    pub fn linear(&self, term: Term) -> (i64, Vec<(Term, i64)>) {
        match &self[term] {
            Node::Sum {
                constant, parts, ..
            } => (*constant, parts.clone()),
            Node::Ordinal(_, value) => (*value, Vec::new()),
            _ => (0, vec![(term, 1)]),
        }
    }

    pub fn constant(&self, term: Term) -> Option<i64> {
        match &self[term] {
            Node::Sum {
                constant, parts, ..
            } if parts.is_empty() => Some(*constant),
            Node::Ordinal(_, value) => Some(*value),
            _ => None,
        }
    }

    pub fn sum(&mut self, is_long: bool, mut constant: i64, terms: &[(Term, i64)]) -> Term {
        let mut factors = BTreeMap::<Term, i64>::new();
        for &(term, factor) in terms {
            let (offset, parts) = self.linear(term);
            constant = constant.wrapping_add(offset.wrapping_mul(factor));
            for (part, own) in parts {
                let total = factors.entry(part).or_default();
                *total = wrap(total.wrapping_add(own.wrapping_mul(factor)), width(is_long));
            }
        }
        let parts = Vec::from_iter(factors.into_iter().filter(|it| it.1 != 0));
        match (wrap(constant, width(is_long)), &parts[..]) {
            (0, [(only, 1)]) => *only,
            (constant, _) => self.add(Node::Sum {
                is_long,
                constant,
                parts,
            }),
        }
    }

    pub fn scalar(&self, term: Term) -> Option<Scalar> {
        match &self[term] {
            Node::Real { bits, .. } => Some(Scalar::Real(f64::from_bits(*bits))),
            Node::Text(text) => Some(Scalar::Text(text.to_string())),
            _ => self.constant(term).map(Scalar::Int),
        }
    }

    pub fn of_scalar(&mut self, value: Scalar, of: &str) -> Term {
        match value {
            Scalar::Int(value) => self.sum(of == "J", value, &[]),
            Scalar::Text(text) => self.text(&text),
            Scalar::Real(value) => self.add(Node::Real {
                is_double: of == "D",
                bits: value.to_bits(),
            }),
        }
    }

    /// What a field of this type holds at first.
    pub fn zero(&mut self, of: &str) -> Term {
        match of {
            "F" | "D" => self.of_scalar(Scalar::Real(0.0), of),
            _ if of.len() == 1 => self.of_scalar(Scalar::Int(0), of),
            _ => Term::NULL,
        }
    }

    pub fn convert(&mut self, value: Term, to: &str) -> Term {
        self.apply(Function::Convert, vec![value], to)
    }

    pub fn apply(&mut self, function: Function, operands: Vec<Term>, of: &str) -> Term {
        use ArithmeticOp::{Add, Negate, ShiftLeft, Subtract};
        let (is_long, is_integer) = (of == "J", matches!(of, "I" | "J"));
        match (function, &operands[..]) {
            (Function::Arithmetic(Add), &[a, b]) if is_integer => {
                self.sum(is_long, 0, &[(a, 1), (b, 1)])
            }
            (Function::Arithmetic(Subtract), &[a, b]) if is_integer => {
                self.sum(is_long, 0, &[(a, 1), (b, -1)])
            }
            (Function::Arithmetic(Negate), &[a]) if is_integer => self.sum(is_long, 0, &[(a, -1)]),
            (Function::Arithmetic(ShiftLeft), &[a, b]) if self.constant(b).is_some() => {
                let shift = self.constant(b).unwrap_or(0) & if is_long { 63 } else { 31 };
                self.sum(is_long, 0, &[(a, 1 << shift)])
            }
            _ if is_integer && function.is_symmetric() => self.gather(function, operands, of),
            (Function::Convert, &[a]) if self.fits(a, of) => a,
            (Function::Unbox, &[a]) => match self[a] {
                Node::Boxed(_, value) => self.convert(value, of),
                _ => self.work_out(function, operands, of),
            },
            (Function::Spell(_), &[Term::NULL]) => self.text("null"),
            (Function::Spell(_), &[a]) if matches!(self[a], Node::Join(_) | Node::Shown { .. }) => {
                a
            }
            _ => self.work_out(function, operands, of),
        }
    }

    fn fits(&self, term: Term, of: &str) -> bool {
        let own = self.descriptor(term);
        &*own == of || matches!((&*own, of), ("Z" | "B" | "C" | "S", "I") | ("I", "Z"))
    }

    fn work_out(&mut self, function: Function, operands: Vec<Term>, of: &str) -> Term {
        let known: Option<Vec<_>> = operands.iter().map(|it| self.scalar(*it)).collect();
        match known.and_then(|it| function.evaluate(&it, of)) {
            Some(value) => self.of_scalar(value, of),
            None => self.add(Node::Apply {
                function,
                operands,
                of: of.into(),
            }),
        }
    }

    /// Flattens and sorts the operands of a symmetric function, and merges its constants.
    fn gather(&mut self, function: Function, mut waiting: Vec<Term>, of: &str) -> Term {
        let is_product = function == Function::Arithmetic(ArithmeticOp::Multiply);
        let (mut operands, mut constants) = (Vec::new(), Vec::new());
        while let Some(term) = waiting.pop() {
            match (&self[term], self.constant(term)) {
                (_, Some(value)) => constants.push(Scalar::Int(value)),
                (
                    Node::Apply {
                        function: own,
                        operands,
                        ..
                    },
                    _,
                ) if *own == function => waiting.extend(operands),
                (
                    Node::Sum {
                        constant: 0, parts, ..
                    },
                    _,
                ) if is_product && parts.len() == 1 => {
                    constants.push(Scalar::Int(parts[0].1));
                    waiting.push(parts[0].0);
                }
                _ => operands.push(term),
            }
        }
        let merge = |a, b| {
            function
                .evaluate(&[a, b], of)
                .expect("integers have these functions")
        };
        let constant = constants.into_iter().reduce(merge);
        let factor = match constant {
            Some(Scalar::Int(factor)) if is_product && !operands.is_empty() => factor,
            _ => {
                operands.extend(constant.map(|it| self.of_scalar(it, of)));
                1
            }
        };
        operands.sort_unstable();
        let term = match operands[..] {
            [only] => only,
            _ => self.add(Node::Apply {
                function,
                operands,
                of: of.into(),
            }),
        };
        self.sum(of == "J", 0, &[(term, factor)])
    }
}
