//! A compiler gives only some lines of a wrapped statement a line number, so an edit to any of them
//! counts for them all.

use pickglass_program::{Token, tokens};

/// The first and the last line of each wrapped statement that one of these changes touches.
pub(super) fn touched(file: &str, text: &str, changes: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let has_semicolons = file.ends_with(".java") || file.ends_with(".aj");
    let is_changed = |token: &Token| {
        let next = changes.partition_point(|[_, last]| *last < token.line);
        (changes.get(next)).is_some_and(|[first, _]| *first <= token.last_line(text))
    };
    let tokens = tokens(text);
    let is_listed = in_array_initialisers(&tokens);
    let mut statements = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let goes_on = tokens.get(at + 1).is_some_and(|next| {
            next.line == token.last_line(text)
                || is_listed[at]
                || continues(token, next, has_semicolons)
        });
        if !goes_on {
            if tokens[start..=at].iter().any(is_changed) {
                statements.push([tokens[start].line, token.last_line(text)]);
            }
            start = at + 1;
        }
    }
    statements
}

/// Whether a line that starts with `next` belongs to the one that ends with `last`.
fn continues(last: &Token, next: &Token, has_semicolons: bool) -> bool {
    let is_mark = |token: &Token, but: &str| !token.is_word() && !but.contains(token.text);
    !";{}".contains(last.text) && (has_semicolons || is_mark(last, ")]\"") || is_mark(next, "@}\""))
}

/// For each token, whether what follows it is within the braces of an array's elements.
fn in_array_initialisers(tokens: &[Token]) -> Vec<bool> {
    let (mut open, mut previous) = (Vec::new(), "");
    let each = tokens.iter().map(|token| {
        match token.text {
            "{" => open.push(
                matches!(previous, "=" | "]")
                    || open.last() == Some(&true) && ",{".contains(previous),
            ),
            "}" => drop(open.pop()),
            _ => {}
        }
        previous = token.text;
        open.last() == Some(&true)
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    use super::touched;

    fn around(file: &str, text: &str, line: u32) -> Vec<[u32; 2]> {
        touched(file, text, &[[line, line]])
    }

    #[test]
    fn a_java_statement_runs_to_its_semicolon_or_brace() {
        let text = "int f() {\nif (a\n&& b) {\nx = 1;\n// ;\nreturn\nx; }\nint[] y = {\n1,\n{2}\n};\ns = \"\"\"\n;\n\"\"\";\n}";
        let found = [3, 4, 5, 7, 10, 13].map(|line| around("A.java", text, line));
        let expected: [&[_]; 6] = [
            &[[2, 3]],
            &[[4, 4]],
            &[],
            &[[6, 7]],
            &[[8, 11]],
            &[[12, 14]],
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_kotlin_statement_goes_on_only_past_an_operator() {
        let text = "val a = f()\nval b = a +\n1\nb\n.let(g)\nh(\"x\")";
        let found = [1, 3, 5, 6].map(|line| around("A.kt", text, line)[0]);
        assert_eq!(found, [[1, 1], [2, 3], [4, 5], [6, 6]]);
    }
}
