// The tune. Press "Play the sound", and then drag any number here.
// In Grayscale, click a value such as `fade` to see it as a wave.

const float DRUM = 0.8;      // 0..1
const float BASS = 0.6;      // 0..1
const float PLUCK = 0.7;     // 0..1
const float SHIMMER = 1.6;   // 0..6
const float ECHO = 0.4;      // 0..0.7

const float TAU = 6.2831853;
const float ROOTS[4] = float[](0.0, -4.0, 3.0, -2.0);
const float MELODY[16] = float[](12.0, 19.0, 15.0, 24.0, 22.0, 19.0, 27.0, 15.0,
                                 17.0, 24.0, 19.0, 31.0, 29.0, 22.0, 24.0, 19.0);

float pitch(float semitones) {
    return 220.0 * exp2(semitones / 12.0);
}

// It starts and ends at 0, so that a note makes no click.
float envelope(float age, float span, float decay) {
    return smoothstep(0.0, 0.004, age) * smoothstep(0.0, 0.02, span - age) * exp(-decay * age);
}

float drum(float time) {
    float age = mod(time, 0.5);
    float phase = 48.0 * age - 3.5 * exp(-35.0 * age);
    return sin(TAU * phase) * envelope(age, 0.5, 9.0);
}

float bass(float time) {
    float age = mod(time + 0.25, 0.5);
    float phase = TAU * pitch(ROOTS[int(time / 2.0) % 4] - 12.0) * age;
    return sin(phase + sin(phase)) * envelope(age, 0.25, 4.0);
}

float pluck(float time) {
    float age = mod(time, 0.25);
    float phase = TAU * pitch(MELODY[int(time / 0.25) % 16]) * age;
    float fade = envelope(age, 0.25, 11.0);
    return sin(phase + SHIMMER * fade * sin(2.0 * phase)) * fade;
}

float hat(int samp, float time) {
    uint bits = uint(samp) * 747796405u;
    bits = (bits ^ (bits >> 16)) * 2246822519u;
    float noise = float(bits >> 8) / 8388608.0 - 1.0;
    return noise * envelope(mod(time + 0.25, 0.5), 0.5, 45.0);
}

vec2 mainSound(int samp, float time) {
    // Counted in samples, the eight seconds stay exact however long they are played.
    float now = float(samp % (8 * 44100)) / 44100.0;
    vec2 sound = vec2(0.45 * DRUM * drum(now) + 0.3 * BASS * bass(now) + 0.05 * hat(samp, now));
    float level = 0.25 * PLUCK;
    for (int echo = 0; echo < 4; echo++) {
        vec2 side = echo == 0 ? vec2(1.0) : echo % 2 == 1 ? vec2(1.0, 0.3) : vec2(0.3, 1.0);
        sound += level * side * pluck(mod(now - 0.375 * float(echo), 8.0));
        level *= ECHO;
    }
    return sound;
}
