//! Follows a shader's input through node graphs and interface inputs to what feeds it.

use super::prim::{AssetPath, Prim};
use crate::{error::Result, limits::MAX_NESTING};

pub(super) struct Input {
    /// The shader that computes it, if any does.
    pub(super) source: Option<Source>,
    /// The last attribute on the way that has a value.
    holder: Prim,
    attribute: String,
}

pub(super) struct Source {
    pub(super) shader: Prim,
    /// Its `info:id`.
    pub(super) id: String,
    /// Without `outputs:`.
    pub(super) output: String,
}

impl Input {
    pub(super) fn of(shader: &Prim, name: &str) -> Result<Self> {
        Self::follow(shader, format!("inputs:{name}"))
    }

    pub(super) fn follow(prim: &Prim, attribute: String) -> Result<Self> {
        let mut next = prim.connection(&attribute)?;
        let mut input = Self { source: None, holder: prim.clone(), attribute };
        // Connections can run in a circle.
        for _ in 0..MAX_NESTING {
            let Some((prim, attribute)) = next else { break };
            if let ("Shader", Some(output)) = (prim.schema(), attribute.strip_prefix("outputs:")) {
                let id = prim.text("info:id")?.unwrap_or_default();
                input.source = Some(Source { shader: prim.clone(), id, output: output.to_owned() });
                break;
            }
            next = prim.connection(&attribute)?;
            if prim.has_value(&attribute)? {
                (input.holder, input.attribute) = (prim, attribute);
            }
        }
        Ok(input)
    }

    pub(super) fn vector<const N: usize>(&self) -> Result<Option<[f32; N]>> {
        let vector = self.holder.vector::<N>(&self.attribute)?.map(|vector| vector.map(|number| number as f32));
        Ok(vector.filter(|vector| vector.iter().all(|number| number.is_finite())))
    }

    pub(super) fn number(&self) -> Result<Option<f32>> {
        Ok(self.vector::<1>()?.map(|[number]| number))
    }

    pub(super) fn text(&self) -> Result<Option<String>> {
        self.holder.text(&self.attribute)
    }

    pub(super) fn asset(&self) -> Result<Option<AssetPath>> {
        self.holder.asset(&self.attribute)
    }
}

impl Source {
    /// Ids may end in a type, and MaterialX has the same shaders with `ND_` in front.
    pub(super) fn is(&self, shader: &str) -> bool {
        self.id.strip_prefix("ND_").unwrap_or(&self.id).starts_with(shader)
    }

    /// The primvar that it reads, if it is a reader.
    pub(super) fn primvar(&self) -> Result<Option<String>> {
        if self.is("UsdPrimvarReader") { Input::of(&self.shader, "varname")?.text() } else { Ok(None) }
    }
}
