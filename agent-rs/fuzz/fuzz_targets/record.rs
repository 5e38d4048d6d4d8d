#![no_main]

use pickglass_fuzz::{offer_seeds, record};

libfuzzer_sys::fuzz_target!(init: offer_seeds(record::seeds), |input: &[u8]| {
    record::check(input);
});
