//! A guest's own character, ahead of the host by the inputs that are still on their way.

use std::{collections::VecDeque, mem};

use glam::DVec3;
use weft_format::EntityId;

use super::{Own, TICKS_PER_NEWS};
use crate::{
    bindings::move_by_input,
    play::{Controls, Play},
};

/// Two seconds. With a host that is further behind, the character waits.
const MOST_AHEAD: usize = 120;

#[derive(Default)]
pub(super) struct Prediction {
    own: Option<Own>,
    /// Where the news before had it.
    earlier: DVec3,
    /// The ticks that the host has not run yet, and how many came before them.
    unconfirmed: VecDeque<Controls>,
    confirmed: u64,
    /// The camera that has been moved to keep up, and by how much.
    led: Option<(EntityId, DVec3)>,
}

impl Prediction {
    pub(super) fn hear(&mut self, own: Option<Own>, inputs_taken: u64) {
        self.earlier = mem::replace(&mut self.own, own).or(own).map(|it| it.position).unwrap_or_default();
        while self.confirmed < inputs_taken {
            self.confirmed = if self.unconfirmed.pop_front().is_some() { self.confirmed + 1 } else { inputs_taken };
        }
    }

    pub(super) fn moves(&self, entity: EntityId) -> bool {
        self.own.is_some_and(|own| own.character == entity && own.gait.is_some())
    }

    /// Puts the camera back where the host has it.
    pub(super) fn withdraw(&mut self, play: &mut Play) {
        self.led.take().into_iter().for_each(|(camera, lead)| shift(play, camera, -lead));
    }

    /// `has_arrived` is whether the world now stands as the last news had it. Else that is `left` ticks away. Returns
    /// what it has moved.
    pub(super) fn advance(
        &mut self,
        play: &mut Play,
        has_arrived: bool,
        left: u64,
    ) -> impl Iterator<Item = EntityId> + use<> {
        if self.unconfirmed.len() == 10 * MOST_AHEAD {
            self.hear(self.own, self.confirmed + 1);
        }
        self.unconfirmed.push_back(play.controls.clone());
        catch_up(play);
        match self.own {
            _ if has_arrived => self.reconcile(play),
            Some(own) if self.unconfirmed.len() <= MOST_AHEAD => own.stride(play),
            _ => {}
        }
        if let Some((own, camera)) = self.own.filter(|own| own.leads_camera).zip(play.world.game_camera()) {
            let behind = own.position.lerp(self.earlier, left as f64 / TICKS_PER_NEWS as f64);
            let lead = play.world.matrix(Some(own.character)).translation - behind;
            shift(play, camera, lead);
            self.led = Some((camera, lead));
        }
        self.own.map(|own| own.character).into_iter().chain(self.led.map(|(camera, _)| camera))
    }

    /// Starts again from what the host said.
    pub(super) fn reconcile(&mut self, play: &mut Play) {
        let Some(own) = self.own else { return };
        play.world.set_world_pose(own.character, own.position, own.rotation);
        catch_up(play);
        own.stance
            .filter(|_| own.gait.is_some())
            .into_iter()
            .for_each(|stance| play.physics.take_stance(own.character, stance));
        let present = play.controls.clone();
        for controls in self.unconfirmed.iter().take(MOST_AHEAD) {
            play.controls.clone_from(controls);
            own.stride(play);
        }
        play.controls = present;
    }
}

impl Own {
    fn stride(&self, play: &mut Play) {
        let Some(gait) = self.gait else { return };
        let _ = move_by_input(play, self.character, gait, None);
        play.obey();
        catch_up(play);
        play.drive_bodies();
        play.physics.step_alone(&mut play.world, self.character, play.clock.dt);
    }
}

fn catch_up(play: &mut Play) {
    let journal = play.world.take_journal();
    play.physics.sync(&play.world, &play.loaded, &journal);
}

fn shift(play: &mut Play, entity: EntityId, offset: DVec3) {
    if let Some((position, rotation)) = play.world.world_pose(entity) {
        play.world.set_world_pose(entity, position + offset, rotation);
    }
}
