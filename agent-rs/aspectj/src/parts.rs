//! Finds the parts of a designator's operand: its annotations, modifiers, types, name and lists.

use crate::Span;
use crate::expression::is_name_part;

const MODIFIERS: [&str; 11] = [
    "public",
    "protected",
    "private",
    "static",
    "final",
    "abstract",
    "synchronized",
    "native",
    "transient",
    "volatile",
    "strictfp",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// Each with the `!` before it and the space after it, as are the modifiers.
    pub annotations: Vec<Span>,
    pub modifiers: Vec<Span>,
    /// Those in annotations and type arguments are left out.
    pub types: Vec<TypeName>,
    /// Of the method, the field or the bean.
    pub name: Option<Span>,
    pub parameters: Option<Parameters>,
    /// From the space before `throws` to the end, and the items of that list.
    pub throws: Option<(Span, Vec<Span>)>,
    /// `&&`, `||` and `!` between types.
    pub operators: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeName {
    /// With dots and wildcards.
    pub span: Span,
    /// Whether a `+` follows at once.
    pub has_plus: bool,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The type that declares the member, or the whole operand.
    Subject,
    Result,
    Parameter,
    Thrown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// With the parentheses.
    pub span: Span,
    pub items: Vec<Span>,
}

/// A word with its dots and stars, `&&`, `||` or one other character.
struct Piece<'t> {
    text: &'t str,
    span: Span,
    /// In parentheses and angle brackets. A bracket itself counts as outside.
    depth: usize,
    is_type_argument: bool,
}

fn is_word_part(character: char) -> bool {
    is_name_part(character) || character == '*'
}

fn pieces(text: &str, operand: Span) -> Vec<Piece<'_>> {
    let (mut found, mut open) = (Vec::new(), [0_usize; 2]);
    let mut rest = text[operand.clone()].trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_word_part(first) => rest.find(|it| !is_word_part(it)).unwrap_or(rest.len()),
            _ if rest.starts_with("&&") || rest.starts_with("||") => 2,
            _ => first.len_utf8(),
        };
        if let Some(kind) = ")>".find(first) {
            open[kind] = open[kind].saturating_sub(1);
        }
        let start = operand.end - rest.len();
        found.push(Piece {
            text: &rest[..length],
            span: start..start + length,
            depth: open[0] + open[1],
            is_type_argument: open[1] > 0,
        });
        if let Some(kind) = "(<".find(first) {
            open[kind] += 1;
        }
        rest = rest[length..].trim_start();
    }
    found
}

/// The items of a list whose commas are at this depth.
fn items(pieces: &[Piece], depth: usize) -> Vec<Span> {
    let items = pieces.split(|it| it.text == "," && it.depth == depth);
    (items.filter_map(|item| Some(item.first()?.span.start..item.last()?.span.end))).collect()
}

/// The position of the bracket that closes the one at `open`.
fn closing(pieces: &[Piece], open: usize) -> usize {
    let inside = pieces[open + 1..].iter();
    let inside = inside.take_while(|it| it.depth > pieces[open].depth);
    (open + 1 + inside.count()).min(pieces.len() - 1)
}

impl Parts {
    /// Empty for a designator that holds no pattern, and for a named pointcut.
    pub fn of(text: &str, designator: &str, operand: Span) -> Self {
        let pieces = pieces(text, operand.clone());
        let mut parts = Self::default();
        match designator {
            "call" | "execution" | "withincode" | "initialization" | "preinitialization" => {
                parts.read_method(&pieces);
            }
            "get" | "set" => parts.read_member(&pieces),
            "within" | "handler" | "staticinitialization" | "pertypewithin" | "this" | "target" => {
                parts.read_types(&pieces, Role::Subject);
            }
            "args" => {
                parts.parameters = Some(Parameters {
                    span: operand.start - 1..operand.end + 1,
                    items: items(&pieces, 0),
                });
                parts.read_types(&pieces, Role::Parameter);
            }
            "bean" => {
                parts.name = pieces
                    .first()
                    .map(|it| it.span.clone())
                    .filter(|_| pieces.len() == 1)
            }
            _ => {}
        }
        parts
    }

    fn read_method(&mut self, pieces: &[Piece]) {
        let throws = (pieces.iter()).position(|it| it.text == "throws" && it.depth == 0);
        let (head, thrown) = pieces.split_at(throws.unwrap_or(pieces.len()));
        let open = head.iter().rposition(|it| it.text == "(" && it.depth == 0);
        let (Some(open), Some(close)) = (open, head.last().filter(|it| it.text == ")")) else {
            return;
        };
        self.read_member(&head[..open]);
        let list = &head[open + 1..head.len() - 1];
        self.parameters = Some(Parameters {
            span: head[open].span.start..close.span.end,
            items: items(list, 1),
        });
        self.read_types(list, Role::Parameter);
        if let [_, list @ ..] = thrown
            && let Some(last) = list.last()
        {
            self.throws = Some((close.span.end..last.span.end, items(list, 0)));
            self.read_types(list, Role::Thrown);
        }
    }

    /// Takes all up to the member's name, which is the end of the last word.
    fn read_member(&mut self, pieces: &[Piece]) {
        let Some((path, before)) = pieces
            .split_last()
            .filter(|it| it.0.text.starts_with(is_word_part))
        else {
            return;
        };
        let (owner, name) = path.text.rsplit_once('.').unwrap_or(("", path.text));
        self.name = Some(path.span.end - name.len()..path.span.end);
        // In `A+.m` and `(A || B).m`, the declaring type is in the pieces before.
        let split = match before {
            _ if !path.text.starts_with('.') => before.len(),
            [.., last] if last.text == ")" => (before
                .iter()
                .rposition(|it| it.text == "(" && it.depth == 0))
            .unwrap_or(0),
            _ => (before
                .iter()
                .rposition(|it| it.depth == 0 && it.text.starts_with(is_word_part)))
            .unwrap_or(0),
        };
        self.read_types_before(
            &before[..split],
            Role::Result,
            before.get(split).unwrap_or(path),
        );
        self.read_types(&before[split..], Role::Subject);
        if !owner.is_empty() {
            self.types.push(TypeName {
                span: path.span.start..path.span.start + owner.len(),
                has_plus: false,
                role: Role::Subject,
            });
        }
    }

    fn read_types(&mut self, pieces: &[Piece], role: Role) {
        if let Some(last) = pieces.last() {
            let end = Piece {
                text: "",
                span: last.span.end..last.span.end,
                ..*last
            };
            self.read_types_before(pieces, role, &end);
        }
    }

    fn read_types_before(&mut self, pieces: &[Piece], role: Role, following: &Piece) {
        let piece = |at: usize| pieces.get(at).unwrap_or(following);
        let mut at = 0;
        while at < pieces.len() {
            let start = pieces[at].span.start;
            let head = at + usize::from(pieces[at].text == "!");
            at = match piece(head).text {
                "@" if head + 1 < pieces.len() => {
                    let (name, next) = (piece(head + 1), piece(head + 2));
                    let has_values = head + 2 < pieces.len()
                        && next.text == "("
                        && next.span.start == name.span.end;
                    let last = match name.text {
                        "(" => closing(pieces, head + 1),
                        _ if has_values => closing(pieces, head + 2),
                        _ => head + 1,
                    };
                    self.annotations.push(start..piece(last + 1).span.start);
                    last + 1
                }
                word if MODIFIERS.contains(&word) => {
                    self.modifiers.push(start..piece(head + 1).span.start);
                    head + 1
                }
                _ => {
                    self.read_type(&pieces[at], piece(at + 1), role);
                    at + 1
                }
            };
        }
    }

    fn read_type(&mut self, piece: &Piece, next: &Piece, role: Role) {
        let name = piece.text.strip_suffix("...").unwrap_or(piece.text);
        if matches!(name, "&&" | "||" | "!") {
            self.operators.push(piece.span.clone());
        } else if name.starts_with(is_word_part) && name != ".." && !piece.is_type_argument {
            self.types.push(TypeName {
                span: piece.span.start..piece.span.start + name.len(),
                has_plus: next.text == "+" && next.span.start == piece.span.end,
                role,
            });
        }
    }
}
