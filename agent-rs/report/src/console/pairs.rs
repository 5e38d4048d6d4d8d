//! What the summary says of missed def-use pairs.

use super::excerpts::{excerpts, short_name, short_place};
use crate::SourceTexts;
use crate::message::Message;
use crate::misses::MissedDef;
use crate::wire::Kind;

pub(super) const USES_SHOWN: usize = 2;

pub(super) fn missed_def(def: &MissedDef<'_>, sources: &SourceTexts<'_>) -> Message {
    let first = def.missed[0].association;
    let variable = short_name(&first.variable);
    let shown = &def.missed[..def.missed.len().min(USES_SHOWN)];
    let mut message = Message::warning(match (def.missed.len(), def.uses) {
        _ if !def.is_read => format!("no test reads this value of `{variable}`"),
        (1, 1) => format!("no test carries this value of `{variable}` to this use"),
        (missed, uses) => {
            format!("no test carries this value of `{variable}` to {missed} of its {uses} uses")
        }
    });

    let mut labels = vec![(&first.def, "def".to_owned())];
    for miss in shown {
        let pair = miss.association;
        let kind = if pair.kind == Kind::Class {
            String::new()
        } else {
            format!(", {}", pair.kind.name())
        };
        let what = if miss.both_ran {
            "ran, but never with that value"
        } else {
            "missed"
        };
        labels.push((&pair.used, format!("use{kind}: {what} (id {})", pair.id)));
    }
    for excerpt in excerpts(&labels, sources) {
        message = message.at(excerpt);
    }
    let (from, to) = (short_place(&first.def), short_place(&first.used));
    message
        .with_help(format!(
            "add a test that runs {from} and then {to}, with no other write between"
        ))
        .with_help(format!(
            "if none can, add to pickglass.toml an [[ignore]] with id = \"{}\" and a reason",
            first.id
        ))
}
