//! The settings file's text: YAML in the shape of the row's `config`.

use serde_json::{Map, Value};

use crate::core::note::Note;
use crate::core::text;

pub type Document = Map<String, Value>;

const HEADER: &str =
    "# The settings of dsh-prompter. They lie over the `prompter` row, and have the shape of its `config`.\n";

pub fn parse(bytes: &[u8]) -> Result<Document, Note> {
    // As in YAML 1.2, which the host reads the row with, `no` and `on` are words.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    match serde_saphyr::from_str_with_options(&text::decode(bytes)?, options) {
        Ok(Value::Object(document)) => Ok(document),
        Ok(Value::Null) => Ok(Document::new()),
        Ok(_) => Err(note!(
            "It must hold keys with values, such as `demote: true`.",
            "内容应为键值对，例如 `demote: true`（半角冒号，后跟空格）。"
        )),
        Err(error) => {
            let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            Err(note!("It is not valid YAML: {cause}.", "不是有效的 YAML：{cause}。"))
        }
    }
}

/// The file's text, which is sure to read back as `document`.
pub fn render(document: &Document) -> Result<String, Note> {
    if document.is_empty() {
        return Ok(HEADER.into());
    }
    let text = serde_saphyr::to_string(document).map(|yaml| format!("{HEADER}{yaml}")).unwrap_or_default();
    if parse(text.as_bytes()).as_ref() != Ok(document) {
        return Err(note!("These settings cannot be written as YAML.", "这些设置无法写成 YAML。"));
    }
    Ok(text)
}
