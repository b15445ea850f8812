//! Random choices. With a seed they are CPython's.

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object, Range};
use crate::python::random::Random;
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[("random", random), ("shuffle", shuffle)];

fn generator(t: &Templar<'_>, seed: Option<&Object>) -> Result<Random> {
    t.spend(2000)?;
    let Some(seed) = seed else {
        return Ok(Random::from_integer(&t.controller().random().into()));
    };
    match (seed.as_str(), seed.as_big()) {
        (Some(text), _) => Ok(Random::from_text(text)),
        (_, Some(number)) => Ok(Random::from_integer(&number)),
        _ => Ok(Random::from_float(seed.number()?)),
    }
}

fn random(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [start, step, seed] = args.bind(["start", "step", "seed"])?;
    let (start, step) =
        (start.given().filter(|it| it.is_truthy()), step.given().filter(|it| it.is_truthy()));
    let choices = match value.as_int() {
        Some(stop) => {
            let (start, step) =
                (start.map_or(Ok(0), Object::integer)?, step.map_or(Ok(1), Object::integer)?);
            let range = Range { start, stop, step };
            if range.count() == 0 {
                fail!("empty range for random");
            }
            return Ok(range.at(generator(t, seed.given())?.below(range.count()) as i64).into());
        }
        None if start.or(step).is_some() => {
            fail!("start and step can only be used with integer values")
        }
        None if value.is_iterable() && !value.is_dict() => value,
        None => fail!("random can only be used on sequences and integers"),
    };
    let index = generator(t, seed.given())?.below(choices.len(t)?.max(1) as u64);
    let Some(choice) = choices.nth(index as usize, t)? else {
        fail!("Cannot choose from an empty sequence")
    };
    t.read(choice.taint());
    Ok(choice)
}

fn shuffle(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [seed] = args.bind(["seed"])?;
    if !value.is_iterable() {
        return Ok(value.clone());
    }
    // Unlike `random`, it takes a seed of 0 for none.
    let seed = seed.given().filter(|seed| seed.is_truthy());
    let (mut items, mut random) = (value.moved(t)?, generator(t, seed)?);
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last as u64 + 1) as usize);
    }
    Ok(items.into())
}
