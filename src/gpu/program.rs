//! Compiling and linking, and what a linked program asks for.
#![allow(unsafe_code)]

use super::context::{Name, Owner};
use super::uniform::{Block, Uniform};
use super::{Context, Numeric, SamplerKind};
use crate::plan::{Stage, StageMap};
use glow::HasContext;
use std::sync::Arc;

const LAST_IMAGE_TYPE: u32 = glow::UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;

pub struct Program {
    pub(super) name: glow::Program,
    pub uniforms: Vec<Uniform>,
    pub(super) blocks: Vec<Block>,
    /// Each has the texture unit of its index.
    pub samplers: Vec<Sampler>,
    pub inputs: Vec<VertexInput>,
    /// What transform feedback writes for each vertex, in order.
    pub captured: Vec<Captured>,
    /// The bytes of all that.
    pub capture_stride: usize,
    /// The names of its image uniforms. Each has the image unit of its index.
    pub(super) images: Vec<String>,
    /// It has a geometry or a tessellation stage.
    pub has_middle: bool,
    _owner: Owner,
}

pub struct Sampler {
    /// An array's elements are `name`, `name[1]` and so on.
    pub name: String,
    pub kind: SamplerKind,
}

pub struct VertexInput {
    pub name: String,
    pub kind: Numeric,
    pub(super) location: u32,
}

pub struct Captured {
    pub name: String,
    pub kind: Numeric,
    /// In bytes.
    pub offset: usize,
}

/// A driver's whole log. `stage` is `None` for the link.
#[derive(Clone, Debug)]
pub struct LinkError {
    pub stage: Option<Stage>,
    pub log: String,
}

impl LinkError {
    fn new(stage: Option<Stage>, log: String) -> Self {
        // A driver may quote half of a character.
        Self { stage, log: String::from_utf8_lossy(log.as_bytes()).into_owned() }
    }
}

/// GL names an array by its first element.
pub(super) fn plain_name(name: &str) -> &str {
    name.strip_suffix("[0]").unwrap_or(name)
}

pub(super) fn element_name(name: &str, index: usize) -> String {
    if index == 0 { name.into() } else { format!("{name}[{index}]") }
}

impl Context {
    /// Links the stages, each after one line that names the driver's version.
    ///
    /// `captures` are alternative lists of outputs for transform feedback: the first that links is used.
    pub fn link(&self, stages: &StageMap<Arc<str>>, captures: &[Vec<String>]) -> Result<Program, Vec<LinkError>> {
        let gl = self.gl();
        // SAFETY: the context is current, and the names come from it.
        unsafe {
            let name = gl.create_program().map_err(|log| vec![LinkError::new(None, log)])?;
            let owner = self.own(Name::Program(name));
            let errors: Vec<_> =
                stages.iter().filter_map(|(stage, text)| self.compile(name, stage, text).err()).collect();
            if !errors.is_empty() {
                return Err(errors);
            }
            let linked = captures.iter().any(|names| {
                let names: Vec<_> = names.iter().map(|name| name.split('\0').next().unwrap_or(name)).collect();
                gl.transform_feedback_varyings(name, &names, glow::INTERLEAVED_ATTRIBS);
                gl.link_program(name);
                gl.get_program_link_status(name)
            });
            if !linked {
                return Err(vec![LinkError::new(None, gl.get_program_info_log(name))]);
            }
            Ok(self.reflect(name, stages.has_middle(), owner))
        }
    }

    fn compile(&self, program: glow::Program, stage: Stage, text: &str) -> Result<(), LinkError> {
        let gl = self.gl();
        let kind = match stage {
            Stage::Vertex => glow::VERTEX_SHADER,
            Stage::TessControl => glow::TESS_CONTROL_SHADER,
            Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
            Stage::Geometry => glow::GEOMETRY_SHADER,
            Stage::Fragment => glow::FRAGMENT_SHADER,
            Stage::Compute => glow::COMPUTE_SHADER,
        };
        if stage.version() > self.gpu.driver().glsl {
            return Err(LinkError::new(Some(stage), format!("It has no {} shaders.", stage.name())));
        }
        // SAFETY: the context is current. The shader is deleted with the program that it is attached to.
        unsafe {
            let shader = gl.create_shader(kind).map_err(|log| LinkError::new(Some(stage), log))?;
            gl.shader_source(shader, &format!("#version {} core\n{text}", self.gpu.driver().glsl));
            gl.compile_shader(shader);
            let log = (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
            log.map_or(Ok(()), |log| Err(LinkError::new(Some(stage), log)))
        }
    }

    fn reflect(&self, name: glow::Program, has_middle: bool, owner: Owner) -> Program {
        let gl = self.gl();
        let (uniforms, samplers, inputs, captured) = Default::default();
        let blocks = self.blocks(name);
        self.place_blocks(name);
        let mut program = Program {
            name,
            uniforms,
            blocks,
            samplers,
            inputs,
            captured,
            capture_stride: 0,
            images: Vec::new(),
            has_middle,
            _owner: owner,
        };
        // SAFETY: the context is current, and the program is linked.
        unsafe {
            gl.use_program(Some(name));
            for index in 0..gl.get_active_uniforms(name) {
                let Some(active) = gl.get_active_uniform(name, index) else { continue };
                if let Some(kind) = Numeric::of(active.utype) {
                    program.uniforms.extend(self.uniform(name, index, &active, kind));
                } else if let Some(kind) = SamplerKind::of(active.utype) {
                    for element in 0..active.size as usize {
                        let element = element_name(plain_name(&active.name), element);
                        let unit = program.samplers.len() as i32;
                        gl.uniform_1_i32(gl.get_uniform_location(name, &element).as_ref(), unit);
                        program.samplers.push(Sampler { name: element, kind });
                    }
                } else if (glow::IMAGE_1D..=LAST_IMAGE_TYPE).contains(&active.utype) {
                    for element in 0..active.size as usize {
                        let element = element_name(plain_name(&active.name), element);
                        gl.uniform_1_i32(gl.get_uniform_location(name, &element).as_ref(), program.images.len() as i32);
                        program.images.push(element);
                    }
                }
            }
            gl.use_program(None);
            for active in (0..gl.get_active_attributes(name)).filter_map(|index| gl.get_active_attribute(name, index)) {
                // Built-in inputs are listed too, with no location.
                if let (Some(location), Some(kind)) =
                    (gl.get_attrib_location(name, &active.name), Numeric::of(active.atype))
                {
                    program.inputs.push(VertexInput { name: plain_name(&active.name).into(), kind, location });
                }
            }
            let captures = gl.get_program_parameter_i32(name, glow::TRANSFORM_FEEDBACK_VARYINGS) as u32;
            for active in (0..captures).filter_map(|index| gl.get_transform_feedback_varying(name, index)) {
                let Some(kind) = Numeric::of(active.tftype) else { continue };
                program.captured.push(Captured { name: active.name, kind, offset: program.capture_stride });
                program.capture_stride += kind.components() * Numeric::BYTES * active.size as usize;
            }
        }
        program
    }
}
