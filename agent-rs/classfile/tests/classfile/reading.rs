//! The reader's helpers, against what `java/Sample.java` says.

use pickglass_classfile::*;

use crate::fixture;

#[test]
fn the_outline_is_that_of_the_source() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    assert_eq!(class.name(), "Sample");
    assert_eq!(class.super_name(), Some("java/lang/Number"));
    let interfaces: Vec<_> = class.interfaces().collect();
    assert_eq!(interfaces, ["java/io/Serializable", "java/lang/Runnable"]);
    assert!(class.access().is_abstract() && !class.access().is_interface());
    assert_eq!(class.source_file(), Ok(Some("Sample.java")));
    let names: Vec<_> = class.fields().iter().map(Field::name).collect();
    assert_eq!(names, ["serialVersionUID", "ODD", "größe"]);
    let access = class.fields()[2].access();
    assert_eq!(access, AccessFlags::PROTECTED | AccessFlags::VOLATILE);
}

#[test]
fn visible_and_invisible_annotations_are_named() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let sorted = |names: Result<Vec<&str>>| {
        let mut names = names.unwrap();
        names.sort();
        names.join(" ")
    };
    assert_eq!(sorted(class.annotations()), "Sample$Hidden Sample$Shown");
    assert_eq!(sorted(class.fields()[2].annotations()), "Sample$Hidden");
    let method = &class.methods()[1];
    assert_eq!(
        sorted(method.annotations()),
        "Sample$Shown java/lang/Deprecated"
    );
}

#[test]
fn nested_classes_know_their_place() {
    let bytes = fixture("Sample$1");
    let class = ClassFile::parse(&bytes).unwrap();
    let enclosing = class.enclosing_method().unwrap().unwrap();
    assert_eq!(enclosing.class, "Sample");
    let descriptor = "(J[Ljava/lang/String;)Ljava/lang/Object;";
    assert_eq!(enclosing.method, Some(("anonymous", descriptor)));
    let own = class.inner_classes().unwrap()[0];
    assert_eq!(
        (own.inner, own.outer, own.simple_name),
        ("Sample$1", None, None)
    );

    let bytes = fixture("Sample$Hidden");
    let class = ClassFile::parse(&bytes).unwrap();
    let own = class.inner_classes().unwrap()[0];
    assert_eq!(
        (own.outer, own.simple_name),
        (Some("Sample"), Some("Hidden"))
    );
    assert!(own.access.is_annotation() && own.access.is_static());
}

#[test]
fn a_lambda_leads_to_its_body() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.methods()[1].code().unwrap().unwrap();
    let Instruction::InvokeDynamic(index) = code.instructions[1] else {
        panic!("{code:?}");
    };
    let site = class.pool().invoke_dynamic(index).unwrap();
    assert_eq!(site.name, "getAsInt");
    let bootstrap = &class.bootstrap_methods().unwrap()[usize::from(site.bootstrap)];
    assert_eq!(bootstrap.handle.kind, HandleKind::InvokeStatic);
    assert_eq!(bootstrap.handle.member.name, "metafactory");
    assert_eq!(bootstrap.arguments[0], Constant::MethodType("()I"));
    let Constant::MethodHandle(body) = bootstrap.arguments[1] else {
        panic!("{bootstrap:?}");
    };
    let body = class.find_method(body.member.name, body.member.descriptor);
    assert!(body.unwrap().is_synthetic());
    let members = class.pool().members().map(|(_, member)| member);
    let fields = members.filter(|member| member.kind == MemberKind::Field);
    assert!(fields.map(|field| field.name).eq(["größe"]));
}

#[test]
fn handlers_and_lines_point_at_instructions() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.find_method("guarded", "([I)I").unwrap().code();
    let code = code.unwrap().unwrap();
    let source = include_str!("java/Sample.java");
    let text = |at| source.lines().nth(usize::from(code.line(at).unwrap()) - 1);
    let [handler] = code.handlers[..] else {
        panic!("{code:?}");
    };
    let load = InstructionIndex(2);
    assert_eq!(code[load], Instruction::ArrayLoad(ElementKind::Int));
    assert!(handler.covers(load) && !handler.covers(handler.handler));
    assert_eq!(text(load).unwrap().trim(), "return values[0];");
    assert!(text(handler.handler).unwrap().contains("catch"));
    let caught = VerificationType::Object(handler.catch_type.unwrap());
    assert_eq!(code.frame(handler.handler).unwrap().stack, [caught]);
}

#[test]
fn odd_strings_encode_back_to_the_bytes_that_javac_wrote() {
    let bytes = fixture("Sample");
    let class = ClassFile::parse(&bytes).unwrap();
    let value = class.fields()[1].attribute("ConstantValue").unwrap().data;
    let index = PoolIndex(u16::from_be_bytes(value.try_into().unwrap()));
    let Ok(Constant::String(odd)) = class.pool().constant(index) else {
        panic!("not a string");
    };
    assert!(odd.starts_with("nul\0 𝒳 lone"));
    for text in [odd, "größe"] {
        let encoded = modified_utf8::encode(text);
        let entry = [&[1, 0, encoded.len() as u8], &encoded[..]].concat();
        assert!(bytes.windows(entry.len()).any(|window| window == entry));
    }
}

#[test]
fn a_lone_surrogate_is_not_confused_with_its_stand_in() {
    let lone = modified_utf8::from_utf16(&[0xD800]);
    let real: Vec<_> = lone.encode_utf16().collect();
    assert_ne!(modified_utf8::from_utf16(&real), lone);
}

#[test]
fn descriptors_give_types_and_slots() {
    let method = MethodDescriptor::parse("(J[[DLa/B)c;Z)[I").unwrap();
    let parameters: Vec<_> = method.parameters().map(FieldType::descriptor).collect();
    assert_eq!(parameters, ["J", "[[D", "La/B)c;", "Z"]);
    assert_eq!((method.parameter_slots(), method.result_slots()), (5, 1));
    let component = method.result().unwrap().component().unwrap();
    assert_eq!(component.kind(), ValueKind::Int);
    for bad in [
        "", "(", "()", "(V)V", "(L;)V", "(La)V", "()II", "()[V", "(é)V",
    ] {
        assert_eq!(MethodDescriptor::parse(bad), None, "{bad}");
    }
}
