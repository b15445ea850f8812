//! Command-line options, read as GNU's `getopt_long` reads them.

/// Each option goes by the first of its spellings.
#[derive(Debug, Default)]
pub struct Options {
    given: Vec<(String, String)>,
    pub operands: Vec<String>,
}

impl Options {
    /// `known` lists the options, as in `"r|R|recursive m|mode= i|in-place=? now"`: `=` takes a
    /// value, and `=?` takes one only if it is attached. A leading `+` stops at the first operand.
    /// The error is the option that is unknown or lacks its value.
    pub fn parse(known: &str, args: &[String]) -> Result<Self, String> {
        let (stops, known) = known.strip_prefix('+').map_or((false, known), |rest| (true, rest));
        let mut options = Self::default();
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            if arg == "--" {
                break;
            } else if let Some(long) = arg.strip_prefix("--") {
                let (name, value) =
                    long.split_once('=').map_or((long, None), |(n, v)| (n, Some(v)));
                options.accept(known, name, value, &mut args).ok_or(arg)?;
            } else if let Some(letters) = arg.strip_prefix('-').filter(|rest| !rest.is_empty()) {
                for (index, letter) in letters.char_indices() {
                    let rest = letters.get(index + letter.len_utf8()..).filter(|s| !s.is_empty());
                    let took = options.accept(known, &letter.to_string(), rest, &mut args);
                    if took.ok_or(format!("-{letter}"))? {
                        break;
                    }
                }
            } else {
                options.operands.push(arg.clone());
                if stops {
                    break;
                }
            }
        }
        options.operands.extend(args.cloned());
        Ok(options)
    }

    /// Notes one option, and says whether it takes a value.
    fn accept<'a>(
        &mut self,
        known: &str,
        name: &str,
        attached: Option<&'a str>,
        rest: &mut impl Iterator<Item = &'a String>,
    ) -> Option<bool> {
        let (entry, names) = known
            .split_whitespace()
            .map(|entry| (entry, entry.trim_end_matches(['=', '?'])))
            .find(|(_, names)| names.split('|').any(|known| known == name))?;
        let value = match entry.chars().last()? {
            '=' => attached.or_else(|| rest.next().map(String::as_str))?,
            '?' => attached.unwrap_or_default(),
            _ => "",
        };
        self.given.push((names.split('|').next()?.to_owned(), value.to_owned()));
        Some(entry != names)
    }

    /// The files to read, or `-` for standard input if there are none.
    pub fn inputs(&self) -> Vec<&str> {
        if self.operands.is_empty() {
            vec!["-"]
        } else {
            self.operands.iter().map(String::as_str).collect()
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// The last value given.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.given().filter(move |(given, _)| *given == name).map(|(_, value)| value)
    }

    /// In the order given.
    pub fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
