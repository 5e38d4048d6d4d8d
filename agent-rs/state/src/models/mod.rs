//! Models of the code that gets no probes: for each method, how labels flow through it.

mod flow;

pub use flow::{Flow, MessageAt, Reads};
use pickglass_classfile::MethodDescriptor;
use rustc_hash::FxHashMap;

/// The models that come with Pickglass, in the form in which users add their own.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("assertions.toml", include_str!("assertions.toml")),
    ("containers.toml", include_str!("containers.toml")),
    ("values.toml", include_str!("values.toml")),
];

const OBJECT: &str = "java.lang.Object";
const WATCHES: i32 = 1 << 11;

/// One `[[state.model]]`. In its patterns `*` stands for any characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    /// Patterns of binary names. A model also holds for their subtypes.
    pub types: Vec<String>,
    pub methods: Vec<String>,
    pub descriptor: Option<String>,
    pub flow: Flow,
    pub approximate: bool,
    pub reads: Reads,
    /// Whether it also checks the guards that do not throw while it runs.
    pub watches: bool,
    pub message: Option<MessageAt>,
    /// How many arguments an assertion has when it has no message.
    pub arguments: usize,
}

impl Model {
    pub fn new(types: Vec<String>, methods: Vec<String>, flow: Flow) -> Self {
        Self {
            types,
            methods,
            descriptor: None,
            flow,
            approximate: false,
            reads: Reads::All,
            watches: false,
            message: None,
            arguments: 0,
        }
    }

    fn fits(&self, name: &str, descriptor: &str) -> bool {
        let is_named = |pattern: &String| {
            // A constructor is no method, and only its own name or a lone star means it.
            matches(pattern, name) && (name != "<init>" || pattern == name || pattern == "*")
        };
        self.methods.iter().any(is_named)
            && (self.descriptor.as_ref()).is_none_or(|pattern| matches(pattern, descriptor))
    }

    /// The argument that is the message.
    fn message(&self, descriptor: MethodDescriptor) -> Option<usize> {
        let count = descriptor.parameters().count();
        let position = match self.message.filter(|_| count > self.arguments)? {
            MessageAt::First => 0,
            MessageAt::Last => count - 1,
        };
        let class = descriptor.parameters().nth(position)?.class_name()?;
        matches!(class, "java/lang/String" | "java/util/function/Supplier").then_some(position)
    }
}

/// A model as it applies to one method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Applied {
    pub flow: Flow,
    /// Among the operands, which begin with the receiver if there is one.
    pub message: Option<usize>,
    pub approximate: bool,
    pub is_ranged: bool,
    /// The bits between the flow and the message: see `PickglassModel`.
    options: i32,
}

impl Applied {
    pub fn plain(flow: Flow) -> Self {
        Self {
            flow,
            message: None,
            approximate: false,
            is_ranged: false,
            options: 0,
        }
    }

    pub fn is_unwatched(self) -> bool {
        self.options & WATCHES == 0
    }

    pub fn with_flow(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    pub fn packed(self) -> i32 {
        let message = self.message.map_or(0, |position| position as i32 + 1);
        self.flow as i32 | self.options | message << 16
    }
}

/// All models, earlier ones first.
pub(crate) struct Models {
    models: Vec<Model>,
    /// For each type that has been asked about, the models that name it.
    by_type: FxHashMap<String, Vec<usize>>,
}

impl Models {
    pub fn new(models: Vec<Model>) -> Self {
        Self {
            models,
            by_type: FxHashMap::default(),
        }
    }

    /// The first model for the earliest type in `lineage` that has one. Those of `Object` come last.
    pub fn find(
        &mut self,
        lineage: &[&str],
        name: &str,
        descriptor: &str,
        is_static: bool,
    ) -> Applied {
        let own = lineage.iter().copied().filter(|it| *it != OBJECT);
        let found = own.chain([OBJECT]).find_map(|class| {
            if !self.by_type.contains_key(class) {
                let names = |model: &Model| model.types.iter().any(|it| matches(it, class));
                let indices = (0..self.models.len()).filter(|index| names(&self.models[*index]));
                self.by_type.insert(class.to_owned(), indices.collect());
            }
            let mut indices = self.by_type[class].iter().copied();
            indices.find(|index| self.models[*index].fits(name, descriptor))
        });
        let summary = Model::new(Vec::new(), Vec::new(), Flow::Summary);
        let model = found.map_or(&summary, |index| &self.models[index]);
        let Some(parsed) = MethodDescriptor::parse(descriptor) else {
            return Applied::plain(model.flow);
        };
        let second = parsed.parameters().nth(usize::from(is_static));
        let is_indexed = second.is_some_and(|it| it.descriptor() == "I");
        let is_ranged = ["[BII", "[CII"].iter().any(|it| descriptor.contains(it))
            && !lineage.contains(&"java.util.Arrays");
        Applied {
            flow: model.flow,
            message: model.message(parsed).map(|it| it + usize::from(!is_static)),
            approximate: model.approximate,
            is_ranged,
            options: i32::from(model.approximate) << 6
                | (model.reads as i32) << 7
                | i32::from(is_indexed) << 9
                | i32::from(is_ranged) << 10
                | if model.watches { WATCHES } else { 0 },
        }
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|it| it.strip_suffix(tail));
    let left = between.and_then(|between| {
        let mut parts = middle.split('*');
        parts.try_fold(between, |left, part| Some(left.split_once(part)?.1))
    });
    left.is_some()
}
