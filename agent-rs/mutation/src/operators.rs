//! The operators, by group.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Pointcut,
    Declare,
    Advice,
    /// What PIT does by default, under PIT's names.
    Java,
    /// The method-level operators of table III in Wedyan and Ghosh's paper on def-use coverage.
    JavaExtended,
}

impl Group {
    pub const ALL: [Self; 5] = [
        Self::Pointcut,
        Self::Declare,
        Self::Advice,
        Self::Java,
        Self::JavaExtended,
    ];

    pub fn name(self) -> &'static str {
        ["pointcut", "declare", "advice", "java", "java-extended"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[rustfmt::skip]
pub enum Operator {
    Pwsr, Pwiw, Pwar, Pssr, Pswr, Psdr, Popl, Poac, Poec, Pctt, Pcce, Pcgs, Pccr, Pclo, Pccc,
    Dapc, Dapo, Dssr, Dewc, Daic,
    Abar, Apsr, Aper, Ajsc, Abha, Abpr,
    ConditionalsBoundary, NegateConditionals,
    RemoveConditionalsEqualElse, RemoveConditionalsOrderElse,
    Increments, InvertNegs, Math, VoidMethodCalls,
    EmptyReturns, FalseReturns, TrueReturns, NullReturns, PrimitiveReturns,
    Aois, Aoiu, Loi, Asrs, Ror, Coi, Aorb,
}

/// In the order of the enum, each with its name and the fault types that it models. Those are
/// from table 4.4 of Ferrari's thesis, read with the definitions of the types.
#[rustfmt::skip]
const OPERATORS: [(Operator, Group, &str, &[&str]); 46] = [
    (Operator::Pwsr, Group::Pointcut, "PWSR", &["F1.1"]),
    (Operator::Pwiw, Group::Pointcut, "PWIW", &["F1.1"]),
    (Operator::Pwar, Group::Pointcut, "PWAR", &["F1.1"]),
    (Operator::Pssr, Group::Pointcut, "PSSR", &["F1.2"]),
    (Operator::Pswr, Group::Pointcut, "PSWR", &["F1.2"]),
    (Operator::Psdr, Group::Pointcut, "PSDR", &["F1.2"]),
    (Operator::Popl, Group::Pointcut, "POPL", &["F1.1", "F1.2"]),
    (Operator::Poac, Group::Pointcut, "POAC", &["F1.1", "F1.2", "F1.3", "F1.4"]),
    (Operator::Poec, Group::Pointcut, "POEC", &["F1.1", "F1.2", "F1.3", "F1.4", "F1.7"]),
    (Operator::Pctt, Group::Pointcut, "PCTT", &["F1.1", "F1.2", "F1.3", "F1.4", "F1.5"]),
    (Operator::Pcce, Group::Pointcut, "PCCE", &["F1.5"]),
    (Operator::Pcgs, Group::Pointcut, "PCGS", &["F1.4", "F1.5"]),
    (Operator::Pccr, Group::Pointcut, "PCCR", &["F1.1", "F1.2", "F1.3", "F1.4", "F1.6", "F3.4"]),
    (Operator::Pclo, Group::Pointcut, "PCLO", &["F1.1", "F1.2", "F1.3", "F1.4", "F1.6"]),
    (Operator::Pccc, Group::Pointcut, "PCCC", &["F1.1", "F1.2", "F1.8"]),
    (Operator::Dapc, Group::Declare, "DAPC", &["F2.7"]),
    (Operator::Dapo, Group::Declare, "DAPO", &["F2.7"]),
    (Operator::Dssr, Group::Declare, "DSSR", &["F2.6"]),
    (Operator::Dewc, Group::Declare, "DEWC", &["F2.9"]),
    (Operator::Daic, Group::Declare, "DAIC", &["F2.8"]),
    (Operator::Abar, Group::Advice, "ABAR", &["F3.1"]),
    (Operator::Apsr, Group::Advice, "APSR", &["F3.2", "F3.3"]),
    (Operator::Aper, Group::Advice, "APER", &["F3.2", "F3.3"]),
    (Operator::Ajsc, Group::Advice, "AJSC", &["F3.5"]),
    (Operator::Abha, Group::Advice, "ABHA", &["F3.3"]),
    (Operator::Abpr, Group::Advice, "ABPR", &["F3.6"]),
    (Operator::ConditionalsBoundary, Group::Java, "CONDITIONALS_BOUNDARY", &[]),
    (Operator::NegateConditionals, Group::Java, "NEGATE_CONDITIONALS", &[]),
    (Operator::RemoveConditionalsEqualElse, Group::Java, "REMOVE_CONDITIONALS_EQUAL_ELSE", &[]),
    (Operator::RemoveConditionalsOrderElse, Group::Java, "REMOVE_CONDITIONALS_ORDER_ELSE", &[]),
    (Operator::Increments, Group::Java, "INCREMENTS", &[]),
    (Operator::InvertNegs, Group::Java, "INVERT_NEGS", &[]),
    (Operator::Math, Group::Java, "MATH", &[]),
    (Operator::VoidMethodCalls, Group::Java, "VOID_METHOD_CALLS", &[]),
    (Operator::EmptyReturns, Group::Java, "EMPTY_RETURNS", &[]),
    (Operator::FalseReturns, Group::Java, "FALSE_RETURNS", &[]),
    (Operator::TrueReturns, Group::Java, "TRUE_RETURNS", &[]),
    (Operator::NullReturns, Group::Java, "NULL_RETURNS", &[]),
    (Operator::PrimitiveReturns, Group::Java, "PRIMITIVE_RETURNS", &[]),
    (Operator::Aois, Group::JavaExtended, "AOIS", &[]),
    (Operator::Aoiu, Group::JavaExtended, "AOIU", &[]),
    (Operator::Loi, Group::JavaExtended, "LOI", &[]),
    (Operator::Asrs, Group::JavaExtended, "ASRS", &[]),
    (Operator::Ror, Group::JavaExtended, "ROR", &[]),
    (Operator::Coi, Group::JavaExtended, "COI", &[]),
    (Operator::Aorb, Group::JavaExtended, "AORB", &[]),
];

impl Operator {
    pub fn all() -> impl Iterator<Item = Self> {
        OPERATORS.iter().map(|row| row.0)
    }

    pub fn group(self) -> Group {
        OPERATORS[self as usize].1
    }

    pub fn name(self) -> &'static str {
        OPERATORS[self as usize].2
    }

    pub fn fault_types(self) -> &'static [&'static str] {
        OPERATORS[self as usize].3
    }
}
