//! Rewrites a text layer into the part of the syntax that the library reads, with every line in its place.
//!
//! It also refuses what the library would not survive: brackets nested without end, and a tuple with too few numbers,
//! whose rest the library takes from uninitialised memory.

use crate::limits::MAX_NESTING;

pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) cause: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Space,
    Comment,
    /// A string, an asset path or a prim path.
    Quoted,
    Number,
    Word,
    Mark(char),
}

#[derive(Clone, Copy)]
enum Group {
    /// With the number of items so far.
    Tuple(usize),
    Metadata,
    Block,
}

struct Cleaner {
    output: String,
    groups: Vec<Group>,
    previous: Token,
    /// Of the tuple type that was named last.
    width: usize,
    /// Whether a number here would be the whole value of a time sample.
    is_at_sample: bool,
}

pub(super) fn clean(text: &str) -> Result<String, Fault> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if !text.starts_with("#usda 1.") {
        return Err(Fault { line: 1, cause: "it does not begin with \"#usda 1.0\"".to_owned() });
    }
    // The file's own header goes with the comments, and so do any spaces after it, which the library refuses.
    let output = "#usda 1.0".to_owned();
    let mut cleaner = Cleaner { output, groups: Vec::new(), previous: Token::Space, width: 0, is_at_sample: false };
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let position = text.len() - rest.len();
        let fault = |cause: String| Fault { line: text[..position].matches('\n').count() + 1, cause };
        let (token, length) = scan(first, rest).map_err(fault)?;
        let (written, after) = rest.split_at(length);
        cleaner.check(token, written).map_err(fault)?;
        cleaner.write(token, written, after);
        rest = after;
    }
    Ok(cleaner.output)
}

impl Cleaner {
    fn check(&mut self, token: Token, written: &str) -> Result<(), String> {
        if let (Token::Number | Token::Word | Token::Mark('('), Some(Group::Tuple(items))) =
            (token, self.groups.last_mut())
        {
            *items += 1;
        }
        match token {
            Token::Space | Token::Comment => return Ok(()),
            Token::Word => self.width = tuple_width(written).unwrap_or(self.width),
            Token::Mark('(') => self.groups.push(match self.previous {
                Token::Mark('=' | '[' | '(' | ',' | ':') => Group::Tuple(0),
                _ => Group::Metadata,
            }),
            Token::Mark('[' | '{') => self.groups.push(Group::Block),
            Token::Mark(')' | ']' | '}') => {
                if let Some(Group::Tuple(items)) = self.groups.pop()
                    && items < self.width
                {
                    return Err(format!("expected {} values in parentheses, but found {items}", self.width));
                }
            }
            _ => {}
        }
        self.previous = token;
        if self.groups.len() as u64 > MAX_NESTING {
            return Err(format!("brackets nest too deeply: the limit is {MAX_NESTING} levels"));
        }
        Ok(())
    }

    fn write(&mut self, token: Token, written: &str, after: &str) {
        match (token, written) {
            (Token::Comment, _) => {
                self.output.extend(written.matches('\n'));
                self.output.extend(written.starts_with("/*").then_some(' '));
            }
            // The library takes a sample that is written as an integer for one, and would hold it rather than blend.
            (Token::Number, _) if self.is_at_sample && written.trim_end_matches('.').chars().all(is_digit) => {
                self.output.extend([written.trim_end_matches('.'), ".0"]);
            }
            (Token::Number, _) => match written.split_once('.') {
                Some(("", fraction)) => self.output.extend(["0.", fraction]),
                Some((whole, exponent)) if !exponent.starts_with(is_digit) => self.output.extend([whole, exponent]),
                _ => self.output.push_str(written),
            },
            (Token::Word, "uint") if after.starts_with('[') => self.output.push_str("int64"),
            (Token::Word, "uint64") if after.starts_with('[') => self.output.push_str("double"),
            (Token::Word, "pathExpression") => self.output.push_str("string"),
            (Token::Word, _) if !written.is_ascii() => self.write_foreign(written),
            _ => self.output.push_str(written),
        }
        if !matches!(token, Token::Space | Token::Comment | Token::Mark('-')) {
            self.is_at_sample = token == Token::Mark(':');
        }
    }

    /// The library takes bare names in ASCII only. A key may be quoted; a property can only be renamed.
    fn write_foreign(&mut self, name: &str) {
        if self.groups.iter().any(|group| matches!(group, Group::Metadata)) {
            self.output.extend(["\"", name, "\""]);
        } else {
            let escaped = name.escape_default();
            self.output.extend(escaped.map(|letter| if is_in_word(letter) { letter } else { '_' }));
        }
    }
}

/// The token at the start of `rest`, and its length in bytes.
fn scan(first: char, rest: &str) -> Result<(Token, usize), String> {
    let run = |belongs: fn(char) -> bool| rest.find(|letter: char| !belongs(letter)).unwrap_or(rest.len());
    let closed = |open: &str, close: &str| rest[open.len()..].find(close).map(|end| open.len() + end + close.len());
    let (token, length) = match first {
        ' ' | '\t' | '\r' | '\n' | '\u{c}' => (Token::Space, Some(run(|letter: char| letter.is_ascii_whitespace()))),
        '/' if rest.starts_with("/*") => (Token::Comment, closed("/*", "*/")),
        '#' | '/' if first == '#' || rest.starts_with("//") => {
            (Token::Comment, Some(run(|letter: char| letter != '\n')))
        }
        '"' | '\'' => (Token::Quoted, string_length(rest.as_bytes())),
        '@' if rest.starts_with("@@@") => (Token::Quoted, closed("@@@", "@@@")),
        '@' => (Token::Quoted, closed("@", "@")),
        '<' => (Token::Quoted, closed("<", ">")),
        _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit) => (Token::Number, Some(number_length(rest))),
        _ if "=,:;&.(){}[]+-".contains(first) => (Token::Mark(first), Some(1)),
        _ if is_in_word(first) => (Token::Word, Some(run(is_in_word))),
        _ => return Err(format!("{first:?} is not expected here")),
    };
    length.map(|length| (token, length)).ok_or_else(|| format!("this {first} is never closed"))
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let is_long = bytes.starts_with(b"\"\"\"") || bytes.starts_with(b"'''");
    let quotes = bytes.get(..if is_long { 3 } else { 1 })?;
    let mut position = quotes.len();
    while !bytes.get(position..)?.starts_with(quotes) {
        position += match *bytes.get(position)? {
            b'\n' if !is_long => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
    Some(position + quotes.len())
}

fn number_length(rest: &str) -> usize {
    let belongs = |&(position, letter): &(usize, char)| match letter {
        '+' | '-' => rest[..position].ends_with(['e', 'E']),
        _ => is_digit(letter) || matches!(letter, '.' | 'e' | 'E'),
    };
    rest.char_indices().take_while(belongs).count()
}

/// How many values stand between the parentheses of a type's literal.
fn tuple_width(word: &str) -> Option<usize> {
    if matches!(word, "quath" | "quatf" | "quatd") {
        return Some(4);
    }
    let (base, suffix) = word.split_at(word.find(['2', '3', '4'])?);
    let (width, precision) = suffix.split_at(1);
    let is_tuple = match base {
        "int" | "half" | "float" | "double" => precision.is_empty(),
        "point" | "normal" | "vector" | "color" | "texCoord" | "matrix" | "frame" => {
            matches!(precision, "h" | "f" | "d")
        }
        _ => false,
    };
    width.parse().ok().filter(|_| is_tuple)
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | ':') || !letter.is_ascii()
}
