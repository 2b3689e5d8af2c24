shader_type canvas_item;

uniform vec3 tint : source_color = vec3(1.0, 0.6, 0.2);
uniform float rings : hint_range(1.0, 40.0) = 20.0;

void fragment() {
    float wave = 0.5 + 0.5 * sin(rings * distance(UV, vec2(0.5)) - 2.0 * TIME);
    COLOR = vec4(tint * wave, 1.0);
}
