//! A change to a source file's text.

use pickglass_aspectj::Span;

/// Stretches that ascend and do not overlap, each with what replaces it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit(pub Vec<(Span, String)>);

impl Edit {
    pub fn one(span: Span, text: impl Into<String>) -> Self {
        Self(vec![(span, text.into())])
    }

    /// Puts back the line breaks that it would remove. Join points know their lines, so moving the
    /// code below would be a second change.
    pub(crate) fn keeping_lines(mut self, source: &str) -> Self {
        for (span, text) in &mut self.0 {
            text.extend(
                source[span.clone()]
                    .chars()
                    .filter(|it| matches!(it, '\r' | '\n')),
            );
        }
        self
    }

    /// From the start of the first stretch to the end of the last.
    pub fn extent(&self) -> Span {
        self.0[0].0.start..self.0[self.0.len() - 1].0.end
    }

    pub fn apply(&self, source: &str) -> String {
        let mut edited = source.to_owned();
        for (span, text) in self.0.iter().rev() {
            edited.replace_range(span.clone(), text);
        }
        edited
    }

    /// A unified diff, for `patch -p1` in the folder from which `path` leads to the file.
    pub fn diff(&self, source: &str, path: &str) -> String {
        let edited = self.apply(source);
        let patch = diffy::create_patch(source, &edited).to_string();
        // `patch` ends a name at its first space, unless a tab follows the name.
        let end = if path.contains(' ') { "\t" } else { "" };
        let hunks = patch.split_inclusive('\n').skip(2);
        format!(
            "--- a/{path}{end}\n+++ b/{path}{end}\n{}",
            hunks.collect::<String>()
        )
    }
}
