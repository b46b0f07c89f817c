// What surfaces are made of, and how they scatter light: a diffuse or clear body under a GGX gloss.

struct Material {
    // The albedo of its body.
    colour: vec3f,
    glow: vec3f,
    // What its gloss reflects head on, and how much gloss there is.
    specular: vec3f,
    gloss: f32,
    roughness: f32,
    // The share of its body that light goes through, and the index of refraction.
    clarity: f32,
    index: f32,
    // What it is shaded by, which a bevel or a ripple bends.
    normal: vec3f,
}

// The kinds of finish, as in src/draw/look.rs.
const METAL = 1.0;
const CLEAR_GLASS = 2.0;
const GLOWING = 3.0;

fn matte(colour: vec3f, normal: vec3f) -> Material {
    return Material(colour, vec3(0.0), vec3(0.04), 0.0, 1.0, 0.0, 1.0, normal);
}

fn glass(colour: vec3f, normal: vec3f, roughness: f32, clarity: f32) -> Material {
    return Material(colour, vec3(0.0), vec3(0.04), 1.0, roughness, clarity, 1.33, normal);
}

fn finish_at(along: f32) -> vec4f {
    let starts = vec3(uniforms.finishes[1].x, uniforms.finishes[2].x, uniforms.finishes[3].x);
    return uniforms.finishes[u32(dot(step(starts, vec3(saturate(along))), vec3(1.0)))];
}

fn is_glass_at(along: f32) -> bool {
    return has(GLASS) & (finish_at(along).y == CLEAR_GLASS);
}

// The look's material so far `along` the palette, in some `hue` that is dimmed by `shade`.
fn material_along(along: f32, hue: vec3f, shade: f32, normal: vec3f) -> Material {
    let finish = finish_at(along);
    let colour = hue * shade;
    var material = matte(colour, normal);
    material.roughness = finish.z;
    material.gloss = saturate(2.0 - 2.0 * finish.z);
    if !has(SHADING) {
        material.colour = hue;
    } else if finish.y == METAL {
        material.colour = vec3(0.0);
        material.specular = colour;
        material.gloss = 1.0;
    } else if finish.y == CLEAR_GLASS {
        // Rough glass is frosted, too.
        material = glass(colour, normal, finish.z, 1.0 - 0.8 * finish.z * finish.z);
    } else if finish.y == GLOWING {
        material.glow = colour * shade * finish.w;
        material.colour *= 0.3;
    }
    return material;
}

// Schlick's approximation.
fn reflectance(material: Material, facing: f32) -> vec3f {
    let grazing = 1.0 - saturate(facing);
    let squared = grazing * grazing;
    let edge_on = max(material.specular, vec3(1.0 - 0.7 * material.roughness));
    return material.gloss * mix(material.specular, edge_on, squared * squared * grazing);
}

// Smith's share of the microfacets that are seen from a direction.
fn unmasked(facing: f32, alpha: f32) -> f32 {
    let cosine = max(facing, 1e-4);
    return 2.0 * cosine / (cosine + sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine));
}

// The light that goes to the eye from a lamp that would give a white face a radiance of 1. The
// lamp's `radius` spreads its glint.
fn lit_by(material: Material, to_eye: vec3f, to_light: vec3f, radius: f32) -> vec3f {
    let lit = saturate(dot(material.normal, to_light));
    let seen = max(dot(material.normal, to_eye), 0.02);
    let halfway = normalize(to_eye + to_light + 1e-5);
    let alpha = min(1.0, material.roughness * material.roughness + 0.5 * radius + 0.01);
    let aligned = dot(material.normal, halfway);
    let peak = alpha / (1.0 + aligned * aligned * (alpha * alpha - 1.0));
    let glint = peak * peak * unmasked(lit, alpha) * unmasked(seen, alpha) / (4.0 * seen);
    let body = material.colour * (1.0 - material.clarity) * (1.0 - largest(reflectance(material, seen)));
    return body * lit + min(reflectance(material, dot(halfway, to_eye)) * glint, vec3(6.0)) * f32(lit > 0.0);
}

// A microfacet's normal, as likely as it is seen from `to_eye`, by Dupuy and Benyoub's spherical caps.
fn microfacet(material: Material, to_eye: vec3f, chance: vec2f) -> vec3f {
    let alpha = max(material.roughness * material.roughness, 1e-4);
    let upward = max(dot(to_eye, material.normal), 1e-4) * material.normal;
    let stretched = normalize(upward + alpha * (to_eye - upward));
    let halfway = stretched + around(material.normal, mix(1.0, -dot(stretched, material.normal), chance.y), chance.x);
    let height = max(dot(halfway, material.normal), 1e-5) * material.normal;
    return normalize(height + alpha * (halfway - height));
}

struct Bounce {
    direction: vec3f,
    // What the light from there is multiplied by.
    weight: vec3f,
    is_diffuse: bool,
    is_refracted: bool,
}

// Where a path that came along `direction` goes on, given three numbers from 0 to 1.
fn bounce_off(material: Material, direction: vec3f, is_exit: bool, chance: vec3f) -> Bounce {
    let facet = microfacet(material, -direction, chance.xy);
    let refracted = refract(direction, facet, select(1.0 / material.index, material.index, is_exit));
    // From inside, what counts is the angle on the outside, and past the critical one all is reflected.
    let facing = select(-dot(direction, material.normal), -dot(refracted, facet), is_exit);
    let is_trapped = is_exit & all(refracted == vec3(0.0));
    let reflected = select(reflectance(material, facing), vec3(1.0), is_trapped);
    let body = 1.0 - largest(reflected);
    let clarity = select(material.clarity, 1.0, is_exit);
    let diffuse = material.colour * body * (1.0 - clarity);
    let odds = vec3(largest(reflected), body * clarity, largest(diffuse));
    let total = odds.x + odds.y + odds.z;
    if chance.z * total < odds.x {
        let onward = reflect(direction, facet);
        let masking = unmasked(abs(dot(onward, material.normal)), material.roughness * material.roughness);
        return Bounce(onward, reflected * (masking * total / odds.x), false, false);
    }
    if chance.z * total < odds.x + odds.y {
        return Bounce(refracted, vec3(total), false, true);
    }
    let onward = around(material.normal, sqrt(1.0 - chance.y), chance.x);
    return Bounce(onward, diffuse * (total / max(odds.z, 1e-9)), true, false);
}

// `hit`, after `length` more of a clear body. It takes on the body's `colour`, and scatters some
// light into the ray, both the sooner the greater its `density`.
fn tinted(hit: Hit, colour: vec3f, density: f32, length: f32) -> Hit {
    var later = hit;
    let unscattered = exp(-0.12 * density * length * (1.0 - smallest(colour)));
    let light = skylight(UP) + 0.4 * scene.look.sunlight * saturate(-scene.look.to_sun.y);
    later.glow += hit.passed * colour * select(vec3(1.0), 0.5 * light, has(SHADING)) * (1.0 - unscattered);
    later.passed *= pow(max(colour, vec3(1e-3)), vec3(density * length)) * unscattered;
    return later;
}
