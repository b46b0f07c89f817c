//! A table of materials whose names have been checked and turned into numbers.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock},
};

use ron::extensions::Extensions;

use super::{Grain, Material, Phase, Role, Share, Stuff};
use crate::{Grid, Lattice, WorldError};

const EMPTY: &str = "empty";
const SUFFIXES: [&str; 3] = ["", "-source", "-drain"];
/// A file's own materials are numbered from here, so the built-in ones past these come after them.
const BEFORE_ADDITIONS: usize = 16;
/// The chance that a source fills an empty cell beside it.
const SOURCE_FLOW: f32 = 0.5;

static BUILT_IN: LazyLock<Materials> = LazyLock::new(|| {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let text = include_str!("../../assets/materials.ron");
    let list = options.from_str(text).expect("the built-in table is RON");
    Materials::new(list).expect("the built-in table names only its own materials")
});

/// The materials of a world. The first is always `empty`. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Materials(Arc<Table>);

#[derive(Debug)]
struct Table {
    list: Vec<Material>,
    /// By the number of each stuff.
    properties: Box<[Properties; 256]>,
}

/// What a step needs to know of some stuff. Chances are out of 2^16.
#[derive(Clone, Debug)]
pub(super) struct Properties {
    pub(super) phase: Phase,
    /// A bit for each material that it can take the place of as it falls, or as it rises if it is a gas that does.
    pub(super) passes: u64,
    pub(super) rises: bool,
    pub(super) flow: u32,
    pub(super) cling: u32,
    /// Whether its cells can hold a velocity.
    pub(super) has_momentum: bool,
    pub(super) blast: u8,
    pub(super) trail: Option<Stuff>,
    /// The mean that its age grows by in a step, in 65,536ths.
    pub(super) ageing: u32,
    /// What it may become when its lifetime ends, each with its cumulative chance.
    pub(super) leaves: Vec<(Stuff, u32)>,
    pub(super) changes: Vec<Change>,
    /// A bit for each material that it reacts with.
    pub(super) partners: u64,
}

/// A reaction, in numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub(super) with: Stuff,
    pub(super) chance: u32,
    pub(super) becomes: Option<Stuff>,
    pub(super) turns: Option<Stuff>,
}

/// A table that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
pub struct MaterialError {
    /// The place in the list of the material at fault.
    pub index: usize,
    /// What is wrong with it.
    pub fault: MaterialFault,
}

/// What is wrong with a material, or with the name of one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MaterialFault {
    /// A name that is not in the table.
    #[error("there is no material `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The name as written.
        name: String,
        /// The name most like it.
        nearest: String,
    },
    /// More than [`Materials::MAX`].
    #[error("this is too many materials; the limit is {}, with `empty`", Materials::MAX)]
    TooMany,
    /// A name that an earlier material has.
    #[error("there is already a material `{0}`")]
    Repeated(String),
    /// Anything else.
    #[error("{0}")]
    Unsuitable(&'static str),
}

fn out_of_65536(share: Share) -> u32 {
    (share.get() * 65536.0).ceil() as u32
}

fn check(material: &Material, earlier: &[Material]) -> Result<(), MaterialFault> {
    let Material { name, density, colours, leaves, reactions, lifetime, kind, .. } = material;
    let reason = match () {
        () if earlier.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) => {
            return Err(MaterialFault::Repeated(name.clone()));
        }
        // Names are printed between spaces, and in the cells of a spreadsheet.
        () if name.len() > 24
            || !name.starts_with(char::is_alphabetic)
            || !name.chars().all(|c| c.is_alphanumeric() || c == '_') =>
        {
            "a name is a letter, and then up to 23 letters, digits and `_`"
        }
        () if name.eq_ignore_ascii_case("drain") => {
            "`drain` is the name of the drain of `empty`; choose another"
        }
        () if !(*density > 0.0 && density.is_finite()) => {
            "a density is a number above 0; water's is 1000"
        }
        () if colours.len() > 8 || reactions.len() > 64 || leaves.len() > 64 => {
            "a material has at most 8 colours, 64 reactions and 64 things that it leaves"
        }
        () if leaves.iter().map(|(_, chance)| chance.get()).sum::<f32>() > 1.001 => {
            "the chances of what it leaves add up to more than 1"
        }
        () if material.blast > Material::MAX_BLAST => "a blast reaches at most 14 cells",
        () if name == EMPTY && material.blast > 0 => "`empty` can't have a blast",
        () if name == EMPTY
            && (lifetime.is_some() || !reactions.is_empty() || *kind != Phase::Gas) =>
        {
            "`empty` is a gas with no lifetime and no reactions; give those to the other material"
        }
        () => return Ok(()),
    };
    Err(MaterialFault::Unsuitable(reason))
}

/// The stuff that `name` stands for in `list`, in whatever case.
fn find(list: &[Material], name: &str) -> Result<Stuff, MaterialFault> {
    let written = name.trim().to_lowercase().replace(' ', "-");
    let as_written = list.iter().any(|material| material.name.to_lowercase() == written);
    let written = match written.rsplit_once('_') {
        Some((stem, role @ ("source" | "drain"))) if !as_written => format!("{stem}-{role}"),
        _ => written,
    };
    let written = if written == "drain" { "empty-drain" } else { &written };
    let (role, stem) = Role::ALL
        .into_iter()
        .rev()
        .find_map(|role| Some((role, written.strip_suffix(SUFFIXES[role as usize])?)))
        .unwrap_or((Role::Plain, written));
    let found = list.iter().position(|material| material.name.to_lowercase() == stem);
    found.map(|index| Stuff::new(index, role)).ok_or_else(|| {
        let (role, stem) = match stem.rsplit_once('-') {
            // The role may be what is misspelt.
            Some((stem, suffix)) if role == Role::Plain => {
                (if suffix.starts_with('d') { Role::Drain } else { Role::Source }, stem)
            }
            _ => (role, stem),
        };
        let stem: String = stem.chars().take(40).collect();
        let likeness = |known: &&String| (1e4 * strsim::jaro_winkler(known, &stem)) as u32;
        let nearest = list.iter().map(|material| &material.name).max_by_key(likeness);
        MaterialFault::Unknown {
            name: name.chars().take(40).collect(),
            nearest: nearest.cloned().unwrap_or_default() + SUFFIXES[role as usize],
        }
    })
}

impl Properties {
    #[inline(always)]
    pub(super) fn can_pass(&self, other: Stuff) -> bool {
        other.is_among(self.passes)
    }

    pub(super) fn makes_waves(&self) -> bool {
        self.has_momentum && self.phase == Phase::Liquid && self.flow > 0
    }

    fn fixed(changes: Vec<Change>) -> Self {
        let partners = changes.iter().fold(0, |bits, change| bits | 1 << change.with.material());
        Self {
            phase: Phase::Solid,
            passes: 0,
            rises: false,
            flow: 0,
            cling: 0,
            has_momentum: false,
            blast: 0,
            trail: None,
            ageing: 0,
            leaves: Vec::new(),
            changes,
            partners,
        }
    }

    /// Of `material` in each role.
    fn of(material: &Material, list: &[Material]) -> Result<[Self; 3], MaterialFault> {
        let named = |name: &Option<String>| name.as_ref().map(|name| find(list, name)).transpose();
        let change = |reaction: &super::Reaction| {
            Ok(Change {
                with: find(list, &reaction.with)?,
                chance: out_of_65536(reaction.chance),
                becomes: named(&reaction.becomes)?,
                turns: named(&reaction.turns)?,
            })
        };
        let mut total = 0;
        let leaves = material.leaves.iter().map(|(name, chance)| {
            total += out_of_65536(*chance);
            Ok((find(list, name)?, total))
        });
        let rises = material.kind == Phase::Gas && material.density < list[0].density;
        let passes = |(index, other): (usize, &Material)| {
            u64::from(match (material.kind, other.kind) {
                (Phase::Solid, _)
                | (_, Phase::Solid)
                | (Phase::Gas, Phase::Powder | Phase::Liquid) => false,
                _ if rises => other.density > material.density,
                _ => other.density < material.density || index == 0,
            }) << index
        };
        let mut changes = material.reactions.iter().map(change).collect::<Result<Vec<_>, _>>()?;
        changes.retain(|change| change.chance > 0 && change.becomes.or(change.turns).is_some());
        let plain = Self {
            phase: if material.name == EMPTY { Phase::Solid } else { material.kind },
            passes: list.iter().enumerate().map(passes).sum(),
            rises,
            flow: out_of_65536(material.flow),
            cling: out_of_65536(material.cling),
            has_momentum: matches!(material.kind, Phase::Powder | Phase::Liquid)
                && material.lifetime.is_none(),
            blast: material.blast,
            trail: named(&material.trail)?,
            ageing: material.lifetime.map_or(0, |steps| (1 << 24) / u32::from(steps.get())),
            leaves: leaves.collect::<Result<_, _>>()?,
            ..Self::fixed(changes)
        };
        let own = find(list, &material.name)?;
        let turning = |with, chance, into| Change {
            with,
            chance: out_of_65536(Share::clamped(chance)),
            becomes: None,
            turns: Some(into),
        };
        let is_drained = |&index: &usize| match own {
            Stuff::EMPTY => list[index].kind != Phase::Solid,
            _ => index == own.material(),
        };
        let drained = (1..list.len())
            .filter(is_drained)
            .map(|index| turning(Stuff::new(index, Role::Plain), 1.0, Stuff::EMPTY));
        let filled = (own != Stuff::EMPTY).then(|| turning(Stuff::EMPTY, SOURCE_FLOW, own));
        Ok([plain, Self::fixed(filled.into_iter().collect()), Self::fixed(drained.collect())])
    }
}

impl Materials {
    /// The most that a table can have.
    pub const MAX: usize = 64;

    /// Sand, water, fire and the rest.
    pub fn built_in() -> Self {
        BUILT_IN.clone()
    }

    /// The built-in table with `more`, as a file adds them. If they leave no room for the last
    /// few built-in materials, it goes without those.
    pub fn built_in_with(more: Vec<Material>) -> Result<Self, MaterialError> {
        let (first, last) = BUILT_IN.all().split_at(BEFORE_ADDITIONS);
        let is_free =
            |late: &&Material| !more.iter().any(|own| own.name.eq_ignore_ascii_case(&late.name));
        let whole = more.iter().chain(last.iter().filter(is_free)).cloned().collect();
        let first = Self::new(first.to_vec())?;
        match first.with(whole) {
            Err(MaterialError { fault: MaterialFault::TooMany, .. }) => first.with(more),
            table => table,
        }
    }

    /// A table of just `list`, with `empty` moved or added to its front.
    pub fn new(list: Vec<Material>) -> Result<Self, MaterialError> {
        let mut numbered: Vec<_> = list.into_iter().enumerate().collect();
        numbered.sort_by_key(|(_, material)| material.name != EMPTY);
        if numbered.first().is_none_or(|(_, first)| first.name != EMPTY) {
            numbered.insert(0, (0, BUILT_IN.all()[0].clone()));
        }
        Self::of(numbered)
    }

    /// This table with `more`, each of which takes the place of any with its name.
    pub fn with(&self, more: Vec<Material>) -> Result<Self, MaterialError> {
        let mut list: Vec<_> = self.all().iter().map(|material| (0, material.clone())).collect();
        let mut replaced = Vec::new();
        for (index, material) in more.into_iter().enumerate() {
            match self.all().iter().position(|old| old.name == material.name) {
                Some(place) if !replaced.contains(&place) => {
                    list[place] = (index, material);
                    replaced.push(place);
                }
                // A repeated name is refused by `Self::of`.
                _ => list.push((index, material)),
            }
        }
        Self::of(list)
    }

    /// Each material comes with the index that an error about it gives.
    fn of(numbered: Vec<(usize, Material)>) -> Result<Self, MaterialError> {
        let (indices, list): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
        let blame = |place: usize| {
            let index = indices[place];
            move |fault| MaterialError { index, fault }
        };
        if list.len() > Self::MAX {
            return Err(blame(Self::MAX)(MaterialFault::TooMany));
        }
        (0..list.len())
            .try_for_each(|place| check(&list[place], &list[..place]).map_err(blame(place)))?;
        let mut properties = Box::new(std::array::from_fn(|_| Properties::fixed(Vec::new())));
        for (place, material) in list.iter().enumerate() {
            let roles = Properties::of(material, &list).map_err(blame(place))?;
            for (role, of_role) in Role::ALL.into_iter().zip(roles) {
                properties[usize::from(Stuff::new(place, role).0)] = of_role;
            }
        }
        Ok(Self(Arc::new(Table { list, properties })))
    }

    /// Every material, in order.
    pub fn all(&self) -> &[Material] {
        &self.0.list
    }

    /// The stuff with a name such as `water`, `water-source` or `water-drain`. `drain` takes anything that moves.
    pub fn find(&self, name: &str) -> Result<Stuff, MaterialFault> {
        find(self.all(), name)
    }

    /// What `stuff`, which the table must have, is called.
    pub fn name_of(&self, stuff: Stuff) -> String {
        if stuff == Stuff::new(0, Role::Drain) {
            "drain".to_owned()
        } else {
            self.all()[stuff.material()].name.clone() + SUFFIXES[stuff.role() as usize]
        }
    }

    /// Whether it has `stuff`.
    pub fn has(&self, stuff: Stuff) -> bool {
        stuff.material() < self.all().len() && stuff.0 >> 6 < 3
    }

    /// Whether `stuff` ever moves.
    pub fn moves(&self, stuff: Stuff) -> bool {
        self.properties()[usize::from(stuff.0)].phase != Phase::Solid
    }

    /// A live cell for each of `cells` whose material can move.
    pub fn movable(&self, cells: &Lattice<Grain>) -> Grid {
        cells.marked(|grain| self.moves(grain.stuff))
    }

    /// How many of `cells` are of each material, and of each source and drain that occurs.
    pub fn counts(&self, cells: &Lattice<Grain>) -> Vec<(Stuff, u64)> {
        let mut counts = [0; 256];
        cells.cells().iter().for_each(|grain| counts[usize::from(grain.stuff.0)] += 1);
        let all = (0..=u8::MAX).map(Stuff).zip(counts);
        all.filter(|&(stuff, count)| self.has(stuff) && (count > 0 || stuff.role() == Role::Plain))
            .collect()
    }

    pub(super) fn room_for(&self, poured: Stuff) -> Vec<Stuff> {
        let gas = Some(&self.all()[poured.material()]).filter(|it| it.kind == Phase::Gas);
        let is_changed = |material: &Material| {
            let mut changes = material.reactions.iter().filter(|it| it.becomes.is_some());
            changes.any(|reaction| gas.is_some_and(|gas| gas.name == reaction.with))
        };
        let changed = self.all().iter().enumerate().filter(|(_, material)| is_changed(material));
        changed.map(|(index, _)| Stuff::new(index, Role::Plain)).chain([Stuff::EMPTY]).collect()
    }

    pub(super) fn properties(&self) -> &[Properties; 256] {
        &self.0.properties
    }

    /// `cells` of the table `from`, as this one numbers them.
    pub fn translated(
        &self,
        cells: &Lattice<Grain>,
        from: &Self,
    ) -> Result<Lattice<Grain>, WorldError> {
        let numbers: Vec<_> = (0..=u8::MAX)
            .map(Stuff)
            .map(|stuff| if from.has(stuff) { self.find(&from.name_of(stuff)) } else { Ok(stuff) })
            .collect();
        let mut copy = cells.clone();
        for grain in copy.cells_mut() {
            grain.stuff = numbers[usize::from(grain.stuff.0)].clone()?;
        }
        Ok(copy)
    }
}

impl PartialEq for Materials {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.all() == other.all()
    }
}

// No number in it is NaN.
impl Eq for Materials {}

impl Hash for Materials {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.all().len().hash(state);
    }
}
