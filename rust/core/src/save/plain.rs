//! The format of saved games: JSON's data, less all that Godot's JSON would change.
//!
//! That rounds numbers, reads every number as a float, sorts keys, and cannot read some control characters that it
//! writes. So a float or a big integer is a string such as `"#0.1"`, and awkward text is `"#x"` and its bytes in hex.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_value::Value as Data;

use super::{Directory, FORMAT_VERSION, Refusal, checksum, damaged, handles};

const VERSION_KEY: &str = "wits_save";
const NUMBER: char = '#';
const HEX: &str = "#x";

pub fn write(state: &impl Serialize, directory: Rc<dyn Directory>) -> Json {
    let data = handles::using(directory, || serde_value::to_value(state)).expect("state is plain data");
    let state = to_json(data);
    // `json!` would copy the state.
    Json::from_iter([(VERSION_KEY, FORMAT_VERSION.into()), ("checksum", sum_of(&state).into()), ("state", state)])
}

/// Numbers in `save` must be integers, as [`write`] made them.
pub fn read<T: DeserializeOwned>(mut save: Json, directory: Rc<dyn Directory>) -> Result<T, Refusal> {
    save.sort_all_objects();
    match save[VERSION_KEY].as_u64() {
        None | Some(0) => return Err(Refusal::NotState),
        Some(version) if version > FORMAT_VERSION.into() => return Err(Refusal::TooNew(version)),
        Some(_) if save["checksum"] != sum_of(&save["state"]) => return Err(damaged("its checksum is wrong")),
        Some(_) => {}
    }
    let data = to_data(&save["state"]).ok_or_else(|| damaged("a number cannot be read"))?;
    handles::using(directory, || data.deserialize_into()).map_err(damaged)
}

/// The keys must be sorted, as [`to_json`] leaves them.
fn sum_of(state: &Json) -> String {
    format!("{:016x}", checksum(&serde_json::to_vec(state).expect("JSON can be written")))
}

fn to_json(data: Data) -> Json {
    let whole = |number: i128| i32::try_from(number).map_or_else(|_| format!("{NUMBER}{number}").into(), Json::from);
    match data {
        Data::Unit | Data::Option(None) => Json::Null,
        Data::Option(Some(inner)) | Data::Newtype(inner) => to_json(*inner),
        Data::Bool(flag) => flag.into(),
        Data::U8(number) => number.into(),
        Data::U16(number) => number.into(),
        Data::I8(number) => number.into(),
        Data::I16(number) => number.into(),
        Data::I32(number) => number.into(),
        Data::U32(number) => whole(number.into()),
        Data::U64(number) => whole(number.into()),
        Data::I64(number) => whole(number.into()),
        Data::F32(number) => {
            // It is read as 64 bits and then rounded, which for a very few numbers needs more than the shortest digits.
            let short = format!("{NUMBER}{number:?}");
            let is_enough = short[1..].parse::<f64>().is_ok_and(|read| read as f32 == number);
            if is_enough { short.into() } else { to_json(Data::F64(number.into())) }
        }
        Data::F64(number) => format!("{NUMBER}{number:?}").into(),
        Data::Char(letter) => guarded(letter.into()).into(),
        Data::String(text) => guarded(text).into(),
        Data::Bytes(bytes) => bytes.into(),
        Data::Seq(items) => items.into_iter().map(to_json).collect(),
        Data::Map(fields) => {
            let name = |key: Data| key.deserialize_into::<String>().expect("state has lists of pairs, not maps");
            fields.into_iter().map(|(key, value)| (name(key), to_json(value))).collect()
        }
    }
}

fn guarded(text: String) -> String {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    if text.starts_with([NUMBER, BYTE_ORDER_MARK]) || text.contains(char::is_control) {
        return text.bytes().fold(HEX.into(), |hex: String, byte| hex + &format!("{byte:02x}"));
    }
    text
}

fn to_data(json: &Json) -> Option<Data> {
    Some(match json {
        Json::Null => Data::Unit,
        Json::Bool(flag) => Data::Bool(*flag),
        Json::Number(number) => number.as_u64().map(Data::U64).or_else(|| number.as_i64().map(Data::I64))?,
        Json::String(text) => read_text(text)?,
        Json::Array(items) => Data::Seq(items.iter().map(to_data).collect::<Option<_>>()?),
        Json::Object(fields) => {
            let field = |(name, value): (&String, _)| Some((Data::String(name.clone()), to_data(value)?));
            Data::Map(fields.iter().map(field).collect::<Option<_>>()?)
        }
    })
}

fn integer(digits: &str) -> Option<Data> {
    digits.parse().map(Data::U64).or_else(|_| digits.parse().map(Data::I64)).ok()
}

fn read_text(text: &str) -> Option<Data> {
    if let Some(hex) = text.strip_prefix(HEX) {
        let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        return String::from_utf8(bytes.collect::<Option<_>>()?).ok().map(Data::String);
    }
    match text.strip_prefix(NUMBER) {
        Some(digits) => integer(digits).or_else(|| digits.parse().ok().map(Data::F64)),
        None => Some(Data::String(text.into())),
    }
}
