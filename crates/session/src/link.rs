//! Links, and the presets that they build on.

use cellarium_formats::{Link, Pattern, PatternError, PatternFile, RonFile};

use crate::{Preset, Problem};

/// The link to `pattern`. It builds on the preset that has the same name.
pub fn link_to(pattern: &Pattern, presets: &[Preset]) -> Result<Link, PatternError> {
    let base = presets.iter().find(|preset| preset.pattern.name == pattern.name);
    Link::to(pattern, base.map(|preset| (preset.id, &preset.pattern)))
}

/// The file that the link `text` stands for.
pub(crate) fn follow(text: &str, presets: &[Preset]) -> Result<PatternFile, Problem> {
    let find = |id: &str| {
        presets.iter().find(|preset| preset.id == id).ok_or_else(|| {
            let id: String = id.chars().take(60).collect();
            Problem::new(format!(
                "there is no preset `{id}`; check its spelling, or try a newer Cellarium"
            ))
        })
    };
    Ok(match Link::read(text)? {
        Link::Preset(id) => find(&id)?.file.clone().into(),
        Link::Lab(_) => {
            return Err(Problem::new("an exercise of the lab opens only in the window"));
        }
        Link::Exercise(text) => return Err(Problem::of_exercise(&text.unpack()?)),
        Link::World(world) => {
            let base = world.base.as_deref().map(find).transpose()?;
            RonFile::of(&world.unpack(base.map(|preset| &preset.pattern))?)?.into()
        }
    })
}
