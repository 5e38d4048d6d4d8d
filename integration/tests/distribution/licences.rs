//! The notices that must travel with the code.

use std::fs;

use pickglass_testkit::{jar, jdk, root, run};
use tempfile::TempDir;

#[test]
fn the_jar_holds_our_licence_and_those_of_the_linked_crates() {
    let folder = TempDir::new().unwrap();
    run((jdk().tool("jar").current_dir(&folder))
        .arg("xf")
        .arg(jar())
        .arg("META-INF"));
    let read = |name| fs::read_to_string(folder.path().join("META-INF").join(name)).unwrap();
    assert!(read("LICENSE") == fs::read_to_string(root().join("LICENSE")).unwrap());

    let notices = read("licenses/THIRD-PARTY.txt");
    let lists = |name: &str| notices.contains(&format!("\n{name} "));
    // One with no licence file, a direct one, and one that only another brings in.
    assert!(["jni", "zip", "zlib-rs"].into_iter().all(lists));
    // Ours, one of the tests, and one that only runs in the compiler.
    assert!(!["pickglass-report", "boon", "syn"].into_iter().any(lists));
    // encoding_rs holds data under a licence of its own, in a file of its own.
    assert!(notices.contains("WHATWG (Apple, Google, Mozilla, Microsoft)"));
}
