//! Known answers from `bgolly` 5.1b1, mostly for rules that Debian's 3.3 lacks.

use cellarium_formats::Export;

use crate::{later, shape, try_open, universe};

/// It has no symmetry, so a neighbourhood that is turned or mirrored gives other populations.
const SOUP: &str =
    "2obo4b2obo$o2bo8bo$o$3o2bo$5b2ob3o$4bo4bo$bo3bo3bo$obo5bobo$b2o7b2o$3b2o2bo4bo$b2o3bo2b2o!";

/// The population in each of the first generations.
const ANSWERS: [(&str, [u128; 6]); 29] = [
    ("R3,C2,S6-11,B7-9,N2", [72, 41, 46, 60, 69, 107]),
    ("R3,C2,S5-9,B6-8,NB", [53, 48, 64, 89, 56, 89]),
    ("R3,C2,S5-9,B6-8,ND", [49, 43, 63, 66, 81, 106]),
    ("R3,C2,S2-4,6,B3,5,N+", [73, 87, 101, 102, 138, 114]),
    ("R3,C2,S2-4,6,B3,5,NX", [66, 85, 112, 148, 180, 210]),
    ("R3,C2,S4-8,B5-7,N*", [80, 46, 97, 94, 171, 104]),
    ("R3,C2,S4-8,B5-7,N#", [98, 47, 108, 96, 179, 142]),
    ("R3,C2,S8-14,B9-12,NH", [56, 38, 54, 77, 63, 104]),
    ("R3,C2,S3-6,B4-5,NA", [74, 57, 102, 90, 182, 84]),
    ("R3,C2,S1,3-4,B2,5,N3", [69, 104, 133, 194, 217, 262]),
    ("R3,C2,S14-26,B16-22,NL", [43, 46, 79, 73, 157, 56]),
    ("R3,C2,S50-90,B60-80,NG", [74, 22, 11, 12, 10, 12]),
    ("R2,C4,M1,S20..40,B18..30,NG", [82, 119, 139, 120, 174, 206]),
    ("R1,C3,M1,S3..6,B3..4,NL", [96, 123, 106, 155, 181, 217]),
    ("R2,C2,S8-14,B9-12,NL:T21,19", [58, 40, 49, 39, 35, 48]),
    ("R2,C2,S8-14,B9-12,NL:P16,14", [58, 40, 49, 35, 22, 39]),
    ("R2,C3,M1,S3..6,B3..4,N@9e04fe", [105, 130, 125, 201, 267, 312]),
    ("R2,C2,S2-5,B3-4,N@9e04feL", [94, 82, 131, 153, 208, 197]),
    ("R1,C2,S3-7,B4-6,NW1234a1b23", [50, 54, 66, 54, 60, 80]),
    ("R1,C2,M1,S3..7,B4..6,NW123411023H", [68, 75, 91, 94, 104, 132]),
    ("R1,C2,S0-30,B16-26,NW0810080a850a081088L", [89, 91, 134, 134, 184, 179]),
    ("R1,C4,S4-14,B6-9,NW123401321,0213", [84, 113, 137, 151, 179, 191]),
    ("R1,C3,S19-26,B21-25,NW123401321,120:P20,20", [95, 129, 112, 117, 112, 118]),
    ("R2,C2,S2,4,6,B0,3,N3", [132, 152, 246, 291, 411, 473]),
    ("R2,C2,S1-4,8,B0-2,5,N+:T20,20", [164, 148, 236, 168, 222, 170]),
    ("R1,C2,S3-7,B0-4,NW1234a1b23", [51, 14, 10, 3, 1, 0]),
    ("w22", [87, 120, 141, 167, 188, 215]),
    ("W30", [96, 132, 162, 187, 219, 244]),
    ("W110:T16,30", [95, 134, 163, 179, 194, 204]),
];

fn file(rule: &str) -> String {
    format!("x = 13, y = 11, rule = {rule}\n{SOUP}")
}

#[test]
fn the_populations_are_those_of_bgolly() {
    for (rule, expected) in ANSWERS {
        let mut world = universe(&file(rule));
        let populations = expected.map(|_| {
            world = later(1, world.clone());
            world.population()
        });
        assert_eq!(populations, expected, "{rule}");
    }
}

#[test]
fn an_exported_world_goes_on_as_it_would_have() {
    for rule in ANSWERS.map(|(rule, _)| rule).into_iter().chain(["B2o3m/S2-p34H", "2m34/2o/4H"]) {
        let (pattern, world, _) = try_open(file(rule)).unwrap();
        let world = later(1, world);
        let read = universe(&Export::Rle.write(&pattern, &world, &mut Vec::new()).unwrap());
        assert_eq!(read.rule().to_golly(), world.rule().to_golly());
        assert_eq!(shape(&later(3, read)), shape(&later(3, world)), "{rule}");
    }
}

#[test]
fn a_device_is_offered_only_the_neighbourhoods_that_it_can_count() {
    let is_offered = |reach: &str| {
        universe(&file(&format!("R1,C2,S2,B0,3,N{reach}:T20,20"))).check_remote().is_ok()
    };
    assert!(["M", "N", "C", "2", "+"].into_iter().all(is_offered));
    let others = ["B", "D", "X", "*", "#", "H", "A", "3", "L", "G", "@ff", "W111101111"];
    assert!(!others.into_iter().any(is_offered));
}
