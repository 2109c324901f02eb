//! The macros that turn one declaration into a schema entry and a typed struct.

use std::sync::Arc;

use glam::DVec3;

use super::{Keys, Properties, Value};
use crate::{AssetId, EntityId};

/// Reads a field's Rust type from a value that the schema has accepted.
pub(super) trait FromValue: Default {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr,)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = *value { Some($result) } else { None }
            }
        }
    )*};
}

from_value! {
    bool: Value::Bool(flag) => flag,
    f64: Value::Number(number) => number,
    DVec3: Value::Vector(vector) => vector.into(),
    Option<AssetId>: Value::Asset(asset) => asset,
    Arc<str>: Value::Text(ref text) => text.clone(),
    Option<EntityId>: Value::Entity(entity) => entity,
    Arc<Properties>: Value::Properties(ref properties) => properties.clone(),
    Arc<Keys>: Value::Keys(ref keys) => keys.clone(),
}

/// Declares the options of a choice. The first is the default.
macro_rules! choice {
    ($name:ident { $first:ident = $first_text:literal, $($option:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        pub enum $name {
            #[default]
            $first,
            $($option,)*
        }

        impl $name {
            const KIND: FieldKind = FieldKind::Choice { options: &[$first_text, $($text),*] };
        }

        impl FromValue for $name {
            fn from_value(value: &Value) -> Option<Self> {
                let Value::Choice(index) = *value else { return None };
                [Self::$first, $(Self::$option),*].get(usize::from(index)).copied()
            }
        }
    };
}

/// The first of its arguments, so that an optional one can come before its default.
macro_rules! first {
    ($first:expr $(, $rest:expr)?) => {
        $first
    };
}

/// Declares every component. Doc comments become the help text, and `as` gives a field the name that people see.
macro_rules! components {
    ($(
        #[doc = $help:literal]
        $component:ident $(: $derive:ident)? $(of $owner:ident)? {
            $(#[doc = $field_help:literal] $field:ident $(as $name:literal)?: $type:ty = $kind:expr,)*
        }
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum ComponentId {
            $($component,)*
        }

        pub(super) static SCHEMAS: &[(ComponentId, Owner, ComponentSchema)] = &[$((
            ComponentId::$component,
            first!($(Owner::$owner,)? Owner::Entities),
            ComponentSchema {
                name: stringify!($component),
                help: $help.trim_ascii(),
                fields: &[$(FieldSchema {
                    name: first!($($name,)? stringify!($field)),
                    help: $field_help.trim_ascii(),
                    kind: $kind,
                }),*],
            },
        ),)*];

        $(
            #[doc = $help]
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, $($derive)?)]
            #[serde(default)]
            pub struct $component {
                $(#[doc = $field_help] pub $field: $type,)*
            }

            impl Component for $component {
                const ID: ComponentId = ComponentId::$component;

                fn read(components: &Components) -> Self {
                    let mut values = Self::ID.fields().map(|field| components.value(field));
                    Self { $($field: values.next().as_ref().and_then(FromValue::from_value).unwrap_or_default(),)* }
                }
            }

            impl Default for $component {
                fn default() -> Self {
                    Self::read(&Components::default())
                }
            }
        )*
    };
}

pub(super) use {choice, components, first};
