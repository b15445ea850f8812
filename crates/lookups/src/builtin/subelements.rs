//! Each item, paired with each element of a list inside it.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::{Call, text};

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let (items, path, flags) = match call.terms {
        [items, path] => (items, path, None),
        [items, path, flags] if flags.as_map().is_some() => {
            (items, path, flags.get("skip_missing"))
        }
        _ => {
            return Err(Error::new(
                "subelements expects a list, the key of a list in each item, and perhaps {skip_missing: true}",
            ));
        }
    };
    let skips_missing = flags.and_then(Value::to_flag) == Some(true);
    let path: Vec<_> = text(path)?.split('.').collect();
    let items: Vec<_> = match (items.as_list(), items.as_map()) {
        (Some(list), _) => list.iter().collect(),
        (_, Some(_)) if was_skipped(items) => Vec::new(),
        (_, Some(map)) => map.values().collect(),
        _ => {
            return Err(Error::new(format!(
                "subelements expects a list or a dict, not a {}",
                items.type_name()
            )));
        }
    };
    let mut pairs = Vec::new();
    for item in items.into_iter().filter(|item| !was_skipped(item)) {
        let mut rest = item.clone();
        match take(&mut rest, &path) {
            None if skips_missing && item.as_map().is_some() => {}
            None => {
                return Err(Error::new(format!(
                    "could not find '{}' key in an item",
                    path.join(".")
                )));
            }
            Some(inner) => {
                let not_a_list =
                    || Error::new(format!("the key {} should point to a list", path.join(".")));
                pairs.extend(
                    inner
                        .as_list()
                        .ok_or_else(not_a_list)?
                        .iter()
                        .map(|element| Value::from(vec![&rest, element])),
                );
            }
        }
    }
    Ok(pairs)
}

fn was_skipped(result: &Value) -> bool {
    result.get("skipped").is_some_and(|skipped| skipped.as_bool() != Some(false))
}

/// The item loses the list.
fn take(item: &mut Value, path: &[&str]) -> Option<Value> {
    let (last, parents) = path.split_last()?;
    parents
        .iter()
        .try_fold(item, |value, key| value.as_map_mut()?.get_mut(*key))?
        .as_map_mut()?
        .take(last)
}
