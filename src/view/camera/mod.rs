mod pose;
pub(crate) use pose::*;
