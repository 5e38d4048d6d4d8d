//! The defs and uses of each variable, in source terms.
//!
//! A def or a use is a line of a member. That merges the copies that compilers and the weaver
//! make, and the accesses that a reader of the report could not tell apart.

use pickglass_classfile::InstructionIndex;
use pickglass_program::{Access, MethodId, Position, Program, VariableId};

pub struct Site {
    pub access: Access,
    /// Indices into the variable's lists. `None` in code that no author of the program wrote.
    pub definition: Option<usize>,
    pub used: Option<usize>,
}

#[derive(Default)]
pub struct VariableSites {
    /// Sorted, like `uses`.
    pub definitions: Vec<Position>,
    pub uses: Vec<Position>,
    /// The methods that read or write it, ascending.
    pub methods: Vec<MethodId>,
}

pub struct Sites {
    by_method: Vec<Vec<Site>>,
    by_variable: Vec<VariableSites>,
    /// The methods whose accesses could not be worked out.
    pub failures: Vec<(MethodId, pickglass_program::Error)>,
}

impl Sites {
    pub fn new(program: &Program) -> Self {
        let mut by_variable: Vec<_> = program
            .variables()
            .map(|_| VariableSites::default())
            .collect();
        let mut failures = Vec::new();
        let mut accesses = Vec::new();
        for method in program.methods() {
            let found = program
                .accesses(method)
                .map_err(|error| failures.push((method, error)));
            let found = found.unwrap_or_default();
            for access in &found {
                let sites = &mut by_variable[access.variable.0 as usize];
                sites
                    .definitions
                    .extend(program.write_position(method, access));
                sites.uses.extend(program.read_position(method, access));
                sites.methods.push(method);
            }
            accesses.push(found);
        }
        for sites in &mut by_variable {
            for positions in [&mut sites.definitions, &mut sites.uses] {
                positions.sort_unstable();
                positions.dedup();
            }
            sites.methods.dedup();
        }
        let number = |method, access: Access| {
            let sites = &by_variable[access.variable.0 as usize];
            let index = |all: &[Position], own: Option<Position>| all.binary_search(&own?).ok();
            Site {
                access,
                definition: index(&sites.definitions, program.write_position(method, &access)),
                used: index(&sites.uses, program.read_position(method, &access)),
            }
        };
        let by_method = (program.methods().zip(accesses))
            .map(|(method, found)| {
                found
                    .into_iter()
                    .map(|access| number(method, access))
                    .collect()
            })
            .collect();
        Sites {
            by_method,
            by_variable,
            failures,
        }
    }

    pub fn in_method(&self, method: MethodId) -> &[Site] {
        &self.by_method[method.as_usize()]
    }

    pub fn at(&self, method: MethodId, at: InstructionIndex) -> Option<&Site> {
        let sites = self.in_method(method);
        sites
            .binary_search_by_key(&at, |site| site.access.at)
            .ok()
            .map(|index| &sites[index])
    }
}

impl std::ops::Index<VariableId> for Sites {
    type Output = VariableSites;

    fn index(&self, variable: VariableId) -> &VariableSites {
        &self.by_variable[variable.0 as usize]
    }
}
