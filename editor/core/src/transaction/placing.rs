//! Many copies of one subtree.

use serde_json::json;

use super::{
    Drafting, Duplicate, Fields, Place, Placing, Set,
    fault::{Checked, Fault, refuse},
};

const MAX_COPIES: usize = 100_000;

impl Drafting<'_> {
    pub(super) fn place_copies(&mut self, Place { entity, copies }: &Place) -> Checked {
        if copies.len() > MAX_COPIES {
            return refuse("copies", format_args!("one op places at most {MAX_COPIES}"));
        }
        let original = self.find_own(entity, "copied")?;
        self.check_size(self.scene().tree().walk(Some(original)).count() * copies.len(), "copies")?;
        let (parent, stem) = (self.scene().tree().parent(original), self.stage().name(original).to_string());
        let mut numbered = (2..).map(|number: usize| format!("{stem}_{number}"));
        for (index, Placing { name, translation, rotation, scale }) in copies.iter().enumerate() {
            let inside =
                |Fault(part, error)| Fault(format!("copies[{index}].{}", part.trim_start_matches("data.")), error);
            let is_free = |name: &String| self.scene().tree().namesakes(parent, name).next().is_none();
            let name = name.clone().or_else(|| numbered.find(is_free));
            self.duplicate(&Duplicate { entity: original.to_string(), name }).map_err(inside)?;
            let given = [("translation", translation), ("rotation", rotation), ("scale", scale)];
            let data: Fields =
                given.into_iter().filter_map(|(field, it)| Some((field.to_owned(), json!((*it)?)))).collect();
            let entity = self.added.last().map(ToString::to_string).unwrap_or_default();
            self.set(&Set { entity, component: "Transform".to_owned(), data }).map_err(inside)?;
        }
        Ok(())
    }
}
