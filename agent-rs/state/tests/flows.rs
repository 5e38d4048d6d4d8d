//! The core, the Java runtime and the manual mean the same flows.

use pickglass_state::Flow;

const RUNTIME: &str =
    include_str!("../../../jvm-shim/src/runtime/java/java/lang/PickglassModel.java");
const MANUAL: &str = include_str!("../../../docs/state-models.md");

#[test]
fn the_runtime_numbers_each_flow_as_the_core_does() {
    for name in <Flow as strum::VariantNames>::VARIANTS {
        let number = name.parse::<Flow>().unwrap() as u8;
        let constant = format!("int {} = {number};", name.to_uppercase().replace('-', "_"));
        assert!(RUNTIME.contains(&constant), "no `{constant}`");
    }
}

#[test]
fn the_manual_describes_each_flow_that_a_model_may_name() {
    for name in Flow::names() {
        assert!(MANUAL.contains(&format!("`{name}`")), "no `{name}`");
    }
}
