pub(crate) mod camera;
pub(crate) mod voxels;
