//! The records as JSON text. A game is given text and not dictionaries, because Godot's JSON rounds numbers, turns
//! integers into floats and sorts keys.

use std::rc::Rc;

use super::{Refusal, damaged};
use crate::base::checksum;
use crate::records::Save;
use crate::records::handles::{self, Directory};

/// A save as the game stores it: JSON text and its checksum.
pub struct Text {
    pub checksum: String,
    pub json: String,
}

pub fn write(save: &Save, directory: Rc<dyn Directory>) -> Text {
    let json = handles::using(directory, || serde_json::to_string(save)).expect("records are plain data");
    Text { checksum: sum_of(&json), json }
}

pub fn read(text: &Text, directory: Rc<dyn Directory>) -> Result<Save, Refusal> {
    if text.checksum != sum_of(&text.json) {
        return Err(damaged("its checksum is wrong"));
    }
    handles::using(directory, || serde_json::from_str(&text.json)).map_err(damaged)
}

fn sum_of(json: &str) -> String {
    format!("{:016x}", checksum(json.as_bytes()))
}
