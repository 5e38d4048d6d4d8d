//! Join point shadows, and their names and places.

use pickglass_classfile::{FieldOp, FieldType, Instruction, InstructionIndex, MethodDescriptor};
use pickglass_program::{MethodId, Program, Shape, expected_source, primitive_name};

use crate::{Signature, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    MethodExecution,
    MethodCall,
    ConstructorExecution,
    ConstructorCall,
    Get,
    Set,
    Handler,
    Initialization,
    PreInitialization,
    StaticInitialization,
    AdviceExecution,
    Lock,
    Unlock,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shadow {
    pub kind: Kind,
    /// An internal name, or an array's descriptor.
    pub declaring: String,
    pub name: String,
    pub descriptor: String,
    /// The method that the author wrote it in.
    pub within: MethodId,
    /// Where its instruction is now. `None` for the shadows that are a whole body.
    pub instruction: Option<(MethodId, InstructionIndex)>,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::MethodExecution => "method-execution",
            Self::MethodCall => "method-call",
            Self::ConstructorExecution => "constructor-execution",
            Self::ConstructorCall => "constructor-call",
            Self::Get => "field-get",
            Self::Set => "field-set",
            Self::Handler => "exception-handler",
            Self::Initialization => "initialization",
            Self::PreInitialization => "preinitialization",
            Self::StaticInitialization => "staticinitialization",
            Self::AdviceExecution => "adviceexecution",
            Self::Lock => "lock",
            Self::Unlock => "unlock",
        }
    }

    /// In the weaver's words.
    pub fn name(self, declaring: &str, name: &str, descriptor: &str) -> String {
        format!(
            "{}({})",
            self.word(),
            signature(declaring, name, descriptor)
        )
    }
}

impl Shadow {
    pub fn execution(program: &Program, method: MethodId) -> Self {
        let (info, class) = (program[method].info, program[program[method].class].file);
        let own = (class.name(), info.name(), info.descriptor());
        let (declaring, name, descriptor) = program.stands_for(method).unwrap_or(own);
        let kind = match (program[method].shape, name) {
            (Shape::Advice(_), _) => Kind::AdviceExecution,
            (_, "<init>") => Kind::ConstructorExecution,
            (_, "<clinit>") => Kind::StaticInitialization,
            _ => Kind::MethodExecution,
        };
        Self {
            kind,
            declaring: declaring.to_owned(),
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            within: method,
            instruction: None,
        }
    }

    /// `None` if the instruction is no join point.
    pub fn of_instruction(
        program: &Program,
        within: MethodId,
        method: MethodId,
        at: InstructionIndex,
    ) -> Option<Self> {
        const OBJECT: &str = "java/lang/Object";
        const MONITOR: &str = "(Ljava/lang/Object;)V";
        let pool = program[method].info.pool();
        let shadow = |kind, declaring: &str, name: &str, descriptor: &str| Self {
            kind,
            declaring: declaring.to_owned(),
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            within,
            instruction: Some((method, at)),
        };
        let array = |class: &str, lengths: usize| {
            let descriptor = format!("({})V", "I".repeat(lengths));
            shadow(Kind::ConstructorCall, class, "<init>", &descriptor)
        };
        Some(match program[method].code.as_ref()?[at] {
            Instruction::Field { op, index } => {
                let field = pool.member(index).ok()?;
                let kind = match op {
                    FieldOp::GetField | FieldOp::GetStatic => Kind::Get,
                    FieldOp::PutField | FieldOp::PutStatic => Kind::Set,
                };
                shadow(kind, field.owner, field.name, field.descriptor)
            }
            Instruction::Invoke { index, .. } => {
                let callee = pool.member(index).ok()?;
                let meant = program.resolve_method(callee);
                let meant = meant.and_then(|it| program.stands_for(it));
                let (declaring, name, descriptor) =
                    meant.unwrap_or((callee.owner, callee.name, callee.descriptor));
                let kind = match descriptor.starts_with('(') {
                    true if name == "<init>" => Kind::ConstructorCall,
                    true => Kind::MethodCall,
                    false if callee.descriptor.ends_with('V') => Kind::Set,
                    false => Kind::Get,
                };
                shadow(kind, declaring, name, descriptor)
            }
            Instruction::MonitorEnter => shadow(Kind::Lock, OBJECT, "<lock>", MONITOR),
            Instruction::MonitorExit => shadow(Kind::Unlock, OBJECT, "<unlock>", MONITOR),
            Instruction::NewPrimitiveArray(element) => array(element.array_class(), 1),
            Instruction::NewReferenceArray(index) => match pool.class_name(index).ok()? {
                nested if nested.starts_with('[') => array(&format!("[{nested}"), 1),
                class => array(&format!("[L{class};"), 1),
            },
            Instruction::NewMultiArray { index, dimensions } => {
                array(pool.class_name(index).ok()?, dimensions.into())
            }
            _ => return None,
        })
    }

    pub fn handler(
        program: &Program,
        within: MethodId,
        start: (MethodId, InstructionIndex),
        caught: &str,
    ) -> Self {
        Self {
            kind: Kind::Handler,
            declaring: program[program[within].class].file.name().to_owned(),
            name: "<catch>".to_owned(),
            descriptor: format!("(L{caught};)V"),
            within,
            instruction: Some(start),
        }
    }

    pub fn signature(&self) -> Signature {
        let (declaring, own) = (&self.declaring, &self.descriptor);
        Signature {
            declaring: declaring.clone(),
            name: self.name.clone(),
            descriptor: match (self.kind, own.strip_suffix('V')) {
                (Kind::Get, _) => format!("(){own}"),
                (Kind::Set, _) => format!("({own})V"),
                (Kind::ConstructorCall, Some(head)) if declaring.starts_with('[') => {
                    format!("{head}{declaring}")
                }
                (Kind::ConstructorCall, Some(head)) => format!("{head}L{declaring};"),
                _ => own.clone(),
            },
        }
    }

    /// Whether its instruction takes an object besides the arguments.
    pub fn has_target(&self, program: &Program) -> bool {
        let popped = self.instruction.and_then(|(method, at)| {
            let method = &program[method];
            let effect = method.code.as_ref()?[at].stack_effect(method.info.pool());
            Some(effect.ok()?.popped)
        });
        let signature = self.signature();
        let taken = MethodDescriptor::parse(&signature.descriptor).map(|it| it.parameter_slots());
        self.kind != Kind::ConstructorCall && popped > taken
    }

    pub fn parameters(&self) -> usize {
        MethodDescriptor::parse(&self.descriptor).map_or(0, |it| it.parameters().count())
    }
}

/// Such as `int shop.Order.total(java.lang.String[])`, or `int shop.Order.size`.
pub fn signature(declaring: &str, name: &str, descriptor: &str) -> String {
    let result = match MethodDescriptor::parse(descriptor) {
        Some(method) => method.result().map_or("void", FieldType::descriptor),
        None => descriptor,
    };
    let member = member_text(declaring, name, descriptor);
    format!("{} {member}", type_text(result))
}

/// The same without the type that it gives.
pub fn member_text(declaring: &str, name: &str, descriptor: &str) -> String {
    let parameters = MethodDescriptor::parse(descriptor).map(|method| {
        let types = method.parameters().map(|it| type_text(it.descriptor()));
        format!("({})", types.collect::<Vec<_>>().join(", "))
    });
    let class = match declaring.starts_with('[') {
        true => type_text(declaring),
        false => declaring.replace('/', "."),
    };
    format!("{class}.{name}{}", parameters.unwrap_or_default())
}

fn type_text(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let class = || element.strip_prefix('L')?.strip_suffix(';');
    let name = primitive_name(element).or_else(class).unwrap_or(element);
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}

/// Where a method is declared, or else where its body begins. One that nobody wrote, such as an
/// enum's `values`, is put where the code of its class begins.
pub fn spot_of(program: &Program, method: MethodId) -> Spot {
    let class = &program[program[method].class];
    let first = || {
        class
            .methods()
            .filter_map(|it| program.first_line(it))
            .min()
    };
    let line = match program[method].code {
        Some(_) => program.first_line(method).or_else(first).unwrap_or(0),
        None => 0,
    };
    match &class.source {
        Some(file) => Spot {
            file: file.clone(),
            line,
        },
        None => spot_in(class.file.name()),
    }
}

/// The file that Java would expect a class in.
pub fn spot_in(class: &str) -> Spot {
    Spot {
        file: expected_source(class),
        line: 0,
    }
}
