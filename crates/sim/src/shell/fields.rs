//! Gathering a word's pieces into fields.

#[derive(Default)]
pub(super) struct Field {
    pub text: String,
    /// The same, with a backslash before each quoted character that is not a letter or a digit.
    pub pattern: String,
}

#[derive(Default)]
pub(super) struct Fields {
    done: Vec<Field>,
    /// `None` until something starts a field, if only an empty pair of quotes.
    current: Option<Field>,
    /// `None` where words are not split.
    separators: Option<String>,
    /// White space has just ended a field, so one other separator does not end another.
    after_space: bool,
}

impl Fields {
    pub(super) fn split_on(separators: String) -> Self {
        Self { separators: Some(separators), ..Self::default() }
    }

    pub(super) fn splits(&self) -> bool {
        self.separators.is_some()
    }

    pub(super) fn push(&mut self, text: &str, quoted: bool) {
        self.after_space = false;
        let field = self.current.get_or_insert_default();
        field.text.push_str(text);
        for character in text.chars() {
            if quoted && character.is_ascii_punctuation() && character != '/' {
                field.pattern.push('\\');
            }
            field.pattern.push(character);
        }
    }

    /// What an expansion gave, which is split unless it is quoted.
    pub(super) fn push_expanded(&mut self, text: &str, quoted: bool) {
        let Some(separators) = self.separators.clone().filter(|_| !quoted) else {
            return self.push(text, quoted);
        };
        for character in text.chars() {
            if !separators.contains(character) {
                self.push(character.encode_utf8(&mut [0; 4]), false);
            } else if character.is_ascii_whitespace() {
                self.after_space |= self.current.is_some();
                self.end_field();
            } else if !std::mem::take(&mut self.after_space) {
                self.done.push(self.current.take().unwrap_or_default());
            }
        }
    }

    pub(super) fn end_field(&mut self) {
        self.done.extend(self.current.take());
    }

    pub(super) fn finish(mut self) -> Vec<Field> {
        self.end_field();
        self.done
    }
}
