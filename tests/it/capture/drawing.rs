//! Each kind of state and data, against colours that follow from WebGL's rules.

use super::*;

#[test]
fn attributes_of_every_layout() {
    let folder = captured(
        r#"start();
        const shown = (type, colour) => link(
            `in vec2 corner; in ${type} value; flat out vec4 v; void main() { v = ${colour}; gl_Position = vec4(corner, 0, 1); }`,
            "flat in vec4 v; out vec4 result; void main() { result = vec4(v.rgb, 1); }");
        const thrice = (...values) => [...values, ...values, ...values];
        const plain = shown("vec4", "value");
        cell(0); attribute(1, new Uint8Array(thrice(9, 9, 9, 9, 51, 102, 255, 0)), 3, gl.UNSIGNED_BYTE, true, 8, 4); fill();
        cell(1); attribute(1, new Uint16Array(thrice(0x3800, 0x3400)), 2, gl.HALF_FLOAT); fill();
        cell(2); attribute(1, new Uint32Array(thrice(1023 | 341 << 20)), 4, gl.UNSIGNED_INT_2_10_10_10_REV, true); fill();
        cell(3); gl.disableVertexAttribArray(1); gl.vertexAttrib3f(1, 0.2, 0.4, 0.6); fill();
        // One buffer, changed between two draws and after them.
        cell(4); attribute(1, new Float32Array(3000).fill(0.25), 3); fill();
        cell(5); gl.bufferSubData(gl.ARRAY_BUFFER, 24, new Float32Array([1, 0.5])); fill();
        gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array(9));
        // The last of five instances, with a divisor of 2, reads the third element.
        cell(6); attribute(1, new Float32Array([0.1, 0.2, 0.8]), 1); gl.vertexAttribDivisor(1, 2);
        gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 5); gl.vertexAttribDivisor(1, 0);
        cell(7); shown("ivec2", "vec4(value, 0, 0) / -10.0"); attribute(1, new Int16Array(thrice(-3, -7)), 2);
        gl.vertexAttribIPointer(1, 2, gl.SHORT, 0, 0); fill();
        cell(8); shown("mat2", "vec4(value[1], value[0].y, 0)");
        attribute(1, new Float32Array(thrice(0, 0.2)), 2); attribute(2, new Float32Array(thrice(0.6, 1)), 2); fill();
        gl.disableVertexAttribArray(2);
        // A range of vertices, and then one of indices. The last vertex gives the colour.
        gl.useProgram(plain);
        attribute(0, new Float32Array([0, 0, -1, -1, 3, -1, -1, 3]), 2); attribute(1, new Float32Array([0, 0.2, 0.4, 0.6]), 1);
        cell(9); gl.drawArrays(gl.TRIANGLES, 1, 3);
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array([1, 2, 3, 0, 255, 2, 3, 1]), gl.STATIC_DRAW);
        cell(10); gl.drawElements(gl.TRIANGLE_STRIP, 5, gl.UNSIGNED_BYTE, 3);"#,
    );
    let wanted = [
        [0.2, 0.4, 1.0],
        [0.5, 0.25, 0.0],
        [1.0, 0.0, 0.333],
        [0.2, 0.4, 0.6],
        [0.25, 0.25, 0.25],
        [1.0, 0.5, 0.25],
        [0.8, 0.0, 0.0],
        [0.3, 0.7, 0.0],
        [0.6, 1.0, 0.2],
        [0.6, 0.0, 0.0],
        [0.2, 0.0, 0.0],
    ];
    assert_cells(&picture_at(&folder, 0.0), &wanted);
}

#[test]
fn blending_depth_stencil_and_masks() {
    let folder = captured(
        r#"start("webgl2", { stencil: true, alpha: false });
        gl.clearColor(0.4, 0.4, 0.4, 0); gl.clear(gl.COLOR_BUFFER_BIT);
        const under = (capability, draw) => { gl.enable(capability); draw(); gl.disable(capability); };
        const clear = (n, bits) => under(gl.SCISSOR_TEST, () => { gl.scissor(...box(n)); gl.clear(bits); });
        cell(0); under(gl.BLEND, () => { gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA); flat(1, 0, 0, 0.5); });
        cell(1); under(gl.BLEND, () => {
            gl.blendColor(0.1, 0.2, 0.3, 1); gl.blendFunc(gl.CONSTANT_COLOR, gl.ONE); gl.blendEquation(gl.FUNC_REVERSE_SUBTRACT);
            flat(1, 1, 1, 1);
        });
        cell(2); gl.colorMask(false, true, false, true); flat(1, 1, 1, 1); gl.colorMask(true, true, true, true);
        gl.clearColor(0, 0, 1, 1); clear(3, gl.COLOR_BUFFER_BIT);
        // Everything lies at a depth of 0.5.
        gl.clearDepth(0.25); clear(4, gl.DEPTH_BUFFER_BIT);
        cell(4); under(gl.DEPTH_TEST, () => { gl.depthFunc(gl.GREATER); flat(0, 1, 0, 1); gl.depthFunc(gl.LESS); flat(1, 0, 0, 1); });
        cell(5); under(gl.DEPTH_TEST, () => {
            flat(1, 0, 0, 1); gl.polygonOffset(0, -100); under(gl.POLYGON_OFFSET_FILL, () => flat(0, 1, 1, 1));
        });
        gl.clearStencil(2); clear(6, gl.STENCIL_BUFFER_BIT);
        cell(6); under(gl.STENCIL_TEST, () => {
            gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR); flat(1, 0, 0, 1);
            gl.stencilFunc(gl.EQUAL, 3, 255); flat(1, 1, 0, 1); flat(1, 0, 1, 1);
        });
        cell(7); under(gl.CULL_FACE, () => { flat(0, 0.6, 0, 1); gl.frontFace(gl.CW); flat(1, 0, 0, 1); });
        cell(8); under(gl.SCISSOR_TEST, () => { gl.scissor(0, 0, 4, 64); flat(1, 0, 0, 1); });"#,
    );
    let picture = picture_at(&folder, 0.0);
    let wanted = [
        [0.7, 0.2, 0.2],
        [0.3, 0.2, 0.1],
        [0.4, 1.0, 0.4],
        [0.0, 0.0, 1.0],
        [0.0, 1.0, 0.0],
        [0.0, 1.0, 1.0],
        [1.0, 1.0, 0.0],
        [0.0, 0.6, 0.0],
        [0.4, 0.4, 0.4],
    ];
    assert_cells(&picture, &wanted);
    assert_colour(&picture, 2, 40, &[1.0, 0.0, 0.0]);
}

#[test]
fn textures_of_every_kind() {
    let folder = captured(
        r#"start();
        const sample = (n, sampler, colour) => { cell(n); paint(`uniform highp ${sampler} t;`, `vec4((${colour}).rgb, 1)`); fill(); };
        const upload = (internal, format, type, data, size = [1, 1], level = 0) =>
            gl.texImage2D(gl.TEXTURE_2D, level, internal, ...size, 0, format, type, data);
        const middle = "texture(t, vec2(0.5))";
        texture(); upload(gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array([188, 255, 0, 0])); sample(0, "sampler2D", middle);
        texture(); upload(gl.RG32F, gl.RG, gl.FLOAT, new Float32Array([-8, 1000.5]));
        sample(1, "sampler2D", `${middle} * vec4(-0.1, 1, 1, 1) - vec4(0, 1000, 0, 0)`);
        texture(); upload(gl.R16I, gl.RED_INTEGER, gl.SHORT, new Int16Array([-600]));
        sample(2, "isampler2D", `vec4(${middle}) / -1000.0`);
        texture(gl.TEXTURE_CUBE_MAP);
        for (let face = 0; face < 6; face++) {
            const texels = [0, 1, 2, 3].flatMap((texel) => [face * 51, texel * 51, 0, 255]);
            gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels));
        }
        sample(3, "samplerCube", "texture(t, vec3(0.5, -1, 0.5))");
        for (const [n, kind, sampler, layer] of [[4, gl.TEXTURE_3D, "sampler3D", 0.9], [5, gl.TEXTURE_2D_ARRAY, "sampler2DArray", 1]]) {
            texture(kind); gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
            gl.texImage3D(kind, 0, gl.R8, 1, 1, 3, 0, gl.RED, gl.UNSIGNED_BYTE, new Uint8Array([51, 102, 153]));
            sample(n, sampler, `texture(t, vec3(0.5, 0.5, ${layer}))`);
        }
        texture(); upload(gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16), [2, 2]);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
        upload(gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array([0, 51, 255, 255]), [1, 1], 1);
        sample(6, "sampler2D", "textureLod(t, vec2(0.5), 1.0)");
        const { COMPRESSED_RGB_S3TC_DXT1_EXT } = gl.getExtension("WEBGL_compressed_texture_s3tc");
        texture(); gl.compressedTexImage2D(gl.TEXTURE_2D, 0, COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, new Uint16Array([0xf81f, 0, 0, 0]));
        sample(7, "sampler2D", middle);
        // A canvas whose top half is green, flipped, and read past its edge.
        const pen = new OffscreenCanvas(2, 2).getContext("2d"); pen.fillStyle = "lime"; pen.fillRect(0, 0, 2, 1);
        const painted = texture(); gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pen.canvas);
        sample(8, "sampler2D", "texture(t, vec2(0.5, -0.25))");
        // The same texture after an upload, through a sampler object, and then deleted.
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array([255, 102, 0, 255]));
        const sampler = gl.createSampler(); gl.bindSampler(0, sampler);
        gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR); gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
        sample(9, "sampler2D", "texture(t, vec2(0.5, -0.25))");
        gl.bindSampler(0, null); gl.deleteTexture(painted);
        // With a mipmap filter and no mipmaps, it reads black.
        gl.bindTexture(gl.TEXTURE_2D, gl.createTexture()); upload(gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(16).fill(255), [2, 2]);
        sample(10, "sampler2D", `${middle} + 0.2`);
        gl.activeTexture(gl.TEXTURE3); texture(); upload(gl.LUMINANCE, gl.LUMINANCE, gl.UNSIGNED_BYTE, new Uint8Array([153]));
        cell(11); paint("uniform sampler2D t[2];", "texture(t[0], vec2(0)) + texture(t[1], vec2(0))"); gl.uniform1i(at("t[1]"), 3); fill();"#,
    );
    let wanted = [
        [0.503, 1.0, 0.0],
        [0.8, 0.5, 0.0],
        [0.6, 0.0, 0.0],
        [0.6, 0.2, 0.0],
        [0.6, 0.0, 0.0],
        [0.4, 0.0, 0.0],
        [0.0, 0.2, 1.0],
        [1.0, 0.0, 1.0],
        [0.0, 1.0, 0.0],
        [0.5, 0.2, 0.0],
        [0.2, 0.2, 0.2],
        [0.6, 0.6, 0.6],
    ];
    assert_cells(&picture_at(&folder, 0.0), &wanted);
}

#[test]
fn uniforms_of_every_shape() {
    let folder = captured(
        r#"start();
        cell(0); paint("struct L { vec2 a; float b[2]; }; uniform L l[2];", "vec4(l[1].a, l[1].b[1], 1)");
        gl.uniform2fv(at("l[1].a"), [9, 0.2, 0.4], 1); gl.uniform1f(at("l[1].b[1]"), 0.6); fill();
        cell(1); paint("uniform mat2x3 m;", "vec4(m[1], 1)"); gl.uniformMatrix2x3fv(at("m"), true, [0, 0.2, 0, 0.6, 0, 1]); fill();
        cell(2); paint("uniform bool on; uniform highp uint big; uniform int whole;", "vec4(on, big == 4000000001u, whole, 1)");
        gl.uniform1f(at("on"), 3); gl.uniform1ui(at("big"), 4000000001); fill();
        // WebGL refuses a value of the wrong type.
        cell(3); paint("uniform float level;", "vec4(level, 0, 0, 1)"); gl.uniform1f(at("level"), 0.4); gl.uniform1i(at("level"), 1); fill();
        cell(4);
        const blocks = paint("layout(std140) uniform A { float x; vec2 y[2]; } a; layout(std140) uniform B { mat2 z; };", "vec4(a.x, a.y[1].y, z[1].x, 1)");
        const words = new Float32Array(128); words[0] = 0.2; words[9] = 0.4; words[64 + 4] = 0.8;
        const buffer = gl.createBuffer(); gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer); gl.bufferData(gl.UNIFORM_BUFFER, words, gl.STATIC_DRAW);
        gl.uniformBlockBinding(blocks, gl.getUniformBlockIndex(blocks, "B"), 2); gl.bindBufferRange(gl.UNIFORM_BUFFER, 2, buffer, 256, 32); fill();"#,
    );
    let wanted = [[0.2, 0.4, 0.6], [0.2, 0.6, 1.0], [1.0, 1.0, 0.0], [0.4, 0.0, 0.0], [0.2, 0.4, 0.8]];
    assert_cells(&picture_at(&folder, 0.0), &wanted);
}

#[test]
fn a_texture_that_webgl_refuses_to_bind_leaves_the_one_before() {
    let folder = captured(
        r#"start();
        const upload = (target, ...colour) => gl.texImage2D(target, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(colour));
        const deleted = texture(); gl.deleteTexture(deleted);
        const flatOne = texture(); upload(gl.TEXTURE_2D, 51, 102, 0, 255);
        const cube = texture(gl.TEXTURE_CUBE_MAP);
        for (let face = 0; face < 6; face++) upload(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 204, 255);
        gl.bindTexture(gl.TEXTURE_CUBE_MAP, flatOne);
        cell(0); paint("uniform samplerCube t;", "texture(t, vec3(1))"); fill();
        show(1, cube);
        show(2, deleted);"#,
    );
    assert_cells(&picture_at(&folder, 0.0), &[[0.0, 0.0, 0.8], [0.2, 0.4, 0.0], [0.2, 0.4, 0.0]]);
}

#[test]
fn each_block_of_an_array_has_its_own_buffer() {
    let folder = captured(
        r#"start();
        const lights = paint("uniform Light { float dim; /* } */ vec2 tint; } /* all */ lights[3];",
                             "vec4(lights[0].dim, lights[1].tint.y, lights[2].dim, 1)");
        for (const [index, words] of [[0.2, 0, 1, 1], [1, 1, 1, 0.4], [0.8, 0, 1, 1]].entries()) {
            gl.bindBufferBase(gl.UNIFORM_BUFFER, 5 - index, gl.createBuffer());
            gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array(words), gl.STATIC_DRAW);
            gl.uniformBlockBinding(lights, gl.getUniformBlockIndex(lights, `Light[${index}]`), 5 - index);
        }
        fill();"#,
    );
    assert_cells(&picture_at(&folder, 0.0), &[[0.2, 0.4, 0.8]]);
}

#[test]
fn targets_shadow_maps_and_copies() {
    let folder = site(
        r#"start(); gl.getExtension("EXT_color_buffer_float");
        framebuffer(); const earlier = attach(gl.RGBA8); flat(0.2, 0.6, 1, 1);
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        show(0, earlier);
        framebuffer(); const [first, second] = [attach(gl.R8), attach(gl.RGBA16F, gl.COLOR_ATTACHMENT1)];
        gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]); gl.bindTexture(gl.TEXTURE_2D, null);
        link("in vec4 corner; void main() { gl_Position = corner; }",
             "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() { a = vec4(0.4); b = vec4(-2, 4, 0, 4); }");
        fill(); show(1, first); show(2, second, "texture(t, vec2(0.5)) * vec4(-0.25, 0.25, 0, 0.25)");
        // A shadow map with no colour, at a depth of 0.3.
        framebuffer(); const depth = attach(gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT);
        gl.enable(gl.DEPTH_TEST); gl.depthRange(0, 0.6); gl.clear(gl.DEPTH_BUFFER_BIT); flat(0, 0, 0, 0);
        gl.disable(gl.DEPTH_TEST); gl.depthRange(0, 1);
        show(3, depth);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
        cell(4); paint("uniform highp sampler2DShadow t;", "vec4(texture(t, vec3(0.5, 0.5, 0.2)), texture(t, vec3(0.5, 0.5, 0.4)), 0, 1)"); fill();
        // The same depth then hides what is drawn behind it, into another target.
        framebuffer(); const hidden = attach(gl.SRGB8_ALPHA8); flat(0, 0.2, 0, 1);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
        gl.enable(gl.DEPTH_TEST); flat(1, 0, 0, 1); gl.disable(gl.DEPTH_TEST); show(5, hidden);
        // An edge through the middle of a pixel covers half of its samples.
        const smooth = framebuffer(); gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, 4, 4);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, gl.getParameter(gl.RENDERBUFFER_BINDING));
        gl.clearColor(0, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
        link("in vec2 corner; void main() { gl_Position = vec4(corner + vec2(1.25, 0), 0, 1); }", "out vec4 c; void main() { c = vec4(1); }"); fill();
        const resolving = framebuffer(), resolved = attach(gl.RGBA8);
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, smooth); gl.blitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        show(6, resolved, "texelFetch(t, ivec2(2, 1), 0)");
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolving); gl.blitFramebuffer(3, 0, 4, 1, 48, 16, 64, 32, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        cell(8); const copied = texture(); gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 16, 0, 8, 8, 0); show(8, copied);
        framebuffer(); const cube = texture(gl.TEXTURE_CUBE_MAP); gl.texStorage2D(gl.TEXTURE_CUBE_MAP, 1, gl.RGBA8, 4, 4);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_CUBE_MAP_NEGATIVE_Z, cube, 0); flat(1, 0.6, 0, 1);
        cell(9); paint("uniform samplerCube t;", "texture(t, vec3(0, 0, -1))"); fill();
        framebuffer(); attach(gl.RGBA8); paint("uniform float picking;", "vec4(picking)"); fill();"#,
    );
    let notes = capture_from(&folder, "site --record 0.5");
    assert!(notes.starts_with("note: Cube, layered") && notes.lines().count() == 1, "{notes}");
    let wanted = [
        [0.2, 0.6, 1.0],
        [0.4, 0.0, 0.0],
        [0.5, 1.0, 0.0],
        [0.3, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 0.2, 0.0],
        [0.5, 0.5, 0.5],
        [1.0, 1.0, 1.0],
        [0.4, 0.0, 0.0],
        [1.0, 0.6, 0.0],
    ];
    assert_cells(&picture_at(&folder, 0.0), &wanted);
    assert!(!scene_text(&folder).contains("picking"), "what the canvas does not depend on is left out");
}

#[test]
fn a_point_is_at_least_a_pixel_and_a_block_is_always_std140() {
    let folder = captured(
        r#"start("webgl2", { antialias: true });
        link("layout(std140) uniform B { vec4 v; }; void main() { gl_PointSize = 0.01; gl_Position = vec4(v.xx, 0, 1); }",
             "uniform B { vec4 v; }; out vec4 c; void main() { c = vec4(v.yzw, 1); }");
        gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
        gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array([1 / 16, 0.2, 0.6, 1]), gl.STATIC_DRAW);
        cell(0); gl.drawArrays(gl.POINTS, 0, 1);"#,
    );
    assert_cells(&picture_at(&folder, 0.0), &[[0.2, 0.6, 1.0]]);
}

#[test]
fn slips_that_webgl_lets_pass_do_no_harm() {
    let folder = captured(
        r#"start(); framebuffer(); const empty = texture();
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, empty, 0); flat(1, 1, 1, 1);
        show(0, empty, "texture(t, vec2(0)) + 0.2"); gl.drawArrays(gl.TRIANGLES, -1, 3);
        cell(1); gl.enable(gl.BLEND); gl.blendFunc(gl.ONE, gl.MISSPELT); flat(0, 0.6, NaN, 1);"#,
    );
    assert_cells(&picture_at(&folder, 0.0), &[[0.2; 3], [0.0, 0.6, 0.0]]);
}

#[test]
fn a_multisampled_point_knows_its_middle() {
    let folder = captured(
        r#"start("webgl2", { antialias: true });
        link("void main() { gl_PointSize = 3.0; gl_Position = vec4(vec2(1.0 / 16.0), 0, 1); }",
             "out vec4 c; void main() { c = vec4(gl_PointCoord, 0, 1); }");
        cell(0); gl.drawArrays(gl.POINTS, 0, 1);"#,
    );
    assert_cells(&picture_at(&folder, 0.0), &[[0.5, 0.5, 0.0]]);
}

#[test]
fn webgl_1_and_its_extensions() {
    let folder = captured(
        r##"start("webgl");
        const [instancing, arrays, several] = ["ANGLE_instanced_arrays", "OES_vertex_array_object", "WEBGL_draw_buffers"].map((it) => gl.getExtension(it));
        gl.getExtension("OES_texture_float");
        texture(); gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.FLOAT, new Float32Array([4, -2, 0, 1]));
        cell(0); paint("uniform sampler2D t;", "texture2D(t, vec2(0.5)) * vec4(0.1, -0.1, 0, 1)"); fill();
        // A side that is no power of two cannot repeat, so this reads black. The upload makes a copy of the float texture.
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 3, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(12).fill(255));
        cell(1); paint("uniform sampler2D t;", "texture2D(t, vec2(0.5)) + 0.2"); fill();
        framebuffer();
        const targets = [0, 1].map((index) => {
            const made = texture(); gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, made, 0); return made;
        });
        several.drawBuffersWEBGL([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0 + 1]);
        link("attribute vec4 corner; void main() { gl_Position = corner; }",
             "#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(0, 0.6, 0, 1); }");
        fill(); show(2, targets[1], "texture2D(t, vec2(0.5))");
        gl.getExtension("WEBGL_depth_texture"); framebuffer(); const depth = texture();
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT, 4, 4, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, null);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
        gl.clearDepth(0.6); gl.clear(gl.DEPTH_BUFFER_BIT); show(4, depth, "texture2D(t, vec2(0.5))");
        arrays.bindVertexArrayOES(arrays.createVertexArrayOES());
        attribute(0, new Float32Array([-1, -1, 3, -1, -1, 3]), 2); attribute(1, new Float32Array([0.2, 0.8]), 1);
        instancing.vertexAttribDivisorANGLE(1, 1);
        link("attribute vec4 corner, value; varying vec4 v; void main() { v = value; gl_Position = corner; }", "varying vec4 v; void main() { gl_FragColor = v; }");
        cell(3); instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 2);"##,
    );
    assert_cells(
        &picture_at(&folder, 0.0),
        &[[0.4, 0.2, 0.0], [0.2, 0.2, 0.2], [0.0, 0.6, 0.0], [0.8, 0.0, 0.0], [0.6; 3]],
    );
}
