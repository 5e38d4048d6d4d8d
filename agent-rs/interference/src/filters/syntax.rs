//! What a `.cps` file says.

use super::lexer::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Messages that an object receives.
    Input,
    Output,
}

#[derive(Debug, Default)]
pub(super) struct File {
    pub concerns: Vec<Concern>,
}

#[derive(Debug, Default)]
pub(super) struct Concern {
    /// Empty for the modules that stand outside any concern.
    pub name: String,
    pub modules: Vec<Module>,
    pub conditions: Vec<Definition>,
    /// With their classes, where the text alone tells them.
    pub selectors: Vec<(Word, Option<Vec<String>>)>,
    pub bindings: Vec<Binding>,
    /// Each `pre(first, second)`.
    pub constraints: Vec<[Word; 2]>,
}

#[derive(Debug)]
pub(super) struct Module {
    pub name: Word,
    pub parameters: Vec<String>,
    pub internals: Vec<String>,
    /// Each is defined by its initialiser, or else by its type.
    pub externals: Vec<Definition>,
    pub conditions: Vec<Definition>,
    pub filters: Vec<(Direction, Filter)>,
}

impl Module {
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let elements = self.filters.iter().flat_map(|it| &it.1.elements);
        elements.flat_map(|it| &it.patterns)
    }
}

#[derive(Debug)]
pub(super) struct Definition {
    pub name: Word,
    /// Such as `user.isAllowed`.
    pub meaning: String,
}

#[derive(Debug)]
pub(super) struct Filter {
    pub kind: Word,
    /// What its parameters give for `target` and `selector`.
    pub defaults: Message,
    pub elements: Vec<Element>,
}

impl Filter {
    /// Each use of one, in the order of the text.
    pub fn conditions(&self) -> Vec<&Word> {
        let mut found = Vec::new();
        let mut guards = Vec::from_iter(self.elements.iter().rev().map(|it| &it.guard));
        while let Some(guard) = guards.pop() {
            match guard {
                Guard::Not(inner) => guards.push(inner),
                Guard::All(parts) | Guard::Any(parts) => guards.extend(parts.iter().rev()),
                Guard::Named(name) => found.push(name),
            }
        }
        found
    }
}

#[derive(Debug)]
pub(super) struct Element {
    pub guard: Guard,
    /// False for `~>`, which accepts what does not match.
    pub enables: bool,
    pub patterns: Vec<Pattern>,
    pub substitution: Option<Message>,
}

#[derive(Debug)]
pub(super) enum Guard {
    Named(Word),
    Not(Box<Guard>),
    /// True when empty.
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

#[derive(Debug)]
pub(super) struct Pattern {
    pub message: Message,
    /// `<t.s>`, which asks whether `t` has the method, rather than `[t.s]`.
    pub by_signature: bool,
}

/// `None` is `*`. A parameter keeps its `?`.
#[derive(Debug, Default)]
pub(super) struct Message {
    pub target: Option<Word>,
    pub selector: Option<Word>,
}

#[derive(Debug)]
pub(super) struct Binding {
    pub condition: Option<Word>,
    pub selector: Word,
    pub module: Word,
    /// Each is a list, of one item where it has no braces.
    pub arguments: Vec<Vec<String>>,
}
