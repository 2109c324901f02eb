//! A track's keys.
//!
//! Each is an attribute that is named for its tick, such as `weft:key:t90 = "0 2 0 smooth"`, so that layers override
//! them one by one and git merges them by line.

use weft_format::schema::ComponentId::Track as ID;
use weft_stage::{Opinion, decode_key, encode_key};

use super::{Reading, attribute};
use crate::{
    Fact, SyntaxError,
    syntax::{Prim, Property, Value},
};

const PREFIX: &str = "weft:key:t";

pub(crate) fn attributes(opinion: &Opinion) -> impl Iterator<Item = Property> {
    opinion.keys().map(|(time, key)| Property {
        name: format!("{PREFIX}{time}").into(),
        ..attribute("custom string _", key.map(|key| key.to_string()).unwrap_or_default())
    })
}

pub(super) fn read(prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
    for Property { name, value, line, .. } in prim.properties.extract_if(.., |it| it.name.starts_with(PREFIX)) {
        let refuse = |why: &str| SyntaxError { line, message: format!("{name:.200}: {why}") };
        let time = name[PREFIX.len()..].parse().map_err(|()| refuse("expected a tick within an hour, such as t90"))?;
        let Some(value) = value.filter(|value| *value != Value::None) else { continue };
        let text = value.as_text().ok_or_else(|| refuse("expected a string"))?;
        let key = decode_key(&text.into()).map_err(|why| refuse(&why))?;
        reading.add(ID);
        reading.facts.insert(Fact::Key(time), encode_key(key.flatten()));
    }
    Ok(())
}
