//! Resolves the names of all the files, and finds which modules meet on which classes.

use std::collections::{BTreeMap, BTreeSet};

use super::lexer::Word;
use super::limits::{MAX_DECLARATIONS, MAX_MODULES, MAX_PATTERNS, MAX_TERMS};
use super::syntax::{Binding, Concern, File, Module};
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
    /// The values of `names`.
    taken: BTreeSet<String>,
}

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
            return Err(vec![(file, Problem::too_many_modules(name))]);
        }
        let of_modules = modules.iter().map(|it| (it.0, module_size(it.2)));
        let mut sizes = of_modules.chain(concerns.clone().map(|it| (it.0, concern_size(it.1))));
        if let Some(problem) = sizes.find_map(|(file, size)| Some((file, size.err()?))) {
            return Err(vec![problem]);
        }
        let mut problems = Vec::new();
        for &(file, _, module) in &modules {
            problems.extend(check(module, rules).into_iter().map(|it| (file, it)));
        }
        let mut found = Self {
            advice: Vec::new(),
            names: BTreeMap::new(),
            taken: BTreeSet::new(),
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
                found.name(meaning, &condition.name.text, &owner);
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
            let free = names.find(|it| self.taken.insert(it.clone()));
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
            let declared = concern
                .conditions
                .iter()
                .find(|it| it.name.text == name.text);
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
        let values = |selector: &Word| Some(advice.values(&selector.text)?.len());
        let mut counts = (advice.syntax.patterns())
            .map(|it| it.message.selector.as_ref().and_then(values).unwrap_or(1));
        let within = |sum: usize, count| Some(sum + count).filter(|it| *it <= MAX_PATTERNS);
        if counts.try_fold(0, within).is_none() {
            let message =
                format!("with these arguments, this module has more than {MAX_PATTERNS} patterns");
            return Err(Problem::new(binding.module.span.clone(), message));
        }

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

    /// The advice on each named class that has several, and then the pairs.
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
        by_class.retain(|_, members| members.len() > 1);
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

    /// At its module's name, with the number of that file.
    pub fn problem(&self, message: String) -> (usize, Problem) {
        let span = self.syntax.name.span.clone();
        (self.file, Problem::new(span, message))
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
        let external = self.syntax.externals.iter().find(|it| it.name.text == head);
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
    if precedes[first].contains(&second) {
        return Ok(());
    }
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

fn module_size(module: &Module) -> Result<(), Problem> {
    let declarations = module.parameters.len()
        + module.internals.len()
        + module.externals.len()
        + module.conditions.len();
    let terms = module.filters.iter().map(|it| it.1.conditions().len());
    for (count, most, what) in [
        (module.patterns().count(), MAX_PATTERNS, "patterns"),
        (terms.sum(), MAX_TERMS, "uses of conditions"),
        (declarations, MAX_DECLARATIONS, "declarations"),
    ] {
        if count > most {
            let message = format!("this module has more than {most} {what}");
            return Err(Problem::new(module.name.span.clone(), message));
        }
    }
    Ok(())
}

fn concern_size(concern: &Concern) -> Result<(), Problem> {
    let selectors = concern.selectors.iter().map(|it| &it.0);
    let mut words = (selectors.chain(concern.conditions.iter().map(|it| &it.name)))
        .chain(concern.constraints.iter().map(|it| &it[0]));
    words.nth(MAX_DECLARATIONS).map_or(Ok(()), |surplus| {
        let message = format!(
            "this concern has more than {MAX_DECLARATIONS} selectors, conditions and constraints"
        );
        Err(Problem::new(surplus.span.clone(), message))
    })
}

fn check(module: &Module, rules: &Rules) -> Vec<Problem> {
    let is_declared = |name: &Word| module.conditions.iter().any(|it| it.name.text == name.text);
    let mut problems = Vec::new();
    for (_, filter) in &module.filters {
        problems.extend(rules.kind(&filter.kind).err());
        let unknown = filter
            .conditions()
            .into_iter()
            .filter(|it| !is_declared(it));
        problems.extend(unknown.map(|it| undeclared("condition", it)));
    }
    problems
}
