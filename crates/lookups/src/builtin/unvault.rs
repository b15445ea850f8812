//! The whole text of files, decrypted if they are vaults.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let read = |name| Ok(call.context.project.read_data(&call.context.locate("files", name)?)?);
    call.texts()?.into_iter().map(read).collect()
}
