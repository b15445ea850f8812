//! Help in the editor.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Complete {
    pub path: String,
    /// The file's text up to the cursor.
    pub before: String,
    /// The selected cell, whose host's variables are the ones to tell of.
    pub cell: Option<crate::CellRef>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Suggestion {
    pub label: String,
    pub detail: String,
    /// What follows the label when it is accepted, such as a colon.
    pub suffix: String,
}

/// Asks about the word that ends `before`.
#[derive(Serialize, Deserialize)]
pub struct Describe(pub Complete);

#[derive(Debug, Serialize, Deserialize)]
pub struct Description {
    pub title: String,
    pub value: String,
    pub notes: Vec<String>,
}
