//! The methods that can be called from outside the graph, and those that they reach.

use pickglass_program::{MethodId, Shape, closure_number};

use super::Graph;

/// Private methods that serialization calls.
const SERIALIZATION_HOOKS: [&str; 5] = [
    "readObject",
    "readObjectNoData",
    "readResolve",
    "writeObject",
    "writeReplace",
];
/// Annotations that give no reason to think that a framework calls a private method.
const INERT_ANNOTATIONS: [&str; 2] = ["java/lang/Deprecated", "java/lang/SafeVarargs"];

impl Graph<'_> {
    pub(super) fn find_entries(&mut self) {
        let program = self.program;
        let primary = || {
            program
                .methods()
                .filter(|&method| program.is_primary(program[method].class))
        };
        let visible: Vec<_> = primary()
            .filter(|&method| self.is_visible(method))
            .collect();
        self.enter(visible);

        // Advice that nothing here applies is Spring's, or applies to code outside the program.
        // Likewise something unseen must call a constructor that nothing here does.
        let inlined = |&method: &MethodId| matches!(program[method].shape, Shape::InlinedAdvice(_));
        let mut is_inlined = vec![false; program.methods().len()];
        for original in primary()
            .filter(inlined)
            .filter_map(|copy| program[copy].host)
        {
            is_inlined[original.as_usize()] = true;
        }
        let unapplied = primary().filter(|&method| {
            let is_advice = matches!(program[method].shape, Shape::Advice(_));
            let is_constructor =
                program[method].info.name() == "<init>" && program[method].shape.is_authored();
            (is_advice || is_constructor)
                && !is_inlined[method.as_usize()]
                && !self.is_reachable(method)
        });
        self.enter(unapplied.collect());
    }

    fn is_visible(&self, id: MethodId) -> bool {
        let method = &self.program[id];
        let (info, name) = (method.info, method.info.name());
        match method.shape {
            _ if name == "<init>" && self.program[method.class].is_private() => false,
            Shape::Ordinary if info.access().is_private() => {
                let annotations = info.annotations().unwrap_or_default();
                SERIALIZATION_HOOKS.contains(&name)
                    || annotations
                        .iter()
                        .any(|each| !INERT_ANNOTATIONS.contains(each))
            }
            Shape::Ordinary => !self.program.is_pointcut_test(id),
            Shape::Generated if name.starts_with("ajc$") => {
                self.program.is_visible_inter_type_stub(id)
            }
            // A closure's `run` is followed from the advice that proceeds with it.
            Shape::Generated
                if closure_number(self.program[method.class].file.name()).is_some() =>
            {
                false
            }
            Shape::Generated => !info.access().is_private() && !info.is_synthetic(),
            _ => false,
        }
    }

    fn enter(&mut self, entries: Vec<MethodId>) {
        entries
            .iter()
            .for_each(|entry| self.is_entry[entry.as_usize()] = true);
        let mut waiting = entries;
        while let Some(method) = waiting.pop() {
            if std::mem::replace(&mut self.is_reachable[method.as_usize()], true) {
                continue;
            }
            let graph = &self.methods[method.as_usize()];
            for (index, call) in graph.calls.iter().enumerate() {
                for &target in &call.targets {
                    self.callers[target.as_usize()].push((method, index));
                    waiting.push(target);
                }
            }
            for &lambda in &graph.kept_lambdas {
                self.is_entry[lambda.as_usize()] = true;
                waiting.push(lambda);
            }
        }
    }
}
