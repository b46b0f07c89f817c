//! The fields of a JSON object at any depth, and which of them have been read.

use std::cell::Cell;

use serde_json::Value;

use crate::Notice;

/// The most keys that a notice names.
const NAMED: usize = 12;
/// The most of a key that a message quotes.
const QUOTED: usize = 40;

pub(super) struct Field<'a> {
    /// In lower case, and with only its letters and digits.
    pub(super) key: String,
    pub(super) value: &'a Value,
    written: &'a str,
    /// The index of the object that holds it.
    parent: usize,
    is_read: Cell<bool>,
}

impl<'a> Field<'a> {
    fn new(written: &'a str, value: &'a Value, parent: usize) -> Self {
        let key = written.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        Self { key, value, written, parent, is_read: Cell::new(false) }
    }

    /// Its value, which now counts as read.
    pub(super) fn take(&self) -> &'a Value {
        self.is_read.set(true);
        self.value
    }

    pub(super) fn quoted(&self) -> String {
        quoted(self.written)
    }
}

fn quoted(key: &str) -> String {
    format!("`{}`", key.chars().take(QUOTED).collect::<String>().escape_debug())
}

/// A string without its quotes, or any other value as JSON.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The whole value, with an empty key, and then its fields, outermost first.
pub(super) struct Fields<'a>(Vec<Field<'a>>);

impl<'a> Fields<'a> {
    pub(super) fn of(value: &'a Value) -> Self {
        let (mut fields, mut next) = (vec![Field::new("", value, 0)], 0);
        while let Some(&Field { value, .. }) = fields.get(next) {
            let inner = value.as_object().into_iter().flatten();
            fields.extend(inner.map(|(key, value)| Field::new(key, value, next)));
            next += 1;
        }
        Self(fields)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Field<'a>> {
        self.0.iter()
    }

    pub(super) fn parent_of(&self, field: &Field) -> &Field<'a> {
        &self.0[field.parent]
    }

    /// The first that has one of `keys` and such a value.
    pub(super) fn find(&self, keys: &[&str], is_such: fn(&Value) -> bool) -> Option<&Field<'a>> {
        self.iter().find(|field| keys.contains(&field.key.as_str()) && is_such(field.value))
    }

    /// Names the keys that were not read, and `others`.
    pub(super) fn passed_over(&self, others: impl Iterator<Item = &'a str>) -> Option<Notice> {
        let unread = self.iter().filter(|field| !field.is_read.get() && !field.value.is_object());
        let mut keys = unread.map(|field| field.written).chain(others);
        let named: Vec<_> = keys.by_ref().take(NAMED).map(quoted).collect();
        let more = match keys.count() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let loss = format!("these keys of the JSON were passed over: {}{more}", named.join(", "));
        (!named.is_empty()).then_some(Notice::Lost(loss))
    }
}
