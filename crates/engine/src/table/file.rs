//! Cuts Golly's `.rule` file into its sections. The older `.table` and `.tree` are one section with no heading.

use super::{
    Law, Table, TableError, TableFault, TableRule, decision_tree::DecisionTree, legend,
    read_transitions,
};
use crate::Neighbourhood;

pub(super) const MOST_BYTES: usize = 64 << 20;
const LONGEST_NAME: usize = 200;
const LONGEST_SENTENCE: usize = 240;

/// A line's number, from 0, and what it has before any comment, which is something.
pub(super) type Statement<'a> = (usize, &'a str);

struct Section<'a> {
    /// In capitals, without its `@`.
    kind: String,
    /// What follows that on its line.
    title: &'a str,
    first_line: usize,
    lines: Vec<&'a str>,
}

impl<'a> Section<'a> {
    fn statements(&self) -> impl Iterator<Item = Statement<'a>> {
        let bare = self.lines.iter().map(|line| line.split('#').next().unwrap_or(line).trim());
        (self.first_line..).zip(bare).filter(|(_, line)| !line.is_empty())
    }
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut all = Vec::new();
    let mut section = Section { kind: String::new(), title: "", first_line: 0, lines: Vec::new() };
    for (number, line) in text.lines().map(str::trim).enumerate() {
        let Some(heading) = line.strip_prefix('@') else {
            section.lines.push(line);
            continue;
        };
        let (kind, title) =
            heading.split_at(heading.find(|c: char| !c.is_alphabetic()).unwrap_or(heading.len()));
        let (kind, title) = (kind.to_uppercase(), title.trim());
        let next = Section { kind, title, first_line: number + 1, lines: Vec::new() };
        all.push(std::mem::replace(&mut section, next));
    }
    all.push(section);
    if let [only] = &mut all[..] {
        let is_tree = only.statements().any(|(_, line)| line.starts_with("num_states"));
        only.kind = if is_tree { "TREE" } else { "TABLE" }.to_owned();
    }
    all
}

/// Whether a table's name may have `letter`. Such a name is safe as a file's, and in the header of RLE.
fn is_of_names(letter: char) -> bool {
    letter.is_alphanumeric() || "-_+.'&()".contains(letter)
}

/// The start of what the file says of itself, if that is prose.
fn introduction(lines: &[&str]) -> Option<String> {
    let lines = lines.iter().map(|line| line.trim_start_matches('#').trim());
    let paragraph = lines.skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty());
    let prose = paragraph.collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
    let start = &prose[..prose.floor_char_boundary(LONGEST_SENTENCE)];
    let whole = start.rfind(". ").map(|end| &start[..=end]);
    let sentences = if start.len() == prose.len() { Some(start) } else { whole };
    sentences.filter(|text| text.contains(' ')).map(str::to_owned)
}

impl TableRule {
    /// Whether `text` could be what a table is called.
    pub fn is_name(text: &str) -> bool {
        (1..=LONGEST_NAME).contains(&text.len())
            && text.chars().all(is_of_names)
            && !text.starts_with('.')
    }

    /// What a `.rule` file calls its rule.
    pub fn name_in(text: &str) -> Option<&str> {
        let heading = sections(text).into_iter().find(|section| section.kind == "RULE")?;
        heading.title.split_whitespace().next()
    }

    /// Reads a `.rule`, a `.table` or a `.tree`, as the rule called `name`.
    pub fn read(text: &str, name: &str) -> Result<Self, TableError> {
        if text.len() > MOST_BYTES {
            return Err(TableFault::TooLarge.at(0));
        }
        let sections = sections(text);
        let first_of = |kinds: &[&str]| sections.iter().find(|it| kinds.contains(&&*it.kind));
        let heading = first_of(&["RULE"]);
        let law = first_of(&["TABLE", "TREE"])
            .ok_or(TableFault::NoLaw.at(heading.map_or(0, |it| it.first_line - 1)))?;
        let (colours, names) = (first_of(&["COLORS", "COLOURS"]), first_of(&["NAMES"]));

        let name = name[..name.floor_char_boundary(LONGEST_NAME)].trim_start_matches('.');
        let name = if name.is_empty() { "Table" } else { name }.replace(|c| !is_of_names(c), "_");
        let mut kept = format!("@RULE {name}\n");
        for section in [heading, Some(law), colours, names].into_iter().flatten() {
            kept.extend((section.kind != "RULE").then(|| format!("@{}\n", section.kind)));
            kept.extend(section.lines.iter().flat_map(|line| [line, "\n"]));
        }

        let last_line = (law.first_line + law.lines.len()).saturating_sub(1);
        let (states, neighbourhood, law) = if law.kind == "TREE" {
            let tree = DecisionTree::read(law.statements(), last_line)?;
            (tree.states(), tree.neighbourhood(), Law::Tree(tree))
        } else {
            let (states, neighbourhood, table) =
                read_transitions::read(law.statements(), last_line)?;
            (states, neighbourhood, Law::Transitions(table))
        };
        let [colours, names] =
            [colours, names].map(|section| section.into_iter().flat_map(Section::statements));
        Ok(Self(
            Table {
                name,
                neighbourhood,
                law,
                labels: legend::read(states, colours, names),
                sentence: (heading.and_then(|heading| introduction(&heading.lines)))
                    .unwrap_or_else(|| usual_sentence(states, neighbourhood)),
                text: Some(kept.trim_end().to_owned() + "\n"),
            }
            .into(),
        ))
    }
}

fn usual_sentence(states: u16, neighbourhood: Neighbourhood) -> String {
    let neighbours = neighbourhood.noun();
    format!("A table gives each cell one of {states} states, by its own and its {neighbours}'.")
}
