void main() {
    gl_FragColor = vec4(0.4, 0.7, 0.3, 1.0);
}
