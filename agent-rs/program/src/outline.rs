//! What only the source knows: where a field is declared, which constructors are written, and
//! where a pointcut's `if()` stands. This reads braces and declarators, and is no Java parser.

use std::ops::Range;

use crate::tokens::{Token, tokens};

pub(crate) struct Outline {
    blocks: Vec<Block>,
}

/// One pair of braces, with what stands directly inside it.
#[derive(Default)]
struct Block {
    type_name: Option<String>,
    first_line: u32,
    last_line: u32,
    variables: Vec<(String, u32)>,
    tests: Vec<u32>,
    constructors: Vec<Constructor>,
}

/// From its name to its closing brace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constructor {
    pub first_line: u32,
    pub last_line: u32,
    /// A record's, with no parameter list.
    pub is_compact: bool,
}

impl Constructor {
    pub fn lines(self) -> Range<u32> {
        self.first_line..self.last_line + 1
    }
}

/// How far the statement or declaration in an open block has come.
#[derive(Default)]
struct Progress {
    block: usize,
    parentheses: u32,
    in_initializer: bool,
    type_name: Option<String>,
    components: Vec<(String, u32)>,
    constructor: Option<Constructor>,
}

impl Outline {
    pub fn new(source: &str) -> Self {
        let tokens = tokens(source);
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let mut blocks = vec![Block::default()];
        let mut outer: Vec<Progress> = Vec::new();
        let mut at = Progress::default();
        for (index, token) in tokens.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", text);
            match token.text {
                "{" => {
                    let mut block = Block {
                        first_line: token.line,
                        last_line: u32::MAX,
                        ..Block::default()
                    };
                    if at.parentheses == 0 {
                        block.type_name = at.type_name.take();
                        block.variables = std::mem::take(&mut at.components);
                    }
                    let inner = Progress {
                        block: blocks.len(),
                        ..Progress::default()
                    };
                    blocks.push(block);
                    outer.push(std::mem::replace(&mut at, inner));
                }
                "}" => {
                    blocks[at.block].last_line = token.line;
                    at = outer.pop().unwrap_or_default();
                    if let Some(mut ended) = at.constructor.take_if(|_| at.parentheses == 0) {
                        ended.last_line = token.line;
                        blocks[at.block].constructors.push(ended);
                    }
                }
                "(" => at.parentheses += 1,
                ")" => at.parentheses = at.parentheses.saturating_sub(1),
                "=" if at.parentheses == 0 => at.in_initializer = true,
                ";" if at.parentheses == 0 => {
                    at.in_initializer = false;
                    at.type_name = None;
                    at.constructor = None;
                }
                // ajc folds a constant test, and gives it no method.
                "if" if matches!((text(index + 2), text(index + 3)), ("true" | "false", ")")) => {}
                "if" => blocks[at.block].tests.push(token.line),
                "class" | "interface" | "enum" | "record" | "aspect"
                    if before != "." && tokens.get(index + 1).is_some_and(Token::is_word) =>
                {
                    at.type_name = Some(text(index + 1).to_owned());
                }
                name if token.is_word() && before != "." => {
                    let declared = (name.to_owned(), token.line);
                    let after = text(index + 1);
                    if at.type_name.is_some() {
                        if at.parentheses == 1 && matches!(after, "," | ")") {
                            at.components.push(declared);
                        }
                    } else if at.parentheses == 0
                        && matches!(after, "(" | "{")
                        && !at.in_initializer
                        && !matches!(before, "throws" | ",")
                        && blocks[at.block].type_name.as_deref() == Some(name)
                    {
                        at.constructor = Some(Constructor {
                            first_line: token.line,
                            last_line: token.line,
                            is_compact: after == "{",
                        });
                    } else if at.parentheses == 0
                        && matches!(after, "=" | ";" | "," | "[")
                        && (!at.in_initializer || before == ",")
                    {
                        blocks[at.block].variables.push(declared);
                    }
                }
                _ => {}
            }
        }
        Outline { blocks }
    }

    /// The line that declares `field` in the type of this simple name (none, if it is anonymous).
    /// `inside` is some line of the type's code, which tells types of one name apart.
    pub fn field_line(&self, name: Option<&str>, inside: Option<u32>, field: &str) -> Option<u32> {
        let candidates = self.blocks.iter().filter_map(|block| {
            let (_, line) = block.variables.iter().find(|(name, _)| name == field)?;
            let holds = inside.is_some_and(|at| (block.first_line..=block.last_line).contains(&at));
            (block.type_name.as_deref() == name).then_some((holds, *line))
        });
        // Blocks are in the order they open, so the last one that holds the line is the innermost.
        let (_, line) = candidates.max_by_key(|(holds, _)| *holds)?;
        Some(line)
    }

    /// The constructors of the type of this simple name; `None` if the file has no such type.
    /// `inside` tells types of one name apart.
    pub fn constructors(&self, name: &str, inside: u32) -> Option<&[Constructor]> {
        let named = (self.blocks.iter()).filter(|block| block.type_name.as_deref() == Some(name));
        let found = named.max_by_key(|it| (it.first_line..=it.last_line).contains(&inside))?;
        Some(&found.constructors)
    }

    /// The lines of the `if()` pointcuts of an aspect, in source order.
    pub fn pointcut_tests(&self, aspect: &str) -> &[u32] {
        self.blocks
            .iter()
            .find(|block| block.type_name.as_deref() == Some(aspect))
            .map_or(&[], |block| &block.tests)
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    const SOURCE: &str = r#"/* int size; */ class Outer {
  String text = "int size; \" {", other = """
      } int size;""";
  void method(int size) { int count; }
  @Tag(size = 3, of = {1})
  java.util.Map<String, int[]>
      size;
  int first = size, count[];
  char brace = '{'; // int größe;
  long größe;
  class Inner { int size; }
  Runnable one = new Runnable() { int size;
    public void run() {} };
  Runnable two = new Runnable() { int size;
    public void run() {} };
  record Point(int x,
      int y) {}
  aspect Guard {
    pointcut on(): if(enabled);
    before(): on() { if (x) {} }
    after(): call(* *()) && if(true) && if(size > 1) {}
  }
}"#;

    #[test]
    fn finds_declarations_however_the_file_is_saved() {
        for ending in ["\n", "\r\n", "\r"] {
            let outline = Outline::new(&format!("\u{feff}{}", SOURCE.replace('\n', ending)));
            let outer = |field| outline.field_line(Some("Outer"), None, field);
            assert_eq!(outer("other"), Some(2));
            assert_eq!(outer("size"), Some(7));
            assert_eq!(outer("count"), Some(8));
            assert_eq!(outer("größe"), Some(10));
            assert_eq!(outer("absent"), None);
            assert_eq!(outline.field_line(Some("Inner"), None, "size"), Some(11));
            assert_eq!(outline.field_line(None, Some(13), "size"), Some(12));
            assert_eq!(outline.field_line(None, Some(15), "size"), Some(14));
            assert_eq!(outline.field_line(Some("Point"), None, "y"), Some(17));
            assert_eq!(outline.pointcut_tests("Guard"), [19, 21]);
        }
    }

    #[test]
    fn reads_any_prefix_of_a_file() {
        for (end, _) in SOURCE.char_indices() {
            let line = Outline::new(&SOURCE[..end]).field_line(Some("Inner"), None, "size");
            assert!(matches!(line, None | Some(11)), "{line:?} at {end}");
        }
    }
}
