//! The fixed-function commands of a pass with no program. They become macros, from which plain.cginc makes one.

use super::Outcome;
use super::words::{Word, Words};
use std::collections::BTreeMap;

/// As in Unity.
const MOST_TEXTURES: usize = 8;

const TESTS: [(&str, &str); 6] =
    [("Greater", ">"), ("GEqual", ">="), ("Less", "<"), ("LEqual", "<="), ("Equal", "=="), ("NotEqual", "!=")];

#[derive(Clone, Default)]
pub struct FixedFunction {
    /// Cg, by the macro's name after `FESCUE_FIXED_`.
    values: BTreeMap<&'static str, String>,
    /// The declarations of the properties that they read, by name.
    uniforms: BTreeMap<String, String>,
    /// A statement for each `SetTexture`.
    combiners: Vec<String>,
}

impl FixedFunction {
    pub fn macros(&self) -> Vec<(String, String)> {
        let joined = [("UNIFORMS", self.uniforms.values().cloned().collect()), ("COMBINE", self.combiners.concat())];
        let all = self.values.clone().into_iter().chain(joined);
        all.map(|(name, value)| (format!("FESCUE_FIXED_{name}"), value)).collect()
    }

    /// Reads what follows a command's name, in lower case. False if it is none of these.
    pub fn read(&mut self, command: &str, words: &mut Words) -> Outcome<bool> {
        let (name, value) = match command {
            "color" => ("COLOUR", self.value(words)?),
            "lighting" => ("LIGHTING", self.switch(words)?),
            "separatespecular" => ("SEPARATE", self.switch(words)?),
            "colormaterial" => {
                let is_emission = words.name("AmbientAndDiffuse or Emission")?.is("Emission");
                (if is_emission { "EMISSION" } else { "SCATTERED" }, "mesh.color".into())
            }
            "bindchannels" if words.group("{", "}")?.to_lowercase().contains("color") => {
                ("COLOUR", "mesh.color".into())
            }
            "bindchannels" => return Ok(true),
            "alphatest" => ("KEEPS", self.alpha_test(words)?),
            "material" => return self.material(words).map(|()| true),
            "settexture" => return self.texture(words).map(|()| true),
            _ => return Ok(false),
        };
        self.values.insert(name, value);
        Ok(true)
    }

    fn switch(&mut self, words: &mut Words) -> Outcome<String> {
        if words.is_at("[") {
            return self.value(words);
        }
        let word = words.name("On or Off")?;
        Ok(u8::from(word.is("On") || word.is("True")).to_string())
    }

    /// A property, a colour or a number, as a `float4`.
    fn value(&mut self, words: &mut Words) -> Outcome<String> {
        if words.is_at("[") {
            let name = bracketed(words)?;
            self.uniforms.entry(name.into()).or_insert(format!("float4 {name};"));
            return Ok(name.into());
        }
        let mut parts = Vec::new();
        let is_list = words.eat("(");
        while parts.is_empty() || (is_list && words.eat(",")) {
            parts.push(if words.is_at("[") { self.value(words)? + ".x" } else { format!("{:?}", words.number()?) });
        }
        if is_list {
            words.expect(")")?;
        }
        parts.resize(4, "1".into());
        Ok(format!("float4({})", parts.join(", ")))
    }

    fn alpha_test(&mut self, words: &mut Words) -> Outcome<String> {
        let test = words.name("Off, or a comparison")?;
        match TESTS.iter().find(|(name, _)| test.is(name)) {
            Some((_, sign)) => Ok(format!("previous.a {sign} {}.x", self.value(words)?)),
            None => Ok((!test.is("Never")).to_string()),
        }
    }

    fn material(&mut self, words: &mut Words) -> Outcome<()> {
        const PARTS: [&str; 5] = ["DIFFUSE", "AMBIENT", "SPECULAR", "SHININESS", "EMISSION"];
        let part = |word: &Word| PARTS.into_iter().find(|name| word.is(name));
        words.expect("{")?;
        while !words.eat("}") {
            let word = words.take("Diffuse, Ambient, Specular, Shininess, Emission or `}`", |it| part(it).is_some())?;
            let value = self.value(words)?;
            self.values.extend(part(&word).map(|name| (name, value)));
        }
        Ok(())
    }

    fn texture(&mut self, words: &mut Words) -> Outcome<()> {
        let name = bracketed(words)?;
        let (mut constant, mut colour, mut alpha) = ("0".to_owned(), "texel * previous".to_owned(), None);
        if words.eat("{") {
            while !words.eat("}") {
                let is_known = |word: &Word| ["combine", "constantColor", "matrix"].iter().any(|it| word.is(it));
                let word = words.take("combine, constantColor or `}`", is_known)?;
                if self.combiners.len() == MOST_TEXTURES {
                    return Err(words.error(&word, format!("a pass may combine {MOST_TEXTURES} textures at most")));
                } else if word.is("combine") {
                    colour = combination(words)?;
                    alpha = if words.eat(",") { Some(combination(words)?) } else { None };
                } else if word.is("matrix") {
                    bracketed(words)?;
                } else {
                    constant = self.value(words)?;
                }
            }
        }
        self.uniforms.insert(name.into(), format!("sampler2D {name}; float4 {name}_ST;"));
        let alpha = alpha.as_ref().unwrap_or(&colour);
        self.combiners.push(format!(
            "texel = tex2D({name}, TRANSFORM_TEX(pixel.uv, {name})); constant = {constant}; \
             previous = saturate(float4(({colour}).rgb, ({alpha}).a));"
        ));
        self.combiners.truncate(MOST_TEXTURES);
        Ok(())
    }
}

fn bracketed<'a>(words: &mut Words<'a>) -> Outcome<&'a str> {
    words.expect("[")?;
    let name = words.name("a property's name")?;
    words.expect("]")?;
    Ok(name.text)
}

/// `texture * primary double`, or `texture lerp (constant) previous`.
fn combination(words: &mut Words) -> Outcome<String> {
    let mut sum = source(words)?;
    if words.eat("lerp") {
        words.expect("(")?;
        let share = source(words)?;
        words.expect(")")?;
        sum = format!("lerp({}, {sum}, {share}.a)", source(words)?);
    }
    // The longest is `a * b + c`.
    for _ in 0..2 {
        let Some(sign) = ["*", "+", "-"].into_iter().find(|sign| words.eat(sign)) else { break };
        let bias = if sign == "+" && words.eat("-") { " - 0.5" } else { "" };
        sum = format!("{sum} {sign} {}{bias}", source(words)?);
    }
    let scale = [("double", 2), ("quad", 4)].into_iter().find(|(word, _)| words.eat(word));
    Ok(format!("{} * ({sum})", scale.map_or(1, |(_, scale)| scale)))
}

/// `one - texture alpha`
fn source(words: &mut Words) -> Outcome<String> {
    let from = if words.eat("one") && words.eat("-") { "1 - " } else { "" };
    let is_source = |word: &Word| ["previous", "primary", "texture", "constant"].iter().any(|it| word.is(it));
    let name = words.take("previous, primary, texture or constant", is_source)?.text.to_lowercase();
    Ok(format!("({from}{}{})", name.replace("texture", "texel"), if words.eat("alpha") { ".aaaa" } else { "" }))
}
