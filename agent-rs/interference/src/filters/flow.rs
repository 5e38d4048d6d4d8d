//! The control flow of one module's filters.

use super::bindings::Advice;
use super::syntax::{Direction, Element, Filter, Guard, Message, Pattern};
use super::{Rules, lexer::Word};

/// A position in [`Flow::nodes`]. A node leads only to earlier ones.
pub(super) type Target = usize;

pub(super) const EXIT: Target = 0;

pub(super) struct Flow {
    pub nodes: Vec<FlowNode>,
    pub entry: Target,
}

pub(super) enum FlowNode {
    Exit,
    Test { test: Test, yes: Target, no: Target },
    Act { deed: Deed, next: Target },
}

pub(super) enum Test {
    /// By its meaning.
    Condition(String),
    /// Whether this object, or this parameter, has the message's selector. It is a condition too.
    Has(String),
    Selector(String),
    Target(String),
}

/// What a filter does once it has accepted or rejected a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Deed {
    pub target: Option<String>,
    pub selector: Option<String>,
    pub action: Option<String>,
    /// The substitution part, for the types that pass it to their action.
    pub advice: Option<String>,
}

impl Flow {
    pub fn of(advice: &Advice, direction: Direction, rules: &Rules) -> Self {
        let mut builder = Builder {
            advice,
            rules,
            nodes: vec![FlowNode::Exit],
        };
        let filters = advice.syntax.filters.iter().filter(|it| it.0 == direction);
        let mut entry = filters.rfold(EXIT, |next, (_, it)| builder.filter(it, next));
        if let Some(guard) = &advice.guard {
            entry = builder.test(Test::Condition(guard.clone()), entry, EXIT);
        }
        Self {
            nodes: builder.nodes,
            entry,
        }
    }

    /// Those that its patterns name.
    pub fn selectors(&self) -> impl Iterator<Item = &str> {
        self.tests().filter_map(|test| match test {
            Test::Selector(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.nodes.iter().filter_map(|node| match node {
            FlowNode::Test { test, .. } => Some(test),
            _ => None,
        })
    }
}

/// Builds from the end backwards: each method takes where to go on, and gives where to start.
struct Builder<'a> {
    advice: &'a Advice<'a>,
    rules: &'a Rules,
    nodes: Vec<FlowNode>,
}

impl Builder<'_> {
    fn add(&mut self, node: FlowNode) -> Target {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn test(&mut self, test: Test, yes: Target, no: Target) -> Target {
        match yes == no {
            true => yes,
            false => self.add(FlowNode::Test { test, yes, no }),
        }
    }

    fn act(&mut self, deed: Deed, next: Target) -> Target {
        match deed.action.is_some() || deed.target.is_some() || deed.selector.is_some() {
            true => self.add(FlowNode::Act { deed, next }),
            false => next,
        }
    }

    /// The first element that accepts the message decides.
    fn filter(&mut self, filter: &Filter, next: Target) -> Target {
        let kind = self.rules.kind(&filter.kind).expect("checked when bound");
        let rejection = Deed {
            action: kind.reject.clone(),
            ..Deed::default()
        };
        let mut otherwise = self.act(rejection, next);
        for element in filter.elements.iter().rev() {
            let (target, selector) = self.substitution(element, &filter.defaults);
            let mut deed = Deed {
                action: kind.accept.clone(),
                ..Deed::default()
            };
            if kind.substitutes {
                (deed.target, deed.selector) = (target, selector);
            } else {
                let [target, selector] = [target, selector].map(|it| it.unwrap_or("*".to_owned()));
                deed.advice = Some(format!("{target}.{selector}"));
            }
            let accepted = self.act(deed, next);
            let (yes, no) = match element.enables {
                true => (accepted, otherwise),
                false => (otherwise, accepted),
            };
            let patterns = element.patterns.iter();
            let matching = patterns.rfold(no, |no, pattern| self.pattern(pattern, yes, no));
            otherwise = self.guard(&element.guard, matching, otherwise);
        }
        otherwise
    }

    /// With no substitution part, a match by signature gives its own target.
    fn substitution(&self, of: &Element, defaults: &Message) -> (Option<String>, Option<String>) {
        let matched = of.patterns.first().filter(|it| it.by_signature);
        let (target, selector) = match &of.substitution {
            Some(it) => (it.target.as_ref(), it.selector.as_ref()),
            None => (matched.and_then(|it| it.message.target.as_ref()), None),
        };
        let name = |it: &Word| match self.advice.values(&it.text).as_deref() {
            Some([only]) => (*only).to_owned(),
            _ => self.advice.meaning(&it.text),
        };
        (
            (target.or(defaults.target.as_ref())).map(|it| self.advice.meaning(&it.text)),
            selector.or(defaults.selector.as_ref()).map(name),
        )
    }

    fn pattern(&mut self, pattern: &Pattern, yes: Target, no: Target) -> Target {
        let (advice, Message { target, selector }) = (self.advice, &pattern.message);
        let mut start = yes;
        if let Some(target) = target.as_ref().map(|it| advice.meaning(&it.text)) {
            let test = match pattern.by_signature {
                true => Test::Has(target),
                false => Test::Target(target),
            };
            start = self.test(test, start, no);
        }
        match selector.as_ref().map(|it| (it, advice.values(&it.text))) {
            None => start,
            Some((parameter, None)) => {
                self.test(Test::Has(advice.meaning(&parameter.text)), start, no)
            }
            Some((_, Some(names))) => (names.iter()).rfold(no, |no, name| {
                self.test(Test::Selector((*name).to_owned()), start, no)
            }),
        }
    }

    fn guard(&mut self, guard: &Guard, yes: Target, no: Target) -> Target {
        match guard {
            Guard::Not(inner) => self.guard(inner, no, yes),
            Guard::All(parts) => parts.iter().rfold(yes, |yes, it| self.guard(it, yes, no)),
            Guard::Any(parts) => parts.iter().rfold(no, |no, it| self.guard(it, yes, no)),
            Guard::Named(name) => {
                let mut conditions = self.advice.syntax.conditions.iter();
                let declared = conditions.find(|it| it.name.text == name.text);
                let meaning = &declared.expect("checked when bound").meaning;
                self.test(Test::Condition(self.advice.meaning(meaning)), yes, no)
            }
        }
    }
}
