//! The patterns of `include` and `exclude`.

/// A pattern over class names with dots. `*` stands for any part of one name, `?` for one character
/// of it, and `**` for anything, packages included.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Vec<Token>);

#[derive(Clone, Copy, Debug)]
enum Token {
    Literal(char),
    Dot,
    One,
    WithinName,
    Anything,
    /// `**.` as a whole segment, which also stands for no package at all.
    Packages,
}

impl Pattern {
    /// `None` for text that could match no class, such as a path.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let foreign =
            |character: char| character.is_whitespace() || "/\\,;[]{}()|+".contains(character);
        if text.contains(foreign) || text.split('.').any(str::is_empty) || text.ends_with(".class")
        {
            return None;
        }
        let mut tokens = Vec::new();
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            let starts_segment = matches!(tokens.last(), None | Some(Token::Dot | Token::Packages));
            tokens.push(match character {
                '*' if characters.next_if_eq(&'*').is_none() => Token::WithinName,
                '*' if starts_segment && characters.next_if_eq(&'.').is_some() => Token::Packages,
                '*' => Token::Anything,
                '?' => Token::One,
                '.' => Token::Dot,
                other => Token::Literal(other),
            });
        }
        Some(Self(tokens))
    }

    /// Whether the class with this internal name, or one that it is nested in, matches.
    pub(crate) fn matches(&self, name: &str) -> bool {
        let name: Vec<char> = name.chars().collect();
        // `reached[n]`: the tokens so far can match exactly the first n characters. No backtracking,
        // so no pattern can slow class loading down.
        let mut reached = vec![false; name.len() + 1];
        reached[0] = true;
        for token in &self.0 {
            let mut next = vec![false; name.len() + 1];
            next[0] = reached[0]
                && matches!(token, Token::WithinName | Token::Anything | Token::Packages);
            let mut started = false;
            for (index, &character) in name.iter().enumerate() {
                started |= reached[index];
                next[index + 1] = match *token {
                    Token::Literal(literal) => reached[index] && character == literal,
                    Token::Dot => reached[index] && matches!(character, '/' | '$'),
                    Token::One => reached[index] && character != '/',
                    Token::WithinName => reached[index + 1] || (next[index] && character != '/'),
                    Token::Anything => reached[index + 1] || started,
                    Token::Packages => reached[index + 1] || (started && character == '/'),
                };
            }
            if !next.contains(&true) {
                return false;
            }
            reached = next;
        }
        let simple_name = name
            .iter()
            .rposition(|&character| character == '/')
            .map_or(0, |slash| slash + 1);
        reached[name.len()]
            || (simple_name + 1..name.len()).any(|end| reached[end] && name[end] == '$')
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn patterns_match_names_and_the_classes_nested_in_them() {
        for (pattern, name, expected) in [
            ("com.acme.**", "com/acme/Order", true),
            ("com.acme.**", "com/acme/deep/er/Order", true),
            ("com.acme.**", "com/acmeish/Order", false),
            ("com.acme.*", "com/acme/Order$Line", true),
            ("com.acme.*", "com/acme/deep/Order", false),
            ("**.generated.**", "com/generated/Stub", true),
            ("**.generated.**", "generated/Stub", true),
            ("**.generated.**", "com/ungenerated/Stub", false),
            ("com.**.Order", "com/Order", true),
            ("**Dto", "a/b/OrderDto$1", true),
            ("**Dto", "a/b/OrderDtos", false),
            ("a.Order", "a/Order$Line$1", true),
            ("a.Order", "a/OrderLine", false),
            ("a.Order$Line", "a/Order", false),
            ("a.Order.Line", "a/Order$Line", true),
            ("a.Gr??e", "a/Größe", true),
        ] {
            assert_eq!(
                Pattern::new(pattern).unwrap().matches(name),
                expected,
                "{pattern} on {name}"
            );
        }
    }

    #[test]
    fn paths_and_other_notations_are_refused() {
        for text in [
            "",
            "com/acme/**",
            "com..*",
            "a.B, a.C",
            "com.acme.",
            "**.Order.class",
            "a.{B,C}",
        ] {
            assert!(Pattern::new(text).is_none(), "{text}");
        }
    }
}
