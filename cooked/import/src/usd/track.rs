//! An attribute's numbers over time.

use openusd::{
    sdf::Value,
    usd::{AttributeQuery, TimeCode},
};

use super::{Context, numbers::Numbers, unreadable};
use crate::error::Result;

pub(super) enum Track {
    Constant(Option<Numbers>),
    /// The query keeps the samples, which the library would otherwise decode again for each time.
    Sampled(Box<AttributeQuery>, Vec<f64>),
}

impl Track {
    /// Of its samples.
    pub(super) fn times(&self) -> &[f64] {
        match self {
            Self::Constant(_) => &[],
            Self::Sampled(_, times) => times,
        }
    }

    pub(super) fn at(&self, context: &Context, time: f64) -> Result<Option<Numbers>> {
        match self {
            Self::Constant(numbers) => Ok(numbers.clone()),
            Self::Sampled(query, _) => {
                let numbers = query.get_at::<Value>(TimeCode::new(time)).map_err(unreadable)?.and_then(Numbers::of);
                context.memory.reserve::<f64>(1 + numbers.as_ref().map_or(0, |numbers| numbers.flat.len()))?;
                Ok(numbers)
            }
        }
    }

    /// Its elements at each of the clip's times, the first of which is the start. A constant has only that one.
    pub(super) fn keys<const N: usize>(&self, context: &Context) -> Result<Vec<(f64, Vec<[f64; N]>)>> {
        let times = match self {
            Self::Constant(_) => vec![context.timeline.start],
            Self::Sampled(_, times) => context.timeline.times(times.iter().copied()),
        };
        let elements = |time| self.at(context, time).map(|numbers| numbers.map(|it| it.elements()).unwrap_or_default());
        times.into_iter().map(|time| Ok((time, elements(time)?))).collect()
    }
}
