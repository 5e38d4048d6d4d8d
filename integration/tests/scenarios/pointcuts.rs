//! Pointcuts that a matcher of our own would get wrong. The advice itself says where it ran.

use std::collections::BTreeSet;

use pickglass_integration::Scratch;
use pickglass_integration::builds::Build;
use pickglass_testkit::{full, run, versions};

const SHOP: &str = "package shop;
@org.springframework.stereotype.Component
public class Shop implements Comparable<Shop>, java.util.function.Supplier<String> {
  public int compareTo(Shop other) { return 0; }
  public String get() { return \"\"; }
  public void sell() {}
  public int count() { return 1; }
}
";

/// In Spring's words. The weaver takes only the signs.
const POINTCUTS: [&str; 6] = [
    "execution(* s*(..)) or execution(* count())",
    "execution(* *(..)) and not execution(void *(..))",
    "execution(!void *(..)) and not execution(* get())",
    "execution((!String && !int) *(..))",
    "execution(* Comparable+.compareTo(..)) or execution(* java.util.function.Supplier.get())",
    // Only the bridges have these signatures.
    "execution(* shop.Shop.compareTo(Object)) or execution(Object shop.Shop.get())",
];

fn project(build: Build) -> Scratch {
    let mut aspect =
        "package shop;\n@Aspect @org.springframework.stereotype.Component public class Eye {\n"
            .to_owned();
    for (number, pointcut) in POINTCUTS.iter().enumerate() {
        let mut pointcut = format!("within(shop.Shop) and ({pointcut})");
        if build != Build::Javac {
            pointcut = pointcut
                .replace(" and ", " && ")
                .replace(" or ", " || ")
                .replace("not ", "!");
        }
        aspect += &format!(
            "@Before(\"{pointcut}\") public void p{number}(org.aspectj.lang.JoinPoint at) {{
               System.out.println(\"p{number} \" + at.getSignature().getName()); }}\n"
        );
    }
    let aspect = aspect.replace("shop;\n", "shop; import org.aspectj.lang.annotation.*;\n") + "}";
    let proxied = "var proxies = new org.springframework.aop.aspectj.annotation.AspectJProxyFactory(shop);
        proxies.setProxyTargetClass(true); proxies.addAspect(new Eye()); shop = proxies.getProxy();";
    let main = format!(
        "package shop; public class Main {{ public static void main(String[] none) {{
           Shop shop = new Shop(); {}
           shop.sell(); shop.count();
           ((Comparable<Shop>) shop).compareTo(shop); ((java.util.function.Supplier<?>) shop).get(); }} }}",
        if build == Build::Javac { proxied } else { "" }
    );
    let mut project = Scratch::new();
    project.libraries(&[versions::SPRING_CONTEXT, versions::ASPECTJ_WEAVER]);
    project
        .main_source("shop/Shop.java", SHOP)
        .main_source("shop/Eye.java", &aspect);
    build.apply(project.test_source("shop/Main.java", &main), 17);
    project
}

#[test]
fn words_negated_types_and_bridges_match_as_the_projects_own_weaver_has_it() {
    for build in [Build::Javac]
        .into_iter()
        .chain(Build::WEAVING)
        .filter(|_| full())
    {
        let project = project(build);
        let said = run(build.java(&project).arg("shop.Main")).stdout;
        let said = BTreeSet::from_iter(said.lines().map(str::to_owned));
        assert!(said.len() >= 10, "{build:?}: {said:?}");

        let report = project.report();
        let simple = |name: &serde_json::Value, nth| {
            name.as_str()
                .unwrap()
                .split('(')
                .nth(nth)
                .unwrap()
                .rsplit('.')
                .next()
                .unwrap()
                .to_owned()
        };
        let listed = report.applications().iter().map(|it| {
            assert_eq!(it["status"], "ran", "{build:?}: {it}");
            format!(
                "{} {}",
                simple(&it["advice"]["name"], 0),
                simple(&it["joinPoint"]["name"], 1)
            )
        });
        assert_eq!(
            Vec::from_iter(listed.clone()).len(),
            said.len(),
            "{build:?}"
        );
        assert_eq!(BTreeSet::from_iter(listed), said, "{build:?}");

        let unmatched = report
            .list("/advice/unmatched")
            .iter()
            .map(|it| simple(&it["name"], 0));
        let silent = (0..POINTCUTS.len()).map(|it| format!("p{it}"));
        let silent = silent.filter(|name| !said.iter().any(|it| it.starts_with(name)));
        assert_eq!(
            Vec::from_iter(unmatched),
            Vec::from_iter(silent),
            "{build:?}"
        );
        assert!(
            report.unmeasured().is_empty(),
            "{build:?}: {:?}",
            report.unmeasured()
        );
    }
}
