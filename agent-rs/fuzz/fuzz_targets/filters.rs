#![no_main]

use pickglass_fuzz::{filters, offer_seeds};

libfuzzer_sys::fuzz_target!(init: offer_seeds(filters::seeds), |input: &[u8]| {
    filters::check(input);
});
