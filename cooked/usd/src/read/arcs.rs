//! Sublayers, references, payloads and variant choices.

use weft_doc::Value as Stored;
use weft_stage::Loading;

use super::{Fact, Reader, Sublayer};
use crate::{
    SyntaxError,
    foreign::{ARCS, file_of},
    mapping::{Reading, Rest},
    names, paths,
    syntax::{ListOp, Metadatum, Prim, Value},
};

/// Refuses a layer that composes a file which teammates would not have.
pub(super) fn check_inside(file: &str, whole: &Prim) -> Result<(), SyntaxError> {
    let mut waiting = vec![whole];
    while let Some(prim) = waiting.pop() {
        for arcs in prim.metadata.iter().filter(|it| ARCS.contains(&&*it.name)) {
            if let Some(path) =
                arcs.value.items().iter().filter_map(file_of).find(|it| paths::resolve(file, it).is_none())
            {
                let message = format!("{path:?} is outside the project; import it, or move it inside");
                return Err(SyntaxError { line: arcs.line, message });
            }
        }
        waiting.extend(prim.variant_sets.iter().flat_map(|set| &set.variants).chain(&prim.children));
    }
    Ok(())
}

/// A choice in a set that the prim itself declares is kept with that set.
pub(super) fn choices(prim: &mut Prim, reading: &mut Reading) {
    let Some(Metadatum { value: Value::Dictionary(entries), .. }) =
        prim.metadata.iter_mut().find(|it| it.name == "variants")
    else {
        return;
    };
    for (_, set, chosen) in entries.extract_if(.., |(_, set, _)| prim.variant_sets.iter().all(|own| own.name != *set)) {
        let chosen = chosen.as_text().filter(|name| !name.is_empty());
        reading.facts.extend(chosen.map(|name| (Fact::Choice(set), Stored::Text(name.to_owned()))));
    }
}

impl Reader<'_> {
    pub(super) fn sublayers(&mut self, whole: &mut Prim, root: Option<usize>) {
        let all = root.and_then(|root| whole.children[root].take(names::LAYERS));
        if !paths::is_layer_in("Scenes", self.file) {
            return;
        }
        let mut sublayers = Vec::new();
        for arcs in whole.metadata.iter_mut().filter(|it| it.name == "subLayers") {
            sublayers.extend(
                self.take_files(arcs, "Scenes/Layers", usize::MAX)
                    .into_iter()
                    .map(|file| Sublayer { file, muted: false }),
            );
        }
        let all =
            all.iter().flat_map(|all| all.value.items()).filter_map(|path| paths::resolve(self.file, path.as_text()?));
        for (index, file) in all.filter(|file| paths::is_layer_in("Scenes/Layers", file)).enumerate() {
            if sublayers.iter().all(|other| !other.file.eq_ignore_ascii_case(&file)) {
                sublayers.insert(index.min(sublayers.len()), Sublayer { file, muted: true });
            }
        }
        self.layer.sublayers = sublayers;
    }

    /// The first plain reference or payload to a prefab makes the prim an instance.
    pub(super) fn link(&mut self, prim: &mut Prim, reading: &mut Reading) -> Result<(), SyntaxError> {
        let is_loaded = prim.take(names::LOADED).map_or(Ok(true), |flag| flag.flag())?;
        let payload = if is_loaded { Loading::Payload } else { Loading::Unloaded };
        let severed = prim.take(names::PREFAB).and_then(|path| paths::resolve(self.file, path.value.as_text()?));
        let link = prim.metadata.iter_mut().filter(|it| it.op != ListOp::Delete).find_map(|arcs| {
            let loading =
                [("references", Loading::Reference), ("payload", payload)].into_iter().find(|it| it.0 == arcs.name)?.1;
            Some((self.take_files(arcs, "Prefabs", 1).pop()?, loading))
        });
        if let Some((file, loading)) = link.or(severed.map(|file| (file, Loading::Reference))) {
            reading.facts.insert(Fact::Prefab, Stored::Text(file));
            reading.facts.extend((loading != Loading::Reference).then(|| (Fact::Loading, loading.encode())));
        }
        Ok(())
    }

    /// Takes out of a list of arcs up to `most` that name a whole layer in `folder`.
    fn take_files(&self, arcs: &mut Metadatum, folder: &str, most: usize) -> Vec<String> {
        let (mut files, mut rest) = (Vec::new(), Vec::new());
        for arc in arcs.value.items() {
            let is_whole = match arc {
                Value::Arc { prim, options, .. } => {
                    options.is_empty() && prim.iter().all(|it| it.matches('/').count() <= 1)
                }
                _ => true,
            };
            match file_of(arc).and_then(|path| paths::resolve(self.file, path)) {
                Some(file) if is_whole && paths::is_layer_in(folder, &file) && files.len() < most => files.push(file),
                _ => rest.push(arc.clone()),
            }
        }
        arcs.value = Value::List(rest);
        files
    }
}
