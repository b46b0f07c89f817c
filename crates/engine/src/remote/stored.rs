//! Cells that are shared, and may still be on the device that made them.

use std::{
    fmt,
    ops::Deref,
    sync::{
        Arc, Mutex, OnceLock, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{Lineage, Remote, Tally};
use crate::{Size, Universe, lock};

/// Cells that can be filled from a device.
pub trait Payload {
    fn size(&self) -> Size;

    fn bytes_mut(&mut self) -> &mut [u8];

    fn after_filling(&mut self) {}
}

/// Like a `LazyLock`, it fetches absent cells when it is first dereferenced. A clone shares them.
pub(crate) enum Stored<T> {
    Here(Arc<T>),
    Away(Arc<Away<T>>),
}

pub(crate) struct Away<T> {
    absent: Absent,
    size: Size,
    /// Makes room for them.
    blank: Box<dyn Fn() -> T + Send + Sync>,
    /// Takes the cells from the world that the lineage leads to.
    pick: fn(&Universe) -> Option<Arc<T>>,
    fetched: OnceLock<Arc<T>>,
    /// Held while they are fetched, so that two jobs don't both do that.
    fetching: async_lock::Mutex<()>,
}

/// What is known of cells that were made on a device, of whatever type.
pub(crate) struct Absent {
    /// Dropped once they are fetched, so that keyframes and undo hold no memory on the device.
    sources: Mutex<Option<(Arc<dyn Remote>, Lineage)>>,
    remote: Weak<dyn Remote>,
    pub(super) tally: Option<Tally>,
    is_asked_for: AtomicBool,
}

impl Absent {
    pub(crate) fn new(remote: Arc<dyn Remote>, lineage: Lineage, tally: Option<Tally>) -> Self {
        Self {
            remote: Arc::downgrade(&remote),
            sources: Some((remote, lineage)).into(),
            tally,
            is_asked_for: false.into(),
        }
    }

    pub(super) fn is_fetched(&self) -> bool {
        lock(&self.sources).is_none()
    }

    pub(super) fn lineage(&self) -> Option<Lineage> {
        lock(&self.sources).as_ref().map(|(_, lineage)| lineage.clone())
    }

    pub(crate) fn remote(&self) -> Option<Arc<dyn Remote>> {
        self.remote.upgrade()
    }

    pub(super) fn ask(&self) {
        self.is_asked_for.store(true, Ordering::Relaxed);
    }

    pub(super) fn take_request(&self) -> bool {
        self.is_asked_for.swap(false, Ordering::Relaxed)
    }
}

impl<T: Payload> Away<T> {
    async fn bring(&self, holds_thread: bool) {
        let Some((remote, lineage)) = lock(&self.absent.sources).clone() else { return };
        let mut cells = (self.blank)();
        let read = match holds_thread {
            true => remote.read_now(cells.bytes_mut()),
            false => remote.read(cells.bytes_mut()).await,
        };
        let cells = if read.is_ok() {
            cells.after_filling();
            Arc::new(cells)
        } else {
            drop(cells);
            (self.pick)(&lineage.replay().await).expect("a world keeps its family as it steps")
        };
        self.fetched.get_or_init(|| cells);
        lock(&self.absent.sources).take();
    }
}

impl<T: Payload> Stored<T> {
    pub(crate) fn away(
        absent: Absent,
        size: Size,
        blank: impl Fn() -> T + Send + Sync + 'static,
        pick: fn(&Universe) -> Option<Arc<T>>,
    ) -> Self {
        let (fetched, fetching) = Default::default();
        Self::Away(Arc::new(Away { absent, size, blank: Box::new(blank), pick, fetched, fetching }))
    }

    pub(crate) fn absent(&self) -> Option<&Absent> {
        let Self::Away(away) = self else { return None };
        Some(&away.absent)
    }

    /// The size, which needs no fetching.
    pub(crate) fn size(&self) -> Size {
        match self {
            Self::Here(cells) => cells.size(),
            Self::Away(away) => away.size,
        }
    }

    pub(crate) async fn fetch(&self) {
        if let Self::Away(away) = self {
            let _turn = away.fetching.lock().await;
            away.bring(false).await;
        }
    }

    /// Whether `other` is a clone of it.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Here(a), Self::Here(b)) => Arc::ptr_eq(a, b),
            (Self::Away(a), Self::Away(b)) => Arc::ptr_eq(a, b),
            (Self::Here(_), Self::Away(_)) | (Self::Away(_), Self::Here(_)) => false,
        }
    }

    /// The same cells, fetched, and with nothing that a device has worked out of them.
    pub(crate) fn here(&self) -> Self {
        Self::Here(Arc::clone(self))
    }

    /// The cells, to be changed. They are copied if they are shared.
    pub(crate) fn make_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        *self = self.here();
        let Self::Here(cells) = self else { unreachable!("they have just been fetched") };
        Arc::make_mut(cells)
    }
}

impl<T: Payload> Deref for Stored<T> {
    type Target = Arc<T>;

    #[expect(clippy::disallowed_methods, reason = "the future only yields, so a page can run it")]
    fn deref(&self) -> &Arc<T> {
        match self {
            Self::Here(cells) => cells,
            Self::Away(away) => away.fetched.get().unwrap_or_else(|| {
                futures_lite::future::block_on(away.bring(true));
                away.fetched.get().expect("they have just been fetched")
            }),
        }
    }
}

impl<T> From<T> for Stored<T> {
    fn from(cells: T) -> Self {
        Self::Here(Arc::new(cells))
    }
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Here(cells) => Self::Here(cells.clone()),
            Self::Away(away) => Self::Away(away.clone()),
        }
    }
}

impl<T: Payload + Eq> PartialEq for Stored<T> {
    fn eq(&self, other: &Self) -> bool {
        let hash = |cells: &Self| Some(cells.absent()?.tally?.hash);
        let may_be_equal = hash(self).zip(hash(other)).is_none_or(|(own, other)| own == other);
        self.is_shared_with(other) || (may_be_equal && **self == **other)
    }
}

impl<T: Payload + Eq> Eq for Stored<T> {}

impl<T: fmt::Debug> fmt::Debug for Stored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Here(cells) => cells.fmt(f),
            Self::Away(away) => write!(f, "Away({}, {:?})", away.size, away.fetched.get()),
        }
    }
}
