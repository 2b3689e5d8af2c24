//! Writes, in Cg, the stages round a surface function: one directional light, and in the base pass ambient light.

mod tessellation;

use super::Outcome;
use super::entry::{Generated, Leaf, Main, attribute, fragment_value, function, leaves};
use super::lab::LightMode;
use super::pragmas::{PROPERTIES, Pragmas, Surface};
use crate::plan::Stage;
use crate::syntax::{Expr, ExprKind, Role, StmtId, StmtKind, SymbolId, SymbolKind, Type, Unit};

const MESH: &str = "meshVertex";
const INPUT: &str = "surfaceInput";
const OUTPUT: &str = "surfaceOutput";

/// The world-space frame that every surface needs, by name and size.
const FRAME: [(&str, u8); 3] = [("v_worldPosition", 3), ("v_worldNormal", 3), ("v_worldTangent", 4)];

struct Writer<'a> {
    main: Main<'a>,
    unit: &'a Unit,
    pragma: Surface<'a>,
    /// The surface function's second parameter.
    output: SymbolId,
    writes_normal: bool,
}

/// Where a field of `Input` gets its value.
enum Source {
    /// Cg for the fragment stage.
    Pixel(String),
    /// A set of uvs, and the texture whose tiling applies.
    Uv(char, String),
    Colour,
    ScreenPosition,
    /// What the vertex function left in it.
    Custom,
}

pub fn main(unit: &Unit, pragma: Surface) -> Outcome<Generated> {
    let (mut main, surface) = (Main::new(unit), function(unit, "", pragma.function)?);
    match unit.stage {
        Stage::Vertex if pragma.has("tessellate") => return Ok(tessellation::pass_on(main)),
        Stage::TessControl => return tessellation::divide(main, pragma),
        Stage::TessEvaluation => tessellation::interpolate(&mut main, pragma),
        _ => {}
    }
    let is_struct = |parameter: &SymbolId| matches!(unit.tree[*parameter].ty, Type::Struct(_));
    let (input, output) = match unit.tree[surface].members[..] {
        [input, output] if is_struct(&input) && is_struct(&output) => (input, output),
        _ => {
            let message = "a surface function takes two structs: `(Input IN, inout SurfaceOutput o)`";
            return Err(main.error(surface, message));
        }
    };
    let mut writer = Writer { main, unit, pragma, output, writes_normal: false };
    writer.writes_normal = writer.finds_own_normal(surface);
    let fields: Vec<_> = leaves(unit, input, INPUT).into_iter().map(|leaf| (writer.source(&leaf), leaf)).collect();
    for (name, size) in FRAME {
        writer.main.varying(name, &Type::vec(size), None);
    }
    for (_, leaf) in fields.iter().filter(|(source, _)| !matches!(source, Source::Pixel(_))) {
        writer.main.varying(&varying(leaf), &leaf.ty, Some(leaf.symbol));
    }
    writer.main.declare(&unit.tree[input].ty, INPUT);
    if unit.stage == Stage::Fragment {
        writer.fragment(&fields)?
    } else {
        writer.vertex(&fields)?
    }
    Ok(writer.main.finish())
}

fn varying(leaf: &Leaf) -> String {
    format!("v_input{}", leaf.path[INPUT.len()..].replace('.', "_").replace("__", "_0"))
}

impl Writer<'_> {
    fn output_field(&self, name: &str) -> Option<SymbolId> {
        let Type::Struct(output) = self.unit.tree[self.output].ty else { return None };
        self.unit.tree.field(output, name)
    }

    /// Any other only adds a light.
    fn is_base_pass(&self) -> bool {
        LightMode::ForwardBase.macro_name().is_some_and(|name| self.main.has_macro(name))
    }

    /// Whether the surface function gives its own normal, which makes that and `viewDir` tangent-space ones.
    fn finds_own_normal(&self, surface: SymbolId) -> bool {
        let (tree, Some(normal)) = (&self.unit.tree, self.output_field("Normal")) else { return false };
        let names_it =
            |it: &Expr| matches!(it.kind, ExprKind::Member(_)) && tree.roles[it.tokens.end - 1] == Role::Symbol(normal);
        // A function's own copy of the struct does not count.
        let is_shared = |root: SymbolId| matches!(tree[root].kind, SymbolKind::Parameter { writes: true, .. });
        let called = self.unit.needed_by([tree[surface].statement]);
        let is_ruled_out = |branch: StmtId| match tree[branch].parent.map(|parent| &tree[parent].kind) {
            Some(StmtKind::If { condition, then, .. }) => {
                tree[*condition].value.is_some_and(|value| (value == 0.0) == (*then == branch))
            }
            _ => false,
        };
        let may_run = |statement: StmtId| {
            tree.function_of(statement).is_some_and(|it| it == surface || called.contains(&it))
                && !tree.enclosing(statement).any(is_ruled_out)
        };
        tree.all_expressions().any(|(id, it)| {
            names_it(it)
                && self.unit.writer_of(id).is_some()
                && tree.root_symbol(id).is_some_and(is_shared)
                && may_run(it.statement)
        })
    }

    /// Whether it is a property's name, after any number of a set of uvs.
    fn names_property(&self, name: &str) -> bool {
        let properties = Pragmas(&self.unit.code.directives.pragmas).named(PROPERTIES).unwrap_or_default();
        properties.iter().any(|property| property.is(name.trim_start_matches(['2', '3', '4'])))
    }

    fn source(&self, leaf: &Leaf) -> Source {
        let name = &*self.unit.tree[leaf.symbol].name;
        if let Some(value) = fragment_value(leaf) {
            return Source::Pixel(value.into());
        } else if leaf.semantic == "COLOR0" {
            return Source::Colour;
        } else if let Some(rest) =
            name.strip_prefix("uv").filter(|rest| rest.contains('_') || self.names_property(rest))
        {
            let set = rest.chars().next().filter(|it| ('2'..='4').contains(it));
            return Source::Uv(
                set.map_or('0', |set| char::from(set as u8 - 1)),
                rest[usize::from(set.is_some())..].into(),
            );
        }
        Source::Pixel(String::from(match name {
            "screenPos" => return Source::ScreenPosition,
            "worldPos" => "v_worldPosition",
            "fescue_frame" => "surfaceFrame",
            "viewDir" if self.writes_normal => "mul(surfaceFrame, towardsEye)",
            "viewDir" => "towardsEye",
            "worldNormal" => "surfaceFrame[2]",
            // WorldReflectionVector reflects it later, in the shader's own normal.
            "worldRefl" if self.writes_normal => "-towardsEye",
            "worldRefl" => "reflect(-towardsEye, surfaceFrame[2])",
            _ => return Source::Custom,
        }))
    }

    fn vertex(&mut self, fields: &[(Source, Leaf)]) -> Outcome<()> {
        let mut mesh = Vec::new();
        if let Some(word) = self.pragma.value("vertex") {
            let moves = function(self.unit, "", word)?;
            let (data, arguments) = match self.unit.tree[moves].members[..] {
                [data] => (data, MESH.into()),
                [data, _] => (data, format!("{MESH}, {INPUT}")),
                _ => {
                    let message = "this function takes `(inout appdata_full v)`, and may add `out Input o`";
                    return Err(self.main.error(moves, message));
                }
            };
            mesh = leaves(self.unit, data, MESH);
            self.main.declare(&self.unit.tree[data].ty, MESH);
            self.main.read_mesh(&mesh, str::to_owned)?;
            self.main.body += &format!("{}({arguments});", word.text);
        }
        let read = |semantic: &str| {
            let field = mesh.iter().find(|leaf| leaf.semantic == semantic);
            field.map_or(attribute(semantic).unwrap_or_default(), |leaf| &leaf.path)
        };
        let (position, normal, tangent) = (read("POSITION0"), read("NORMAL0"), read("TANGENT0"));
        self.main.body += &format!(
            "gl_Position = UnityObjectToClipPos({position});
            v_worldPosition = mul(unity_ObjectToWorld, float4({position}.xyz, 1));
            v_worldNormal = UnityObjectToWorldNormal({normal});
            v_worldTangent = float4(UnityObjectToWorldDir({tangent}), a_tangent.w * unity_WorldTransformParams.w);"
        );
        for (source, leaf) in fields {
            let value = match source {
                Source::Pixel(_) => continue,
                Source::Uv(set, texture) => {
                    self.main.require("float4", &format!("{texture}_ST"));
                    let uv = format!("{}.xy * {texture}_ST.xy + {texture}_ST.zw", read(&format!("TEXCOORD{set}")));
                    if leaf.ty == Type::vec(2) { uv } else { format!("float4({uv}, 0, 0)") }
                }
                Source::Colour => read("COLOR0").into(),
                Source::ScreenPosition => "ComputeScreenPos(gl_Position)".into(),
                Source::Custom => leaf.path.clone(),
            };
            self.main.set(&varying(leaf), &value);
        }
        Ok(())
    }

    fn fragment(&mut self, fields: &[(Source, Leaf)]) -> Outcome<()> {
        let (pragma, writes_normal) = (self.pragma, self.writes_normal);
        if ["Albedo", "Normal", "Emission", "Alpha"].iter().any(|name| self.output_field(name).is_none()) {
            let message = "a surface's output needs the fields Albedo, Normal, Emission and Alpha";
            return Err(self.main.error(self.output, message));
        }
        self.main.body += "float3 towardsEye = normalize(_WorldSpaceCameraPos - v_worldPosition);
            float3 surfaceBitangent = cross(v_worldNormal, v_worldTangent.xyz) * v_worldTangent.w;
            float3x3 surfaceFrame = { v_worldTangent.xyz, surfaceBitangent, normalize(v_worldNormal) };";
        let mover = pragma.value("vertex").and_then(|word| self.unit.tree.function_named(&word.text));
        let has_custom_values = mover.is_some_and(|function| self.unit.tree[function].members.len() == 2);
        for (source, leaf) in fields {
            if matches!(source, Source::Custom) && !has_custom_values {
                self.main.unfilled(leaf, "Unity fills no field of this name, and no `vertex:` function writes it");
            }
            self.main.set(&leaf.path, &if let Source::Pixel(value) = source { value.clone() } else { varying(leaf) });
        }
        self.main.declare(&self.unit.tree[self.output].ty, OUTPUT);
        self.main.set(&format!("{OUTPUT}.Normal"), if writes_normal { "float3(0, 0, 1)" } else { "surfaceFrame[2]" });
        if self.output_field("Occlusion").is_some() {
            self.main.set(&format!("{OUTPUT}.Occlusion"), "1");
        }
        self.main.body += &format!("{}({INPUT}, {OUTPUT});", pragma.function.text);
        if let Some(cutoff) = pragma.value("alphatest").filter(|it| it.is_word()) {
            self.main.require("float", &cutoff.text);
            self.main.body += &format!("clip({OUTPUT}.Alpha - {});", cutoff.text);
        }
        if writes_normal {
            self.main.body += &format!("{OUTPUT}.Normal = normalize(mul({OUTPUT}.Normal, surfaceFrame));");
        }
        self.light()?;
        if self.is_base_pass() {
            self.main.body += &format!("litColour.rgb += {OUTPUT}.Emission;");
        }
        if let Some(word) = pragma.value("finalcolor") {
            function(self.unit, "", word)?;
            self.main.body += &format!("{}({INPUT}, {OUTPUT}, litColour);", word.text);
        }
        let keeps_alpha = pragma.blend().is_some() || pragma.has("keepalpha") || pragma.has("alphatest");
        self.main.set_colour(if keeps_alpha { "litColour" } else { "float4(litColour.rgb, 1)" });
        Ok(())
    }

    /// Calls the lighting function in whichever of its four forms it has, into `litColour`.
    fn light(&mut self) -> Outcome<()> {
        let tree = &self.unit.tree;
        let model = function(self.unit, "Lighting", self.pragma.model)?;
        let (name, parameters) = (&tree[model].name, &tree[model].members);
        let is_base_pass = self.is_base_pass();
        let has_ambient = is_base_pass && !self.pragma.has("noambient");
        let takes_gi = parameters.last().is_some_and(|last| matches!(tree[*last].ty, Type::Struct(_)));
        let arguments = match (takes_gi, parameters.len()) {
            (true, 2) => "allLight",
            (true, 3) => "towardsEye, allLight",
            (false, 3) => "_WorldSpaceLightPos0.xyz, 1",
            (false, 4) if self.pragma.has("halfasview") => {
                "_WorldSpaceLightPos0.xyz, normalize(_WorldSpaceLightPos0.xyz + towardsEye), 1"
            }
            (false, 4) => "_WorldSpaceLightPos0.xyz, towardsEye, 1",
            _ => {
                let message = "a lighting function takes the surface, and then `lightDir, [viewDir,] atten` \
                               or `[viewDir,] UnityGI gi`";
                return Err(self.main.error(model, message));
            }
        };
        if takes_gi {
            self.main.body += "UnityLight mainLight = { _LightColor0.rgb, _WorldSpaceLightPos0.xyz, 0 };
                UnityGI allLight = (UnityGI)0;
                allLight.light = mainLight;";
        }
        if takes_gi && is_base_pass {
            let ambient = if has_ambient { "ShadeSHPerVertex(v_worldNormal, 0)" } else { "float3(0, 0, 0)" };
            self.main.body += &format!(
                "UnityGIInput lightInput = (UnityGIInput)0;
                lightInput.light = mainLight; lightInput.worldPos = v_worldPosition; lightInput.worldViewDir = towardsEye;
                lightInput.atten = 1; lightInput.ambient = {ambient};"
            );
            self.main.body += &match tree.function_named(&format!("{name}_GI")) {
                Some(_) => format!("{name}_GI({OUTPUT}, lightInput, allLight);"),
                None => format!("allLight = UnityGlobalIllumination(lightInput, 1, {OUTPUT}.Normal);"),
            };
        }
        self.main.body += &format!("float4 litColour = {name}({OUTPUT}, {arguments});");
        if !takes_gi && has_ambient {
            self.main.body += &format!("litColour.rgb += {OUTPUT}.Albedo * fescue_Ambient;");
        }
        Ok(())
    }
}
