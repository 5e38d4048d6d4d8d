//! Resolves the names of all the files, and finds which modules meet on which classes.

use std::collections::{BTreeMap, BTreeSet};

use super::lexer::Word;
use super::syntax::{Binding, Concern, File, Guard, Module};
use super::{Problem, Rules};

/// One superimposition of a module, with its arguments. A module that has none counts as one.
pub(super) struct Advice<'a> {
    /// Its module's, among all the modules.
    pub number: usize,
    pub syntax: &'a Module,
    full_name: String,
    name: String,
    file: usize,
    /// The meaning of the condition under which it is superimposed.
    pub guard: Option<String>,
    /// For each parameter, its values if the text tells them.
    arguments: Vec<Option<&'a [String]>>,
    /// `None` where only the base program could tell.
    classes: Option<BTreeSet<&'a str>>,
    /// The numbers of the modules that `pre` puts after it, directly or not.
    pub precedes: BTreeSet<usize>,
}

pub(super) struct Bindings<'a> {
    pub advice: Vec<Advice<'a>>,
    /// The name of each condition, by its meaning.
    names: BTreeMap<String, String>,
}

/// How many modules and superimpositions there may be, since every pair may be checked.
const MAX_MODULES: usize = 200;
/// For one module.
const MAX_PATTERNS: usize = 1_000;

/// A module with its file and its concern.
type Declared<'a> = (usize, &'a Concern, &'a Module);

impl<'a> Bindings<'a> {
    pub fn resolve(files: &[&'a File], rules: &Rules) -> Result<Self, Vec<(usize, Problem)>> {
        let concerns = files.iter().enumerate();
        let concerns = concerns.flat_map(|(file, it)| it.concerns.iter().map(move |it| (file, it)));
        let modules: Vec<Declared> = (concerns.clone())
            .flat_map(|(file, concern)| concern.modules.iter().map(move |it| (file, concern, it)))
            .collect();
        let bound = concerns
            .clone()
            .flat_map(|(file, it)| it.bindings.iter().map(move |it| (file, &it.module)));
        let surplus = modules.get(MAX_MODULES).map(|it| (it.0, &it.2.name));
        if let Some((file, name)) = surplus.or(bound.clone().nth(MAX_MODULES)) {
            let message =
                format!("the files have more than {MAX_MODULES} modules or superimpositions");
            return Err(vec![(file, Problem::new(name.span.clone(), message))]);
        }
        let mut problems = Vec::new();
        for &(file, _, module) in &modules {
            problems.extend(check(module, rules).into_iter().map(|it| (file, it)));
        }
        let mut found = Self {
            advice: Vec::new(),
            names: BTreeMap::new(),
        };
        let mut precedes = vec![BTreeSet::new(); modules.len()];
        for (file, concern) in concerns {
            let bound = concern.bindings.iter();
            let bound = bound.map(|it| found.bind(it, concern, &modules));
            let ordered = concern.constraints.iter();
            let ordered = ordered.map(|it| order(it, concern, &modules, &mut precedes));
            problems.extend(
                bound
                    .chain(ordered)
                    .filter_map(|it| Some((file, it.err()?))),
            );
        }
        let bound = BTreeSet::from_iter(found.advice.iter().map(|it| it.number));
        let unbound = (0..modules.len()).filter(|it| !bound.contains(it));
        (found.advice).extend(unbound.map(|it| Advice::of(it, &modules)));
        found.advice.sort_by_key(|it| it.number);
        for advice in &mut found.advice {
            advice.precedes.clone_from(&precedes[advice.number]);
        }
        for index in 0..found.advice.len() {
            for condition in &found.advice[index].syntax.conditions {
                let advice = &found.advice[index];
                let (meaning, owner) = (advice.meaning(&condition.meaning), advice.name.clone());
                found.name(meaning, &condition.name, &owner);
            }
        }
        match problems.is_empty() {
            true => Ok(found),
            false => Err(problems),
        }
    }

    fn name(&mut self, meaning: String, name: &str, owner: &str) {
        if !self.names.contains_key(&meaning) {
            let numbered = (2..).map(|nth| format!("{owner}.{name}#{nth}"));
            let mut names = [name.to_owned(), format!("{owner}.{name}")]
                .into_iter()
                .chain(numbered);
            let free = names.find(|it| !self.names.values().any(|taken| taken == it));
            self.names
                .insert(meaning, free.expect("there is no end to them"));
        }
    }

    /// A question that nobody named stands for itself.
    pub fn name_of<'s>(&'s self, meaning: &'s str) -> &'s str {
        self.names.get(meaning).map_or(meaning, String::as_str)
    }

    fn bind(
        &mut self,
        binding: &'a Binding,
        concern: &'a Concern,
        modules: &[Declared<'a>],
    ) -> Result<(), Problem> {
        let selector = |name: &str| concern.selectors.iter().find(|it| it.0.text == name);
        let classes = match selector(&binding.selector.text) {
            Some((_, classes)) => classes.as_deref(),
            None if binding.selector.text == "self" => Some(std::slice::from_ref(&concern.name)),
            None => return Err(undeclared("selector", &binding.selector)),
        };
        let number = find(&binding.module, concern, modules).ok_or_else(|| {
            undeclared("filter module", &binding.module)
                .with_help("if another file declares it, give that file too")
        })?;
        let mut advice = Advice::of(number, modules);
        if let Some(name) = &binding.condition {
            let declared = concern.conditions.iter().find(|it| it.name == name.text);
            let meaning = &declared
                .ok_or_else(|| undeclared("condition", name))?
                .meaning;
            self.name(meaning.clone(), &name.text, &concern.name);
            advice.guard = Some(meaning.clone());
        }
        let (given, taken) = (binding.arguments.len(), advice.syntax.parameters.len());
        if given != taken {
            let message = format!("this module takes {taken} arguments, but is given {given}");
            return Err(Problem::new(binding.module.span.clone(), message));
        }
        let is_literal = |values: &&[String]| values.iter().all(|it| selector(it).is_none());
        let arguments = binding.arguments.iter().map(Vec::as_slice);
        advice.arguments = arguments.map(|it| Some(it).filter(is_literal)).collect();
        advice.classes = classes.map(|it| it.iter().map(String::as_str).collect());

        // The same binding on other classes is the same advice. On the same class, it runs again.
        let twin = self.advice.iter_mut().find_map(|it| {
            let is_alike = (it.number, &it.guard) == (number, &advice.guard)
                && it.arguments == advice.arguments;
            let (old, new) = (it.classes.as_mut()?, advice.classes.as_ref()?);
            (is_alike && old.is_disjoint(new)).then_some((old, new))
        });
        match twin {
            Some((old, new)) => old.extend(new),
            None => {
                let earlier = self.advice.iter().filter(|it| it.number == number).count();
                if earlier > 0 {
                    advice.name = format!("{}#{}", advice.name, earlier + 1);
                }
                self.advice.push(advice);
            }
        }
        Ok(())
    }

    /// The advice on each named class, and then the pairs.
    pub fn compositions(&self, all_pairs: bool) -> Vec<(Option<&'a str>, Vec<usize>)> {
        let mut by_class: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut pairs = Vec::new();
        for (one, advice) in self.advice.iter().enumerate() {
            for &class in advice.classes.iter().flatten() {
                by_class.entry(Some(class)).or_default().push(one);
            }
            let others = (one + 1..self.advice.len()).filter(|&other| {
                all_pairs || advice.classes.is_none() || self.advice[other].classes.is_none()
            });
            pairs.extend(others.map(|other| (None, vec![one, other])));
        }
        by_class.into_iter().chain(pairs).collect()
    }
}

impl<'a> Advice<'a> {
    fn of(number: usize, modules: &[Declared<'a>]) -> Self {
        let (file, _, syntax) = modules[number];
        let full_name = full_name(&modules[number]);
        let namesakes = modules
            .iter()
            .filter(|it| it.2.name.text == syntax.name.text);
        Self {
            name: match namesakes.count() {
                1 => syntax.name.text.clone(),
                _ => full_name.clone(),
            },
            number,
            syntax,
            full_name,
            file,
            guard: None,
            arguments: Vec::new(),
            classes: None,
            precedes: BTreeSet::new(),
        }
    }

    pub fn module(&self) -> super::Module {
        super::Module {
            name: self.name.clone(),
            full_name: self.full_name.clone(),
            at: (self.file, self.syntax.name.span.start),
        }
    }

    /// What a name stands for. `None` for a parameter whose values are not in the text.
    pub fn values<'s>(&'s self, name: &'s str) -> Option<Vec<&'s str>> {
        match self.syntax.parameters.iter().position(|it| it == name) {
            Some(index) => Some(
                (*self.arguments.get(index)?)?
                    .iter()
                    .map(String::as_str)
                    .collect(),
            ),
            None => Some(vec![name]),
        }
    }

    /// A dotted name, in terms that mean the same in every module. Each has its own internals.
    pub fn meaning(&self, name: &str) -> String {
        let (head, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let external = self.syntax.externals.iter().find(|it| it.name == head);
        let head = external.map_or(head, |it| &it.meaning);
        match self.values(head).as_deref() {
            Some([only]) if !self.syntax.internals.iter().any(|it| it == only) => {
                format!("{only}{rest}")
            }
            _ => format!("{}.{head}{rest}", self.name),
        }
    }
}

fn full_name((_, concern, module): &Declared) -> String {
    match concern.name.as_str() {
        "" => module.name.text.clone(),
        concern => format!("{concern}.{}", module.name.text),
    }
}

/// The concern's own module of that name, or else the one that the name ends in.
fn find(name: &Word, from: &Concern, modules: &[Declared]) -> Option<usize> {
    let has_name = |it: &Declared| it.2.name.text == name.text;
    let is_meant =
        |it: &Declared| format!(".{}", name.text).ends_with(&format!(".{}", full_name(it)));
    let first = |test: &dyn Fn(&Declared) -> bool| modules.iter().position(test);
    first(&|it| std::ptr::eq(it.1, from) && has_name(it))
        .or_else(|| first(&is_meant))
        .or_else(|| first(&has_name))
}

/// A constraint on a module of a file that was not given binds nothing here.
fn order(
    names: &[Word; 2],
    concern: &Concern,
    modules: &[Declared],
    precedes: &mut [BTreeSet<usize>],
) -> Result<(), Problem> {
    let [Some(first), Some(second)] = names.each_ref().map(|it| find(it, concern, modules)) else {
        return Ok(());
    };
    let mut later = precedes[second].clone();
    later.insert(second);
    if later.contains(&first) {
        let span = names[0].span.start..names[1].span.end;
        return Err(Problem::new(
            span,
            "this constraint closes a circle of modules",
        ));
    }
    for (module, after) in precedes.iter_mut().enumerate() {
        if module == first || after.contains(&first) {
            after.extend(&later);
        }
    }
    Ok(())
}

fn undeclared(what: &str, name: &Word) -> Problem {
    let message = format!("there is no {what} named `{}`", name.text);
    Problem::new(name.span.clone(), message)
}

fn check(module: &Module, rules: &Rules) -> Vec<Problem> {
    let elements = module.filters.iter().flat_map(|it| &it.1.elements);
    if elements.flat_map(|it| &it.patterns).count() > MAX_PATTERNS {
        let message = format!("this module has more than {MAX_PATTERNS} patterns");
        return vec![Problem::new(module.name.span.clone(), message)];
    }
    let mut problems = Vec::new();
    for (_, filter) in &module.filters {
        problems.extend(rules.kind(&filter.kind).err());
        let mut guards = Vec::from_iter(filter.elements.iter().rev().map(|it| &it.guard));
        while let Some(guard) = guards.pop() {
            match guard {
                Guard::Not(inner) => guards.push(inner),
                Guard::All(parts) | Guard::Any(parts) => guards.extend(parts.iter().rev()),
                Guard::Named(name) if module.conditions.iter().any(|it| it.name == name.text) => {}
                Guard::Named(name) => problems.push(undeclared("condition", name)),
            }
        }
    }
    problems
}
