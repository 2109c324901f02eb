use std::sync::mpsc;

use super::fixture::{Fixture, settings, single};
use crate::{Progress, cook, error::Problem};

#[test]
fn a_cook_ends_at_one_unless_it_is_cancelled() {
    let (sources, progress) = (single(Fixture::triangle().glb()), Progress::default());
    cook(&sources, &settings(), &progress.clone()).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    assert!(!cook(&single(Vec::new()), &settings(), &progress).unwrap_err().is_cancelled());
    progress.cancel();
    assert!(cook(&sources, &settings(), &progress).unwrap_err().is_cancelled());
}

#[test]
fn a_step_reports_its_share_of_the_whole() {
    let progress = Progress::default();
    let step = progress.step(0.5..1.0).step(0.0..0.5);
    for (own, overall) in [(0.5, 0.625), (f32::NAN, 0.5), (9.0, 0.75)] {
        step.advance(own).unwrap();
        assert_eq!(progress.fraction(), overall);
    }
}

#[test]
fn cancelling_does_not_wait_for_work_that_cannot_be_interrupted() {
    let (_held, stuck) = mpsc::channel::<()>();
    let outcome = Progress::default().wait_for(move |progress| {
        progress.cancel();
        Ok(stuck.recv())
    });
    assert_eq!(outcome, Err(Problem::Cancelled));
}
