//! The command line: arguments lead to the window or a subcommand.

mod bench;
mod device;
mod discover;
mod linear_light;
mod output;
mod presets;
mod print;
mod progress;
mod render;
mod run;
mod runner;
mod world;

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use cellarium_gpu::{DeviceLimits, find_adapter};
use cellarium_session::{Problem, words};
use clap::{Arg, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::world::WorldArgs;
use crate::{files::FileRequest, lab::Exercise, platform, simulation::Simulation, window};

const EXAMPLES: &str = "\
Examples:
  cellarium                                Open the window
  cellarium coral --size 256x256x256       Open a preset in a larger world
  cellarium mine.ron                       Open a file, and reload it when it changes
  cellarium gun.rle                        Open RLE, .cells, Macrocell and the like
  cellarium ~/golly/Patterns               Browse a folder in the library
  cellarium 'https://…#coral'              Open a link
  cellarium --rule 4/4/5/M --seed 7        Open a rule on a random start
  cellarium run pyroclastic -n 100         Step without a window
  cellarium render crystal -o crystal.png  Take a picture without a window
  cellarium render crystal -o crystal.gif  Or a film";

/// Fly around live 3D cellular automata, and edit their rules while they run.
#[derive(Parser)]
#[command(name = "cellarium", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunArgs),
    Render(render::Render),
    Presets(presets::Presets),
    Discover(discover::Discover),
    Bench(bench::Bench),
    /// Print the script that has a shell complete these commands
    Completions {
        shell: Shell,
    },
}

/// Runs Cellarium with this process's arguments. The code is 0, 1 for bad input or 2 for bad usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Render(render)) => render.execute(),
        Some(Command::Presets(presets)) => presets.execute(),
        Some(Command::Bench(bench)) => bench.execute(),
        Some(Command::Discover(discover)) => discover.execute(),
        Some(Command::Completions { shell }) => print_completions(shell),
        None => open_window(cli.world),
    };
    let Err(problem) = outcome else { return ExitCode::SUCCESS };
    tell(&problem.report(io::stderr().is_terminal()));
    ExitCode::FAILURE
}

fn print_completions(shell: Shell) -> Result<(), Problem> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    let with_boundaries = |command: clap::Command| {
        let names = || words::BOUNDARIES.map(|(boundary, ..)| &*boundary.to_string().leak());
        let offer =
            |arg: Arg| if arg.get_id() == "boundary" { arg.value_parser(names()) } else { arg };
        command.mut_args(offer)
    };
    let mut command = with_boundaries(Cli::command()).mut_subcommands(with_boundaries);
    clap_complete::generate(shell, &mut command, "cellarium", &mut script);
    is_still_read(io::stdout().write_all(&script)).map(drop)
}

fn open_window(mut world: WorldArgs) -> Result<(), Problem> {
    let cli = Cli::command();
    let mut commands = cli.get_subcommands().map(clap::Command::get_name);
    if let Some(name) = world.missing_source()
        && let Some(command) = commands.find(|known| strsim::damerau_levenshtein(known, name) <= 1)
    {
        let hint =
            format!("did you mean `cellarium {command}`? A command comes before its options");
        return Err(Problem::new(hint));
    }
    let (mut first, device) = (world.take_request()?, world.device.map(Into::into));
    let mut simulation = world.start_threads().and_then(|()| first_simulation(&world));
    if let Some(text) = simulation.as_ref().err().and_then(Problem::exercise) {
        first = Some(FileRequest::OpenExercise(Exercise::read(text)?.into()));
        simulation = first_simulation(&world.without_source());
    }
    let simulation = simulation.inspect_err(|problem| {
        // Started from Explorer, the app has a console of its own, which closes with it.
        if cfg!(windows) && io::stderr().is_terminal() {
            platform::dialog::announce(problem);
        }
    });
    window::desktop::run(simulation?, first, device)
}

fn first_simulation(world: &WorldArgs) -> Result<Simulation, Problem> {
    let (source, overrides) = (world.source()?, world.overrides()?);
    // Asked first, because Bevy would panic without a driver.
    let device = DeviceLimits::of(&platform::run(find_adapter())?.limits());
    Simulation::open(source, overrides, world.limits(Some(device)))
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn tell_notices(notices: &[cellarium_formats::Notice]) {
    notices.iter().for_each(|notice| tell(&format!("notice: {notice}")));
}

fn print_line(line: impl Display) -> Result<(), Problem> {
    is_still_read(writeln!(io::stdout(), "{line}")).map(drop)
}

/// Whether standard output is still being read after `written`. A closed pipe is no failure.
fn is_still_read(written: io::Result<()>) -> Result<bool, Problem> {
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Problem::new(error).about("standard output")),
    }
}

#[cfg(test)]
#[test]
fn the_arguments_are_well_formed() {
    Cli::command().debug_assert();
}
