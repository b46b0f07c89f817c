//! Links out and back in, and what a stranger's may hold.

use cellarium_engine::{MemoryLimit, Rule, Stepper};
use cellarium_formats::{LINK_LIMIT, Link, Part, Pattern, RonFile};
use cellarium_session::{Limits, Opened, Source};

use super::*;
use crate::platform::HOST;

fn open(source: Source) -> Result<Opened, Problem> {
    source.open(HOST, &Default::default(), Limits { memory: MemoryLimit::DEFAULT, device: None })
}

fn pattern_of(id: &str) -> Pattern {
    open(Source::Preset(presets::find(id).unwrap())).unwrap().pattern
}

fn address_of(pattern: &Pattern) -> String {
    let page: PageAddress = "https://someone.github.io/cellarium/".parse().unwrap();
    page.with(&link_to(pattern).unwrap())
}

fn follow(text: &str) -> Result<Pattern, String> {
    open(Source::Link(text.into())).map(|opened| opened.pattern).map_err(|error| error.to_string())
}

/// `rule`, with one thing changed.
fn changed(rule: &Rule) -> Rule {
    match rule {
        Rule::Elements(rule) => {
            let mut material = rule.materials.all()[2].clone();
            material.colours.reverse();
            let materials = rule.materials.with(vec![material]).unwrap();
            Rule::Elements(cellarium_engine::ElementsRule { materials, ..rule.clone() })
        }
        Rule::Continuous(_) => {
            let text = rule.to_string().replacen("=0.", "=0.0", 1);
            Rule::read_with_grid(&text, Some(rule.dimensions())).unwrap().rule
        }
        Rule::Formula(formula) => {
            let text = formula.text().replacen("\nnext", "\n# Mine.\nnext", 1);
            Rule::Formula(cellarium_engine::FormulaRule::read(&text, rule.dimensions()).unwrap())
        }
        Rule::Table(_) => "Nobili32".parse().unwrap(),
        _ => rule.clone().with_states(rule.states() + 1),
    }
}

#[test]
fn every_preset_is_its_id_and_with_another_rule_takes_under_500_characters_beside_its_formula() {
    for preset in presets::all() {
        let mut pattern = pattern_of(preset.id);
        assert_eq!(link_to(&pattern).unwrap().fragment(), preset.id);
        assert_eq!(follow(&address_of(&pattern)).unwrap(), pattern);

        pattern.rule = changed(&pattern.rule);
        assert_ne!(pattern.rule, preset.pattern.rule);
        let address = address_of(&pattern);
        let carried = pattern.rule.as_formula().map_or(0, |formula| formula.text().len());
        assert!(address.len() < 500 + carried, "{}: {}", preset.id, address.len());
        assert_eq!(follow(&address).unwrap(), pattern, "{}", preset.id);
    }
}

#[test]
fn a_world_in_mid_run_comes_back_whole_whatever_its_words() {
    for id in ["gosper-gun", "glider-5766", "orbium", "hourglass", "three-lines"] {
        let mut pattern = pattern_of(id);
        let mut world = pattern.universe(MemoryLimit::DEFAULT).unwrap();
        Stepper::default().advance(&mut world).unwrap();
        (pattern.description, pattern.credit) = (String::new(), "\"<é>\"\n#1.".to_owned());
        for name in [pattern.name.clone(), "Mine".to_owned()] {
            let saved = Pattern { name, ..pattern.clone() }.with_universe(&world);
            assert_eq!(
                RonFile::of(&follow(&address_of(&saved)).unwrap()),
                RonFile::of(&saved),
                "{id}"
            );
        }
    }
}

#[test]
fn a_link_as_people_pass_it_on_is_the_same_link() {
    let pattern = Pattern { showcase: 7, ..pattern_of("glider") };
    let link = address_of(&pattern);
    let (start, end) = link.split_at(80);
    for text in [
        format!("  {link}\r\n"),
        format!("<{link}>"),
        format!("{link})."),
        format!("{start}\r\n {end}"),
        link.replace('#', "?embed&utm_source=mail#"),
        link[link.find('#').unwrap()..].to_owned(),
    ] {
        assert_eq!(follow(&text).as_ref(), Ok(&pattern), "{text}");
        assert_eq!(open(Source::Pasted(text.into())).unwrap().pattern, pattern);
    }
    assert!(!Link::is_meant_by("#N Glider\nbo$2bo$3o!"));
    assert!(!Link::is_meant_by("https://example.org/wiki#1.2\nx = 3, y = 1\n3o!"));
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    let link = address_of(&Pattern { showcase: 7, ..pattern_of("glider") });
    let data_starts = link.rfind('.').unwrap();
    for end in data_starts..link.len() {
        assert!(follow(&link[..end]).unwrap_err().contains("cut off or damaged"), "{end}");
    }
    let huge = Pattern { size: Some("9000x9000x9000".parse().unwrap()), ..pattern_of("coral") };
    for (text, words) in [
        (link.replace("#1.", "#2."), "version 2"),
        (link.replace(".glider.", ".glidre."), "no preset `glidre`"),
        ("https://example.org/gun.rle".to_owned(), "downloads nothing"),
        (format!("#1..{}", "A".repeat(LINK_LIMIT)), "at most 32000"),
        (address_of(&huge), "memory limit"),
    ] {
        assert!(follow(&text).unwrap_err().contains(words), "{words}");
    }
    assert!(Destination::of("#lab/nothing").is_err());
    for exercise in lab::exercises() {
        let link = format!("#{}", exercise.link().unwrap().fragment());
        assert!(
            matches!(Destination::of(&link), Ok(Destination::Lab(found)) if found.title == exercise.title)
        );
    }
}

#[test]
fn a_link_cannot_draw_a_large_part_over_and_over() {
    // A hundred solid parts that each fill the world.
    const OVERDRAWN: &str = "#1..eNrTKCrNSbVS8slMS1XSKc6sSrWKNjQ1MDDQAZOxOsmpOTnFVtHB-TmZKRqY8po6ozKjMqMyozKjMqMyozKjMqMyI1kmVhMAiNfgHA";
    let side = "15000x15000".parse().unwrap();
    let with_parts = |count| Pattern {
        size: Some(side),
        cells: Some(vec![Part::solid(side); count]),
        ..Pattern::new("Life".parse().unwrap())
    };
    assert!(link_to(&with_parts(2)).is_ok());
    assert!(link_to(&with_parts(100)).unwrap_err().to_string().contains("too many large parts"));
    assert!(follow(OVERDRAWN).unwrap_err().contains("too many large parts"));
}

#[test]
fn a_world_of_too_many_cells_has_no_link() {
    let mut pattern = Pattern::new("Life".parse().unwrap());
    pattern.size = Some("1024x1024".parse().unwrap());
    pattern.cells = Some(
        Part::of_universe(&pattern.universe(MemoryLimit::DEFAULT).unwrap()).into_iter().collect(),
    );
    assert!(link_to(&pattern).unwrap_err().to_string().contains("too large for a link"));
}

#[test]
fn an_address_can_add_nothing_to_the_html() {
    for text in
        ["javascript:alert(1)", "https://a/\"onload=\"x", "https://a b", "example.org", "http://"]
    {
        assert!(text.parse::<PageAddress>().is_err(), "{text}");
    }
    let page: PageAddress = " https://a.org/x&y/?embed#coral".parse().unwrap();
    assert!(
        page.embedding(&Link::Preset("glider".into()))
            .contains(r#"src="https://a.org/x&amp;y/?embed#glider""#)
    );
}

/// Links that people hold leave out a preset's cells and materials, so these must not change. Each
/// line is a preset and a checksum of them. `links.txt` has whole links of version 1, after their worlds.
#[test]
fn what_stored_links_rely_on_is_as_it_was() {
    for line in include_str!("../../tests/samples/link-bases.txt").lines() {
        let (id, sum) = line.split_once(' ').unwrap();
        assert_eq!(checksum(&presets::find(id).unwrap().pattern), sum, "{id}");
    }
    let pinned = include_str!("../../tests/samples/link-bases.txt");
    let new = presets::all()
        .iter()
        .filter(|preset| !pinned.lines().any(|line| line.starts_with(&format!("{} ", preset.id))));
    let lines: String =
        new.map(|preset| format!("{} {}\n", preset.id, checksum(&preset.pattern))).collect();
    assert!(lines.is_empty(), "add these lines to link-bases.txt:\n{lines}");

    for line in include_str!("../../tests/samples/links.txt").lines() {
        let (name, link) = line.split_once(' ').unwrap();
        let file =
            Source::File(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR")).into());
        assert_eq!(follow(link).unwrap(), open(file).unwrap().pattern, "{name}");
    }
}

fn checksum(pattern: &Pattern) -> String {
    let bare = Pattern { cells: pattern.cells.clone(), ..Pattern::new(pattern.rule.clone()) };
    let file = RonFile::of(&bare).unwrap();
    let borrowed = ["materials:", "cells:"].iter().find_map(|field| file.text().split_once(field));
    let fnv = |sum: u32, byte: u8| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", borrowed.unwrap_or_default().1.bytes().fold(0x811c_9dc5, fnv))
}
