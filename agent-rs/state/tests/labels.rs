//! Labels against plain maps from an output to whether it is approximate.

use std::collections::BTreeMap;

use pickglass_state::{Label, Labels, MAX_OUTPUTS, OutputSet};

type Plain = BTreeMap<u32, bool>;

fn read(labels: &mut Labels, label: Label) -> Plain {
    let mut set = OutputSet::default();
    labels.add_to(&mut set, label);
    set.iter().collect()
}

/// Unites and coarsens labels at random, and returns each with what it should hold.
fn exercise(labels: &mut Labels, seed: u64) -> Vec<(Label, Plain)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let outputs = [1, 2, 31, 32, 33, 64, 1000, 1001, 70_000, MAX_OUTPUTS - 1];
    let singles = outputs.map(|output| (Label(output), Plain::from([(output, false)])));
    let mut known = [&[(Label(0), Plain::new())][..], &singles].concat();
    for _ in 0..2000 {
        let mut pick = || {
            // Half are single outputs, or every set would soon be full.
            let among = if random.bool() {
                singles.len() + 1
            } else {
                known.len()
            };
            known[random.usize(..among)].clone()
        };
        let ((one, mut plain), (other, more)) = (pick(), pick());
        let label = if random.u8(..8) == 0 {
            plain
                .values_mut()
                .for_each(|approximate| *approximate = true);
            labels.coarse(one)
        } else {
            for (output, approximate) in more {
                *plain.entry(output).or_insert(true) &= approximate;
            }
            labels.union(one, other)
        };
        known.push((label, plain));
    }
    known
}

#[test]
fn a_label_names_its_set_and_equal_sets_have_one_label() {
    for seed in 0..8 {
        let mut labels = Labels::new(1 << 20);
        let mut by_set = BTreeMap::new();
        for (label, plain) in exercise(&mut labels, seed) {
            assert_eq!(read(&mut labels, label), plain, "seed {seed}");
            assert_eq!(*by_set.entry(plain).or_insert(label), label, "seed {seed}");
        }
        assert!(by_set.len() > 200, "seed {seed}");
        assert_eq!(labels.take_dropped(), OutputSet::default());
    }
}

#[test]
fn past_the_bound_a_label_gains_nothing_and_all_that_it_lacks_is_dropped() {
    for (seed, bytes) in (0..).zip([0, 100, 2000]) {
        let mut labels = Labels::new(bytes);
        let known = exercise(&mut labels, seed);
        let dropped: Plain = labels.take_dropped().iter().collect();
        assert!(!dropped.is_empty(), "{bytes} bytes");
        for (label, plain) in known {
            assert!(label.0 <= MAX_OUTPUTS + bytes as u32 / 40, "{bytes} bytes");
            let held = read(&mut labels, label);
            assert!(held.keys().all(|output| plain.contains_key(output)));
            let is_accounted = |output| held.contains_key(output) || dropped.contains_key(output);
            assert!(plain.keys().all(is_accounted), "{bytes} bytes");
        }
    }
}
