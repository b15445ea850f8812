//! The hosts that a pattern chooses, whatever the limit.

use understudy_lang::Error;
use understudy_value::{Span, Value};

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    // Ansible gives no hosts for a faulty pattern.
    let hosts = call
        .context
        .inventory
        .flattened()
        .select(&call.texts()?, Span::default())
        .unwrap_or_default();
    Ok(hosts.into_iter().map(Value::from).collect())
}
