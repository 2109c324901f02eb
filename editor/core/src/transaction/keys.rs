//! The keys of a timeline.

use serde_json::json;
use weft_doc::Value as Stored;
use weft_format::{
    Components, EntityId, Tree,
    schema::{ComponentId, Easing, KeyTime, KeyValue, Keyed, Keyframe, MAX_KEYS, Timeline, Track},
};
use weft_stage::{EntityField, encode_key};

use super::{
    fault::{At, Checked, refuse},
    fields::given,
    *,
};

/// The track of a timeline that keys one thing of a target. `read` gives an entity's `Track`.
pub(crate) fn find_track(
    tree: &Tree,
    timeline: EntityId,
    (target, keyed): (EntityId, Keyed),
    read: impl Fn(EntityId) -> Option<Track>,
) -> Option<(EntityId, Track)> {
    let mut tracks = tree.children(Some(timeline)).rev().filter_map(|entity| Some((entity, read(entity)?)));
    tracks.find(|(_, track)| track.target == Some(target) && Keyed::find(&track.field) == Ok(keyed))
}

impl Drafting<'_> {
    pub(super) fn key(&mut self, op: &KeyOp) -> Checked {
        let (timeline, target) = (self.scene().tree().find(&op.timeline).at("timeline")?, self.find(&op.entity)?);
        let keyed = Keyed::find(&op.field).map_err(Error::invalid).at("field")?;
        let time = KeyTime::from_seconds(op.time).map_err(Error::invalid).at("time")?;
        let to = op.to.map(KeyTime::from_seconds).transpose().map_err(Error::invalid).at("to")?;
        let found = find_track(self.scene().tree(), timeline, (target, keyed), |it| self.scene().components(it)?.get());
        let before = found.as_ref().and_then(|(_, track)| track.keys.get(&time).copied());
        if before.is_none() && (op.remove || to.is_some()) {
            return refuse(
                "time",
                format_args!("{keyed} of {} has no key at {} s", self.stage().name(target), op.time),
            );
        }
        if let Some((track, _)) = found.as_ref().filter(|_| op.remove) {
            return self.put_keys(*track, [(time, None)]);
        }
        if before.is_none() && found.as_ref().is_some_and(|(_, track)| track.keys.len() >= MAX_KEYS) {
            return refuse("time", format_args!("a track can have at most {MAX_KEYS} keys"));
        }

        let key = self.keyframe(op, (target, keyed), before)?;
        let track = found.map_or_else(|| self.add_track(timeline, target, keyed), |(track, _)| Ok(track))?;
        let end = to.unwrap_or(time);
        self.put_keys(track, [(time, None), (end, Some(key))].into_iter().skip(usize::from(end == time)))?;
        let settings = self.scene().components(timeline).and_then(Components::get::<Timeline>);
        let is_too_short = end.seconds() > settings.unwrap_or_default().duration;
        if settings.is_some() && !is_too_short {
            return Ok(());
        }
        let data = is_too_short.then(|| ("duration".to_owned(), json!(end.seconds()))).into_iter().collect();
        self.set(&Set { entity: timeline.to_string(), component: ComponentId::Timeline.name().to_owned(), data })
    }

    fn keyframe(&self, op: &KeyOp, (target, keyed): (EntityId, Keyed), before: Option<Keyframe>) -> Checked<Keyframe> {
        let components = self.scene().components(target).cloned().unwrap_or_default();
        if let Some(why) = keyed.refusal(&components, &self.stage().name(target)) {
            return refuse("entity", why);
        }
        let given = op
            .value
            .as_ref()
            .map(|json| keyed.kind().from_json(json).map_err(Error::invalid))
            .transpose()
            .at("value")?;
        let present = if let Keyed::Field(field) = keyed { KeyValue::of(&components.value(field)) } else { None };
        let value = given.as_ref().and_then(KeyValue::of).or(before.map(|key| key.value)).or(present);
        let easing = op.easing.or(before.map(|key| key.easing)).unwrap_or(Easing::Linear);
        Ok(Keyframe { value: value.unwrap_or(KeyValue::Number(1.0)), easing })
    }

    /// Its id follows from what it keys, so that two people who begin the same track while apart make one.
    fn add_track(&mut self, timeline: EntityId, target: EntityId, keyed: Keyed) -> Checked<EntityId> {
        let derive = |attempt: u32| {
            let hash = blake3::hash(format!("weft track {timeline} {target} {keyed} {attempt}").as_bytes());
            EntityId(std::array::from_fn(|index| hash.as_bytes()[index] | if index == 0 { 0x80 } else { 0 }))
        };
        let id = (0..).map(derive).find(|&id| !self.stage().knows(id)).unwrap_or_default();
        let (whose, what) = (self.stage().name(target).to_string(), keyed.to_string());
        let name = format!("{:.40}_{}", whose, what.rsplit('.').next().unwrap_or_default());
        let path = format!("{}/{}", self.scene().tree().path(timeline), self.free_name(Some(timeline), &name));
        let components = [(ComponentId::Track.name().to_owned(), json!({ "target": target, "field": what }))];
        self.add_as(&Add { path, components: components.into_iter().collect(), ..Add::default() }, Some(id))?;
        // Keying leaves the selection as it is.
        self.added.pop();
        Ok(id)
    }

    /// `None` takes a key off.
    fn put_keys(&mut self, track: EntityId, keys: impl IntoIterator<Item = (KeyTime, Option<Keyframe>)>) -> Checked {
        let (layer, keys) = (self.layer_for(track, "timeline")?, Vec::from_iter(keys));
        let stored = |&(time, key): &(KeyTime, Option<Keyframe>)| {
            let weaker = self.stage().sources_below(track, layer).find_map(|source| source.opinion.key(time));
            let value = if key.or(weaker.flatten()).is_some() { encode_key(key) } else { Stored::Null };
            (EntityField::Key(time).key(track, layer), value)
        };
        self.write(given(track, layer, ComponentId::Track).into_iter().chain(keys.iter().map(stored)).collect());
        self.tidy(track, layer, ComponentId::Track);
        self.warn_if_hidden(track, layer, keys.into_iter().map(|(time, _)| EntityField::Key(time)));
        Ok(())
    }
}
