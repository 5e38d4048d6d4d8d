//! An aspect in one module and its target in another, held against the two in one module.

use pickglass_integration::{Report, Scratch, command_line};
use pickglass_testkit::{capture, full, join_paths, maven, run, versions};

use crate::modules::{aggregate, module};

const GUARD: &str = "package guard;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.*;
@Aspect
@org.springframework.stereotype.Component
public class Guard {
  public int calls;
  @Around(\"execution(int till..*.pay(int)) && args(cents)\")
  public Object cap(ProceedingJoinPoint call, int cents) throws Throwable {
    calls++;
    if (cents > 100) {
      return 100;
    }
    return call.proceed(new Object[] {cents});
  }
}
";
const TILL: &str = "package till;
@org.springframework.stereotype.Component
public class Till {
  private int sum;
  public int pay(int cents) {
    sum += cents;
    return sum;
  }
}
";
/// No test loads it.
const SPARE: &str = "package till;
@org.springframework.stereotype.Component
public class Spare {
  public int pay(int cents) {
    return cents;
  }
}
";
const AOP_XML: &str = "<aspectj><aspects><aspect name='guard.Guard'/></aspects>\
    <weaver><include within='till..*'/><include within='guard..*'/></weaver></aspectj>";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Ajc,
    LoadTime,
    Spring,
}

impl Way {
    fn test(self) -> String {
        let till = match self {
            Way::Spring => {
                "var proxies = new org.springframework.aop.aspectj.annotation.AspectJProxyFactory(new Till());
                 proxies.addAspect(new guard.Guard());
                 Till till = proxies.getProxy();"
            }
            _ => "Till till = new Till();",
        };
        format!(
            "package till;
            class TillTest {{
              @org.junit.jupiter.api.Test void caps() {{
                {till}
                org.junit.jupiter.api.Assertions.assertEquals(100, till.pay(500));
                org.junit.jupiter.api.Assertions.assertEquals(5, till.pay(5));
              }}
            }}"
        )
    }

    fn build(self, module: &mut Scratch, has_tests: bool) {
        module.libraries(&[versions::SPRING_CONTEXT, versions::ASPECTJ_WEAVER]);
        if self != Way::Spring {
            let is_proxies = |it: &std::path::PathBuf| it.to_str().unwrap().contains("spring-aop");
            module.project.classpath.retain(|it| !is_proxies(it));
        }
        if has_tests {
            module.test_source("till/TillTest.java", &self.test());
        }
        module.project.aspectj_tools = vec![maven::artifact(versions::ASPECTJ_TOOLS)];
        let aspects = join_paths(&module.project.sibling_classes);
        match (self, aspects.to_str().unwrap()) {
            (Way::Ajc, "") => module.ajc(&["-Xlint:ignore"]),
            (Way::Ajc, aspects) => module.ajc(&["-Xlint:ignore", "-aspectpath", aspects]),
            _ => module.javac(&["-parameters"]),
        };
        if has_tests {
            module.file("target/test-classes/META-INF/aop.xml", AOP_XML);
            let weaver = maven::artifact(versions::ASPECTJ_WEAVER);
            let weaver =
                (self == Way::LoadTime).then(|| format!("-javaagent:{}", weaver.display()));
            let mut java = module.plain_java();
            run((java.args(weaver).args(module.agent_options())).args(module.junit_arguments()));
        }
    }
}

fn add_till(module: &mut Scratch) {
    module
        .main_source("till/Till.java", TILL)
        .main_source("till/Spare.java", SPARE);
}

fn undivided(way: Way) -> Scratch {
    let mut project = module("all", &[]);
    add_till(project.main_source("guard/Guard.java", GUARD));
    way.build(&mut project, true);
    project
}

/// The first has no tests, and the second uses it.
fn divided(way: Way, aspect_first: bool) -> [Scratch; 2] {
    let fill = |module: &mut Scratch, is_aspect| match is_aspect {
        true => _ = module.main_source("guard/Guard.java", GUARD),
        false => add_till(module),
    };
    let mut first = module("first", &[]);
    fill(&mut first, aspect_first);
    way.build(&mut first, false);
    let mut second = module("second", &[&first]);
    fill(&mut second, !aspect_first);
    way.build(&mut second, true);
    [first, second]
}

fn layouts() -> &'static [(Way, bool)] {
    let all = &[
        (Way::LoadTime, false),
        (Way::LoadTime, true),
        (Way::Ajc, true),
        (Way::Spring, true),
        (Way::Spring, false),
    ];
    &all[..if full() { 5 } else { 1 }]
}

#[test]
fn both_are_attributed() {
    for &(way, aspect_first) in layouts() {
        let expected = undivided(way).report();
        let mut statuses = Vec::from_iter(expected.applications().iter().map(|it| &it["status"]));
        statuses.sort_by_key(|it| it.as_str());
        assert_eq!(statuses, ["ran", "unreached"]);

        let [first, second] = divided(way, aspect_first);
        let all = aggregate(&[&first, &second]);
        assert_eq!(
            all.verdicts(),
            expected.verdicts(),
            "{way:?} {aspect_first}"
        );
        assert_eq!(
            all.json["summary"], expected.json["summary"],
            "{way:?} {aspect_first}"
        );
        assert!(
            second.report().list("/advice/unmatched").is_empty(),
            "{way:?} {aspect_first}"
        );
    }
}

#[test]
fn the_aspects_mutants_meet_the_targets_tests_or_say_why_not() {
    for &(way, aspect_first) in layouts().iter().filter(|it| full() && it.1) {
        let whole = undivided(way);
        whole.pickglass("mutate").succeeded();
        let expected = Report::read(&whole.project.output);

        let [mut first, second] = divided(way, aspect_first);
        second.pickglass("mutate").succeeded();
        let files = serde_json::to_string(&[&first, &second].map(|it| it.project.write())).unwrap();
        first.file(
            "all.toml",
            format!("format = 1\nroot = '..'\nmodules = {files}"),
        );
        let mut command = command_line(&first.jdk);
        capture(command.arg("mutate").arg(first.path("all.toml"))).succeeded();
        let all = Report::read(&first.path("pickglass"));

        assert_eq!(all.mutants().len(), expected.mutants().len(), "{way:?}");
        for mutant in all.mutants() {
            let same = expected
                .mutants()
                .iter()
                .find(|it| it["id"] == mutant["id"]);
            if way == Way::Ajc && mutant["faultTypes"][0].is_string() {
                assert_eq!(mutant["status"], "error", "{mutant}");
                assert!(mutant["reason"].as_str().unwrap().contains("other modules"));
            } else {
                assert_eq!(
                    mutant["status"],
                    same.unwrap()["status"],
                    "{way:?} {mutant}"
                );
            }
        }
    }
}
