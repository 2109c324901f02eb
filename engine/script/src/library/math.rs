//! The parts of `math` that would differ between machines or runs.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use mlua::{Error, Lua, Result, Table, Value};

/// SplitMix64, whose whole state is one number.
#[derive(Default)]
pub(crate) struct Random(AtomicU64);

type Unary = fn(f64) -> f64;

const UNARY: [(&str, Unary); 10] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];

pub(super) fn open(lua: &Lua, math: &Table, random: &Arc<Random>) -> Result<()> {
    for (name, function) in UNARY {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    let atan = lua.create_function(|_, (y, x): (f64, Option<f64>)| Ok(libm::atan2(y, x.unwrap_or(1.0))))?;
    math.set("atan", &atan)?;
    math.set("atan2", atan)?;
    math.set("pow", lua.create_function(|_, (x, y): (f64, f64)| Ok(libm::pow(x, y)))?)?;
    math.set("log", lua.create_function(|_, (x, base): (f64, Option<f64>)| Ok(log(x, base)))?)?;

    let (drawn, seeded) = (random.clone(), random.clone());
    math.set("random", lua.create_function(move |_, (low, high)| drawn.draw(low, high))?)?;
    let seed = move |_: &Lua, seed: Option<f64>| {
        if let Some(seed) = seed {
            seeded.set_state(seed.to_bits());
        }
        Ok(())
    };
    math.set("randomseed", lua.create_function(seed)?)
}

fn log(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
}

impl Random {
    pub(crate) fn state(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(crate) fn set_state(&self, state: u64) {
        self.0.store(state, Relaxed);
    }

    fn bits(&self) -> u64 {
        let state = self.state().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.set_state(state);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Takes what Lua's `math.random` does.
    fn draw(&self, low: Option<Value>, high: Option<Value>) -> Result<Value> {
        let (low, high) = match (low.map(whole).transpose()?, high.map(whole).transpose()?) {
            (None, None) => return Ok(Value::Number((self.bits() >> 11) as f64 / (1_u64 << 53) as f64)),
            (Some(0), None) => (i64::MIN, i64::MAX),
            (Some(high), None) | (None, Some(high)) => (1, high),
            (Some(low), Some(high)) => (low, high),
        };
        if low > high {
            return Err(Error::runtime(format!("random cannot pick from {low} to {high}, which is an empty interval")));
        }
        let offset = (u128::from(self.bits()) * (u128::from(high.abs_diff(low)) + 1)) >> 64;
        Ok(Value::Integer(low.wrapping_add_unsigned(offset as u64)))
    }
}

fn whole(limit: Value) -> Result<i64> {
    match limit {
        Value::Integer(integer) => Ok(integer),
        Value::Number(number) if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(Error::runtime("random takes whole numbers; for a fraction, use low + (high - low) * weft.random()")),
    }
}
