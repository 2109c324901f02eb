//! A script's properties, each by itself, so that layers override them one by one.
//!
//! Entities and assets have namespaces of their own: in USD one name cannot be a relationship in one layer and an
//! attribute in another, and an asset's path could not be told from a text.

use glam::DVec3;
use weft_doc::Value as Stored;
use weft_format::{
    prim_name,
    schema::{self, ComponentId::Script as ID, MAX_PROPERTIES, Properties},
};
use weft_stage::{Name, encode_property};

use super::{Assets, Entry, Item, Reading, Rest, Sheet, Slot, reading::Taken};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Property, Value},
};

const VALUES: &str = "weft:Script:properties:";
const ENTITIES: &str = "weft:Script:entities:";
const ASSETS: &str = "weft:Script:assets:";
/// Comes before the bytes of a name that is no identifier, such as `2x`.
const ESCAPE: &str = "utf8:_";

pub(super) fn write(sheet: &mut Sheet, properties: &Properties, assets: Assets<'_>) {
    for (name, property) in properties {
        let spelt = spell(name);
        let attribute = |space: &str, kind: &'static str, value: Value| {
            let (name, kind) = (format!("{space}{spelt}").into(), kind.into());
            Item::Property(Property { custom: true, kind, name, value: Some(value), ..Property::default() })
        };
        let item = match *property {
            schema::Property::Bool(flag) => attribute(VALUES, "bool", flag.into()),
            schema::Property::Number(number) => attribute(VALUES, "double", number.into()),
            schema::Property::Text(ref text) => attribute(VALUES, "string", text.to_string().into()),
            schema::Property::Vector(numbers) => attribute(VALUES, "double3", DVec3::from_array(numbers).into()),
            schema::Property::Asset(asset) => attribute(ASSETS, "string", assets.path(Some(asset)).into()),
            schema::Property::Entity(it) => Item::Link { name: format!("{ENTITIES}{spelt}").into(), target: Some(it) },
        };
        sheet.entries.push(Entry { property: Name::new(name).ok(), ..Entry::new(ID, Slot::Own, item) });
    }
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    // Time samples and connections have a dot, and are kept.
    let own = prim.properties.iter().filter(|it| !it.name.contains('.')).filter_map(|it| {
        let space = [VALUES, ENTITIES, ASSETS].into_iter().find(|space| it.name.starts_with(space))?;
        Some((space, it.name.to_string(), it.kind == "bool", it.line))
    });
    let mut count = 0;
    for (space, attribute, is_flag, line) in own.collect::<Vec<_>>() {
        let refuse = |why: String| SyntaxError { line, message: format!("{attribute:.200}: {why}") };
        let name = Name::new(&unspell(&attribute[space.len()..])).map_err(refuse)?;
        let (fact, value) = if space == ENTITIES {
            let Some(path) = prim.take_link(&attribute)?.filter(|path| !path.is_empty()) else { continue };
            (Fact::EntityProperty(name), Stored::Text(path))
        } else {
            let Some(taken) = prim.take(&attribute) else { continue };
            match space {
                ASSETS => (Fact::AssetProperty(name), taken.text()?.into()),
                _ => (Fact::Property(name), encode_property(&plain(&taken, is_flag)?)),
            }
        };
        count += 1;
        if count > MAX_PROPERTIES {
            return Err(refuse(format!("an entity can have at most {MAX_PROPERTIES} properties")));
        }
        reading.add(ID);
        reading.facts.insert(fact, value);
    }
    Ok(())
}

fn plain(taken: &Taken, is_flag: bool) -> Result<schema::Property, SyntaxError> {
    let property = match &taken.value {
        _ if is_flag => schema::Property::Bool(taken.flag()?),
        Value::Text(text) => schema::Property::Text(text.as_ref().into()),
        Value::Tuple(_) => schema::Property::Vector(taken.vector()?.into()),
        other => schema::Property::Number(
            other.as_number().ok_or_else(|| taken.refuse("expected a bool, a number, a string or three numbers"))?,
        ),
    };
    property.check().map(|()| property).map_err(|why| taken.refuse(&why))
}

fn spell(name: &str) -> String {
    if prim_name(name) == name {
        return name.to_owned();
    }
    name.bytes().fold(ESCAPE.to_owned(), |spelt, byte| format!("{spelt}{byte:02x}"))
}

fn unspell(spelt: &str) -> String {
    let decode = |digits: &str| {
        let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        String::from_utf8(digits.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?).ok()
    };
    spelt.strip_prefix(ESCAPE).and_then(decode).unwrap_or_else(|| spelt.to_owned())
}
