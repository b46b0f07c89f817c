//! The fields of a pattern file, as they are spelt.

use cellarium_engine::{
    Boundary, Corridor, ElementsRule, Material, MaterialError, Materials, Reading, Rule, TableRule,
    WorldError,
};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{VERSION, formula, is_default};
use crate::{
    Appearance, Ending, Fault, Notice, Part, Pattern, PatternError, Speed, Tables, Viewpoint,
    error::Place, import::rule_file, overrides::read_rule, part::Sides, tables::name_in,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Pattern")]
pub(super) struct Fields {
    #[serde(default = "current_version")]
    pub(super) version: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    description: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    credit: Option<String>,
    rule: String,
    #[serde(skip_serializing_if = "is_default")]
    size: Option<Sides>,
    boundary: Option<Edges>,
    #[serde(default, skip_serializing_if = "is_default")]
    generation: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    showcase: u64,
    #[serde(default)]
    speed: Speed,
    #[serde(default, skip_serializing_if = "is_default")]
    ending: Ending,
    #[serde(default)]
    appearance: Appearance,
    #[serde(default)]
    camera: Viewpoint,
    #[serde(skip_serializing_if = "is_default")]
    formula: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    table: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    materials: Option<Vec<Material>>,
    #[serde(default, skip_serializing_if = "is_default")]
    more_materials: Vec<Material>,
    #[serde(skip_serializing_if = "is_default")]
    start: Option<Vec<Part>>,
    #[serde(skip_serializing_if = "is_default")]
    cells: Option<Vec<Part>>,
}

/// Reads a file of any version.
#[derive(Deserialize)]
#[serde(rename = "Pattern")]
pub(super) struct VersionOnly {
    pub(super) version: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "boundary")]
enum Edges {
    Torus,
    Box(#[serde(deserialize_with = "wall_weight")] u8),
    Loop,
    Mobius,
    Klein,
    KleinX,
    Cross,
    Sphere,
    TorusX(i32),
    TorusY(i32),
    KleinShifted,
    KleinXShifted,
    Open,
    Tube(u32, u32),
    Strip(u32, u32),
}

impl TryFrom<Edges> for Boundary {
    type Error = Fault;

    fn try_from(edges: Edges) -> Result<Self, Fault> {
        Ok(match edges {
            Edges::Torus => Self::Torus,
            Edges::Box(0) => Self::Box,
            Edges::Box(1) => Self::Box1,
            Edges::Box(_) => Self::Box2,
            Edges::Loop => Self::Loop,
            Edges::Mobius => Self::Mobius,
            Edges::Klein => Self::Klein,
            Edges::KleinX => Self::KleinX,
            Edges::Cross => Self::Cross,
            Edges::Sphere => Self::Sphere,
            Edges::TorusX(shift) => Self::TorusX(shift),
            Edges::TorusY(shift) => Self::TorusY(shift),
            Edges::KleinShifted => Self::KleinShifted,
            Edges::KleinXShifted => Self::KleinXShifted,
            Edges::Open => Self::Open,
            Edges::Tube(width, height) | Edges::Strip(width, height) => {
                let corridor = Corridor::new([width, height], matches!(edges, Edges::Tube(..)));
                let cause =
                    "just one side of a Tube or a Strip is 0, for endless, as in Tube(0, 40)";
                Self::Corridor(corridor.ok_or(Fault::Line(cause))?)
            }
        })
    }
}

fn wall_weight<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    match u8::deserialize(from)? {
        weight @ 0..=2 => Ok(weight),
        weight => {
            Err(Error::custom(format!("there is no Box({weight}); use Box(0), Box(1) or Box(2)")))
        }
    }
}

fn current_version() -> u64 {
    VERSION
}

impl Fields {
    pub(super) fn of(pattern: &Pattern) -> Self {
        let pattern = pattern.clone();
        let written = |text: String| (!text.is_empty()).then_some(text);
        Self {
            version: VERSION,
            name: written(pattern.name),
            description: written(pattern.description),
            credit: written(pattern.credit),
            rule: pattern.rule.to_string(),
            size: pattern.size.map(Sides),
            boundary: Some(match pattern.boundary {
                Boundary::Torus => Edges::Torus,
                Boundary::Box => Edges::Box(0),
                Boundary::Box1 => Edges::Box(1),
                Boundary::Box2 => Edges::Box(2),
                Boundary::Loop => Edges::Loop,
                Boundary::Mobius => Edges::Mobius,
                Boundary::Klein => Edges::Klein,
                Boundary::KleinX => Edges::KleinX,
                Boundary::Cross => Edges::Cross,
                Boundary::Sphere => Edges::Sphere,
                Boundary::TorusX(shift) => Edges::TorusX(shift),
                Boundary::TorusY(shift) => Edges::TorusY(shift),
                Boundary::KleinShifted => Edges::KleinShifted,
                Boundary::KleinXShifted => Edges::KleinXShifted,
                Boundary::Open => Edges::Open,
                Boundary::Corridor(corridor) => {
                    let [width, height] = corridor.sides();
                    if corridor.is_tube() {
                        Edges::Tube(width, height)
                    } else {
                        Edges::Strip(width, height)
                    }
                }
            }),
            generation: pattern.generation,
            seed: pattern.seed,
            formula: pattern.rule.as_formula().map(|rule| rule.text().to_owned()),
            table: pattern.rule.as_table().and_then(TableRule::text).map(str::to_owned),
            showcase: pattern.showcase,
            speed: pattern.speed,
            ending: pattern.ending,
            appearance: pattern.appearance,
            camera: pattern.camera,
            materials: pattern.rule.materials().map(|table| table.all().to_vec()),
            more_materials: Vec::new(),
            start: pattern.start,
            cells: pattern.cells,
        }
    }

    pub(super) fn indented(self) -> Self {
        Self { formula: self.formula.as_deref().map(formula::indented), ..self }
    }

    /// The fields of `pattern`, less those that [`filled_from`](Self::filled_from) takes from `base`.
    pub(super) fn beyond(pattern: &Pattern, base: &Pattern) -> Self {
        let unless_same = |own: &String, base| (own != base).then(|| own.clone());
        let mut fields = Self {
            name: unless_same(&pattern.name, &base.name),
            description: unless_same(&pattern.description, &base.description),
            credit: unless_same(&pattern.credit, &base.credit),
            ..Self::of(pattern)
        };
        fields.cells.take_if(|_| pattern.cells == base.cells);
        if fields.rule == base.rule.to_string()
            && let Some((own, base)) = pattern.rule.materials().zip(base.rule.materials())
        {
            let changed = own.all().iter().filter(|material| !base.all().contains(material));
            let changed: Vec<_> = changed.cloned().collect();
            if base.with(changed.clone()).is_ok_and(|table| table == *own) {
                (fields.materials, fields.more_materials) = (None, changed);
            }
        }
        fields
    }

    pub(super) fn filled_from(self, base: &Pattern) -> Self {
        let base = Self::of(base);
        Self {
            name: self.name.or(base.name),
            description: self.description.or(base.description),
            credit: self.credit.or(base.credit),
            cells: self.cells.or(base.cells),
            materials: self.materials.or(base.materials.filter(|_| self.rule == base.rule)),
            ..self
        }
    }

    pub(super) fn into_pattern(
        self,
        tables: &Tables,
        notices: &mut Vec<Notice>,
    ) -> Result<Pattern, PatternError> {
        let size = self.size.map(|sides| sides.0);
        let carried = self.table.map(|text| rule_file::parse(&text, Some(name_in(&self.rule))));
        let carried = carried.transpose().map_err(|error| {
            Place::Table
                .blame(Fault::Syntax(format!("line {} of the table: {error}", error.line + 1)))
        })?;
        // A file that was saved under a built-in rule keeps it, whatever tables lie beside it.
        let reading = match carried {
            Some(table) => Reading::of_table(table, &self.rule),
            None => read_rule(&self.rule, size, None, notices)
                .or_else(|error| tables.read(&self.rule, || Err(error))),
        };
        let Reading { rule, grid, .. } = reading.map_err(|error| Place::Rule.blame(error))?;
        let rule = with_materials(rule, self.materials, self.more_materials)?;
        let rule = match (rule, &self.formula) {
            (Rule::Formula(rule), Some(text)) => Rule::Formula(
                formula::read(text, rule.dimensions()).map_err(PatternError::in_formula)?,
            ),
            (Rule::Formula(_), None) => {
                return Err(Place::Rule.blame(Fault::Line(
                    "the rule `formula` needs its text; add a field like formula: \"state s of 2\"",
                )));
            }
            (rule, None) if self.seed == 0 => rule,
            _ => {
                return Err(Place::Rule.blame(Fault::Line("this file has a `formula` or a `seed`, which only the rule `formula` uses; noise has its seed in `Random`")));
            }
        };
        let boundary = self
            .boundary
            .map(Boundary::try_from)
            .transpose()
            .map_err(|it| Place::Boundary.blame(it))?;
        let usual = Pattern::new(rule.clone()).boundary;
        if grid.is_some_and(|grid| {
            size.zip(grid.size()).is_some_and(|(size, own)| size != own)
                || boundary.is_some_and(|boundary| boundary != grid.boundary())
        }) {
            return Err(Place::Rule.blame(Fault::GridDiffers));
        }
        Ok(Pattern {
            name: self.name.unwrap_or_default(),
            description: self.description.unwrap_or_default(),
            credit: self.credit.unwrap_or_default(),
            rule,
            size: size.or(grid.and_then(|grid| grid.size())),
            boundary: boundary.or(grid.map(|grid| grid.boundary())).unwrap_or(usual),
            generation: self.generation,
            seed: self.seed,
            cells: self.cells,
            start: self.start,
            showcase: self.showcase,
            speed: self.speed,
            ending: self.ending,
            appearance: self.appearance,
            camera: self.camera,
        })
    }
}

/// `rule` with a whole `table` in place of the built-in one, and `more` on top.
fn with_materials(
    rule: Rule,
    table: Option<Vec<Material>>,
    more: Vec<Material>,
) -> Result<Rule, PatternError> {
    let blame = |place: fn(usize) -> Place| {
        move |error: MaterialError| place(error.index).blame(WorldError::from(error.fault))
    };
    match rule {
        Rule::Elements(rule) => {
            let materials = match table {
                Some(table) => Materials::new(table).map_err(blame(Place::Material))?.with(more),
                None => Materials::built_in_with(more),
            };
            let materials = materials.map_err(blame(Place::MoreMaterial))?;
            Ok(Rule::Elements(ElementsRule { materials, ..rule }))
        }
        _ if table.is_some() || !more.is_empty() => Err(Place::Rule
            .blame(Fault::Line("this file has materials, which only the rule `elements` uses"))),
        Rule::Life(_)
        | Rule::NonTotalistic(_)
        | Rule::Ranged(_)
        | Rule::Emulated(_)
        | Rule::Table(_)
        | Rule::Continuous(_)
        | Rule::Formula(_) => Ok(rule),
    }
}
