//! A `.cps` file, then a file of rules: read, and checked for interference.

use pickglass_interference::Options;
use pickglass_interference::filters::{File, Problem, Rules, analyse};

use crate::{DIVIDER, divided, fixtures};

/// Exploring is bounded by this setting, and its default would leave no time for the parsers.
const OPTIONS: Options = Options {
    max_states: 50,
    shortcuts: true,
};

/// What the paper's example does not use.
const LEGACY: &str = include_str!("legacy.cps");
const RULES: &str = include_str!("../../interference/src/filters/types.rules");

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = fixtures::texts("cps");
    let pair = seeds[..2].concat();
    seeds.extend([seeds.concat(), LEGACY.to_owned()]);
    let rules = RULES.split("\n\n");
    seeds.extend(rules.map(|it| [&pair, DIVIDER, it].concat()));
    seeds.push([LEGACY, DIVIDER, RULES].concat());
    seeds.into_iter().map(String::into_bytes).collect()
}

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (concerns, own_rules) = divided(&text);
    let refused = |text: &str, problem: &Problem| {
        assert!(text.get(problem.span.clone()).is_some(), "{problem:?}");
        false
    };
    let mut rules = Rules::default();
    if let Err(problem) = rules.add(own_rules) {
        return refused(own_rules, &problem);
    }
    let file = match File::parse(concerns) {
        Ok(file) => file,
        Err(problem) => return refused(concerns, &problem),
    };
    match analyse(&[file], &rules, false, OPTIONS) {
        Ok(join_points) => {
            let mut modules = join_points.iter().flat_map(|it| &it.modules);
            assert!(modules.all(|it| concerns.is_char_boundary(it.at.1)));
            true
        }
        Err(problems) => {
            assert!(!problems.is_empty());
            problems.iter().for_each(|it| _ = refused(concerns, &it.1));
            false
        }
    }
}
