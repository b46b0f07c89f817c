// The sky that lights a 3D view, and the backdrop that the camera sees.

fn sky_towards(sky: Sky, direction: vec3f) -> vec3f {
    let lowness = 1.0 - abs(direction.y);
    return mix(select(sky[SKY_TOP], sky[SKY_BOTTOM], direction.y > 0.0), sky[SKY_HORIZON], lowness * lowness);
}

fn backdrop(direction: vec3f) -> vec3f {
    let ahead = saturate(dot(direction, scene.forward));
    let vignette = select(1.0, 0.4 + 0.6 * ahead * ahead * ahead * ahead, has(VIGNETTE));
    return sky_towards(scene.look.backdrop, direction) * vignette;
}

// About the mean light that a face gets from the sky and the floor, with nothing in the way.
fn skylight(normal: vec3f) -> vec3f {
    let look = scene.look;
    let lowness = mix(0.42, 0.17, abs(normal.y));
    let above = mix(look.sky[SKY_TOP], look.sky[SKY_HORIZON], lowness);
    let floor = look.floor_colour * (above + 0.7 * look.sunlight * saturate(-look.to_sun.y));
    let below = mix(mix(look.sky[SKY_BOTTOM], look.sky[SKY_HORIZON], lowness), floor, 0.55 * f32(has(FLOOR)));
    return mix(above, below, 0.5 + 0.5 * normal.y);
}
