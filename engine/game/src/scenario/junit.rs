//! Reports as JUnit XML, which most CI services show.

use super::Report;

/// One test case for each report.
pub fn junit(reports: &[Report]) -> String {
    let failed = reports.iter().filter(|report| !report.passed).count();
    let counts = format!(r#"tests="{}" failures="{failed}" errors="0""#, reports.len());
    let cases: String = reports.iter().map(case).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {counts}>
  <testsuite name="weft test" {counts}>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn case(report: &Report) -> String {
    let (file, name) = (escape(&report.file), escape(&report.name));
    let mut text = format!("    <testcase classname=\"{file}\" name=\"{name}\" file=\"{file}\">\n");
    if let Some(first) = report.failures.first() {
        let all = lines(&report.failures);
        text += &format!("      <failure message=\"{}\">{all}</failure>\n", escape(&first.message));
    }
    for (tag, messages) in [("system-out", &report.messages), ("system-err", &report.script_errors)] {
        if !messages.is_empty() {
            text += &format!("      <{tag}>{}</{tag}>\n", lines(messages));
        }
    }
    text + "    </testcase>\n"
}

fn lines(items: &[impl ToString]) -> String {
    items.iter().map(|item| escape(&item.to_string())).collect::<Vec<_>>().join("\n")
}

/// For an attribute or an element. XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\t' | '\n' | '\r' => escaped.push_str(&format!("&#{};", u32::from(character))),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
