use std::{
    fs,
    io::{Write, stderr},
    path::{Path, PathBuf},
    thread,
};

use super::*;

const SAMPLE: &str = include_str!("sample.usda");

/// The layers in the corpus that usd-core 26.11 refuses.
const REFUSED_BY_USD: [&str; 8] = [
    "framesPerSecond_0.usda",
    "framesPerSecond_-1.usda",
    "text/attributes.usda",
    "text/geometryattributes.usda",
    "text/relations.usda",
    "text/splines.usda",
    "BasicInherits_root/usda/root.usd",
    "SubrootReferenceAndVariants_root/usda/root.usd",
];

fn print(root: &Prim) -> String {
    let mut printer = Printer::layer(&root.metadata);
    printer.reorders(&root.reorders);
    for prim in &root.children {
        printer.open_prim(prim);
        printer.close_to(0);
    }
    printer.finish()
}

/// A tree as text that has no line numbers, and in which NaN equals itself.
fn without_lines(root: &Prim) -> String {
    let text = format!("{root:?}");
    text.split("line: ").map(|part| part.trim_start_matches(|first: char| first.is_ascii_digit())).collect()
}

/// A layer with this on line 3.
fn in_prim(statement: &str) -> String {
    format!("#usda 1.0\ndef \"A\" {{\n{statement}\n}}\n")
}

/// A layer with this on line 3.
fn in_metadata(metadatum: &str) -> String {
    format!("#usda 1.0\ndef \"A\" (\n{metadatum}\n) {{}}\n")
}

fn value_of(statement: &str) -> Value {
    parse(&in_prim(statement)).unwrap().children.remove(0).properties.remove(0).value.unwrap()
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let error = parse(text).expect_err(text);
    assert!(error.line == line && error.message.contains(words), "{text}\n{error}");
}

#[test]
fn the_sample_prints_as_it_is_written() {
    let text = decode(SAMPLE.as_bytes()).unwrap();
    assert_eq!(print(&parse(&text).unwrap()), text);
}

#[test]
fn statements_know_their_lines() {
    let root = parse("\n#usda 1.0\n/* a\nb */ def 'A' (\n'''c\nd'''\nkind = 'e') { // f\nint g; int h # i\n}").unwrap();
    let prim = &root.children[0];
    assert_eq!((prim.line, prim.metadata[1].line, prim.properties[1].line), (4, 7, 8));
    assert_eq!(prim.metadata[0].value.as_text(), Some("c\nd"));
}

#[test]
fn values_read_as_usd_reads_them() {
    for (statement, printed) in [
        ("double a = -.5e+3", "-500"),
        ("double a = 5.", "5"),
        ("double a = nan", "nan"),
        ("double a = 1e999", "inf"),
        ("double a = 9007199254740993", "9.007199254740992e15"),
        ("int64 a = 9007199254740993", "9007199254740993"),
        ("int a = 1.5", "1"),
        ("float a = 0.10000000149011612", "0.1"),
        ("color3f [] a = [\n(0.123456789, 1, 0,),\n]", "[(0.12345679, 1, 0)]"),
        ("config bool a = Yes", "true"),
        ("varying rel a = </A.b[/C].d>", "</A.b[/C].d>"),
        (r#"string a = '\x414\1011\q\t\'\xc3\xa9'"#, r#""A4A1q\011'é""#),
        (r"asset a = @@@a\@@@b@@@@", r"@@@a\@@@b@@@@"),
        ("asset a = 'b.png'", "@b.png@"),
    ] {
        assert_eq!(printer::spell(&value_of(statement)), printed, "{statement}");
    }
    assert_eq!(value_of("double2 a = (1, 2)").as_numbers(), Some([1.0, 2.0]));
    assert_eq!(value_of("double2 a = (1, 2)").as_numbers::<3>(), None);
    assert_eq!(value_of("bool a = 0").as_bool(), Some(false));
}

#[test]
fn every_short_asset_path_that_can_be_spelled_reads_back() {
    let mut paths = vec![String::new()];
    for _ in 0..7 {
        paths = paths.iter().flat_map(|path| ['a', '@', '\\'].map(|last| format!("{path}{last}"))).collect();
        for path in paths.iter().filter(|path| can_spell_asset(path)) {
            let asset = Value::Asset(path.clone());
            assert_eq!(value_of(&format!("asset a = {}", printer::spell(&asset))), asset);
        }
    }
    assert!(!can_spell_asset("a\tb"));
}

#[test]
fn a_bad_statement_is_refused_on_its_line() {
    for (statement, words) in [
        ("doubel a = 1", "did you mean \"double\""),
        ("double3 a = (1, 2)", "3 numbers"),
        ("double a = 2m", "a number"),
        ("uchar a = 256", "0 to 255"),
        ("int[] a = 1", "a list"),
        ("token a = b", "in quotes"),
        ("string a = \"b", "never closed"),
        ("string a = '''b", "never closed"),
        ("asset a = @b", "never closed"),
        ("/* a", "never closed"),
        ("int a = 1 int b = 2", "a new line"),
        ("int a; double a", "already declared as int"),
        ("int a.timesamples = {}", "timeSamples"),
        ("prepend int a = 1", "only for relationships"),
        ("rel a = </B/>", "not valid"),
        ("rel a = </B{c=d}E>", "variant"),
        ("rel a = [</B>, </B>]", "twice"),
        ("prepend rel a = None", "at least one"),
        ("def \"1st\" {}", "not a valid name"),
        ("int a→b", "not a valid name"),
        ("variantSet \"a\" = { \"b c\" {} }", "not a valid name"),
        ("<<<<<<< HEAD", "git conflict"),
        ("=======", "git conflict"),
    ] {
        assert_refused(&in_prim(statement), 3, words);
    }
}

#[test]
fn bad_metadata_is_refused_on_its_line() {
    for (metadatum, words) in [
        ("active = maybe", "true or false"),
        ("kind = component", "in quotes"),
        ("prepend kind = \"a\"", "can only be set"),
        ("references = \"a.usda\"", "must be like"),
        ("references = @a.usda@<B>", "must be like"),
        ("payload = @a.usda@ (speed = 2)", "offset"),
        ("apiSchemas = \"A\"", "a list"),
        ("variants = { int a = 1 }", "variants"),
        ("customData = { int a = \"b\" }", "whole number"),
        ("subLayers = [@a.usda@]", "cannot be in"),
    ] {
        assert_refused(&in_metadata(metadatum), 3, words);
    }
}

#[test]
fn a_bad_layer_is_refused() {
    assert_refused("", 1, "#usda 1.0");
    assert_refused("def \"A\" {}", 1, "#usda 1.0");
    assert_refused("<<<<<<< HEAD\n#usda 1.0", 1, "git conflict");
    assert_refused("#usda 1.0\n(\nupAxis = 1\n)", 3, "in quotes");
    assert_refused("#usda 1.0\ndef \"A\"\n{\nint b\n", 3, "never closed");
    assert_refused("#usda 1.0\ndef \"A\" {}\nover \"A\" {}", 3, "on line 2");
}

#[test]
fn a_prim_parses_alone() {
    assert_eq!(parse_prim("\nover Mesh \"A\" {}\n").unwrap().specifier, Specifier::Over);
    assert!(parse_prim("def \"A\" {}\ndef \"B\" {}").is_err());
    assert!(parse_prim("").is_err());
}

#[test]
fn any_common_encoding_decodes() {
    for text in ["#usda é\r\n木\r😀\n", "\u{feff}#usda é\r\n木\r😀\n"] {
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), little.as_slice(), big.as_slice()] {
            assert_eq!(decode(bytes).unwrap(), "#usda é\n木\n😀\n");
        }
    }
    assert_eq!(decode(b"#usda 1.0\r\n\xe9").unwrap_err().line, 2);
    assert!(decode(b"PXR-USDC\0").unwrap_err().message.contains("binary"));
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let check = || {
        let nested = |depth: usize| {
            let prims = "def \"A\" {\n".repeat(depth);
            let data = "{ dictionary a = ".repeat(400) + "{}" + &"}".repeat(400);
            format!("#usda 1.0\n{prims}int b (customData = {data})\n{}", "}\n".repeat(depth))
        };
        let root = parse(&nested(500)).unwrap();
        assert!(root.clone() == root);
        assert!(parse(&print(&root)).is_ok());
        assert_refused(&nested(501), 502, "500 deep");
        assert_refused(&in_prim(&format!("int a = {}", "[(".repeat(100_000))), 3, "500 deep");
    };
    thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_damaged_layer_is_refused_or_survives_printing() {
    for (index, character) in SAMPLE.char_indices() {
        let (before, after) = (&SAMPLE[..index], &SAMPLE[index + character.len_utf8()..]);
        for text in [before.to_owned(), format!("{before}{after}"), format!("{before}é{after}")] {
            if let Ok(root) = parse(&text) {
                assert_eq!(without_lines(&parse(&print(&root)).unwrap()), without_lines(&root));
            }
        }
    }
}

#[test]
fn real_layers_parse_and_survive_printing() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/usd");
    if !corpus.is_dir() {
        writeln!(stderr(), "skipped: there is no corpus at {}", corpus.display()).unwrap();
        return;
    }
    let mut failures = Vec::new();
    for path in files_under(&corpus) {
        let bytes = fs::read(&path).unwrap();
        if !bytes.starts_with(b"#usda") {
            continue;
        }
        match decode(&bytes).and_then(|text| parse(&text)) {
            Ok(root) if parse(&print(&root)).is_ok_and(|again| without_lines(&again) == without_lines(&root)) => {}
            Ok(_) => failures.push(format!("{}: printing changes it", path.display())),
            Err(_) if REFUSED_BY_USD.iter().any(|name| path.ends_with(name)) => {}
            Err(error) => failures.push(format!("{}: {error}", path.display())),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}
