void main() {
    float fromMiddle = length(gl_PointCoord - 0.5) * 2.0;
    gl_FragColor = vec4(0.9, 0.95, 1.0, 0.8 - 0.8 * smoothstep(0.2, 1.0, fromMiddle));
}
