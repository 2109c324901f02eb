//! Telling which version of a layer a text was edited from.
//!
//! Each prim has a checksum of what Weft wrote for it, which people leave as it is when they edit the prim. Without
//! it, setting a value back by hand would give the same text as a buffer from before the value was changed. One for
//! the whole file would do as well, but every two edits would then conflict in git.

use std::collections::HashSet;

use crate::{
    mapping::attribute,
    names,
    syntax::{Prim, Printer},
};

const BLANK: &str = "........";

/// The stamps in a text. The version that it came from has them all.
pub fn stamps(text: &str) -> HashSet<&str> {
    text.split(names::STAMP).skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1)).collect()
}

/// Has `open` print the prim with its stamp, which also stands for `context`.
pub(crate) fn print_stamped(
    printer: &mut Printer,
    mut prim: Prim,
    context: &[u8],
    open: impl FnOnce(&mut Printer, Prim),
) {
    prim.properties.insert(prim.properties.len().min(1), attribute("custom uniform string weft:stamp", BLANK));
    let start = printer.text().len();
    open(printer, prim);
    let (text, line) = (printer.text(), format!("{} = \"{BLANK}", names::STAMP));
    let hash = blake3::Hasher::new().update(&text.as_bytes()[start..]).update(context).finalize();
    if let Some(end) = text[start..].find(&line).map(|offset| start + offset + line.len()) {
        text.replace_range(end - BLANK.len()..end, &hash.to_hex()[..BLANK.len()]);
    }
}
