varying vec4 tint;

void main() {
    // gl_PointCoord runs from 0 to 1 across the point's square.
    float fromMiddle = length(gl_PointCoord - 0.5) * 2.0;
    gl_FragColor = vec4(tint.rgb, tint.a * (1.0 - smoothstep(0.6, 1.2, fromMiddle)));
}
