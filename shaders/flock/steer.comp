#version 430
// One invocation for each bird.

layout(local_size_x = 64) in;

struct Bird {
    vec3 place;
    float beat; // of the wings, in radians
    vec3 velocity;
};

layout(std430) writeonly buffer Flock { Bird birds[]; };
layout(std430) readonly buffer LastFlock { Bird last[]; };

uniform int frame;
uniform float time;
uniform float deltaTime;
uniform float alignment; // 0..8
uniform float cohesion; // 0..4
uniform float separation; // 0..8

// A bird looks at only so many others in a frame, and at others in the next.
const uint GLANCES = 64u;

vec3 random(uint seed) {
    uvec3 bits = (seed + 1u) * uvec3(2654435761u, 2246822519u, 3266489917u);
    bits = (bits ^ bits >> 15) * 668265263u;
    return vec3((bits ^ bits >> 13) >> 8) / 8388608.0 - 1.0;
}

// The flock is drawn along a figure of eight, each bird by a point of its own.
vec3 lure(uint index, float when) {
    float angle = 0.42 * when + 2.2 * random(index).x;
    return vec3(3.2 * sin(angle), 0.9 * sin(2.0 * angle + 0.2 * when) + 0.8, 1.6 * cos(angle));
}

Bird hatch(uint index) {
    vec3 luck = random(index), start = lure(index, time);
    vec3 aside = normalize(random(index + 9999u)) * luck.y * 0.8;
    return Bird(start + aside, luck.z * 3.14, normalize(lure(index, time + 0.1) - start));
}

void main() {
    uint index = gl_GlobalInvocationID.x, count = uint(last.length());
    if (index >= count) return;
    Bird bird = last[index];
    // The buffer starts at zero.
    if (bird.velocity == vec3(0.0)) {
        birds[index] = hatch(index);
        return;
    }

    vec3 heading = vec3(0.0), centre = vec3(0.0), push = vec3(0.0);
    float company = 0.001;
    for (uint glance = 0u; glance < GLANCES; glance++) {
        Bird other = last[(index + uint(frame) * GLANCES + glance) % count];
        vec3 offset = other.place - bird.place;
        float nearness = exp(-2.0 * dot(offset, offset));
        heading += (other.velocity - bird.velocity) * nearness;
        centre += offset * nearness;
        push -= offset * nearness * nearness;
        company += nearness;
    }

    vec3 homeward = (lure(index, time + 0.6) - bird.place) * 1.3;
    vec3 steering = (heading * alignment + centre * cohesion) / company + push * separation + homeward;
    float seconds = clamp(deltaTime, 0.0, 0.1);
    bird.velocity += steering * seconds;
    float speed = length(bird.velocity);
    bird.velocity *= mix(speed, 1.6, 5.0 * seconds) / speed;
    bird.place += bird.velocity * seconds;
    bird.beat = mod(bird.beat + (14.0 + 6.0 * bird.velocity.y) * seconds, 6.2832);
    birds[index] = bird;
}
