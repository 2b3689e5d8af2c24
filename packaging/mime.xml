<?xml version="1.0" encoding="UTF-8"?>
<!-- Godot's shaders are known already. .fs, .vs and .gs are left out, since other languages have them. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-glsl">
    <comment>GLSL shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.glsl"/>
    <glob pattern="*.frag"/>
    <glob pattern="*.vert"/>
    <glob pattern="*.geom"/>
    <glob pattern="*.tesc"/>
    <glob pattern="*.tese"/>
    <glob pattern="*.comp"/>
    <glob pattern="*.fsh"/>
    <glob pattern="*.vsh"/>
  </mime-type>
  <mime-type type="text/x-shaderlab">
    <comment>Unity shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.shader"/>
  </mime-type>
  <mime-type type="text/x-fescue-scene">
    <comment>Fescue scene</comment>
    <sub-class-of type="text/plain"/>
    <icon name="fescue"/>
    <glob pattern="scene.ron"/>
    <glob pattern="*.frag.ron"/>
    <glob pattern="*.glsl.ron"/>
  </mime-type>
</mime-info>
