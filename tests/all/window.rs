//! What only the real window can show. The panels alone are tested in `src/ui`.
#![cfg(target_os = "linux")]

use std::fs;

use cellarium_engine::{Census, MemoryLimit, Stepper, World};

use crate::{
    Image,
    desktop::{Desktop, Panel, eventually},
    printed,
};

fn is_warm([red, green, blue]: [u8; 3]) -> bool {
    red > 110 && red - 20 > green && red - 40 > blue
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 50 && green > red && green > blue
}

fn stepped(world: World, rule: &str, generations: u64) -> World {
    let mut world = cellarium_engine::Universe::from(world);
    world.set_rule(rule.parse().unwrap(), MemoryLimit::DEFAULT).unwrap();
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.advance(&mut world).unwrap());
    world.finite().unwrap().clone()
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_person_opens_a_file_and_flies_into_it() {
    let desktop = Desktop::open("");
    desktop.wait_for_title("Pyroclastic");
    desktop.view_when("Pyroclastic is growing", |view| view.share(is_warm) > 0.15);

    // By then it is too thick to fly through in a few frames.
    printed(desktop.home.path(), "run amoeba -n 100 -o chosen.ron", "");
    desktop.xdotool("key ctrl+o");
    desktop.wait_for_title("chosen.ron");
    desktop.xdotool("key space");
    desktop.saved_when("Amoeba has grown", |_, world| world.generation() > 100);
    desktop.xdotool("key space");
    let (pattern, paused) = desktop.saved();
    let start = pattern.recipe().universe(MemoryLimit::DEFAULT).unwrap().finite().unwrap().clone();
    assert_eq!(paused, stepped(start, "Amoeba 3D", paused.generation()));
    let outside = desktop
        .view_when("Amoeba shows", |view| view.share(is_green) > 0.25 && view.share(is_warm) < 0.2);

    desktop.xdotool("mousemove 620 300");
    let inside = eventually("the camera is among the cells", || {
        // A held key could fly right through them between two looks.
        let before = desktop.view();
        desktop.xdotool("key w");
        let after = desktop.view_when("the camera moves", |view| *view != before);
        (after.share(is_green) > 0.9).then_some(after)
    });
    assert!(inside.difference(&outside) > 10.0);
    desktop.saved_when("the camera is saved", |pattern, _| pattern.camera.target.is_some());

    let by_hand = r##"(rule: "26/26/2/M", cells: [Solid(size: [60, 60, 60])], generation: 1,
        appearance: (palette: Custom(["#ff4000"])))"##;
    fs::write(desktop.chosen_file(), by_hand).unwrap();
    desktop.xdotool("key ctrl+o");
    desktop.view_when("the file shows", |view| {
        view.share(is_warm) > 0.25 && view.share(is_green) < 0.01
    });
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_person_types_a_rule_and_takes_a_snapshot() {
    // The window sleeps only once it has traced its picture, so the world is small.
    let desktop = Desktop::open("--rule Life --size 12x12");
    printed(desktop.home.path(), "run amoeba --size 24x24x24 -n 8 -o chosen.ron", "");
    desktop.view_when("the board shows", |view| view.share(|[_, _, blue]| blue > 40) > 0.1);
    desktop.xdotool("key ctrl+o");
    desktop.wait_for_title("chosen.ron");
    let (_, paused) = desktop.saved();
    desktop.xdotool("key period period w");
    let later = stepped(paused, "Amoeba 3D", 2);
    desktop.wait_for_sleep();
    let (flown, _) = desktop.saved_when("both keys have stepped", |_, world| *world == later);
    assert!(flown.camera.target.is_some());

    let [x, y] = desktop.first_control(Panel::Rule);
    desktop.wait_for_title("chosen.ron - ");
    // The name has keys that would otherwise fly, restart, reseed and play. A Ctrl that follows must not claim them.
    let keys =
        "key End key --repeat 24 BackSpace key s l o w space d e c a y space 1 Return keydown ctrl";
    desktop.within_one_frame(&format!("mousemove {x} {y} click 1 {keys}"));
    desktop.wait_for_title("chosen.ron (edited)");
    desktop.xdotool("keyup ctrl");
    let typed = stepped(later, "Slow Decay 1", 0);
    let (pattern, _) = desktop.saved_when("the typed rule is running", |_, world| *world == typed);
    assert_eq!(pattern.camera, flown.camera);

    desktop.xdotool("key ctrl+z");
    desktop.saved_when("it is undone", |_, world| world.rule().states() == 5);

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
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_person_draws_a_glider_plays_and_undoes() {
    let desktop = Desktop::open("--rule Life --size 12x12 --random 0");
    desktop.view_when("the board shows", |view| view.share(|[_, _, blue]| blue > 40) > 0.9);
    desktop.xdotool("key space");
    desktop.wait_for_sleep();
    // A cell is 35 pixels wide.
    let at = |x: usize, y: usize| format!("mousemove {} {}", 438 + 35 * x, 153 + 35 * y);
    desktop.xdotool(&format!("{} click 1 {} click 1", at(4, 3), at(5, 4)));
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", at(3, 5), at(5, 5)));
    let (_, drawn) = desktop.saved_when("it is drawn", |_, world| world.cells().population() == 5);
    let seen = desktop.view_when("it shows", |view| view.share(is_warm) > 0.03);

    desktop.xdotool("key space");
    desktop.saved_when("it has played", |_, world| world.generation() >= 4);
    let (_, moved) = eventually("it is in its first shape again, further on", || {
        desktop.xdotool("key period");
        let (pattern, world) = desktop.saved();
        (world.generation() % 4 == 0 && world.generation() % 48 != 0).then_some((pattern, world))
    });
    let shift = (moved.generation() / 4) as u32;
    for cell in Census::of(drawn.cells()).bounds().unwrap().cells() {
        assert_eq!(moved.cells().get(((cell + shift) % 12).with_z(0)), drawn.cells().get(cell));
    }
    desktop.view_when("it shows elsewhere", |view| view.difference(&seen) > 1.0);

    desktop.xdotool("key ctrl+z");
    desktop.saved_when("the last stroke is undone", |_, world| world.cells().population() == 2);
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn the_desktops_shortcuts_reach_no_command() {
    let desktop = Desktop::open("--rule Life --size 12x12 --random 0.5");
    desktop.view_when("the board shows", |view| view.share(|[_, _, blue]| blue > 40) > 0.1);
    desktop.xdotool("key period");
    desktop.wait_for_sleep();
    let (_, paused) = desktop.saved_when("it has stepped", |_, world| world.generation() > 0);
    desktop.xdotool("key alt+r super+r alt+n super+space ctrl+alt+q period");
    desktop.wait_for_sleep();
    let (_, stepped) = desktop.saved_when("it has stepped again", |_, world| *world != paused);
    assert_eq!(stepped.generation(), paused.generation() + 1);
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_person_draws_with_the_keyboard_alone() {
    let desktop = Desktop::open("--rule Life --size 13x13 --random 0");
    desktop.view_when("the board shows", |view| view.share(|[_, _, blue]| blue > 40) > 0.9);
    desktop.xdotool("key space");
    // Enter is passed over for a second after the window takes the keyboard.
    let dot = eventually("Enter draws", || {
        desktop.xdotool("key Return");
        desktop.wait_for_sleep();
        Some(desktop.saved().1).filter(|world| world.cells().population() > 0)
    });
    assert_eq!(dot.cells().population(), 1);
    assert_eq!(Census::of(dot.cells()).bounds().unwrap().corner.to_array(), [6, 6, 0]);

    desktop.xdotool("key ctrl+z");
    desktop.saved_when("it is undone", |_, world| world.cells().population() == 0);
    desktop.xdotool("keydown Return key Right Right Right");
    let (_, line) = desktop.saved_when("it is dragged", |_, world| world.cells().population() == 4);
    desktop.xdotool("keyup Return");
    let drawn = Census::of(line.cells()).bounds().unwrap();
    assert_eq!((drawn.corner.to_array(), drawn.extent.to_array()), ([6, 6, 0], [4, 1, 1]));
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_slow_click_wakes_a_sleeping_window() {
    let desktop = Desktop::open("--rule Life --size 12x12 --random 0.5");
    desktop.view_when("the board shows", |view| view.share(|[_, _, blue]| blue > 40) > 0.1);
    desktop.xdotool("key period");
    desktop.saved_when("it has stepped", |_, world| world.generation() > 0);
    let [x, y] = desktop.first_control(Panel::Transport);
    desktop.xdotool(&format!("mousemove {x} {y}"));
    desktop.wait_for_sleep();
    // These pauses are the input: a person rests on Restart for longer than a click may last, and
    // then takes a moment to click.
    desktop.xdotool("sleep 1 mousedown 1 sleep 0.1 mouseup 1");
    desktop.saved_when("it has restarted", |_, world| world.generation() == 0);
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_hidden_window_draws_nothing_while_its_world_runs_on() {
    let desktop = Desktop::open("--rule B1357/S02468 --size 251x251 --random 0.5");
    desktop.view_when("the world shows", |view| view.share(is_warm) > 0.1);
    // X11 tells of a window that is off the screen as it does of one that is covered.
    desktop.move_to(20_000, 0);
    desktop.wait_until_idle("nothing is drawn", "llvmpipe");
    let (_, hidden) = desktop.saved();
    desktop.saved_when("it has run on", |_, world| world.generation() > hidden.generation());
    desktop.xdotool("key space");
    desktop.wait_for_sleep();

    desktop.move_to(0, 0);
    desktop.view_when("the world shows again", |view| view.share(is_warm) > 0.1);
}

#[test]
#[ignore = "needs Xvfb, a graphics driver, xdotool and ImageMagick; run under scripts/headless"]
fn a_world_on_the_graphics_device_shows_and_saves_while_its_window_is_resized() {
    let desktop = Desktop::open("--rule B2/S --size 60x60 --random 0.3 --device gpu");
    desktop.xdotool("key --repeat 20 plus");
    desktop.saved_when("it has stepped", |_, world| world.generation() > 0);
    (1..=20).for_each(|step| desktop.resize(1260 + step, 720));
    let (pattern, world) =
        desktop.saved_when("it has gone on", |_, world| world.generation() > 300);
    let start = pattern.recipe().universe(MemoryLimit::DEFAULT).unwrap().finite().unwrap().clone();
    assert_eq!(world, stepped(start, "B2/S", world.generation()));
    let before = desktop.view();
    desktop.view_when("the cells change", |view| view.difference(&before) > 5.0);
    let settings = fs::read_to_string(desktop.home.path().join(".config/cellarium/settings.ron"));
    assert!(!settings.unwrap_or_default().contains("Gpu"), "--device is for one run");
}
