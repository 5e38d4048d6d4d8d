#![no_main]

use pickglass_fuzz::{aspectj, offer_seeds};

libfuzzer_sys::fuzz_target!(init: offer_seeds(aspectj::seeds), |input: &[u8]| {
    aspectj::check(input);
});
