//! Splits Java or AspectJ source into words and marks, passing over comments and literals.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// A word, one punctuation mark, or `"` for any string or character literal.
    pub text: &'a str,
    /// The offsets in the source.
    pub start: usize,
    pub end: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_part)
    }

    /// A text block is one token of several lines.
    pub fn last_line(&self, source: &str) -> u32 {
        self.line + line_breaks(&source[self.start..self.end])
    }
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut line = 1;
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let mut text = None;
        let length = if rest.starts_with("//") {
            rest.find(['\r', '\n']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            memchr::memmem::find(comment.as_bytes(), b"*/").map_or(rest.len(), |end| end + 4)
        } else if rest.starts_with("\r\n") {
            2
        } else if let Some(quote) = ["\"\"\"", "\"", "'"]
            .into_iter()
            .find(|quote| rest.starts_with(quote))
        {
            text = Some("\"");
            literal_length(rest, quote)
        } else if is_word_part(first) {
            let length = rest.find(|c| !is_word_part(c)).unwrap_or(rest.len());
            text = Some(&rest[..length]);
            length
        } else {
            if !first.is_whitespace() && first != '\u{feff}' {
                text = Some(&rest[..first.len_utf8()]);
            }
            first.len_utf8()
        };
        let start = source.len() - rest.len();
        found.extend(text.map(|text| Token {
            text,
            start,
            end: start + length,
            line,
        }));
        line += line_breaks(&rest[..length]);
        rest = &rest[length..];
    }
    found
}

fn literal_length(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

/// JLS 3.4: a line ends with CR, LF or CR LF.
pub fn line_breaks(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\r', b'\n', bytes);
    let breaks = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).count();
    u32::try_from(breaks).unwrap_or(u32::MAX)
}
