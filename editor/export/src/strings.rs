//! The strings in a Lua script, any of which may name something.

/// A string that is joined to another or has a format in it is only the start of a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    Whole(String),
    Start(String),
}

/// A shorter start would match too much by chance.
const SHORTEST_START: usize = 3;

pub(crate) fn mentions(source: &str) -> Vec<Mention> {
    let (mut rest, mut found) = (source, Vec::new());
    while let Some(letter) = rest.chars().next() {
        if let Some(comment) = rest.strip_prefix("--") {
            rest = long_bracket(comment).or(comment.split_once('\n')).map_or("", |(_, after)| after);
        } else if let Some((text, after)) = long_bracket(rest).or_else(|| quoted(rest)) {
            let text = text.replace("\\\\", "/").replace('\\', "");
            let start =
                text.split_once('%').map(|(start, _)| start).or(after.trim_start().starts_with("..").then_some(&text));
            found.extend(start.filter(|start| start.len() >= SHORTEST_START).map(|it| Mention::Start(it.to_owned())));
            found.push(Mention::Whole(text));
            rest = after;
        } else {
            rest = &rest[letter.len_utf8()..];
        }
    }
    found
}

/// What is inside `[==[` and `]==]`, and what follows.
fn long_bracket(text: &str) -> Option<(&str, &str)> {
    let opened = text.strip_prefix('[')?;
    let inside = opened.trim_start_matches('=');
    inside.strip_prefix('[')?.split_once(&format!("]{}]", &opened[..opened.len() - inside.len()]))
}

fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let mut is_escaped = false;
    let length = text.bytes().skip(1).position(|byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    })?;
    Some((&text[1..=length], &text[length + 2..]))
}

#[cfg(test)]
mod tests {
    use super::{Mention::*, *};

    #[test]
    fn every_kind_of_string_counts_and_no_comment_does() {
        let source = r#"-- "no" it's
            play("a\"b", 'Zoë', [==[x]]y]==], "") --[[ "no"
            "nor" ]] load("Scenes\\Level" .. n, ("Step%d"):format(n), "x" .. n) -- 'end"#;
        let whole = |text: &str| Whole(text.to_owned());
        let start = |text: &str| Start(text.to_owned());
        let expected = [
            whole("a\"b"),
            whole("Zoë"),
            whole("x]]y"),
            whole(""),
            start("Scenes/Level"),
            whole("Scenes/Level"),
            start("Step"),
            whole("Step%d"),
            whole("x"),
        ];
        assert_eq!(mentions(source), expected);
    }
}
