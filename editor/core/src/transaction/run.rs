//! Running a transaction's ops, each in its layer.

use weft_doc::{MAX_WRITES, Malformed};
use weft_format::EntityId;
use weft_stage::Layer;

use super::{
    fault::{At, Checked, Fault, refuse},
    *,
};

impl Drafting<'_> {
    pub(crate) fn run(&mut self, transaction: &Transaction) -> Result<()> {
        if transaction.ops.len() > MAX_OPS {
            return Err(Error::invalid(format!("a transaction can hold at most {MAX_OPS} ops; split it")).at("ops"));
        }
        let usual = self.layer;
        for (index, Step { op, layer }) in transaction.ops.iter().enumerate() {
            let mut run = || {
                let named = layer.as_ref().or(transaction.layer.as_ref().filter(|_| !matches!(op, Op::LayerOp(_))));
                let layer = named.map(|name| find_layer(self.catalog(), usual.scene, name)).transpose().at("layer")?;
                self.enter(layer.unwrap_or(usual));
                self.dispatch(op)
            };
            run().map_err(|Fault(part, error)| error.at(format_args!("ops[{index}].{part}")))?;
            if self.write_count > MAX_WRITES {
                return Err(Error::from(Malformed::TooManyWrites).at(format_args!("ops[{index}]")));
            }
            self.reporter.iter().for_each(|reporter| reporter.report(index + 1, transaction.ops.len()));
        }
        self.consult_scripts(transaction);
        Ok(())
    }

    /// Runs an op that Weft made up, whose parts mean nothing to the person.
    pub(crate) fn run_op(&mut self, op: impl Into<Op>) -> Result<()> {
        self.dispatch(&op.into()).map_err(|Fault(_, error)| error)
    }

    fn dispatch(&mut self, op: &Op) -> Checked {
        match op {
            Op::Add(op) => self.add(op),
            Op::Set(op) => self.set(op),
            Op::Clear(op) => self.clear(op),
            Op::Remove(op) => self.remove(op),
            Op::Reparent(op) => self.reparent(op),
            Op::Rename(op) => self.rename(op),
            Op::Delete(op) => self.delete(op),
            Op::Duplicate(op) => self.duplicate(op),
            Op::Place(op) => self.place_copies(op),
            Op::ImportOp(op) => self.import(op),
            Op::Group(op) => self.group(op),
            Op::PaintTiles(op) => self.paint_tiles(op),
            Op::KeyOp(op) => self.key(op),
            Op::AddKit(op) => self.add_kit(op),
            Op::Activate(op) => self.activate(op),
            Op::MoveOverride(op) => self.move_override(op),
            Op::LayerOp(op) => self.layer_op(op),
            Op::PrefabOp(op) => self.prefab_op(op),
            Op::VariantOp(op) => self.variant_op(op),
            Op::Load(op) => self.load(op),
            Op::AssetOp(op) => self.asset_op(op),
            Op::ScriptOp(op) => self.script_op(op),
            Op::SetTunable(op) => self.set_tunable(op),
            Op::Bind(op) => self.bind(op),
        }
    }

    pub(super) fn find(&self, reference: &str) -> Checked<EntityId> {
        self.scene().tree().find(reference).at("entity")
    }

    /// The layer that an edit to an entity goes to. What a variant defines is edited in that variant, because USD
    /// makes no other layer of the prefab reliably stronger than a reference in it.
    pub(super) fn layer_for(&self, entity: EntityId, part: &str) -> Checked<Layer> {
        let (stage, scene) = (self.stage(), self.layer.scene);
        let home = Layer { scene, inner: stage.record(stage.instance_around(entity).unwrap_or(entity)).home };
        match self.layer.inner {
            _ if home.inner.is_none() || !self.catalog().is_prefab(scene) => Ok(self.layer),
            Some(_) if home != self.layer => {
                let (name, variant) = (stage.name(entity), self.catalog().layer_name(home));
                refuse(part, format_args!("{name} belongs to the variant {variant}; edit it there"))
            }
            _ => Ok(home),
        }
    }
}
