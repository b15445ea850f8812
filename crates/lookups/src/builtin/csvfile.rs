//! A field of the first row that has a key.

use understudy_lang::Error;
use understudy_value::{Span, Value};

use crate::call::Call;
use crate::options::Options;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let (mut options, mut found) = (call.options.clone(), Vec::new());
    for term in call.texts()? {
        let key =
            options.absorb(term, &["col", "default", "delimiter", "encoding", "file", "keycol"])?;
        let key = key.ok_or_else(|| Error::new("csvfile needs a key to search for"))?;
        options.require_utf8()?;
        let name = options.text("file").unwrap_or_else(|| "ansible.csv".to_owned());
        let file = call.context.project.read_value(&call.context.locate("files", &name)?)?;
        match search(&file, &key, &options)? {
            Some(field) => found.push(field),
            None => found
                .extend_from_slice(options.get("default").map(Value::listed).unwrap_or_default()),
        }
    }
    Ok(found)
}

fn search(file: &Value, key: &str, options: &Options) -> Result<Option<Value>, Error> {
    let delimiter = match options.text("delimiter").as_deref().map(str::as_bytes) {
        None | Some(b"TAB") => b'\t',
        Some([byte]) => *byte,
        Some(_) => return Err(Error::new("the delimiter must be one ASCII character, or TAB")),
    };
    let (key_column, column) =
        (options.number("keycol")?.unwrap_or(0), options.number("col")?.unwrap_or(1));
    let text = file.as_str().unwrap_or_default().as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text);
    for row in reader.records() {
        let row = row.map_err(|error| Error::new(error.to_string()))?;
        let span =
            Span { line: row.position().map_or(0, |position| position.line() as u32), ..file.span };
        let field = |column: i64| {
            let index =
                usize::try_from(if column < 0 { column + row.len() as i64 } else { column });
            let missing = || {
                Error::new(format!(
                    "{span}: the row has no column {column}, counting from 0; is the delimiter right?"
                ))
            };
            index.ok().and_then(|index| row.get(index)).ok_or_else(missing)
        };
        if field(key_column)? == key {
            return Ok(Some(Value::from(field(column)?).at(span).marked(file.marks)));
        }
    }
    Ok(None)
}
