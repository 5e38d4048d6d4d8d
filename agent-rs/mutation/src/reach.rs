//! Which tests can notice a change, from two runs of the unchanged program in one class loader.
//!
//! Code that the second run executes a different number of times depends on state that outlives a
//! test: a class's initialiser, a cache, a Spring context. A test can see such *run-once* code
//! without running it, so every test that uses its class counts as reaching it.

use fixedbitset::FixedBitSet;
use pickglass_classfile::ClassFile;
use rustc_hash::FxHashMap;

/// How often each slot was hit, for those that were.
pub type Hits = Vec<(u32, u64)>;

/// What one test class did in one run.
#[derive(Clone, Debug, Default)]
pub struct ClassRun {
    /// Outside its tests, as in its constructor or `@BeforeAll`.
    pub shared: Hits,
    /// Each test's number, with its own.
    pub tests: Vec<(usize, Hits)>,
    /// Each slot that was first hit during a class's initialisation, and that class.
    pub initial: Vec<(u32, usize)>,
}

pub struct Reach {
    /// For each slot, ascending.
    tests: Vec<Vec<u32>>,
    run_once: FixedBitSet,
    /// For each test, the classes that it runs, and all that those name, directly or not.
    uses: Vec<FixedBitSet>,
}

/// For each class, the positions of those among `classes` that it names.
pub fn references(classes: &[ClassFile]) -> Vec<Vec<usize>> {
    let numbers: FxHashMap<_, _> = classes.iter().map(ClassFile::name).zip(0_usize..).collect();
    let of = |class: &ClassFile| {
        let mut found = Vec::new();
        for text in class.pool().texts() {
            // As a class, as a string for reflection, or in a descriptor.
            found.extend(
                numbers
                    .get(text)
                    .or_else(|| numbers.get(text.replace('.', "/").as_str())),
            );
            let in_descriptors = text.split([';', '<']).filter_map(|it| it.split_once('L'));
            found.extend(in_descriptors.filter_map(|(_, name)| numbers.get(name)));
        }
        found.sort_unstable();
        found.dedup();
        found
    };
    classes.iter().map(of).collect()
}

impl Reach {
    /// `owners` has the class of each slot, and both runs have the same classes and tests.
    pub fn new(
        runs: [&[ClassRun]; 2],
        test_count: usize,
        owners: &[usize],
        references: &[Vec<usize>],
    ) -> Self {
        let mut tests = vec![Vec::new(); owners.len()];
        let mut balance = vec![0_i128; owners.len()];
        let mut touched = vec![FixedBitSet::with_capacity(references.len()); test_count];
        for (run, sign) in runs.into_iter().zip([1, -1]) {
            for class in run {
                let own = class.tests.iter().flat_map(|(_, hits)| hits);
                for &(slot, count) in own.chain(&class.shared) {
                    balance[slot as usize] += sign * i128::from(count);
                }
                for (test, hits) in &class.tests {
                    for &(slot, _) in hits.iter().chain(&class.shared) {
                        tests[slot as usize].push(*test as u32);
                        touched[*test].insert(owners[slot as usize]);
                    }
                }
            }
        }
        for reaching in &mut tests {
            reaching.sort_unstable();
            reaching.dedup();
        }
        let mut run_once = FixedBitSet::with_capacity(owners.len());
        run_once.extend((0..owners.len()).filter(|&slot| balance[slot] != 0));

        // An initialiser can reach a class that nothing names, as through a service loader.
        let mut references = references.to_vec();
        let mut initial = FixedBitSet::with_capacity(owners.len());
        for &(slot, class) in runs[0].iter().flat_map(|it| &it.initial) {
            initial.insert(slot as usize);
            references[class].push(owners[slot as usize]);
        }

        // A context that one test class starts serves the others, which never name its beans.
        let mut everywhere = FixedBitSet::with_capacity(references.len());
        for (first, second) in runs[0].iter().zip(runs[1]) {
            let is_repeated =
                |slot: &u32| second.shared.binary_search_by_key(slot, |it| it.0).is_ok();
            let is_initial = |slot: &u32| initial.contains(*slot as usize);
            let once = first
                .shared
                .iter()
                .filter(|(slot, _)| !is_repeated(slot) && !is_initial(slot));
            everywhere.extend(once.map(|&(slot, _)| owners[slot as usize]));
        }
        let mut closures = FxHashMap::default();
        let uses = touched.into_iter().map(|classes| {
            let close = |classes: &FixedBitSet| closure(classes | &everywhere, &references);
            closures.entry(classes).or_insert_with_key(close).clone()
        });
        Self {
            tests,
            run_once,
            uses: uses.collect(),
        }
    }

    /// The tests that hit a slot.
    pub fn tests(&self, slot: u32) -> impl Iterator<Item = usize> {
        self.tests[slot as usize].iter().map(|&test| test as usize)
    }

    pub fn is_run_once(&self, slot: u32) -> bool {
        self.run_once.contains(slot as usize)
    }

    pub fn users(&self, class: usize) -> impl Iterator<Item = usize> {
        (0..self.uses.len()).filter(move |&test| self.uses[test].contains(class))
    }

    pub fn classes_used_by(&self, test: usize) -> impl Iterator<Item = usize> {
        self.uses[test].ones()
    }
}

fn closure(mut classes: FixedBitSet, references: &[Vec<usize>]) -> FixedBitSet {
    let mut waiting: Vec<_> = classes.ones().collect();
    while let Some(class) = waiting.pop() {
        waiting.extend(
            references[class]
                .iter()
                .filter(|&&other| !classes.put(other)),
        );
    }
    classes
}
