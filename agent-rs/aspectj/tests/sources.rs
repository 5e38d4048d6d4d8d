//! Reading aspects from source files.

use pickglass_aspectj::source::{AdviceKind, Guard, SourceFile, guards, proceeds};

const CODE: &str = r#"package shop;

import static java.util.List.*;

privileged abstract aspect Audit<T> perthis(execution(* pay())) {
  sealed interface Shape permits Dot {}
  record Dot(int x) implements Shape {}

  private static final String NOT_ADVICE = """
      before(): call(* *(..)) { "quoted" }
      """;

  // before(): call(* comment()) {}
  int Order.size(Shape shape) {
    label: for (var each : of('}', '"')) { break label; }
    return switch (shape) { case Dot(int x) when x > 0 -> x; default -> { yield 0; } };
  }

  abstract pointcut scope();

  pointcut paying(int größe): call(void pay(int)) /* why */
      && args(größe) && if(!")".isEmpty());

  java.util.Map<String, int[]> around(int size) throws Exception: paying(size) {
    if (size < 0) throw new Exception();
    if (size > 9) { proceed(9); } else return proceed(size);
    return null;
  }

  after() throwing(final Error error): scope() {}
}
"#;

const ANNOTATED: &str = r#"package shop;

class Outer {
  @org.aspectj.lang.annotation.Aspect
  static class Audit {
    static final String SHOP = "within(shop..*)";

    @AfterReturning(returning = "sum", pointcut = "execution(int \u0061dd(.."
        + ")) && " + SHOP)
    public <T> void added(@Deprecated int sum) {}

    @Before("""
        execution(* pay())
        """)
    void paying() {}
  }

  @org.junit.Before
  void noAdvice() {}
}
"#;

/// Where the words of a pointcut stand in its file.
fn written<'a>(
    source: &'a str,
    pointcut: &pickglass_aspectj::source::Written,
    words: &str,
) -> Option<&'a str> {
    let start = pointcut.text().find(words).unwrap();
    Some(&source[pointcut.locate(&(start..start + words.len()))?])
}

#[test]
fn modern_java_comments_and_literals_are_passed_over_however_the_file_is_saved() {
    for source in [
        CODE.to_owned(),
        format!("\u{feff}{}", CODE.replace('\n', "\r\n")),
    ] {
        let file = SourceFile::parse(&source);
        assert_eq!(file.problems, []);
        assert_eq!(file.imports, ["java.util.List.*"]);
        let names: Vec<_> = file.types.iter().map(|it| it.name.as_str()).collect();
        assert_eq!(names, ["shop/Audit", "shop/Audit$Shape", "shop/Audit$Dot"]);

        let aspect = &file.types[0];
        assert!(aspect.is_aspect && aspect.is_abstract);
        assert_eq!(
            aspect.per_clause.as_ref().unwrap().text(),
            "perthis(execution(* pay()))"
        );
        assert!(aspect.pointcuts[0].definition.is_none());
        let paying = aspect.pointcuts[1].definition.as_ref().unwrap();
        assert_eq!(
            paying.text(),
            r#"call(void pay(int)) && args(größe) && if(!")".isEmpty())"#
        );
        assert_eq!(written(&source, paying, "args(größe)"), Some("args(größe)"));

        let kinds: Vec<_> = aspect.advice.iter().map(|it| it.kind).collect();
        assert_eq!(kinds, [AdviceKind::Around, AdviceKind::AfterThrowing]);
        assert_eq!(
            aspect.advice[0].result.as_deref(),
            Some("java.util.Map<String,int[]>")
        );
        assert_eq!(
            &source[aspect.advice[1].whole.clone()],
            "after() throwing(final Error error): scope() {}"
        );
    }
}

#[test]
fn calls_to_proceed_are_found_with_their_guards() {
    let file = SourceFile::parse(CODE);
    let around = &file.types[0].advice[0];
    let calls: Vec<_> = proceeds(CODE, around)
        .into_iter()
        .map(|it| (&CODE[it.call], it.is_statement))
        .collect();
    assert_eq!(calls, [("proceed(9)", true), ("proceed(size)", false)]);
    let [Guard::Exit(exit), Guard::Then(then), Guard::Else(other)] = &guards(CODE, around)[..]
    else {
        panic!("{:?}", guards(CODE, around));
    };
    assert_eq!(
        [exit, then, other].map(|it| &CODE[it.clone()]),
        ["size < 0", "size > 9", "else"]
    );
}

#[test]
fn a_pointcut_in_strings_leads_back_to_its_literals() {
    let file = SourceFile::parse(ANNOTATED);
    assert_eq!(file.problems, []);
    assert!(file.types[0].advice.is_empty());
    let [added, paying] = &file.types[1].advice[..] else {
        panic!("{:?}", file.types);
    };
    assert_eq!(
        added.pointcut.text(),
        "execution(int add(..)) && within(shop..*)"
    );
    assert_eq!(
        written(ANNOTATED, &added.pointcut, "add"),
        Some(r"\u0061dd")
    );
    assert_eq!(
        written(ANNOTATED, &added.pointcut, "shop..*"),
        Some("shop..*")
    );
    assert_eq!(written(ANNOTATED, &added.pointcut, "&& within"), None);
    assert!(added.pointcut.is_shared() && !paying.pointcut.is_shared());
    assert_eq!(paying.pointcut.text().trim(), "execution(* pay())");
}

#[test]
fn a_member_that_cannot_be_read_is_placed_and_the_others_are_kept() {
    let source = ANNOTATED.replace("+ SHOP", "+ Other.SHOP");
    let file = SourceFile::parse(&source);
    assert!(source[file.problems[0].offset..].starts_with("Other.SHOP"));
    assert_eq!(file.types[1].advice.len(), 1);

    let source = CODE.replace("return null;", "return (null;");
    let problem = &SourceFile::parse(&source).problems[0];
    assert!(source[problem.offset..].starts_with("(null"), "{problem:?}");
}

#[test]
fn deep_nesting_is_refused_and_no_cut_of_a_file_panics() {
    let nested = |open: &str, close: &str, inner: &str| {
        [open.repeat(20_000), inner.to_owned(), close.repeat(20_000)].concat()
    };
    for source in [
        nested("class A {", "}", ""),
        format!(
            "aspect A {{ before(): {} {{}} }}",
            nested("(", ")", "within(A)")
        ),
        r#"@Aspect class A { static String B = B + B; @Before(B) void a() {} }"#.to_owned(),
    ] {
        assert_eq!(SourceFile::parse(&source).problems.len(), 1);
    }
    for source in [CODE, ANNOTATED] {
        let starts: Vec<_> = source.char_indices().map(|(at, _)| at).collect();
        for window in starts.windows(2).chain(starts.windows(9)) {
            let cut = [&source[..window[0]], &source[window[window.len() - 1]..]].concat();
            let file = SourceFile::parse(&cut);
            assert!(
                file.problems
                    .iter()
                    .all(|it| cut.is_char_boundary(it.offset))
            );
            for advice in file.types.iter().flat_map(|it| &it.advice) {
                assert!(proceeds(&cut, advice).len() <= 2 && guards(&cut, advice).len() <= 3);
            }
        }
    }
}
