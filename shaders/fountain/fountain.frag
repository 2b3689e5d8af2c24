varying vec4 tint;

void main() {
    float core = max(1.0 - length(gl_PointCoord - 0.5) * 1.6, 0.0);
    gl_FragColor = vec4(tint.rgb, tint.a * core);
}
