#![no_main]

use pickglass_fuzz::{contracts, offer_seeds};

libfuzzer_sys::fuzz_target!(init: offer_seeds(contracts::seeds), |input: &[u8]| {
    contracts::check(input);
});
