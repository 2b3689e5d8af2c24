//! Cg's intrinsic functions, read from `intrinsics.txt`, which explains its own format.

use super::cg::{Cg, common, glsl_type};
use crate::plan::Scalar;
use crate::syntax::{Language, Token, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::sync::LazyLock;

pub struct Row {
    pub name: &'static str,
    result: &'static str,
    pub parameters: Vec<Parameter>,
    pub form: Form,
}

pub struct Parameter {
    pub name: &'static str,
    ty: &'static str,
    pub writes: bool,
}

pub enum Form {
    Same,
    Inline(&'static str),
    Helper(&'static str),
}

/// A row, fitted to some arguments.
pub struct Fit {
    pub row: &'static Row,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub cost: u32,
    size: u8,
}

static TABLE: LazyLock<FxHashMap<&str, Vec<Row>>> = LazyLock::new(|| {
    let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let lines = prelude!("unity/intrinsics.txt").lines();
    for row in lines.filter(|line| !line.starts_with('#')).filter_map(Row::read) {
        table.entry(row.name).or_default().push(row);
    }
    table
});

/// The functions that code comes to call without naming them.
static UNASKED: LazyLock<FxHashSet<SmolStr>> = LazyLock::new(|| {
    let inline =
        TABLE.values().flatten().filter_map(|row| if let Form::Inline(code) = row.form { Some(code) } else { None });
    let by_operators = "lessThan( lessThanEqual( greaterThan( greaterThanEqual( equal( notEqual( not( matrixCompMult( \
                        fmod( and( or( select(";
    let tokens: Vec<_> = inline.chain([by_operators]).flat_map(Token::generated).collect();
    let calls = tokens.windows(2).filter(|pair| pair[1].is("(") && generic(&pair[0].text, 1).is_none());
    calls.map(|pair| pair[0].text.clone()).collect()
});

/// Cg's keywords, and its functions with their signatures: what to offer, and to suggest for a slip.
pub static VOCABULARY: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let keywords = "float float2 float3 float4 half half2 half3 half4 fixed fixed2 fixed3 fixed4 int int2 int3 int4 \
        uint bool float2x2 float3x3 float4x4 void sampler2D sampler3D samplerCUBE static const uniform in out inout \
        struct typedef if else for while do switch case default return break continue discard true false";
    let plain = |word: &'static str| match word {
        "T" => "floatN",
        "I" => "intN",
        "U" => "uintN",
        "B" => "boolN",
        "M" => "floatNxN",
        other => other,
    };
    let signature = |row: &Row| {
        let parameters = row.parameters.iter().map(|it| it.declaration(plain(it.ty)));
        (row.name, format!("{} {}({})", plain(row.result), row.name, parameters.collect::<Vec<_>>().join(", ")))
    };
    let rows =
        TABLE.values().flatten().filter(|row| !row.name.starts_with(['.', '_']) && !row.name.starts_with("fescue"));
    let by_shape = [("mul", "product mul(left, right)".into()), ("transpose", "floatMxN transpose(floatNxM m)".into())];
    let mut functions: Vec<_> = rows.map(signature).chain(by_shape).collect();
    functions.sort_by_key(|(name, _)| (name.len(), *name));
    keywords.split_whitespace().map(|word| (word, String::new())).chain(functions).collect()
});

pub fn exists(name: &str) -> bool {
    TABLE.contains_key(name) || matches!(name, "mul" | "transpose")
}

/// Whether a variable of this name could hide a function from the GLSL, though not from the Cg.
pub fn is_called_unasked(name: &str) -> bool {
    UNASKED.contains(name)
}

pub fn resolve(name: &str, arguments: &[Type]) -> Option<Fit> {
    TABLE.get(name)?.iter().filter_map(|row| row.fit(arguments)).min_by_key(|fit| fit.cost)
}

/// The result of a component-wise function whose arguments are matrices, and perhaps scalars.
pub fn by_rows(name: &str, arguments: &[Type]) -> Option<Type> {
    let whole = arguments.iter().try_fold(Type::FLOAT, |whole, argument| common(&whole, argument))?;
    let Type::Matrix(_, columns) = whole else { return None };
    let fit = resolve(name, &vec![Type::vec(columns); arguments.len()])?;
    (fit.row.result == "T" && fit.row.parameters.iter().all(|it| !it.writes)).then_some(whole)
}

fn generic(letter: &str, size: u8) -> Option<Type> {
    let scalar = match letter {
        "T" => Scalar::Float,
        "I" => Scalar::Int,
        "U" => Scalar::Uint,
        "B" => Scalar::Bool,
        _ => return None,
    };
    Some(Type::Vector(scalar, size))
}

impl Parameter {
    fn declaration(&self, ty: &str) -> String {
        format!("{}{ty} {}", if self.writes { "out " } else { "" }, self.name)
    }
}

impl Row {
    fn read(line: &'static str) -> Option<Self> {
        let (result, rest) = line.split_once(' ')?;
        let (name, rest) = rest.split_once('(')?;
        let (parameters, rest) = rest.split_once(')')?;
        let parameter = |text: &'static str| {
            let (ty, name) = text.trim_start_matches("out ").split_once(' ')?;
            Some(Parameter { name, ty, writes: text.starts_with("out ") })
        };
        let form = match rest.strip_prefix(" = ") {
            Some(code) => Form::Inline(code),
            None if rest.is_empty() => Form::Same,
            None => Form::Helper(rest),
        };
        let parameters = parameters.split_terminator(", ").map(parameter).collect::<Option<_>>()?;
        Some(Self { name, result, parameters, form })
    }

    fn fit(&'static self, arguments: &[Type]) -> Option<Fit> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let pairs = || self.parameters.iter().zip(arguments);
        let sizes = pairs().filter_map(|(parameter, given)| match given {
            Type::Vector(_, size @ 2..) if generic(parameter.ty, 1).is_some() => Some(*size),
            _ => None,
        });
        let size = sizes.min().unwrap_or(1);
        let concrete = |word: &str| match (word, arguments) {
            ("M", [matrix @ Type::Matrix(rows, columns)]) if rows == columns => Some(matrix.clone()),
            _ => generic(word, size).or_else(|| Cg.type_named(word)),
        };
        let parameters: Vec<Type> = self.parameters.iter().map(|it| concrete(it.ty)).collect::<Option<_>>()?;
        let mut cost = 0;
        for ((parameter, given), wanted) in pairs().zip(&parameters) {
            // A row with a plain scalar only spares a splat. It is no reason to cut a vector down.
            let loses_vector =
                matches!(parameter.ty, "float" | "int" | "uint") && matches!(given, Type::Vector(_, 2..));
            cost += Cg.conversion(given, wanted)? + 1000 * u32::from(loses_vector);
        }
        Some(Fit { row: self, parameters, result: concrete(self.result)?, cost, size })
    }
}

fn glsl_name(ty: &Type) -> String {
    glsl_type(ty, &|_| String::new())
}

impl Fit {
    /// GLSL from the table, with the types that its letters stand for here.
    pub fn tokens(&self, code: &str) -> Vec<Token> {
        let concrete = |token: Token| match generic(&token.text, self.size) {
            Some(ty) => Token { text: glsl_name(&ty).into(), ..token },
            None => token,
        };
        Token::generated(code).map(concrete).collect()
    }

    /// The definition of a helper function, given its name and its body.
    pub fn helper(&self, name: &str, body: &str) -> Vec<Token> {
        let parameters = self.row.parameters.iter().zip(&self.parameters);
        let parameters = parameters.map(|(it, ty)| it.declaration(&glsl_name(ty)));
        self.tokens(&format!("{} {name}({}){body}", glsl_name(&self.result), parameters.collect::<Vec<_>>().join(", ")))
    }
}
