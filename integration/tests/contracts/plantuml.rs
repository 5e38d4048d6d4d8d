//! PlantUML itself reads every contract in the repository as a sequence diagram.

use pickglass_testkit::{files_under, jdk, maven, root, run, versions, write_file};

const READER: &str = r#"
import java.nio.file.*;
import net.sourceforge.plantuml.*;
public class Reader {
  public static void main(String[] files) throws Exception {
    for (String file : files) {
      for (BlockUml block : new SourceStringReader(Files.readString(Path.of(file))).getBlocks()) {
        System.out.println(block.getDiagram().getClass().getSimpleName() + " " + file);
      }
    }
  }
}"#;

#[test]
fn plantuml_accepts_every_contract() {
    let folder = tempfile::tempdir().unwrap();
    let [reader, broken] = ["Reader.java", "broken.puml"].map(|it| folder.path().join(it));
    write_file(&reader, READER);
    write_file(&broken, "@startuml\na -> b : go()\nlop\n@enduml\n");
    let mut files = files_under(&root().join("integration"), "puml");
    files.extend([root().join("docs/contracts.md"), root().join("README.md")]);
    let count = |file| {
        std::fs::read_to_string(file)
            .unwrap()
            .lines()
            .filter(|it| it.starts_with("@startuml"))
            .count()
    };
    let diagrams: usize = files.iter().map(count).sum();

    let mut java = jdk().java();
    java.args(["-Djava.awt.headless=true", "-cp"])
        .arg(maven::artifact(versions::PLANTUML));
    let said = run(java.arg(reader).arg(broken).args(&files)).stdout;
    let (refusal, rest) = said.split_once('\n').unwrap();
    assert!(refusal.starts_with("PSystemError"), "{said}");
    assert!(
        diagrams > 20 && rest.lines().all(|it| it.starts_with("SequenceDiagram")),
        "{said}"
    );
    assert_eq!(rest.lines().count(), diagrams);
}
