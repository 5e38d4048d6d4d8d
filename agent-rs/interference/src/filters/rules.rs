//! Reads rule files, which say what each filter type does.

use std::collections::{BTreeMap, BTreeSet};

use super::Problem;
use super::flow::Deed;
use super::lexer::{Kind, Tokens, Word};
use super::limits::MAX_EDGES;
use crate::Numbering;
use crate::graph::{End, Pattern, Rule, Symbol, Symbols};

const FILTERING: &str = include_str!("filtering.rules");
const TYPES: &str = include_str!("types.rules");

/// The labels by which `filtering.rules` runs a module. An action has no business with them.
const RESERVED: [&str; 16] = [
    "pc",
    "past",
    "answer",
    "filters",
    "done",
    "flow",
    "yes",
    "no",
    "exit",
    "name",
    "asks",
    "has",
    "ifSelector",
    "ifTarget",
    "setsSelector",
    "setsTarget",
];

/// The filter types, and the rules that run them.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) symbols: Symbols,
    /// By their names in lower case.
    kinds: BTreeMap<String, FilterKind>,
    pub(super) actions: BTreeMap<String, Action>,
    /// Each is tried only where no action and no earlier one applies.
    pub(super) control: Vec<Rule>,
    nothing: Footprint,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FilterKind {
    name: String,
    /// An action. `None` continues.
    pub accept: Option<String>,
    pub reject: Option<String>,
    /// Whether the substitution part changes the message, rather than naming advice.
    pub substitutes: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Action {
    /// The first that matches is applied.
    pub rules: Vec<Rule>,
    pub footprint: Footprint,
}

/// Whether an action runs code of the base language, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unseen {
    #[default]
    No,
    OnCall,
    OnReturn,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Footprint {
    pub reads: BTreeSet<Symbol>,
    pub writes: BTreeSet<Symbol>,
    pub unseen: Unseen,
    pub erases_nodes: bool,
    pub reads_advice: bool,
    /// Whether it writes the message's selector or target.
    pub redirects: bool,
    pub may_end: bool,
    pub always_ends: bool,
    /// Whether it writes a label, other than `state`, that some action reads.
    pub is_invasive: bool,
}

impl Default for Rules {
    /// The paper's types and Compose*'s.
    fn default() -> Self {
        let mut rules = Self {
            symbols: Symbols::default(),
            kinds: BTreeMap::new(),
            actions: BTreeMap::new(),
            control: Vec::new(),
            nothing: Footprint::default(),
        };
        let mut tokens = Tokens::new(FILTERING);
        while tokens.accept("rule") {
            tokens.advance();
            let rule = RuleReader::new(&mut rules.symbols, &[]).body(&mut tokens);
            rules.control.push(rule.expect("our own rules are sound"));
        }
        rules.add(TYPES).expect("our own rules are sound");
        rules
    }
}

impl Rules {
    /// Adds a file's types and actions, which replace those of the same names.
    pub fn add(&mut self, text: &str) -> Result<(), Problem> {
        let tokens = &mut Tokens::new(text);
        let (mut own, mut wanted) = (BTreeMap::<_, Action>::new(), Vec::new());
        while tokens.kind != Kind::End {
            if tokens.accept("filter") {
                let kind = filter_kind(tokens, &mut wanted)?;
                self.kinds.insert(kind.name.to_lowercase(), kind);
            } else if tokens.accept("action") {
                let name = tokens.name("the action's name")?.text;
                self.action(tokens, &name, own.entry(name.clone()).or_default())?;
            } else {
                return Err(tokens.expected("`filter` or `action`"));
            }
        }
        self.actions.append(&mut own);
        if let Some(missing) = wanted
            .iter()
            .find(|it| !self.actions.contains_key(&it.text))
        {
            let message = format!("there is no action named `{}`", missing.text);
            return Err(Problem::new(missing.span.clone(), message));
        }
        let all = self.actions.values().flat_map(|it| &it.footprint.reads);
        let mut read = BTreeSet::from_iter(all.copied());
        read.remove(&self.symbols.of("state"));
        for Action { footprint: it, .. } in self.actions.values_mut() {
            it.is_invasive = it.redirects || it.erases_nodes || !it.writes.is_disjoint(&read);
        }
        Ok(())
    }

    pub(super) fn kind(&self, name: &Word) -> Result<&FilterKind, Problem> {
        let simple = name.text.rsplit('.').next().unwrap_or_default();
        let key = simple.to_lowercase();
        self.kinds.get(&key).ok_or_else(|| {
            let near = self
                .kinds
                .iter()
                .find(|it| strsim::osa_distance(it.0, &key) <= 2);
            let near = near.map_or(String::new(), |it| {
                format!("a near name is `{}`; ", it.1.name)
            });
            Problem::new(
                name.span.clone(),
                format!("unknown filter type `{}`", name.text),
            )
            .with_help(format!(
                "{near}a type of your own needs a rule, given with `--rules FILE`"
            ))
        })
    }

    pub(super) fn footprint(&self, deed: &Deed) -> &Footprint {
        (deed.action.as_ref()).map_or(&self.nothing, |it| &self.actions[it].footprint)
    }

    /// Every action also moves the program counter past its node, which is added here.
    fn action(
        &mut self,
        tokens: &mut Tokens,
        name: &str,
        into: &mut Action,
    ) -> Result<(), Problem> {
        let it = &mut into.footprint;
        if tokens.accept("unseen") {
            it.unseen = match tokens.accept("on") {
                true => tokens.expect("return").map(|()| Unseen::OnReturn)?,
                false => Unseen::OnCall,
            };
        }
        let mut reader = RuleReader::new(&mut self.symbols, &RESERVED);
        let [frame, action, message] =
            ["the frame", "action", "message"].map(|it| reader.given(it));
        let mut rule = reader.body(tokens)?;

        let mut symbol = |text| self.symbols.of(text);
        let labels = |patterns: &[Pattern]| Vec::from_iter(patterns.iter().map(|it| it.label));
        it.reads.extend(
            labels(&rule.needed)
                .into_iter()
                .chain(labels(&rule.embargoes.concat())),
        );
        it.writes.extend(
            labels(&rule.erasers)
                .into_iter()
                .chain(labels(&rule.creators)),
        );
        it.erases_nodes |= !rule.erased_nodes.is_empty();
        let names_action = |it: &Pattern| it.from == action || it.to == action;
        let all = [&rule.needed[..], &rule.creators, &rule.embargoes.concat()].concat();
        it.reads_advice |= all.iter().any(names_action);
        it.redirects |= it.erases_nodes
            || ["selector", "target"]
                .iter()
                .any(|label| it.writes.contains(&symbol(label)));
        it.may_end |= it.erases_nodes || it.writes.contains(&symbol("state"));
        let filtering = End::Value(symbol("filtering"));
        let name = End::Value(self.symbols.of(name));
        let mut edge = |from, label, to| Pattern {
            label: self.symbols.of(label),
            from,
            to,
        };
        let ending = edge(message, "state", filtering);
        it.always_ends = into.rules.is_empty()
            && (rule.needed == [ending] && rule.erasers == [ending])
            && (rule.embargoes.is_empty() && !rule.creators.contains(&ending));

        let counter = edge(frame, "pc", action);
        let place = [
            counter,
            edge(action, "name", name),
            edge(frame, "filters", message),
        ];
        rule.needed.splice(..0, place);
        rule.erasers.push(counter);
        rule.creators.push(edge(frame, "past", action));
        into.rules.push(rule);
        Ok(())
    }
}

fn filter_kind(tokens: &mut Tokens, wanted: &mut Vec<Word>) -> Result<FilterKind, Problem> {
    let mut kind = FilterKind {
        name: tokens.name("the filter type's name")?.text,
        ..FilterKind::default()
    };
    tokens.expect("{")?;
    while !tokens.accept("}") {
        if tokens.accept("substitutes") {
            kind.substitutes = true;
        } else {
            let slot = match () {
                () if tokens.accept("accept") => &mut kind.accept,
                () if tokens.accept("reject") => &mut kind.reject,
                () => return Err(tokens.expected("`accept`, `reject`, `substitutes` or `}`")),
            };
            let action = tokens.name("an action")?;
            *slot = Some(action.text.clone());
            wanted.push(action);
        }
        tokens.expect(";")?;
    }
    Ok(kind)
}

struct RuleReader<'a> {
    symbols: &'a mut Symbols,
    reserved: &'a [&'a str],
    variables: Numbering<String>,
    /// How many of them are bound before the rule's own edges are matched.
    given: usize,
    edges: usize,
}

impl<'a> RuleReader<'a> {
    fn new(symbols: &'a mut Symbols, reserved: &'a [&'a str]) -> Self {
        Self {
            symbols,
            reserved,
            variables: Numbering::default(),
            given: 0,
            edges: 0,
        }
    }

    fn given(&mut self, name: &str) -> End {
        self.given += 1;
        End::Variable(self.variables.insert_full(name.to_owned()).0)
    }

    fn body(mut self, tokens: &mut Tokens) -> Result<Rule, Problem> {
        let mut rule = Rule::default();
        let mut erased = Vec::new();
        tokens.expect("{")?;
        while !tokens.accept("}") {
            let roles = ["reader", "eraser", "creator", "embargo"];
            let Some(role) = roles.into_iter().find(|it| tokens.accept(it)) else {
                return Err(tokens.expected("`reader`, `eraser`, `creator`, `embargo` or `}`"));
            };
            let elements = tokens.list(|tokens| {
                let span = tokens.span();
                match self.end(tokens)? {
                    End::Variable(node) if role == "eraser" && !tokens.is("-") => {
                        erased.push((node, span));
                        Ok(None)
                    }
                    from => self.edge(from, role, tokens).map(Some),
                }
            })?;
            let edges = Vec::from_iter(elements.into_iter().flatten());
            match role {
                "reader" => rule.needed.extend(edges),
                "creator" => rule.creators.extend(edges),
                "embargo" => rule.embargoes.push(edges),
                _ => {
                    rule.needed.extend(&edges);
                    rule.erasers.extend(edges);
                }
            }
            tokens.expect(";")?;
        }
        for (node, span) in erased {
            let end = End::Variable(node);
            if node < self.given || !rule.needed.iter().any(|it| it.from == end || it.to == end) {
                let message = "only a node that one of the rule's own edges finds can be erased";
                return Err(Problem::new(span, message));
            }
            rule.erased_nodes.push(node);
        }
        rule.variables = self.variables.len();
        Ok(rule)
    }

    fn edge(&mut self, from: End, role: &str, tokens: &mut Tokens) -> Result<Pattern, Problem> {
        if !tokens.accept("-") {
            return Err(tokens.expected("an edge, such as `-argument-> value`,"));
        }
        let label = tokens.name("a label")?;
        let writes = matches!(role, "eraser" | "creator");
        if self.reserved.contains(&label.text.as_str()) || writes && label.text == "advice" {
            let message = format!("the label `{}` is Pickglass's own", label.text);
            return Err(Problem::new(label.span, message).with_help("choose another"));
        }
        self.edges += 1;
        if self.edges > MAX_EDGES {
            let message = format!("this rule has more than {MAX_EDGES} edges");
            return Err(Problem::new(label.span, message));
        }
        tokens.expect("->")?;
        Ok(Pattern {
            label: self.symbols.of(&label.text),
            from,
            to: self.end(tokens)?,
        })
    }

    fn end(&mut self, tokens: &mut Tokens) -> Result<End, Problem> {
        Ok(match tokens.kind {
            Kind::Literal => End::Value(self.symbols.of(&tokens.take().text)),
            _ => {
                let name = tokens.name("a node's name, or a value in quotes,")?.text;
                End::Variable(self.variables.insert_full(name).0)
            }
        })
    }
}
