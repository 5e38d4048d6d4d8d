//! The pointcuts here follow the forms in the AspectJ Programming Guide and Spring's reference.

use pickglass_aspectj::{Designator, Error, Pointcut, Signature, TypePattern};

fn parse(text: &str) -> Pointcut {
    text.parse().unwrap()
}

fn signature(text: &str) -> Signature {
    match parse(text) {
        Pointcut::Member(_, signature) => signature,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_signature_gives_its_type_name_and_number_of_parameters() {
    for (text, declaring, name, parameters, is_open) in [
        ("execution(* *(..))", None, "*", 0, true),
        (
            "call(public void a.B.set*(int, ..))",
            Some("a.B"),
            "set*",
            1,
            true,
        ),
        ("execution(* a.b..*(..))", Some("a.b..*"), "*", 0, true),
        ("execution(* a.b..*.go())", Some("a.b..*"), "go", 0, false),
        (
            "call(B+.new(java.util.Map<K, V>, int))",
            Some("B"),
            "new",
            2,
            false,
        ),
        (
            "execution(* (@Tag *).run(@Id (*)) throws E)",
            None,
            "run",
            1,
            false,
        ),
        (
            "set(!static (int || long) B.größe)",
            Some("B"),
            "größe",
            0,
            false,
        ),
    ] {
        let found = signature(text);
        assert_eq!(
            (found.declaring.name.as_deref(), &*found.name),
            (declaring, name),
            "{text}"
        );
        assert_eq!(
            (found.parameters, found.is_open),
            (parameters, is_open),
            "{text}"
        );
    }
    let annotated = signature("execution(@a.Timed(on = true) !@Slow * *(..))");
    assert_eq!(annotated.annotations, ["a.Timed"]);
}

#[test]
fn and_binds_tighter_than_or_whether_written_as_marks_or_words() {
    let marks = parse("call(* a()) || !within(B) && cflow(B.named(x))");
    assert_eq!(
        marks,
        parse("call(* a())\r\n or not within(B) and cflow(B.named(x))")
    );
    let judge = |within| {
        marks.judge(&|primitive| match primitive {
            Pointcut::Member(Designator::Call, _) => Some(false),
            Pointcut::Within(_) => Some(within),
            _ => None,
        })
    };
    assert_eq!((judge(true), judge(false)), (Some(false), None));
    assert!(matches!(parse("notes() && order()"), Pointcut::All(_)));
}

#[test]
fn a_type_pattern_may_be_imported_from_any_package() {
    let names = |pattern: &str, class| {
        let name = Some(pattern.to_owned());
        TypePattern {
            name,
            ..TypePattern::default()
        }
        .may_name(class)
    };
    assert!(names("Order", "shop/Order") && names("shop..*", "shop/a/Order$Line"));
    assert!(names("*Service", "shop/OrderService") && names("shop..Order", "shop/Order"));
    assert!(!names("Order", "shop/Reorder") && !names("shop.*", "shop/a/Order"));
}

#[test]
fn a_mistake_is_placed_and_deep_nesting_is_refused() {
    let error = |text: &str| text.parse::<Pointcut>().unwrap_err();
    assert_eq!(
        error("call(* é()) && && x()").to_string(),
        "a pointcut is expected at character 16"
    );
    assert_eq!(
        error("call(* a()").to_string(),
        "`)` is expected at character 11"
    );
    assert_eq!(error(&"(".repeat(100_000)), Error::TooDeep);
    assert_eq!(error(&"!".repeat(100_000)), Error::TooDeep);
}

#[test]
fn no_prefix_of_a_pointcut_panics() {
    let text =
        "execution(@Ä !final List<? extends é> (a.B || C)+.größe(.., int) throws E) && @args(x)";
    let read = text
        .char_indices()
        .filter(|(end, _)| text[..*end].parse::<Pointcut>().is_ok());
    // Only the whole of the first primitive, with and without the space after it.
    assert_eq!(read.count(), 2);
}
