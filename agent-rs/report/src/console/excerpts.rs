//! Source lines for messages.

use std::ops::Range;

use crate::SourceTexts;
use crate::message::{Excerpt, Mark};
use crate::wire::Place;

/// One excerpt for each file, in the order of `labels`, whose first is the primary one.
pub(super) fn excerpts(labels: &[(&Place, String)], sources: &SourceTexts<'_>) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for (index, (place, label)) in labels.iter().enumerate() {
        let text = sources.get(place.file.as_str());
        let Some((text, span)) =
            text.and_then(|text| Some((text, code_on_line(text, place.line)?)))
        else {
            excerpts.push(Excerpt::Place {
                path: place.file.clone(),
                line: Some(place.line).filter(|&line| line > 0),
            });
            continue;
        };
        let mark = Mark {
            span,
            label: label.clone(),
            primary: index == 0,
        };
        let same_file = excerpts.iter_mut().find_map(|excerpt| match excerpt {
            Excerpt::Text {
                path: Some(path),
                marks,
                ..
            } if *path == place.file => Some(marks),
            _ => None,
        });
        match same_file {
            Some(marks) => marks.push(mark),
            None => excerpts.push(Excerpt::Text {
                path: Some(place.file.clone()),
                text: (*text).to_owned(),
                marks: vec![mark],
            }),
        }
    }
    excerpts
}

/// The bytes of a line without its indentation. `None` if the source no longer has that line.
fn code_on_line(text: &str, line: u32) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let offset: usize = lines
        .by_ref()
        .take((line as usize).checked_sub(1)?)
        .map(str::len)
        .sum();
    let content = lines.next()?.trim_end();
    Some(offset + content.len() - content.trim_start().len()..offset + content.len())
}
