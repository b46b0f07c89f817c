//! The shelf of unsaved work: whatever a person made, and no file of theirs holds, until they delete it.

mod folder;
#[cfg(target_family = "wasm")]
mod keys;
mod store;
#[cfg(test)]
mod tests;

use std::{
    mem,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_session::{
    Problem, Report, Unsaved, Viewing, Work,
    job::{Job, lock},
};

use self::store::{Contents, Order, Store, Update, Urgency};
use crate::{platform, schedule::Inbox, simulation::Simulation, view::camera::Rig};

/// How often a job that is waiting for a write to fall due looks up.
const POLL: Duration = Duration::from_millis(50);

/// By default it keeps nothing and asks nothing, as suits an app that no person is working in.
#[derive(Resource, Default)]
pub(crate) struct Shelf {
    store: Option<Arc<Mutex<Store>>>,
    /// What the store has yet to hear.
    orders: Vec<Order>,
    job: Option<Job<Update, ()>>,
    /// When the store next has something to do by itself.
    due: Option<Duration>,
    contents: Contents,
    problems: Vec<Problem>,
    in_hand: Option<(Arc<Work>, Viewing)>,
}

impl Shelf {
    /// The shelf in the `data` folder. With none, work lasts only as long as the app.
    pub(crate) fn open(data: Option<PathBuf>) -> Self {
        let mut shelf = Self::default();
        (shelf.store, shelf.due) =
            (Some(Mutex::new(Store::new(data)).into()), Some(Duration::ZERO));
        shelf
    }

    /// The latest comes first.
    pub(crate) fn entries(&self) -> &[Arc<Unsaved>] {
        &self.contents.entries
    }

    /// Why some work is only in memory, if any is.
    pub(crate) fn failure(&self) -> Option<&Problem> {
        self.contents.failures.first().map(|(_, problem)| problem)
    }

    /// Takes `work` off the shelf, since a file of the person's own now holds it.
    pub(super) fn release(&mut self, work: Arc<Work>) {
        self.order(Order::Release(work));
    }

    pub(super) fn delete(&mut self, entries: &[Arc<Unsaved>]) {
        entries.iter().for_each(|entry| self.order(Order::Delete(entry.path.clone())));
    }

    /// Writes whatever is waiting, and tries again what had failed, before it returns.
    pub(crate) fn flush(&mut self) {
        self.put_down();
        if let Some(job) = self.job.take() {
            job.cancel();
            self.take_in(platform::wait_for(job));
        }
        if let Some(store) = self.store.clone() {
            let update = lock(&store).update(mem::take(&mut self.orders), Urgency::Now);
            self.take_in(Ok(update));
        }
    }

    /// The same for a panic, which may have come in the middle of a write, and can't reach the shelf.
    pub(crate) fn emergency_flush(&self) -> impl Fn() + Send + Sync + use<> {
        let store = self.store.clone();
        move || {
            if let Some(Ok(mut store)) = store.as_ref().map(|store| store.try_lock()) {
                store.update(Vec::new(), Urgency::Now);
            }
        }
    }

    fn put_down(&mut self) {
        if let Some((work, viewing)) = self.in_hand.take() {
            self.order(Order::Leave(work, viewing));
        }
    }

    fn order(&mut self, order: Order) {
        // Each holds a whole world, and a brush makes one in every frame.
        self.orders.pop_if(|last| order.supersedes(last));
        self.orders.extend(self.store.is_some().then_some(order));
    }

    fn take_in(&mut self, outcome: Result<Update, Problem>) {
        let Update { contents, problems, due } = outcome.unwrap_or_else(|problem| Update {
            contents: None,
            problems: vec![problem],
            due: None,
        });
        contents.into_iter().for_each(|contents| self.contents = contents);
        self.problems.extend(problems);
        self.due = due;
    }

    /// Has a job carry out the orders, or else wait until a write is due.
    fn start_job(&mut self) {
        if let Some(job) = &self.job {
            // Cancelling only ends its wait, so that new orders need not wait with it.
            if !self.orders.is_empty() {
                job.cancel();
            }
            return;
        }
        let Some(store) = self.store.clone() else { return };
        let orders = mem::take(&mut self.orders);
        let due = if orders.is_empty() { self.due } else { Some(Duration::ZERO) };
        self.job = due.map(|due| {
            platform::start(async move |worker| {
                while platform::now() < due && !worker.is_cancelled() {
                    platform::sleep(POLL).await;
                }
                for order in &orders {
                    order.fetch().await;
                }
                Ok(lock(&store).update(orders, Urgency::WhenDue))
            })
        });
    }
}

/// macOS ends an app from the Dock, or at log-out, with no last frame. Its resources are still dropped.
impl Drop for Shelf {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Hands the shelf what has changed, and takes in what it now holds.
pub(super) fn keep(
    mut shelf: ResMut<Shelf>,
    (mut simulation, rig): (ResMut<Simulation>, Res<Rig>),
    (mut reports, mut redraw): (ResMut<Inbox<Report>>, MessageWriter<RequestRedraw>),
) {
    let scene = simulation.scene();
    let in_hand =
        scene.unsaved_work().map(|work| (work.clone(), work.viewing(scene, rig.viewpoint())));
    let id = |held: &Option<(Arc<Work>, Viewing)>| held.as_ref().map(|(work, _)| work.id);
    if id(&in_hand) != id(&shelf.in_hand) {
        shelf.put_down();
    }
    for work in simulation.take_changed_works() {
        let viewing = in_hand.as_ref().filter(|(own, _)| own.id == work.id).map(|held| held.1);
        shelf.order(Order::Keep(work, viewing));
    }
    shelf.in_hand = in_hand;
    if let Some(outcome) = Job::finish(&mut shelf.job) {
        shelf.take_in(outcome);
        redraw.write(RequestRedraw);
    }
    shelf.start_job();
    reports.send_all(mem::take(&mut shelf.problems));
    simulation.set_unkept(shelf.contents.failures.iter().map(|&(id, _)| id).collect());
}
