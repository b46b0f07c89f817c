// Runs a fragment shader over a box of a film's texels. src/draw/painter.rs writes `paint`.

struct Box {
    first: vec2u,
    end: vec2u,
    @align(16) stage: u32,
}

@group(2) @binding(0) var<uniform> painted: Box;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn paint_box(@builtin(global_invocation_id) thread: vec3u) {
    let texel = painted.first + thread.xy;
    if all(texel < painted.end) {
        paint(texel, Fragment(vec4(vec2f(texel) + 0.5, 0.0, 1.0), painted.stage));
    }
}
