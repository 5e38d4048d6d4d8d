#![no_main]

use pickglass_fuzz::{offer_seeds, report};

libfuzzer_sys::fuzz_target!(init: offer_seeds(report::seeds), |input: &[u8]| {
    report::check(input);
});
