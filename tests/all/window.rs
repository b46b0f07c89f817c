//! The first minute, in the real window. It is one test, since there is one pointer.
#![cfg(target_os = "linux")]

use std::fs;

use cellarium_engine::{MemoryLimit, Stepper, World};

use crate::{
    Image,
    desktop::{Desktop, eventually},
};

// Where controls are in a 1280x720 window.
const GROWTH: (usize, usize) = (125, 138);
const AMOEBA: (usize, usize) = (80, 360);
const RULE_TEXT: (usize, usize) = (1200, 104);
const BORN_WITH_4: (usize, usize) = (1105, 155);

fn is_warm([red, green, blue]: [u8; 3]) -> bool {
    red > 110 && red - 20 > green && red - 40 > blue
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 50 && green > red && green > blue
}

fn stepped(mut world: World, rule: &str, generations: u64) -> World {
    world.set_rule(rule.parse().unwrap(), MemoryLimit::DEFAULT).unwrap();
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.step(&mut world));
    world
}

#[test]
#[ignore = "needs a display, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_person_clicks_a_preset_flies_switches_a_count_and_types_a_rule() {
    let desktop = Desktop::open();
    desktop.wait_for_title("Pyroclastic");
    desktop.view_when("Pyroclastic is growing", |view| view.share(is_warm) > 0.15);

    desktop.click(GROWTH.0, GROWTH.1);
    desktop.click(AMOEBA.0, AMOEBA.1);
    desktop.wait_for_title("Amoeba");
    desktop.saved_when("Amoeba has grown", |_, world| world.generation() >= 30);
    desktop.xdotool("key space");
    let mut last = None;
    let (pattern, paused) = eventually("it is paused", || {
        let (pattern, world) = desktop.saved_when("it is saved", |_, _| true);
        (last.replace(world.clone()).as_ref() == Some(&world)).then_some((pattern, world))
    });
    let start = pattern.recipe().world(MemoryLimit::DEFAULT).unwrap();
    assert_eq!(paused, stepped(start, "Amoeba 3D", paused.generation()));
    let outside = desktop
        .view_when("Amoeba shows", |view| view.share(is_green) > 0.25 && view.share(is_warm) < 0.2);

    desktop.xdotool("mousemove 620 300");
    let inside = eventually("the camera is among the cells", || {
        desktop.xdotool("keydown w sleep 0.2 keyup w sleep 0.4");
        Some(desktop.view()).filter(|view| view.share(is_green) > 0.9)
    });
    assert!(inside.difference(&outside) > 10.0);
    let (flown, _) =
        desktop.saved_when("the camera is saved", |pattern, _| pattern.camera.target.is_some());

    assert!(!is_warm(desktop.look_at("1280x720+0+0").at(BORN_WITH_4.0 - 11, BORN_WITH_4.1 - 8)));
    desktop.click(BORN_WITH_4.0, BORN_WITH_4.1);
    desktop.wait_for_title("chosen.ron (edited)");
    desktop.xdotool("key period period");
    let switched = stepped(paused, "9-26/4-7,12-13,15/5/M", 2);
    desktop.saved_when("the switch has acted", |_, world| *world == switched);
    assert!(is_warm(desktop.look_at("1280x720+0+0").at(BORN_WITH_4.0 - 11, BORN_WITH_4.1 - 8)));

    // The name has keys that would otherwise fly, restart, reseed and play.
    desktop
        .xdotool(&format!("mousemove {} {} sleep 0.5 click 1 sleep 0.5", RULE_TEXT.0, RULE_TEXT.1));
    desktop.xdotool("key --repeat 24 BackSpace key s l o w space d e c a y space 1 Return");
    let typed = stepped(switched, "Slow Decay 1", 0);
    let (pattern, _) = desktop.saved_when("the typed rule is running", |_, world| *world == typed);
    assert_eq!(pattern.camera, flown.camera);

    desktop.xdotool("key ctrl+z");
    desktop.saved_when("it is undone", |_, world| world.rule().states() == 5);

    let before = desktop.view();
    desktop.xdotool("key p");
    let snapshot = eventually("the snapshot is saved", || {
        let mut files =
            fs::read_dir(desktop.home.path()).unwrap().map(|entry| entry.unwrap().path());
        files.find(|path| path.extension().is_some_and(|extension| extension == "png"))
    });
    let snapshot = Image::decode(&fs::read(snapshot).unwrap());
    assert_eq!((snapshot.width, snapshot.pixels.len()), (1280, 1280 * 720));
    let pixels =
        (160..560).flat_map(|y| (410..810).map(move |x| (x, y))).map(|(x, y)| snapshot.at(x, y));
    let middle = Image { width: 400, pixels: pixels.collect() };
    desktop.view_when("the window sharpens to the snapshot", |view| view.difference(&middle) < 0.5);

    desktop.wait_for_sleep();

    let by_hand = r##"(rule: "26/26/2/M", cells: [Solid(size: [60, 60, 60])], generation: 1,
        appearance: (palette: Custom(["#ff4000"])))"##;
    fs::write(desktop.chosen_file(), by_hand).unwrap();
    desktop.xdotool("key ctrl+o");
    let opened = desktop.view_when("the file shows", |view| {
        view.share(is_warm) > 0.25 && view.share(is_green) < 0.01
    });
    assert!(opened.difference(&before) > 10.0);
}
