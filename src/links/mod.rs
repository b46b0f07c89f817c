//! Where a link leads in this app, and the address of the page that a new one points to.

#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr, sync::Arc};

use bevy::prelude::Resource;
use cellarium_formats::{Link, Pattern, PatternError};
use cellarium_session::{Problem, Source};
use serde::{Deserialize, Serialize};

use crate::{
    lab::{self, Exercise},
    platform, presets,
};

/// Where `scripts/web --serve` puts the page.
const LOCAL_PAGE: &str = "http://localhost:8080/";

pub(crate) enum Destination {
    World(Source),
    Lab(Arc<Exercise>),
}

impl Destination {
    /// Whatever is wrong with a world is found when its source is opened.
    pub(crate) fn of(text: &str) -> Result<Self, Problem> {
        Ok(match Link::read(text) {
            Ok(Link::Preset(id)) if let Some(preset) = presets::find(&id) => {
                Self::World(Source::Preset(preset))
            }
            Ok(Link::Lab(id)) => {
                let exercise = lab::exercises().iter().find(|exercise| exercise.id == Some(&id));
                let missing = "the lab has no such exercise; a newer Cellarium may have it";
                Self::Lab(exercise.cloned().ok_or(Problem::new(missing).about("the link"))?)
            }
            Ok(Link::Exercise(text)) => Self::Lab(Exercise::read(&text.unpack()?)?.into()),
            _ => Self::World(Source::Link(text.into())),
        })
    }
}

pub(crate) fn link_to(pattern: &Pattern) -> Result<Link, PatternError> {
    cellarium_session::link_to(pattern, presets::all())
}

/// The address of a copy of the page. It has nothing that HTML or a link would read as its own.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct PageAddress(String);

impl PageAddress {
    pub(crate) fn is_local(&self) -> bool {
        self.0 == LOCAL_PAGE
    }

    pub(crate) fn with(&self, link: &Link) -> String {
        format!("{self}#{}", link.fragment())
    }

    /// The HTML that shows `link` within another page.
    pub(crate) fn embedding(&self, link: &Link) -> String {
        let source = format!("{self}?embed#{}", link.fragment()).replace('&', "&amp;");
        format!(
            r#"<iframe src="{source}" title="Cellarium" width="640" height="480" style="max-width:100%;border:0" loading="lazy"></iframe>"#
        )
    }
}

/// In a page, that page.
impl Default for PageAddress {
    fn default() -> Self {
        Self(platform::own_address().unwrap_or(LOCAL_PAGE.to_owned()))
    }
}

impl FromStr for PageAddress {
    type Err = &'static str;

    /// A whole link may be given, of which the address is kept.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let address = text.trim().split(['#', '?']).next().unwrap_or_default();
        let rest = address.strip_prefix("https://").or(address.strip_prefix("http://"));
        let is_unsafe =
            |mark: char| mark.is_whitespace() || mark.is_control() || "\"<>".contains(mark);
        match rest {
            None | Some("") => Err("a page's address starts with https:// or http:// and a host"),
            Some(rest) if rest.contains(is_unsafe) => {
                Err("a page's address has no spaces, quotes, < or >")
            }
            Some(_) => Ok(Self(address.to_owned())),
        }
    }
}

impl TryFrom<String> for PageAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<PageAddress> for String {
    fn from(address: PageAddress) -> Self {
        address.0
    }
}

impl fmt::Display for PageAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
