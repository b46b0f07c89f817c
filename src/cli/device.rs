//! `--device`, and what it means for a command with no window.

use cellarium_engine::{DeviceClass, Universe};
use cellarium_session::{DeviceChoice, Placement, Problem};
use clap::ValueEnum;

use crate::platform::{self, HOST};

/// From so many cells, a card with memory of its own is taken for a continuous world or a formula.
const LARGE_FIELD: u128 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Device {
    /// The graphics card where that is faster
    #[default]
    Auto,
    /// The processor
    Cpu,
    /// Any graphics driver, a software one too
    Gpu,
}

impl From<Device> for DeviceChoice {
    fn from(device: Device) -> Self {
        match device {
            Device::Auto => Self::Auto,
            Device::Cpu => Self::Cpu,
            Device::Gpu => Self::Gpu,
        }
    }
}

impl Device {
    /// Where to step `world`, or why the device that was asked for won't do.
    pub(super) fn choice_for(self, world: &Universe) -> Result<DeviceChoice, Problem> {
        let check = || HOST.accelerator()?.check(world);
        match self {
            Self::Auto if !platform::may_have_graphics_card() => Ok(DeviceChoice::Cpu),
            // The devices round differently, and a command must give the same digits each time, so timing can't decide.
            Self::Auto if world.is_rounded() => {
                let is_faster = world.volume() >= LARGE_FIELD
                    && platform::graphics().is_ok_and(|it| it.class() == DeviceClass::Discrete)
                    && check().is_ok();
                Ok(if is_faster { DeviceChoice::Gpu } else { DeviceChoice::Cpu })
            }
            Self::Gpu if world.check_remote().is_ok() => {
                check().map_err(|cause| Problem::new(cause).about("--device gpu"))?;
                Ok(DeviceChoice::Gpu)
            }
            Self::Auto | Self::Cpu | Self::Gpu => Ok(self.into()),
        }
    }
}

/// A notice, if the world is not where it was meant to be.
pub(super) fn notice_of(placement: &Placement) -> Option<String> {
    match placement {
        Placement::Cpu | Placement::Gpu => None,
        Placement::Refused(cause) => Some(format!("notice: {cause}")),
        Placement::Failed(cause) => {
            Some(format!("notice: {cause}. The world went on on the processor"))
        }
    }
}
