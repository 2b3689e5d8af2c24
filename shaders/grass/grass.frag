// The colour of the blades. This runs once for each pixel.

#include "light.glsl"

uniform sampler2D txDef; // The blades' colour
uniform sampler2D txOpa; // White where there is a blade

varying vec2 vertexUv;
varying vec3 place;
varying vec4 chance;

void main() {
    vec3 colour = texture2D(txDef, vertexUv).rgb;
    float opacity = texture2D(txOpa, vertexUv).r;

    // From cool and lush to warm and dry, tuft by tuft.
    colour *= mix(vec3(0.62, 0.78, 0.9), vec3(1.12, 0.98, 0.75), chance.y);

    // The low sun reaches only the tips, and shines through them.
    vec3 ray = place - cameraPosition;
    float far = length(ray);
    float glare = towardsSun(ray / far);
    float lit = smoothstep(0.6, 3.6, place.y) * (0.4 + 0.6 * chance.z);
    colour *= vec3(0.6, 0.68, 0.76) + sunColour * lit * (0.4 + 0.8 * glare);

    gl_FragColor = vec4(hazy(colour, far, glare), opacity);
}
