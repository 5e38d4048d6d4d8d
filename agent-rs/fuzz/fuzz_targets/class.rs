#![no_main]

use pickglass_fuzz::{class, offer_seeds};

libfuzzer_sys::fuzz_target!(init: offer_seeds(class::seeds), |input: &[u8]| {
    class::check(input);
});
