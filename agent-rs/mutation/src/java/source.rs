//! Spells a Java mutant as an edit of its line. Class files have no columns, so this is only done
//! where the line has one place that fits, and the edited line would do just what the mutant does.

use pickglass_aspectj::Span;
use pickglass_classfile::Relation;
use pickglass_program::tokens;
use rustc_hash::FxHashSet;

use super::Mutant;
use super::site::relation_sign;
use crate::Edit;

/// What to look for in the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shown {
    Unknown,
    Arithmetic {
        from: &'static str,
        to: &'static str,
    },
    Increment,
    Boundary,
    Negation,
    Falsehood,
    /// The branch's own relation, and its new one.
    Relation(Relation, Relation),
    Call(String),
    Return(&'static str),
}

/// Each line and sign of a compound assignment, `++` or `--`.
pub(super) type Compounds = FxHashSet<(u32, String)>;

const SIGNS: &str = "+-*/%&|^<>=!";

struct Word<'t> {
    text: &'t str,
    span: Span,
    line: u32,
}

/// Tokens, with the signs that touch one another as one.
fn words(source: &str) -> Vec<Word<'_>> {
    let mut found: Vec<Word> = Vec::new();
    for token in tokens(source) {
        let is_sign = |text: &str| text.starts_with(|it| SIGNS.contains(it));
        match found.last_mut() {
            Some(last)
                if last.span.end == token.start && is_sign(last.text) && is_sign(token.text) =>
            {
                last.span.end = token.end;
                last.text = &source[last.span.clone()];
            }
            _ => found.push(Word {
                text: token.text,
                span: token.start..token.end,
                line: token.line,
            }),
        }
    }
    found
}

pub(super) fn compound_assignments(source: &str) -> Compounds {
    let all = words(source).into_iter();
    let signs = all.filter(|it| it.text.len() > 1 && it.text.ends_with(['=', '+', '-']));
    signs.map(|it| (it.line, it.text.to_owned())).collect()
}

/// An edit of `source` for each mutant, where there is one. All are of that file, by line.
pub fn edit(source: &str, mutants: &[Mutant]) -> Vec<Option<Edit>> {
    let all = words(source);
    let of = |mutant: &Mutant| {
        let start = all.partition_point(|it| it.line < mutant.at.line);
        let end = all.partition_point(|it| it.line <= mutant.at.line);
        // A statement that began above has instructions here for operators that stand there.
        let starts_statement = start == 0 || matches!(all[start - 1].text, ";" | "{" | "}" | ":");
        let line = &all[start..end];
        let is_whole = starts_statement
            && line
                .last()
                .is_some_and(|it| matches!(it.text, ";" | "{" | "}"));
        let has_own_code = line.iter().any(|it| matches!(it.text, "->" | "\"\"\""));
        let here = &mutants[mutants.partition_point(|it| it.at.line < mutant.at.line)..];
        let here = here.iter().take_while(|it| it.at.line == mutant.at.line);
        let alike = here
            .filter(|it| (it.operator, &it.description) == (mutant.operator, &mutant.description));
        (is_whole && !has_own_code && alike.count() == 1)
            .then(|| spell(source, line, &mutant.shown))
            .flatten()
    };
    mutants.iter().map(of).collect()
}

fn only<'w, 't>(line: &'w [Word<'t>], fits: impl Fn(&str) -> bool) -> Option<&'w Word<'t>> {
    let mut fitting = line.iter().filter(|it| fits(it.text));
    fitting.next().filter(|_| fitting.next().is_none())
}

fn spell(source: &str, line: &[Word], shown: &Shown) -> Option<Edit> {
    let replace = |word: &Word, text: &str| Some(Edit::one(word.span.clone(), text));
    let is_relation = |text: &str| matches!(text, "==" | "!=" | "<" | "<=" | ">" | ">=");
    let is_simple = !line
        .iter()
        .any(|it| matches!(it.text, "&&" | "||" | "?" | "instanceof"));
    let relation = || only(line, is_relation).filter(|_| is_simple);
    let has_effect = |words: &[Word]| {
        let changes = |text: &str| {
            text.ends_with('=') && !is_relation(text) || matches!(text, "++" | "--" | "new" | "(")
        };
        words.iter().any(|it| changes(it.text))
    };
    match shown {
        Shown::Unknown => None,
        Shown::Arithmetic { from, to } => {
            // With one operator in the line, no precedence can change.
            let word = only(line, |it| {
                it.starts_with(|it| SIGNS.contains(it)) && it != "=" && !is_relation(it)
            })?;
            match word.text.strip_prefix(from)? {
                "" | "=" if line.iter().all(|it| it.text != "\"") => {
                    replace(word, &word.text.replacen(from, to, 1))
                }
                rest if rest == *from && matches!(*to, "+" | "-") => replace(word, &to.repeat(2)),
                _ => None,
            }
        }
        Shown::Increment => {
            let word = only(line, |it| matches!(it, "++" | "--" | "+=" | "-="))?;
            let swapped = word.text.chars().map(|it| match it {
                '+' => '-',
                '-' => '+',
                other => other,
            });
            replace(word, &swapped.collect::<String>())
        }
        Shown::Boundary => {
            let word = relation().filter(|it| it.text.starts_with(['<', '>']))?;
            replace(
                word,
                &word
                    .text
                    .strip_suffix('=')
                    .map_or_else(|| format!("{}=", word.text), str::to_owned),
            )
        }
        &Shown::Relation(own, new) => {
            let word = relation()?;
            let pairs = [(own, new), (own.negated(), new.negated())];
            let (_, new) = pairs
                .into_iter()
                .find(|it| relation_sign(it.0) == word.text)?;
            replace(word, relation_sign(new))
        }
        Shown::Negation | Shown::Falsehood => {
            let keyword = only(line, |it| matches!(it, "if" | "while" | "for"))?;
            let open = line
                .iter()
                .position(|it| it.span.start >= keyword.span.end)?;
            let mut depth = 0;
            let length = line[open..].iter().position(|it| {
                depth += i32::from(it.text == "(") - i32::from(it.text == ")");
                depth == 0
            })?;
            let relations = line.iter().filter(|it| is_relation(it.text)).count();
            let inside = line.get(open + 1..open + length)?;
            let is_whole_test = relations == 0
                || relations == 1
                    && !has_effect(inside)
                    && inside.iter().any(|it| is_relation(it.text));
            if !is_simple || keyword.text == "for" || relations > 1 {
                return None;
            }
            let span = inside.first()?.span.start..inside.last()?.span.end;
            let is_empty = line.get(open + length + 2).is_some_and(|it| it.text == "}");
            match shown {
                Shown::Negation if is_whole_test || is_top_level(inside, is_relation) => {
                    Some(Edit::one(span.clone(), format!("!({})", &source[span])))
                }
                // Compilers differ in which way a loop's test, or that of a lone `break`, jumps.
                Shown::Falsehood
                    if is_whole_test
                        && keyword.text == "if"
                        && !has_effect(inside)
                        && !is_empty =>
                {
                    Some(Edit::one(span, "false"))
                }
                _ => None,
            }
        }
        Shown::Call(name) => {
            let at = line.iter().position(|it| it.text == name)?;
            let [open, arguments @ .., close, end] = &line[at + 1..] else {
                return None;
            };
            let is_receiver = line[..at]
                .chunks(2)
                .all(|pair| pair.len() == 2 && pair[1].text == ".");
            let is_alone = is_receiver && [open.text, close.text, end.text] == ["(", ")", ";"];
            (is_alone && !has_effect(arguments))
                .then(|| Edit::one(line[0].span.start..end.span.end, ""))
        }
        Shown::Return(text) => match line {
            [keyword, value @ .., end]
                if keyword.text == "return" && end.text == ";" && !has_effect(value) =>
            {
                Some(Edit::one(value.first()?.span.start..end.span.start, *text))
            }
            _ => None,
        },
    }
}

/// Whether a word that fits stands outside all parentheses.
fn is_top_level(words: &[Word], fits: impl Fn(&str) -> bool) -> bool {
    let mut depth = 0;
    words.iter().any(|it| {
        depth += i32::from(it.text == "(") - i32::from(it.text == ")");
        depth == 0 && fits(it.text)
    })
}
