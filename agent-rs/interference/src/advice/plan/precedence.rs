//! Which orders AspectJ and Spring allow, and which the project has declared.

use pickglass_aspectj::TypePattern;
use pickglass_classfile::{Constant, Instruction, Literal};
use pickglass_program::{AdviceKind, ClassIndex, MethodId, Program};

use super::summaries::Spelled;
use crate::Numbering;
use crate::advice::{Applied, Attachment};
use crate::explore::{Orders, Precedence};

const CODE_STYLE: &str = "org/aspectj/internal/lang/annotation/ajcDeclarePrecedence";

/// Spring's `Ordered.LOWEST_PRECEDENCE`, which is the order of whatever has none.
const LOWEST: i64 = i32::MAX as i64;

/// How the class of each of Spring's interceptors ends, the annotation that sets its order, and the default.
const ENABLERS: [(&str, &str, i64); 3] = [
    (
        "/TransactionInterceptor",
        "EnableTransactionManagement",
        LOWEST,
    ),
    ("/CacheInterceptor", "EnableCaching", LOWEST),
    (
        "/AnnotationAwareRetryOperationsInterceptor",
        "EnableRetry",
        LOWEST - 1,
    ),
];

pub struct Declarations<'p> {
    program: &'p Program<'p>,
    /// The type patterns of each `declare precedence`.
    lists: Vec<Vec<String>>,
    /// Those of every class.
    annotations: Vec<Spelled>,
}

impl<'p> Declarations<'p> {
    pub fn of(program: &'p Program<'p>, elsewhere: &[String]) -> Self {
        let classes = program
            .classes()
            .map(|it| program[it].file.annotation_contents());
        let annotations = Vec::from_iter(classes.flatten().flatten().map(Spelled));
        let aspects = program.classes().filter(|&it| program[it].is_aspect);
        let methods = aspects.flat_map(|it| program[it].methods());
        let code_style =
            methods.filter_map(|it| program[it].info.annotation_text(CODE_STYLE, "value").ok()?);
        let annotated = annotations.iter().filter(|it| it.is("DeclarePrecedence"));
        let texts = (code_style.map(|it| it.trim_start_matches('(').trim_end_matches(')')))
            .chain(annotated.filter_map(|it| it.0.split('"').nth(1)))
            .chain(elsewhere.iter().map(String::as_str));
        let lists = texts.map(|it| it.split(',').map(|it| it.trim().to_owned()).collect());
        Self {
            program,
            lists: lists.collect(),
            annotations,
        }
    }

    pub fn precedence(&self, advice: &[Applied]) -> Precedence {
        let depths = Vec::from_iter(advice.iter().filter_map(|it| match it.attachment {
            Attachment::Proxied { depth, .. } => Some(depth),
            Attachment::Woven(_) => None,
        }));
        let require = |orders: &mut Orders, precedes: &dyn Fn(usize, usize) -> bool| {
            let pairs =
                (0..advice.len()).flat_map(|one| (0..advice.len()).map(move |other| (one, other)));
            for (one, other) in pairs.filter(|it| it.0 != it.1 && precedes(it.0, it.1)) {
                orders.require(one, other);
            }
        };
        let mut language = Orders::of_groups(&Vec::from_iter(advice.iter().map(|it| &it.aspect)));
        let mut declared = language.clone();
        let mut is_same_aspects = |precedes: &dyn Fn(&Applied, &Applied) -> bool| {
            require(&mut language, &|one, other| {
                advice[one].aspect == advice[other].aspect && precedes(&advice[one], &advice[other])
            });
            declared = language.clone();
        };
        if depths.is_empty() {
            is_same_aspects(&|one, other| self.stands_above(one, other));
            let ranks =
                Vec::from_iter(self.lists.iter().map(|list| {
                    Vec::from_iter(advice.iter().map(|it| self.rank(list, &it.aspect)))
                }));
            require(&mut declared, &|one, other| {
                ranks
                    .iter()
                    .any(|it| it[one].zip(it[other]).is_some_and(|(a, b)| a < b))
            });
            require(&mut declared, &|one, other| {
                self.extends(&advice[one], &advice[other])
            });
            return Precedence { language, declared };
        }
        is_same_aspects(&|one, other| spring_rank(one.kind) < spring_rank(other.kind));
        // Everything else runs on the thread that `@Async` hands the call to.
        for orders in [&mut language, &mut declared] {
            require(orders, &|one, other| {
                advice[one].name == "@Async" && depths[one] < depths[other]
            });
        }
        let orders = Vec::from_iter(advice.iter().map(|it| self.order(it)));
        require(&mut declared, &|one, other| {
            let differ = orders[one].is_none() || orders[one] != orders[other];
            differ && advice[one].aspect != advice[other].aspect && depths[one] < depths[other]
        });
        Precedence {
            language: language.keeping_groups(),
            declared: declared.keeping_groups(),
        }
    }

    /// Within an aspect, the later of two advices wins if either is after advice, and else the earlier.
    fn stands_above(&self, one: &Applied, other: &Applied) -> bool {
        let Some((first, second)) = one.method.zip(other.method) else {
            return false;
        };
        let program = self.program;
        let is_after = |it: &Applied| !matches!(it.kind, AdviceKind::Before | AdviceKind::Around);
        let place = |it: MethodId| (program.first_line(it), it);
        match program[first].class == program[second].class {
            true => (place(first) < place(second)) != (is_after(one) || is_after(other)),
            false => self.extends(one, other),
        }
    }

    /// Whether one is declared in a sub-aspect of the aspect that declares the other.
    fn extends(&self, one: &Applied, other: &Applied) -> bool {
        let [one, other] = [one, other].map(|it| it.method.map(|it| self.program[it].class));
        one.zip(other)
            .is_some_and(|(one, other)| self.program.lineage(one)[1..].contains(&other))
    }

    /// A lone `*` stands for the aspects that no other pattern takes.
    fn rank(&self, list: &[String], aspect: &str) -> Option<usize> {
        let class = self.program.class_named(aspect)?;
        let named = list
            .iter()
            .position(|it| it != "*" && self.matches(it, class));
        named.or_else(|| list.iter().position(|it| it == "*"))
    }

    fn matches(&self, pattern: &str, class: ClassIndex) -> bool {
        let program = self.program;
        let names = |pattern: &str, class: &str| {
            let name = Some(pattern.to_owned());
            TypePattern {
                name,
                subtypes: false,
            }
            .may_name(class)
        };
        let word = |word: &str| match (word.strip_prefix('@'), word.strip_suffix('+')) {
            (Some(name), _) => program[class]
                .file
                .annotations()
                .is_ok_and(|all| all.iter().any(|it| names(name, it))),
            (_, Some(name)) => program
                .lineage(class)
                .iter()
                .any(|&it| names(name, program[it].file.name())),
            _ => names(word, program[class].file.name()),
        };
        let factor = |text: &str| {
            let words = text.split(['(', ')', '!', ' ']).filter(|it| !it.is_empty());
            words.clone().all(word) != text.contains('!')
        };
        pattern
            .split("||")
            .any(|choice| choice.split("&&").all(factor))
    }

    /// `None` where code gives it its place, so that the place which it was seen to have counts as declared.
    fn order(&self, advice: &Applied) -> Option<i64> {
        let program = self.program;
        if advice.method.is_none() {
            let (_, enabler, default) = ENABLERS.iter().find(|it| advice.aspect.ends_with(it.0))?;
            let mut given = self.annotations.iter().filter(|it| it.is(enabler));
            return Some(given.find_map(|it| it.number("order")).unwrap_or(*default));
        }
        let lineage = program.lineage(program.class_named(&advice.aspect)?);
        let is_ordered = lineage.iter().any(|&it| {
            let mut interfaces = program[it].file.interfaces();
            interfaces.any(|it| it.starts_with("org/springframework/") && it.ends_with("Ordered"))
        });
        if is_ordered {
            return self.constant_result(program.dispatch(&lineage, "getOrder", "()I")?);
        }
        // Spring also finds it on an annotation of the aspect, at any remove.
        let mut classes = Numbering::from_iter(lineage);
        let mut next = 0;
        while let Some(&class) = classes.get_index(next) {
            let file = program[class].file;
            let mut own = file
                .annotation_contents()
                .into_iter()
                .flatten()
                .map(Spelled);
            if let Some(order) = own.find(|it| it.is("Order") || it.is("Priority")) {
                return Some(order.number("value").unwrap_or(LOWEST));
            }
            let annotations = file.annotations().into_iter().flatten();
            classes.extend(annotations.filter_map(|it| program.class_named(it)));
            next += 1;
        }
        Some(LOWEST)
    }

    /// What a getter gives, if that is a constant, or a field that its class only ever gives one.
    fn constant_result(&self, getter: MethodId) -> Option<i64> {
        let program = self.program;
        let pool = program[getter].info.pool();
        let constant = |instruction: &Instruction| match *instruction {
            Instruction::Push(Literal::Int(value)) => Some(i64::from(value)),
            Instruction::LoadConstant { index, .. } => match pool.constant(index) {
                Ok(Constant::Integer(value)) => Some(value.into()),
                _ => None,
            },
            _ => None,
        };
        let field = match &program[getter].code.as_ref()?.instructions[..] {
            [value, _] => return constant(value),
            [_, Instruction::Field { index, .. }, _] => index,
            _ => return None,
        };
        let methods = program[program[getter].class].methods();
        let pairs = methods
            .filter_map(|it| program[it].code.as_ref())
            .flat_map(|it| it.instructions.windows(2));
        let mut given = pairs.filter_map(|pair| match &pair[1] {
            Instruction::Field { op, index } if op.is_write() && index == field => {
                Some(constant(&pair[0]))
            }
            _ => None,
        });
        let first = given.next()?;
        given.all(|it| it == first).then_some(first)?
    }
}

/// Within one of Spring's aspects. Two of one kind have no order.
fn spring_rank(kind: AdviceKind) -> u8 {
    match kind {
        AdviceKind::Around => 0,
        AdviceKind::Before => 1,
        AdviceKind::After => 2,
        AdviceKind::AfterReturning => 3,
        AdviceKind::AfterThrowing => 4,
    }
}

/// What to declare so that the advice takes this order.
pub fn suggestion(advice: &[Applied], order: &[usize]) -> String {
    let ordered = order.iter().map(|&it| &advice[it]);
    let dotted = |class: &str| class.replace(['/', '$'], ".");
    if ordered
        .clone()
        .any(|it| matches!(it.attachment, Attachment::Woven(_)))
    {
        let aspects = Numbering::from_iter(ordered.map(|it| dotted(&it.aspect)));
        return format!(
            "`declare precedence: {};`",
            Vec::from_iter(aspects).join(", ")
        );
    }
    let enabler = |it: &Applied| {
        ENABLERS
            .iter()
            .find(|own| it.aspect.ends_with(own.0))
            .map(|it| it.1)
    };
    let movable = ordered
        .clone()
        .filter(|it| it.method.is_some() || enabler(it).is_some());
    let owners = Numbering::from_iter(movable.map(|it| (&it.aspect, enabler(it))));
    let mut parts = Vec::from_iter((1..).zip(&owners).map(|(number, owner)| match owner {
        (_, Some(enabler)) => format!("`@{enabler}(order = {number})`"),
        (aspect, None) => format!("`@Order({number})` on `{}`", dotted(aspect)),
    }));
    let twins = |one: &&Applied| {
        advice
            .iter()
            .filter(|it| (&it.aspect, it.kind) == (&one.aspect, one.kind))
            .count()
            > 1
    };
    if let Some(twin) = ordered.clone().find(twins) {
        parts.push(format!(
            "an aspect and an `@Order` of its own for `{}`",
            super::short_name(&twin.name)
        ));
    }
    parts.join(", ")
}
