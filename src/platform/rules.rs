//! The folders that rule files are looked for in, and the tables that the person has opened.

use std::{
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

use cellarium_engine::{TableRule, lock};
use cellarium_session::RuleFolders;

use super::{IS_PAGE, golly_rule_folders, home};

static CHOSEN: OnceLock<Vec<PathBuf>> = OnceLock::new();
static GIVEN: Mutex<Vec<TableRule>> = Mutex::new(Vec::new());

/// Has `folders` looked in before the usual ones. A process can do this once.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn look_first_in(folders: &[PathBuf]) {
    CHOSEN.get_or_init(|| folders.to_vec());
}

pub(super) fn folders() -> RuleFolders {
    let usual = home().filter(|_| !IS_PAGE).map(|home| home.data.join("rules"));
    let own = CHOSEN.get().into_iter().flatten().cloned().chain(usual).collect();
    RuleFolders { own, installed: golly_rule_folders() }
}

pub(super) fn give(table: TableRule) {
    let mut given = lock(&GIVEN);
    given.retain(|earlier| earlier.name() != table.name());
    given.push(table);
}

pub(super) fn given() -> Vec<TableRule> {
    lock(&GIVEN).clone()
}
