//! A debugger's answers, for people.

use weft_game::{Details, Profile, RuntimeReport, Stop, Variable};

use crate::output::{entities, table};

pub(super) fn report(report: &RuntimeReport) -> String {
    if let Some(value) = &report.value {
        return variable(value, 0);
    }
    let errors: String = report.script_errors.iter().map(|error| format!("tick {}: {error}\n", error.tick)).collect();
    let [details, stop] =
        [report.details.as_ref().map(details), report.stop.as_ref().map(stop)].map(Option::unwrap_or_default);
    let state = match (&report.stop, report.paused) {
        (Some(stop), _) => format!("At stop {}, after", stop.id),
        (None, true) => "Paused at".to_owned(),
        (None, false) => "Running at".to_owned(),
    };
    let kept = report.kept.map(|it| format!(" Ticks {} to {} are kept, in {} KiB.", it.first, it.last, it.bytes >> 10));
    format!(
        "{}{details}{stop}{errors}{state} tick {}.{}",
        entities(&report.entities),
        report.tick,
        kept.unwrap_or_default()
    )
}

pub(super) fn profile(Profile { frames, timings, slowest, hot_spots, .. }: &Profile) -> String {
    let parts = [("frame", timings.frame), ("scripts", timings.scripts), ("physics", timings.physics)];
    let parts = parts.into_iter().chain([("render", timings.render), ("GPU", timings.gpu)]).map(|(name, spread)| {
        let [mean, p95, p99, max] = [spread.mean, spread.p95, spread.p99, spread.max].map(|time| format!("{time:.3}"));
        [name.to_owned(), mean, p95, p99, max]
    });
    let times = table([["ms", "mean", "p95", "p99", "max"].map(str::to_owned)].into_iter().chain(parts), "");
    let spots =
        hot_spots.iter().map(|it| [it.name.clone(), format!("{:.3} ms", it.mean), format!("{:.0}%", it.share * 100.0)]);
    let slowest = Vec::from_iter(slowest.iter().take(5).map(|it| format!("{} ({:.2} ms)", it.tick, it.timings.frame)));
    format!("{times}\n{}\nOf {frames} frames, the slowest were at ticks {}.", table(spots, ""), slowest.join(", "))
}

fn details(Details { state, entities, .. }: &Details) -> String {
    let moving = entities
        .iter()
        .filter_map(|(path, it)| Some((path, it.body.as_ref().filter(|it| it.linear_velocity != [0.0; 3])?)));
    let moving = moving.map(|(path, body)| [format!("{path} velocity"), format!("{:.3?}", body.linear_velocity)]);
    let own = entities
        .iter()
        .flat_map(|(path, it)| it.state.iter().map(move |(key, value)| [format!("{path} {key}"), value.to_string()]));
    table(moving.chain(own).chain(state.iter().map(|(key, value)| [format!("state {key}"), value.to_string()])), "")
}

fn stop(Stop { frames, .. }: &Stop) -> String {
    let frame = |frame: &weft_game::StackFrame| {
        let place =
            frame.step.map_or_else(|| format!("{}:{}", frame.module, frame.line), |step| format!("step {step}"));
        let locals: String = frame.locals.iter().map(|local| format!("  {} = {}\n", local.name, local.value)).collect();
        format!("{place}{}\n{locals}", frame.name.as_ref().map(|name| format!(" in {name}")).unwrap_or_default())
    };
    frames.iter().map(frame).collect()
}

fn variable(Variable { name, value, fields, .. }: &Variable, depth: usize) -> String {
    let fields: String = fields.iter().map(|field| variable(field, depth + 1)).collect();
    format!("{}{name} = {value}\n{fields}", "  ".repeat(depth))
}
