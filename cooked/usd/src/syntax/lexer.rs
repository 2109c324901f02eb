//! Text as a stream of tokens, of which the parser sees one at a time.

use std::fmt::{self, Display, Formatter};

use super::{
    error::{Parsed, SyntaxError},
    literal::unescape,
    names::is_property_name,
};

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Strings, assets and paths are without their delimiters, and still have their escapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// An identifier, or several joined by colons.
    Word(&'a str),
    Number(&'a str),
    Text(&'a str),
    Asset(&'a str),
    Path(&'a str),
    Mark(char),
    Newline,
    End,
}

pub(super) struct Lexer<'a> {
    pub(super) token: Token<'a>,
    /// Where the token starts.
    pub(super) line: usize,
    from_token: &'a str,
    after_token: &'a str,
}

/// A bracket that is still open.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    open: char,
    close: char,
    line: usize,
}

impl<'a> Lexer<'a> {
    /// Starts at the first token that is not a line break.
    pub(super) fn new(text: &'a str) -> Parsed<Self> {
        let mut lexer = Self { token: Token::Newline, line: 1, from_token: text, after_token: text };
        lexer.skip_newlines()?;
        Ok(lexer)
    }

    pub(super) fn advance(&mut self) -> Parsed<()> {
        let next = skip_blanks(self.after_token);
        let passed = &self.from_token[..self.from_token.len() - next.len()];
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.from_token = next;
        let (token, length) = read_token(next).map_err(|message| self.error(message))?;
        self.token = token;
        self.after_token = &next[length..];
        Ok(())
    }

    pub(super) fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::at(self.line, message)
    }

    pub(super) fn expected(&self, wanted: impl Display) -> SyntaxError {
        self.error(format!("expected {wanted}, but found {}", self.token))
    }

    pub(super) fn skip_newlines(&mut self) -> Parsed<()> {
        while self.token == Token::Newline {
            self.advance()?;
        }
        Ok(())
    }

    /// Passes `token` if it is next.
    pub(super) fn eat(&mut self, token: Token<'a>) -> Parsed<bool> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub(super) fn mark(&mut self, mark: char) -> Parsed<()> {
        if self.eat(Token::Mark(mark))? { Ok(()) } else { Err(self.expected(Token::Mark(mark))) }
    }

    pub(super) fn word(&mut self, wanted: &str) -> Parsed<&'a str> {
        let Token::Word(word) = self.token else { return Err(self.expected(wanted)) };
        self.advance()?;
        Ok(word)
    }

    /// An identifier with no namespace.
    pub(super) fn plain_word(&mut self, wanted: &str) -> Parsed<&'a str> {
        match self.token {
            Token::Word(word) if word.contains(':') => Err(self.expected(format_args!("{wanted} with no colon"))),
            _ => self.word(wanted),
        }
    }

    pub(super) fn text(&mut self, wanted: &str) -> Parsed<String> {
        let Token::Text(escaped) = self.token else { return Err(self.expected(wanted)) };
        let text = unescape(escaped).ok_or_else(|| self.error("the escapes in this string are not valid UTF-8"))?;
        self.advance()?;
        Ok(text)
    }

    pub(super) fn open(&mut self, open: char) -> Parsed<Bracket> {
        let close = match open {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        let bracket = Bracket { open, close, line: self.line };
        self.mark(open)?;
        Ok(bracket)
    }

    /// Moves to the next item in the bracket. If there is none, closes it and returns false.
    pub(super) fn continues(&mut self, bracket: Bracket) -> Parsed<bool> {
        self.skip_newlines()?;
        if self.token == Token::End {
            return Err(SyntaxError::at(bracket.line, format!("this \"{}\" is never closed", bracket.open)));
        }
        Ok(!self.eat(Token::Mark(bracket.close))?)
    }

    /// The items of a bracket, with commas between them.
    pub(super) fn commas<T>(&mut self, open: char, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let bracket = self.open(open)?;
        let mut items = Vec::new();
        while self.continues(bracket)? {
            items.push(item(self)?);
            self.skip_newlines()?;
            if !self.is_at_end_of(bracket) && !self.eat(Token::Mark(','))? {
                return Err(self.unclosed(bracket, "a comma"));
            }
        }
        Ok(items)
    }

    /// The items of a bracket, with line breaks or semicolons between them.
    pub(super) fn lines<T>(&mut self, open: char, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let bracket = self.open(open)?;
        let mut items = Vec::new();
        while self.continues(bracket)? {
            items.push(item(self)?);
            if !self.is_at_end_of(bracket) && !self.eat(Token::Mark(';'))? && !self.eat(Token::Newline)? {
                return Err(self.unclosed(bracket, "a new line"));
            }
        }
        Ok(items)
    }

    /// The text of the bracket that opens here, with all that it holds.
    pub(super) fn balanced(&mut self, open: char) -> Parsed<&'a str> {
        let start = self.from_token;
        let mut length = 0;
        let mut brackets = vec![self.open(open)?];
        while let Some(&innermost) = brackets.last() {
            self.skip_newlines()?;
            length = start.len() - self.after_token.len();
            if !self.continues(innermost)? {
                brackets.pop();
                continue;
            }
            match self.token {
                Token::Mark(mark @ ('(' | '[' | '{')) => brackets.push(self.open(mark)?),
                Token::Mark(')' | ']' | '}') => return Err(self.unclosed(innermost, "a value")),
                _ => self.advance()?,
            }
        }
        Ok(&start[..length])
    }

    fn is_at_end_of(&self, bracket: Bracket) -> bool {
        self.token == Token::Mark(bracket.close) || self.token == Token::End
    }

    fn unclosed(&self, bracket: Bracket, alternative: &str) -> SyntaxError {
        let Bracket { open, close, line } = bracket;
        self.expected(format_args!("{alternative} or a \"{close}\" for the \"{open}\" of line {line}"))
    }
}

impl Display for Token<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Number(text) => write!(formatter, "\"{text:.64}\""),
            Self::Mark(mark) => write!(formatter, "\"{mark}\""),
            Self::Text(_) => formatter.write_str("a string"),
            Self::Asset(_) => formatter.write_str("an asset path"),
            Self::Path(_) => formatter.write_str("a path"),
            Self::Newline => formatter.write_str("the end of the line"),
            Self::End => formatter.write_str("the end of the file"),
        }
    }
}

pub(super) fn starts_with_conflict_marker(text: &str) -> bool {
    CONFLICT_MARKERS.iter().any(|&marker| text.starts_with(marker))
}

/// Passes spaces and comments. A comment that is never closed stays, for `read_token` to report.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r']);
        if text.starts_with('#') || text.starts_with("//") {
            return &text[text.find('\n').unwrap_or(text.len())..];
        }
        match text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}

/// A token and its length in bytes, or what is wrong.
type Read<'a> = Result<(Token<'a>, usize), String>;

fn read_token(text: &str) -> Read<'_> {
    let Some(first) = text.chars().next() else { return Ok((Token::End, 0)) };
    match first {
        '\n' => Ok((Token::Newline, 1)),
        '<' | '|' | '=' | '>' if starts_with_conflict_marker(text) => {
            Err("this is a git conflict marker; finish the merge first".into())
        }
        '"' | '\'' => read_text(text),
        '@' => read_asset(text),
        '<' => read_path(text),
        '-' | '0'..='9' => Ok(read_number(text)),
        '.' if text[1..].starts_with(|next: char| next.is_ascii_digit()) => Ok(read_number(text)),
        '(' | ')' | '[' | ']' | '{' | '}' | '=' | ',' | ';' | ':' | '.' | '&' => Ok((Token::Mark(first), 1)),
        '/' if text.starts_with("/*") => Err("this comment is never closed".into()),
        _ if may_start_word(first) => read_word(text),
        _ if first.is_whitespace() => {
            Err(format!("this looks like a space, but is U+{:04X}; type it again", u32::from(first)))
        }
        _ => Err(format!("unexpected character {first:?}")),
    }
}

fn may_start_word(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_' || !(character.is_ascii() || character.is_whitespace())
}

fn read_word(text: &str) -> Read<'_> {
    let is_inside = |&(index, character): &(usize, char)| match character {
        ':' => text[index + 1..].starts_with(may_start_word),
        _ => may_start_word(character) || character.is_ascii_digit(),
    };
    let length = text.char_indices().find(|next| !is_inside(next)).map_or(text.len(), |(index, _)| index);
    let word = &text[..length];
    if word.is_ascii() || is_property_name(word) {
        Ok((Token::Word(word), length))
    } else {
        Err(format!("\"{word:.64}\" is not a valid name"))
    }
}

/// Takes any letters that follow too, so that an error quotes the whole of "2m".
fn read_number(text: &str) -> (Token<'_>, usize) {
    let is_inside = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => matches!(pair[0], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    let length = 1 + text.as_bytes().windows(2).take_while(is_inside).count();
    (Token::Number(&text[..length]), length)
}

fn read_text(text: &str) -> Read<'_> {
    let is_triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    let bytes = text.as_bytes();
    let quote = if is_triple { &bytes[..3] } else { &bytes[..1] };
    let mut end = quote.len();
    loop {
        match &bytes[end..] {
            rest if rest.starts_with(quote) => return Ok((Token::Text(&text[quote.len()..end]), end + quote.len())),
            [b'\\', escaped, ..] if *escaped != b'\n' => end += 2,
            [byte, ..] if is_triple || *byte != b'\n' => end += 1,
            _ => return Err("this string is never closed".into()),
        }
    }
}

fn read_asset(text: &str) -> Read<'_> {
    let is_triple = text.starts_with("@@@");
    let bytes = text.as_bytes();
    let fence = if is_triple { &bytes[..3] } else { &bytes[..1] };
    let mut end = fence.len();
    loop {
        match &bytes[end..] {
            [b'\\', b'@', b'@', b'@', ..] if is_triple => end += 4,
            [b'@', b'@', b'@', b'@', ..] if is_triple => end += 1,
            rest if rest.starts_with(fence) => break,
            [] | [b'\n', ..] => return Err("this asset path is never closed".into()),
            _ => end += 1,
        }
    }
    let path = &text[fence.len()..end];
    if path.contains(char::is_control) {
        return Err("an asset path cannot hold a tab or another control character".into());
    }
    Ok((Token::Asset(path), end + fence.len()))
}

fn read_path(text: &str) -> Read<'_> {
    match text.find(['>', '\n']) {
        Some(end) if text[end..].starts_with('>') => Ok((Token::Path(&text[1..end]), end + 1)),
        _ => Err("this path is never closed".into()),
    }
}
