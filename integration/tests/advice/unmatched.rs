//! Advice that matches nothing, and pointcuts that cannot be resolved.

use pickglass_integration::{Report, Scratch};
use pickglass_testkit::versions;

use crate::rows::{assert_rows, list, short, text};

const ORDERS: &str = "package shop.sales; /*bean*/ public class Orders {
    @Audited public void submitOrder(int number) {} public void cancel() {} public int size() { return 0; }
    public static void main(String[] none) { new Orders().cancel(); }
    @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Audited {}
    @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Audit {} }";

/// The name of each advice, and its pointcut.
fn project(bean: &str, pointcuts: &[(&str, &str)]) -> Scratch {
    let advice: String = (pointcuts.iter())
        .map(|(name, pointcut)| format!("@Before(\"{pointcut}\") public void {name}() {{}}\n"))
        .collect();
    let head = "package shop; import org.aspectj.lang.annotation.*;";
    let mut scratch = Scratch::new();
    scratch
        .main_source("shop/sales/Orders.java", &ORDERS.replace("/*bean*/", bean))
        .main_source(
            "shop/Audit.java",
            &format!("{head} {bean} @Aspect public class Audit {{\n{advice}}}"),
        );
    scratch
}

const RENAMED: [(&str, &str); 5] = [
    ("fine", "execution(* shop.sales.Orders.cancel())"),
    ("method", "execution(* shop.sales.Orders.submit(..))"),
    ("folder", "execution(* shop.sale.*.cancel())"),
    ("result", "execution(long shop.sales.Orders.size())"),
    (
        "marked",
        "execution(* *(..)) && @annotation(shop.sales.Orders.Audit)",
    ),
];

const NEAREST: &str = "
    Audit.method on line 3: shop.sales.Orders.submitOrder(int)
    Audit.folder on line 4: shop.sales.Orders.cancel()
    Audit.result on line 5: shop.sales.Orders.size()
    Audit.marked on line 6: @shop.sales.Orders$Audited";

/// Each with its reason, or else its nearest name.
fn unmatched(report: &Report) -> Vec<String> {
    let items = report.list("/advice/unmatched").iter();
    items
        .map(|it| {
            let hint = it.get("reason").or(list(&it["nearest"]).first());
            format!(
                "{} on line {}: {}",
                short(&it["name"]),
                it["at"]["line"],
                hint.map_or("", text)
            )
        })
        .collect()
}

fn under_spring(mut scratch: Scratch) -> Scratch {
    scratch.libraries(&[versions::SPRING_CONTEXT, versions::ASPECTJ_WEAVER]);
    scratch.javac(&[]).run_main("shop.sales.Orders");
    scratch
}

#[test]
fn woven_advice_is_given_the_nearest_names() {
    let mut scratch = project("", &RENAMED);
    scratch.ajc(&[]).run_main("shop.sales.Orders");
    assert_rows(&unmatched(&scratch.report()), NEAREST, "");
    let summary = scratch.pickglass("report").output();
    for words in [
        "`Audit.method` matches nothing",
        "Audit.java:3",
        "submitOrder(int)",
    ] {
        assert!(summary.contains(words), "{summary}");
    }
}

/// No context runs, so all of this is Spring's matching at report time.
#[test]
fn springs_advice_is_given_the_nearest_names() {
    let report = under_spring(project(
        "@org.springframework.stereotype.Component",
        &RENAMED,
    ))
    .report();
    assert_rows(&unmatched(&report), NEAREST, "");
    let [fine] = report.applications() else {
        panic!("{:#?}", report.applications());
    };
    assert_eq!(
        (short(&fine["advice"]["name"]), text(&fine["status"])),
        ("Audit.fine", "unreached")
    );
}

#[test]
fn an_aspect_that_nothing_applies_is_told_so() {
    let report = under_spring(project("", &RENAMED[..1])).report();
    let expected =
        "Audit.fine on line 2: its aspect is not declared as a bean, and no test's proxy had it";
    assert_rows(&unmatched(&report), expected, "");

    let mut scratch = project("", &RENAMED[..1]);
    scratch
        .libraries(&[versions::ASPECTJ_RUNTIME])
        .javac(&[])
        .run_main("shop.sales.Orders");
    let expected =
        "Audit.fine on line 2: neither ajc, the load-time weaver nor Spring AOP applies its aspect";
    assert_rows(&unmatched(&scratch.report()), expected, "");
}

#[test]
fn a_pointcut_that_cannot_be_resolved_is_unmeasured_with_its_place_and_the_reason() {
    let faults = [
        (("unclosed", "execution(* cancel("), "not well-formed"),
        (("unnamed", "missing()"), "missing"),
        (("unsupported", "call(* cancel())"), "'call'"),
        (("gone", "@annotation(shop.Gone)"), "Gone"),
    ];
    let pointcuts = [&faults.map(|it| it.0)[..], &RENAMED[..1]].concat();
    let report = under_spring(project(
        "@org.springframework.stereotype.Component",
        &pointcuts,
    ))
    .report();
    assert_eq!(
        report.unmeasured().len(),
        faults.len(),
        "{:#?}",
        report.unmeasured()
    );
    for (line, (_, cause)) in (2..).zip(faults) {
        let item = report
            .unmeasured()
            .iter()
            .find(|it| it["at"]["line"] == line);
        let item = item.unwrap_or_else(|| panic!("{:#?}", report.unmeasured()));
        let reason = text(&item["reason"]);
        assert!(
            reason.contains("cannot be resolved") && reason.contains(cause),
            "{item}"
        );
        assert_eq!(item["at"]["file"], "src/main/java/shop/Audit.java");
    }
    assert_eq!(report.applications().len(), 1);
}
