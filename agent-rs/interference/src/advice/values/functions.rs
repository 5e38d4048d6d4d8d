//! The operations whose results can be worked out, as the JVM and the JDK define them.

use pickglass_classfile::ArithmeticOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// Any that a sum cannot express.
    Arithmetic(ArithmeticOp),
    /// To the result's type.
    Convert,
    /// With the result where an operand is NaN.
    Compare(i8),
    Unbox,
    /// Of a list.
    Size,
    /// `String.valueOf` of a primitive with this descriptor, or of a string that may be null.
    Spell(char),
    /// A method of `String` or `Math`.
    Named(&'static str),
}

/// A value that needs no object to stand for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Int(i64),
    Real(f64),
    Text(String),
}

const NAMED: [&str; 18] = [
    "abs",
    "min",
    "max",
    "length",
    "isEmpty",
    "isBlank",
    "toUpperCase",
    "toLowerCase",
    "trim",
    "strip",
    "replace",
    "contains",
    "startsWith",
    "endsWith",
    "equalsIgnoreCase",
    "substring",
    "repeat",
    "indexOf",
];

/// How long a string that is worked out may be.
const MAX_LENGTH: usize = 10_000;

/// Truncates to an integer type.
pub fn wrap(value: i64, of: &str) -> i64 {
    match of {
        "J" => value,
        "B" => (value as i8).into(),
        "C" => (value as u16).into(),
        "S" => (value as i16).into(),
        _ => (value as i32).into(),
    }
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        NAMED.into_iter().find(|it| *it == name).map(Self::Named)
    }

    /// Whether integer operands may be regrouped and reordered.
    pub fn is_symmetric(self) -> bool {
        use ArithmeticOp::{And, Multiply, Or, Xor};
        matches!(
            self,
            Self::Arithmetic(Multiply | And | Or | Xor) | Self::Named("min" | "max")
        )
    }

    /// `None` where the JVM would throw, or where Rust's answer may not be Java's.
    pub fn evaluate(self, operands: &[Scalar], of: &str) -> Option<Scalar> {
        use Scalar::{Int, Real, Text};
        let result = match (self, operands) {
            (_, [first, second, rest @ ..]) if !rest.is_empty() && self.is_symmetric() => {
                let head = self.evaluate(&[first.clone(), second.clone()], of)?;
                self.evaluate(&[&[head], rest].concat(), of)?
            }
            (Self::Arithmetic(op), [Int(a), Int(b)]) => Int(integer(op, *a, *b, of == "J")?),
            (Self::Arithmetic(ArithmeticOp::Negate), [Real(a)]) => Real(-a),
            (Self::Arithmetic(op), [Real(a), Real(b)]) => Real(match op {
                ArithmeticOp::Add => a + b,
                ArithmeticOp::Subtract => a - b,
                ArithmeticOp::Multiply => a * b,
                ArithmeticOp::Divide => a / b,
                _ => a % b,
            }),
            (Self::Convert, [Int(a)]) if of == "F" => Real((*a as f32).into()),
            (Self::Convert, [Int(a)]) if of == "D" => Real(*a as f64),
            (Self::Convert, [Real(a)]) if of == "J" => Int(*a as i64),
            (Self::Convert, [Real(a)]) if !matches!(of, "F" | "D") => Int((*a as i32).into()),
            (Self::Convert | Self::Unbox, [same]) => same.clone(),
            (Self::Compare(_), [Int(a), Int(b)]) => Int(a.cmp(b) as i64),
            (Self::Compare(nan), [Real(a), Real(b)]) => {
                Int(a.partial_cmp(b).map_or(nan.into(), |it| it as i64))
            }
            (Self::Spell('Z'), [Int(a)]) => Text((*a != 0).to_string()),
            (Self::Spell('C'), [Int(a)]) => Text(char::from_u32(*a as u32)?.to_string()),
            (Self::Spell(_), [Int(a)]) => Text(a.to_string()),
            (Self::Spell(kind), [Real(a)]) if *a == 0.0 || (1e-3..1e7).contains(&a.abs()) => {
                Text(if kind == 'F' {
                    format!("{:?}", *a as f32)
                } else {
                    format!("{a:?}")
                })
            }
            (Self::Spell(_), [text @ Text(_)]) => text.clone(),
            (Self::Named("abs"), [Int(a)]) => Int(a.wrapping_abs()),
            (Self::Named("abs"), [Real(a)]) => Real(a.abs()),
            (Self::Named("min"), [Int(a), Int(b)]) => Int(*a.min(b)),
            (Self::Named("max"), [Int(a), Int(b)]) => Int(*a.max(b)),
            (Self::Named(name), [Text(text), rest @ ..]) if text.is_ascii() => {
                string(name, text, rest)?
            }
            _ => return None,
        };
        match result {
            Int(value) => Some(Int(wrap(value, of))),
            Real(value) if of == "F" => Some(Real((value as f32).into())),
            Text(text) if text.len() > MAX_LENGTH => None,
            other => Some(other),
        }
    }
}

fn integer(op: ArithmeticOp, a: i64, b: i64, is_long: bool) -> Option<i64> {
    let shift = b & if is_long { 63 } else { 31 };
    Some(match op {
        ArithmeticOp::Multiply => a.wrapping_mul(b),
        ArithmeticOp::Divide if b != 0 => a.wrapping_div(b),
        ArithmeticOp::Remainder if b != 0 => a.wrapping_rem(b),
        ArithmeticOp::ShiftLeft => a << shift,
        ArithmeticOp::ShiftRight => a >> shift,
        ArithmeticOp::UnsignedShiftRight if is_long => (a as u64 >> shift) as i64,
        ArithmeticOp::UnsignedShiftRight => (a as u32 >> shift).into(),
        ArithmeticOp::And => a & b,
        ArithmeticOp::Or => a | b,
        ArithmeticOp::Xor => a ^ b,
        _ => return None,
    })
}

fn string(name: &str, text: &str, operands: &[Scalar]) -> Option<Scalar> {
    use Scalar::{Int, Text};
    let truth = |value: bool| Int(value.into());
    let index = |it: &i64| usize::try_from(*it).ok().filter(|it| *it <= MAX_LENGTH);
    let is_space = |it: char| matches!(it, '\t'..='\r' | '\x1c'..=' ');
    Some(match (name, operands) {
        ("length", []) => Int(text.len() as i64),
        ("isEmpty", []) => truth(text.is_empty()),
        ("isBlank", []) => truth(text.chars().all(is_space)),
        ("toUpperCase", []) => Text(text.to_ascii_uppercase()),
        ("toLowerCase", []) => Text(text.to_ascii_lowercase()),
        ("trim", []) => Text(text.trim_matches(|it| it <= ' ').to_owned()),
        ("strip", []) => Text(text.trim_matches(is_space).to_owned()),
        ("replace", [Text(old), Text(new)]) => Text(text.replace(old, new)),
        ("replace", [Int(old), Int(new)]) => {
            let [old, new] = [old, new].map(|it| char::from_u32(*it as u32));
            Text(text.replace(old?, &new?.to_string()))
        }
        ("contains", [Text(part)]) => truth(text.contains(part)),
        ("startsWith", [Text(part)]) => truth(text.starts_with(part)),
        ("endsWith", [Text(part)]) => truth(text.ends_with(part)),
        ("equalsIgnoreCase", [Text(other)]) if other.is_ascii() => {
            truth(text.eq_ignore_ascii_case(other))
        }
        ("indexOf", [Text(part)]) => Int(text.find(part).map_or(-1, |it| it as i64)),
        ("substring", [Int(start)]) => Text(text.get(index(start)?..)?.to_owned()),
        ("substring", [Int(start), Int(end)]) => {
            Text(text.get(index(start)?..index(end)?)?.to_owned())
        }
        ("repeat", [Int(count)]) => Text(text.repeat(index(count)?)),
        _ => return None,
    })
}
