//! Beside the weaver, and other agents.

use std::fs;

use pickglass_classfile::{ClassFile, Constant, PoolIndex};
use pickglass_integration::builds::Build;
use pickglass_integration::{Report, Scratch};
use pickglass_testkit::{capture, files_under, full, join_paths, maven, run, versions};

const KILN: &str = "package pottery;
public class Kiln {
  public static boolean isWatched = true;
  private int heat;
  public void fire(int degrees) {
    heat = degrees;
  }
  public int heat() {
    return heat;
  }
  public int fireAndRead(int degrees) {
    fire(degrees);
    return heat();
  }
}
";
const KILN_TEST: &str = "package pottery;
class KilnTest {
  @org.junit.jupiter.api.Test void fires() {
    org.junit.jupiter.api.Assertions.assertEquals(9, new Kiln().fireAndRead(9));
  }
}
";
const WATCH: &str = "package pottery;
public aspect Watch perthis(this(Kiln)) {
  before(): execution(void Kiln.fire(int)) && if(Kiln.isWatched) {}
  before(): execution(int Kiln.heat()) && cflow(execution(* Kiln.fireAndRead(..))) {}
  Object around(): execution(* Kiln.*(..)) || call(* Kiln.heat()) && within(Kiln) { return proceed(); }
  after() throwing: execution(* Kiln.*(..)) {}
}
";

fn kiln(build: Build, aspect: Option<&str>) -> Scratch {
    let mut project = Scratch::new();
    project.with_junit().main_source("pottery/Kiln.java", KILN);
    project.test_source("pottery/KilnTest.java", KILN_TEST);
    if let Some(aspect) = aspect {
        project.main_source("pottery/Watch.aj", aspect);
    }
    project.project.aspectj_tools = vec![maven::artifact(versions::ASPECTJ_TOOLS)];
    build.apply(&mut project, 17);
    project
}

fn mutated(build: Build, aspect: Option<&str>) -> (Scratch, Report) {
    let project = kiln(build, aspect);
    run(build.java(&project).args(project.junit_arguments()));
    project.mutate("--operators java");
    let report = Report::read(&project.project.output);
    (project, report)
}

#[test]
fn the_weavers_code_adds_no_requirement_and_no_mutant_and_is_never_named() {
    if !full() {
        return;
    }
    // The aspect's own `if()` reads the flag, so that variable differs.
    let of_kiln = |report: &Report| {
        let lists = [
            "/dataflow/associations",
            "/state/outputs",
            "/mutation/mutants",
        ];
        let items = lists.iter().flat_map(|it| report.list(it));
        let items = items.filter(|it| {
            it.to_string().contains("Kiln.java") && !it.to_string().contains("Watch.aj")
        });
        let mut items = Vec::from_iter(items.map(|it| format!("{} {}", it["id"], it["at"])));
        items.sort();
        (items, report.list("/lines/files")[0].clone())
    };
    let (_, plain) = mutated(Build::Javac, None);
    assert_eq!(plain.json["summary"]["lines"]["branches"]["denominator"], 0);
    assert_eq!(plain.mutants().len(), 3);
    for build in Build::WEAVING {
        let (project, woven) = mutated(build, Some(WATCH));
        assert_eq!(of_kiln(&woven), of_kiln(&plain), "{build:?}");
        assert!(
            woven.unmeasured().is_empty() && woven.applications().len() > 6,
            "{build:?}"
        );
        let files = fs::read_dir(&project.project.output)
            .unwrap()
            .map(|it| it.unwrap().path());
        for file in files.filter(|it| it.is_file()) {
            let text = fs::read_to_string(&file).unwrap();
            for name in [
                "aspectOf",
                "hasAspect",
                "ajc$",
                "AjcClosure",
                "aroundBody",
                "$advice",
            ] {
                assert!(
                    !text.contains(name),
                    "{build:?}: `{name}` in {}",
                    file.display()
                );
            }
        }
    }
}

fn agent(coordinates: &str, options: &str) -> Vec<String> {
    vec![format!(
        "-javaagent:{}{options}",
        maven::artifact(coordinates).display()
    )]
}

const COUNT: &str = "package pottery;
public aspect Watch {
  static int calls;
  int around(): execution(int Kiln.heat()) { calls++; return proceed(); }
  before(): execution(* *(..)) && !within(pottery..*) && !within(org..*) && !within(junit..*) {
    System.out.println(\"advised \" + thisJoinPointStaticPart);
  }
}
";

#[test]
fn the_weaver_jacoco_and_the_agent_give_one_result_in_all_six_orders_or_name_the_order_to_use() {
    if !full() {
        return;
    }
    let project = kiln(Build::LoadTime, Some(COUNT));
    let ours = project.agent_options().to_vec();
    let weaver = agent(versions::ASPECTJ_WEAVER, "");
    let jacoco = agent(versions::JACOCO_AGENT, "=append=false,includes=pottery.*");
    let verdicts = |agents: &[&Vec<String>]| {
        project.pickglass("prepare").succeeded();
        let options = agents.iter().copied().flatten();
        let said = run(project
            .plain_java()
            .args(options)
            .args(project.junit_arguments()))
        .output();
        // The last advice matches every method that the weaver is shown.
        if agents == [&weaver, &jacoco, &ours] {
            assert!(said.contains("put the weaver's -javaagent last"), "{said}");
            return None;
        }
        assert!(!said.to_lowercase().contains("pickglass"), "{said}");
        Some(project.report().verdicts())
    };
    let expected = verdicts(&[&weaver, &ours]).unwrap();
    assert!(
        expected
            .iter()
            .any(|(id, status)| id.starts_with("/advice") && status == "\"ran\"")
    );
    let mut agents = [&weaver, &jacoco, &ours];
    for _ in 0..3 {
        agents.rotate_left(1);
        for order in [agents, [agents[0], agents[2], agents[1]]] {
            assert!(
                verdicts(&order).is_none_or(|it| it == expected),
                "{order:?}"
            );
            let theirs = fs::read(project.path("jacoco.exec")).unwrap();
            assert!(String::from_utf8_lossy(&theirs).contains("pottery/Kiln"));
        }
    }
}

/// Takes the classes as the agent leaves them.
const DUMP: &str = "package pottery;
import java.lang.instrument.*;
import java.nio.file.*;
public class Dump implements ClassFileTransformer {
  public byte[] transform(ClassLoader l, String name, Class<?> c, java.security.ProtectionDomain d, byte[] bytes) {
    try {
      if (name.equals(\"pottery/Kiln\")) Files.write(Path.of(\"probed/pottery/Kiln.class\"), bytes);
    } catch (java.io.IOException failure) {
      failure.printStackTrace();
    }
    return null;
  }
  public static void main(String[] arguments) {
    if (arguments.length > 0) net.bytebuddy.agent.ByteBuddyAgent.getInstrumentation().addTransformer(new Dump(), true);
    System.out.print(new Kiln().fireAndRead(9));
  }
  public static class Load { public static void main(String[] arguments) { Kiln.class.getName(); } }
}
";
const OLD_WATCH: &str = "package pottery;
@org.aspectj.lang.annotation.Aspect
public class Watch {
  @org.aspectj.lang.annotation.Before(\"execution(* pottery.Kiln.heat())\")
  public void say() {
    System.out.print(\"heat \");
  }
}
";

fn dynamic_constants(class: &[u8]) -> usize {
    let class = ClassFile::parse(class).unwrap();
    let constants = (1..class.pool().count()).map(|it| class.pool().constant(PoolIndex(it as u16)));
    constants
        .filter(|it| matches!(it, Ok(Constant::Dynamic(_))))
        .count()
}

#[test]
fn an_older_weaver_can_read_what_the_agent_writes_and_the_agent_what_jacoco_writes() {
    if !full() {
        return;
    }
    const BYTE_BUDDY: &str = "net.bytebuddy:byte-buddy-agent:1.18.17";
    let mut project = Scratch::new();
    project.libraries(&[BYTE_BUDDY, versions::OLD_ASPECTJ_WEAVER]);
    project
        .main_source("pottery/Kiln.java", KILN)
        .main_source("pottery/Watch.java", OLD_WATCH);
    project
        .test_source("pottery/Dump.java", DUMP)
        .javac(&["--release", "11"]);
    project.file("probed/pottery/.keep", "");
    let aspects = "<aspects><aspect name='pottery.Watch'/></aspects>";
    let settings =
        format!("<aspectj>{aspects}<weaver><include within='pottery..*'/></weaver></aspectj>");
    project.file("target/classes/META-INF/aop.xml", settings);
    let mut weaver = agent(versions::OLD_ASPECTJ_WEAVER, "");
    weaver.push("--add-opens=java.base/java.lang=ALL-UNNAMED".to_owned());
    let probed = |first: Vec<String>| {
        project.pickglass("prepare").succeeded();
        let options = [
            first,
            project.agent_options().to_vec(),
            agent(BYTE_BUDDY, ""),
        ]
        .concat();
        run(project
            .plain_java()
            .args(options)
            .args(["pottery.Dump", "dump"]));
        assert_eq!(
            project.report().covered_pairs("pottery.Kiln.heat"),
            [(6, 9)]
        );
        let class = fs::read(&files_under(&project.path("probed"), "class")[0]).unwrap();
        assert!(String::from_utf8_lossy(&class).contains("java/lang/Pickglass"));
        let class_path = [&[project.path("probed")], &project.project.classpath[..]].concat();
        let said = capture(
            (project.jdk.java().current_dir(project.root()))
                .args(&weaver)
                .args(["-Dorg.aspectj.weaver.showWeaveInfo=true", "-cp"])
                .arg(join_paths(&class_path))
                .arg("pottery.Dump$Load"),
        );
        let is_woven =
            said.status.success() && said.output().contains("pottery.Kiln.heat())' in Type");
        (dynamic_constants(&class), is_woven)
    };
    assert_eq!(probed(agent(versions::JACOCO_AGENT, "")), (1, false));
    assert_eq!(probed(Vec::new()), (0, true));

    let ours = project.agent_options().to_vec();
    for options in [[&weaver[..], &ours].concat(), [&ours[..], &weaver].concat()] {
        project.pickglass("prepare").succeeded();
        let said = run(project.plain_java().args(options).arg("pottery.Dump"));
        assert_eq!(said.output(), "heat 9");
        assert_eq!(project.report().applications()[0]["status"], "ran");
    }
}
