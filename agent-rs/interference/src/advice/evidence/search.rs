//! Looks for values that meet some goals, by changing one unknown of an unmet goal at a time.

use super::model::{Goal, Model, Value};
use crate::advice::values::{
    Function, Node, Question, STRING, Scalar, Term, Terms, Types, box_of, class_of,
};

const ROUNDS: usize = 60;

pub(super) fn solve<'a>(
    goals: &[Goal],
    terms: &'a Terms,
    types: &'a Types<'a>,
) -> Option<Model<'a>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut model = Model::new(terms, types);
    let mentioned = terms.within(goals.iter().flat_map(|goal| match goal {
        Goal::Answer(question, _) => question.terms(),
        Goal::Differ(sides) => sides.concat(),
    }));
    let mentioned = Vec::from_iter(mentioned);
    for round in 0..ROUNDS {
        model.forget();
        let unmet = Vec::from_iter(goals.iter().filter(|it| !model.meets(it)));
        let Some(goal) = random.choice(unmet) else {
            return Some(model);
        };
        model.forget();
        model.meets(goal);
        let index = random.choice(model.read.clone())?;
        let mut options = candidates(&mut model, index, goals, &mentioned, types);
        // At first the plainest value that does best. Later any that meets this goal, to get out of a dead end.
        let wanders = round > ROUNDS / 4 && random.bool();
        if round > ROUNDS / 4 {
            random.shuffle(&mut options);
        }
        let best = options.into_iter().min_by_key(|option| {
            model.choices[index].value = option.clone();
            model.forget();
            (
                wanders && !model.meets(goal),
                goals.iter().filter(|it| !model.meets(it)).count(),
            )
        });
        model.choices[index].value = best?;
    }
    None
}

fn candidates(
    model: &mut Model,
    index: usize,
    goals: &[Goal],
    mentioned: &[Term],
    types: &Types,
) -> Vec<Value> {
    let (terms, term, current) = (
        model.terms,
        model.choices[index].term,
        model.choices[index].value.clone(),
    );
    let of = terms.descriptor(term);
    let is_size = matches!(
        &terms[term],
        Node::Apply {
            function: Function::Size,
            ..
        }
    );
    let mut found = vec![current.clone()];
    match current {
        Value::Scalar(Scalar::Int(own)) | Value::Boxed(_, Scalar::Int(own)) => {
            let kind = match current {
                Value::Boxed(kind, _) => kind.to_string(),
                _ => of.to_string(),
            };
            let all = integers(model, own, goals, mentioned).into_iter();
            let all =
                all.filter(|it| (kind != "Z" || (0..2).contains(it)) && (!is_size || *it >= 0));
            let all = all.filter_map(|it| Function::Convert.evaluate(&[Scalar::Int(it)], &kind));
            found.extend(all.map(|it| retyped(&current, it)));
        }
        Value::Scalar(Scalar::Real(_)) | Value::Boxed(_, Scalar::Real(_)) => {
            let constants = mentioned.iter().filter_map(|it| match terms.scalar(*it)? {
                Scalar::Real(value) => Some([value, value + 1.0, value - 1.0]),
                _ => None,
            });
            let all = [0.0, 1.0, 0.5, -1.0, 100.0]
                .into_iter()
                .chain(constants.flatten());
            found.extend(all.map(|it| retyped(&current, Scalar::Real(it))));
        }
        _ => {}
    }
    if of.len() == 1 {
        return found;
    }
    let declared = class_of(&of);
    let can_be = |class: &str| !types.are_disjoint(class, declared);
    if can_be(class_of(STRING)) && declared != "java/lang/Throwable" {
        let constants = mentioned.iter().filter_map(|it| match &terms[*it] {
            Node::Text(text) => Some([text.to_string(), text.to_uppercase(), text.to_lowercase()]),
            _ => None,
        });
        let all = [" Ab ", "", "a longer text than most limits allow"]
            .map(str::to_owned)
            .into_iter()
            .chain(constants.flatten());
        found.extend(all.map(|it| Value::Scalar(Scalar::Text(it))));
    }
    let mut classes = vec![
        declared.into(),
        "java/lang/Error".into(),
        "java/lang/Exception".into(),
    ];
    for goal in goals {
        match goal {
            Goal::Answer(Question::Instance(_, class), _) => classes.push(class.clone()),
            Goal::Answer(Question::Same(one, other), _) => {
                found.extend([one, other].iter().filter_map(|it| model.value(**it)))
            }
            _ => {}
        }
    }
    let program = types.program;
    let is_enum = program
        .class_named(declared)
        .is_some_and(|it| program[it].file.access().is_enum());
    let fits = |it: &&std::rc::Rc<str>| {
        types.is_subtype(it, declared) != Some(false)
            && crate::advice::values::unboxed(it).is_none()
            && &***it != class_of(STRING)
    };
    found.extend(
        classes
            .iter()
            .filter(fits)
            .filter(|_| !is_enum)
            .map(|class| Value::Object {
                identity: term,
                class: class.clone(),
            }),
    );
    let boxes = "IJZD"
        .chars()
        .filter(|it| can_be(box_of(*it)) && declared != "java/lang/Throwable");
    found.extend(boxes.map(|it| {
        Value::Boxed(
            it,
            if it == 'D' {
                Scalar::Real(1.0)
            } else {
                Scalar::Int(1)
            },
        )
    }));
    found.extend((!types.is_never_null(term, terms)).then_some(Value::Null));
    found
}

/// Small ones, the constants, and those that would just close or open the gap of each comparison.
fn integers(model: &mut Model, own: i64, goals: &[Goal], mentioned: &[Term]) -> Vec<i64> {
    let mut centres = vec![own];
    centres.extend(mentioned.iter().filter_map(|it| model.terms.constant(*it)));
    for goal in goals {
        if let Goal::Answer(Question::Less(a, b) | Question::Equal(a, b), _) = goal
            && let (Some(Scalar::Int(a)), Some(Scalar::Int(b))) =
                (model.scalar(*a), model.scalar(*b))
        {
            let gap = a.wrapping_sub(b);
            centres.extend(
                [1, -1, 2, -2, 3, -3].map(|factor| own.wrapping_add(gap.wrapping_div(factor))),
            );
        }
    }
    let near = centres
        .into_iter()
        .flat_map(|it| [it, it.wrapping_add(1), it.wrapping_sub(1)]);
    let mut all = Vec::from_iter(near.chain([0, 1, 2, 3, 7, 100, -1, -100]));
    all.sort_unstable_by_key(|it| (*it < 0, it.unsigned_abs()));
    all.dedup();
    all
}

fn retyped(like: &Value, scalar: Scalar) -> Value {
    match like {
        Value::Boxed(kind, _) => Value::Boxed(*kind, scalar),
        _ => Value::Scalar(scalar),
    }
}
