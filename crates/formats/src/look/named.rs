//! The built-in looks, one file each under `assets/looks`. A pattern file names one by its id, or spells out its own.

use std::{fmt, sync::LazyLock};

use include_dir::{Dir, File, include_dir};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, value::MapAccessDeserializer},
};

use crate::{Fault, Look, ron_file};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/looks");

static LOOKS: LazyLock<Vec<NamedLook>> = LazyLock::new(|| {
    let mut looks: Vec<_> = FILES.files().filter_map(NamedLook::read).collect();
    looks.sort_by_key(|named| (named.look != Look::default(), named.id));
    looks
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedLook {
    /// The name of its file.
    #[serde(skip)]
    pub id: &'static str,
    pub name: String,
    pub description: String,
    pub look: Look,
}

impl NamedLook {
    fn read(file: &'static File) -> Option<Self> {
        let named = ron_file::options().from_bytes(file.contents()).ok()?;
        Some(Self { id: file.path().file_stem()?.to_str()?, ..named })
    }

    /// The default look, and then the rest by id.
    pub fn all() -> &'static [Self] {
        &LOOKS
    }

    pub fn find(id: &str) -> Result<&'static Self, Fault> {
        let found = Self::all().iter().find(|named| named.id.eq_ignore_ascii_case(id.trim()));
        found.ok_or_else(|| {
            let known = Self::all().iter().map(|named| named.id).collect::<Vec<_>>().join(", ");
            Fault::NoSuchLook { id: id.chars().take(40).collect(), known }
        })
    }

    /// The one that `look` is, unless it has been changed.
    pub fn of(look: &Look) -> Option<&'static Self> {
        Self::all().iter().find(|named| named.look == *look)
    }
}

pub(crate) fn serialize<S: Serializer>(look: &Look, to: S) -> Result<S::Ok, S::Error> {
    match NamedLook::of(look) {
        Some(named) => named.id.serialize(to),
        None => look.serialize(to),
    }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Look, D::Error> {
    from.deserialize_any(IdOrFields)
}

struct IdOrFields;

impl<'de> de::Visitor<'de> for IdOrFields {
    type Value = Look;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the id of a look in quotes, such as \"embers\", or its fields in parentheses")
    }

    fn visit_str<E: de::Error>(self, id: &str) -> Result<Look, E> {
        NamedLook::find(id).map(|named| named.look.clone()).map_err(E::custom)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Look, A::Error> {
        Look::deserialize(MapAccessDeserializer::new(fields))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Appearance, FinishKind, Palette, Pattern, RonFile};

    fn read(appearance: &str) -> Result<Appearance, String> {
        let text = format!("(rule: \"4555\", appearance: ({appearance}))");
        let pattern = RonFile::decode(text.as_bytes()).unwrap().pattern(&mut Vec::new());
        pattern.map(|pattern| pattern.appearance).map_err(|error| error.to_string())
    }

    #[test]
    fn every_file_is_a_look_of_its_own() {
        for file in FILES.files() {
            let read = ron_file::options().from_bytes::<NamedLook>(file.contents());
            assert!(read.is_ok(), "{:?}: {read:?}", file.path());
        }
        assert!(NamedLook::all().len() >= 8 && NamedLook::all()[0].look == Look::default());
        for named in NamedLook::all() {
            assert_eq!(NamedLook::of(&named.look).unwrap().id, named.id);
        }
    }

    #[test]
    fn a_look_is_saved_by_its_id_until_it_is_changed() {
        for named in NamedLook::all().iter().skip(1) {
            let mut pattern = Pattern::new("4555".parse().unwrap());
            pattern.appearance.take_look(&named.look);
            for is_changed in [false, true] {
                pattern.appearance.look.sun.yaw += f32::from(is_changed);
                let file = RonFile::of(&pattern).unwrap();
                assert_eq!(file.text().contains(&format!("look: {:?}", named.id)), !is_changed);
                assert_eq!(file.pattern(&mut Vec::new()).unwrap(), pattern);
            }
        }
    }

    #[test]
    fn a_palette_of_the_files_own_comes_before_the_looks() {
        let ice = &NamedLook::find("ice").unwrap().look;
        assert_eq!(read(r#"look: "Ice""#).unwrap().palette(), &ice.palette);
        assert_eq!(read(r#"palette: Moss, look: "ice""#).unwrap().palette(), &Palette::Moss);
        assert_eq!(read("").unwrap().palette(), &Palette::Ember);
        let own = read("look: (materials: [(kind: Metal)], floor: None)").unwrap().look;
        assert_eq!((own.materials[0].kind, own.floor), (FinishKind::Metal, None));
    }

    #[test]
    fn a_wrong_look_says_what_is_wrong() {
        for (text, words) in [
            (r#"look: "ember""#, "embers"),
            ("look: Embers", "in quotes"),
            ("look: (sun: (strength: NaN))", "out of range"),
            ("look: (materials: [])", "1 to 4 materials"),
            ("look: (materials: [(from: 0.5), (from: 0.2)])", "in order"),
            ("look: (hase: 1)", "haze"),
        ] {
            let message = read(text).unwrap_err();
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
