// In place of sums.wgsl, for a kernel that adds nothing up.

fn finish(lane: u32) {}
