//! Makes the built-in faces smaller, for the web player's sake. They lose their hinting and their glyphs' names.

use std::{env, error::Error, fs, path::PathBuf};

use read_fonts::{FontRef, collections::IntSet};
use skera::{DEFAULT_DROP_TABLES, KERN, Plan, SubsetFlags, subset_font};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    // Braille, rare mathematical signs and emoji show in the regular face, even in bold text.
    let only_regular = [0x2800..=0x2AFF, 0x1_0000..=0x10_FFFF];
    for (name, file, left_out) in
        [("regular", dejavu::sans::regular(), &[][..]), ("bold", dejavu::sans::bold(), &only_regular)]
    {
        let (font, mut characters) = (FontRef::new(file)?, IntSet::all());
        left_out.iter().for_each(|range| characters.remove_range(range.clone()));
        let dropped = DEFAULT_DROP_TABLES.iter().copied().chain([KERN]).collect();
        let flags = SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE;
        let plan = Plan::new(
            &IntSet::empty(),
            &characters,
            &font,
            flags,
            &dropped,
            &IntSet::all(),
            &IntSet::all(),
            &IntSet::all(),
            &IntSet::all(),
        );
        fs::write(folder.join(format!("{name}.ttf")), subset_font(&font, &plan)?)?;
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
