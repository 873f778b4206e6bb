//! What to say of a name that is not found: where it is out of reach, or what it is likely to be a slip for.

use verlan_base::{Attr, Diagnostic};

use crate::Checker;
use crate::decl::{Kind, ROOT};
use crate::ty::{DeclId, Ty, TyKind};

/// Nobody reads further, and the search is slow.
const MOST_ERRORS_HELPED: usize = 20;
const MOST_FIELDS_LISTED: usize = 8;

/// Words that no scope holds.
const BUILT_IN: &str = "return break continue discard struct typedef static const true false void bool int uint half \
    float double int2 int3 int4 uint2 uint3 uint4 half2 half3 half4 float2 float3 float4 float2x2 float3x3 float3x4 \
    float4x3 float4x4 vector matrix";

/// Pairs of a name in GLSL and what stands for it here.
const GLSL_NAMES: &str = "vec2 float2 vec3 float3 vec4 float4 ivec2 int2 ivec3 int3 ivec4 int4 uvec2 uint2 uvec3 uint3 \
    uvec4 uint4 bvec2 bool2 bvec3 bool3 bvec4 bool4 mat2 float2x2 mat3 float3x3 mat4 float4x4 mix lerp fract frac \
    inversesqrt rsqrt dFdx ddx dFdy ddy floatBitsToInt asint floatBitsToUint asuint intBitsToFloat asfloat \
    uintBitsToFloat asfloat bitCount countbits findLSB firstbitlow findMSB firstbithigh atomicAdd InterlockedAdd \
    barrier GroupMemoryBarrierWithGroupSync texture .Sample textureLod .SampleLevel texelFetch .Load \
    textureSize .GetDimensions gl_Position SV_Position gl_FragCoord SV_Position gl_FragColor SV_Target \
    gl_FragDepth SV_Depth gl_FrontFacing SV_IsFrontFace gl_VertexIndex SV_VertexID gl_InstanceIndex SV_InstanceID \
    gl_GlobalInvocationID SV_DispatchThreadID gl_LocalInvocationID SV_GroupThreadID gl_WorkGroupID SV_GroupID";

impl<'a> Checker<'a> {
    fn is_worth_helping(&self) -> bool {
        !self.speculating && self.diagnostics().error_count() <= MOST_ERRORS_HELPED
    }

    #[cold]
    pub(crate) fn with_name_suggestion(&self, error: Diagnostic, wanted: &str) -> Diagnostic {
        if !self.is_worth_helping() {
            return error;
        }
        if matches!(wanted.trim_end_matches(['1', '2', '3', '4', 'x']), "float16_t" | "int16_t" | "uint16_t") {
            return error.help("16-bit types need `-enable-16bit-types`");
        }
        if let Some(ended) = self.cx.locals.items().iter().rfind(|state| state.local.name == wanted) {
            return error.note(ended.local.span, "this one is visible only in its own block");
        }
        let scopes: Vec<_> = self.ancestors(self.cx.decl).collect();
        let same_named = self.tables.scopes.iter().filter(|((_, name), _)| self.text(*name) == wanted);
        let same_named = same_named.map(|(&(scope, _), &decl)| (decl, scope)).filter(|it| !self.is_core(it.0));
        let is_named_scope = |scope: DeclId| matches!(self.decls[scope].kind, Kind::Namespace | Kind::Enum);
        match same_named.filter(|it| is_named_scope(it.1)).min() {
            Some((decl, _)) if self.decls[decl].module != self.cx.module && !self.is_visible(decl) => {
                return error.note(self.span(decl), "this one is in a module that this file does not import");
            }
            Some((decl, scope)) if scopes.contains(&scope) && !self.is_visible(decl) => {
                let error = error.note(self.span(decl), "it is declared only later");
                return error.help("in HLSL, a declaration must come before its uses");
            }
            Some((_, scope)) if !scopes.contains(&scope) => {
                return error.help(format!("did you mean `{}::{wanted}`?", self.name(scope)));
            }
            _ => {}
        }
        let glsl: Vec<_> = GLSL_NAMES.split(' ').collect();
        if let Some([_, ours]) = glsl.as_chunks().0.iter().find(|[theirs, _]| *theirs == wanted) {
            let kind = if ours.starts_with("SV_") { "the semantic " } else { "" };
            return error.help(format!("that is GLSL; use {kind}`{ours}`"));
        }
        let sources = self.session.sources();
        let macros = sources.files().iter().flat_map(|file| file.text.split("#define ").skip(1));
        let macros = macros.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let names = self.cx.bound_names().map(|name| self.text(name)).chain(macros).chain(BUILT_IN.split(' '));
        suggest(error, wanted, names.chain(scopes.iter().flat_map(|&scope| self.names_in(scope))))
    }

    #[cold]
    pub(crate) fn with_namespace_suggestion(&self, error: Diagnostic, namespace: DeclId, wanted: &str) -> Diagnostic {
        if self.is_worth_helping() { suggest(error, wanted, self.names_in(namespace)) } else { error }
    }

    /// What a scope declares, with what the library would declare there if asked.
    fn names_in(&self, scope: DeclId) -> impl Iterator<Item = &'a str> {
        let declared = self.tables.scopes.keys().filter(move |key| key.0 == scope).map(|key| self.text(key.1));
        let library = self.core.keys().filter_map(move |key| match scope {
            ROOT => Some(key).filter(|key| !key.contains('.')),
            _ => key.strip_prefix(self.name(scope))?.strip_prefix('.'),
        });
        declared.chain(library)
    }

    #[cold]
    pub(crate) fn with_member_suggestion(&mut self, error: Diagnostic, ty: Ty, wanted: &str) -> Diagnostic {
        if !self.is_worth_helping() {
            return error;
        }

        let declared = self.tables.scopes.keys().filter(|key| key.0 != ROOT).map(|key| key.1);
        let declared = declared.chain(self.tables.extension_members.keys().copied()).map(|name| self.text(name));
        let library = self.core.keys().filter_map(|key| Some(key.split_once('.')?.1));
        let similar = similar(wanted, declared.chain(library));
        if let Some(name) = similar.into_iter().find(|name| !self.members_named(ty, self.word(name)).is_empty()) {
            return error.help(format!("did you mean `{name}`?"));
        }
        match self.list_members(ty, wanted) {
            Some(help) => error.help(help),
            None => error,
        }
    }

    fn list_members(&mut self, ty: Ty, wanted: &str) -> Option<String> {
        Some(match self.kind(ty) {
            TyKind::Scalar(..) | TyKind::Vector(..) | TyKind::Matrix(..) if self.core.piece(wanted).is_some() => {
                format!("it is a function: write `{wanted}(..)`")
            }
            TyKind::Vector(_, count) => {
                let count = usize::try_from(self.as_int(count)?).ok()?;
                format!("a swizzle is up to four of `{}`, or of `{}`", "xyzw".get(..count)?, &"rgba"[..count])
            }
            TyKind::Struct(_)
                if self.texture_name(ty).is_some() && self.core.piece(&format!("_Texture.{wanted}")).is_some() =>
            {
                "other kinds of texture have it".to_owned()
            }
            TyKind::Array(..) => "`getCount()` gives the length of an array".to_owned(),
            TyKind::Param(param) => self.advise_constraint(param),
            TyKind::Struct(it) | TyKind::Enum(it) if !self.is_core(it.decl) => {
                let members = self.decls[it.decl].children.iter();
                let fields =
                    members.filter(|&&member| matches!(self.decls[member].kind, Kind::Variable | Kind::EnumCase));
                let names: Vec<_> = fields.map(|&field| self.name(field)).collect();
                let more = if names.len() > MOST_FIELDS_LISTED { " and more" } else { "" };
                let listed = names.chunks(MOST_FIELDS_LISTED).next()?;
                format!("it has `{}`{more}", listed.join("`, `"))
            }
            _ => return None,
        })
    }

    pub(crate) fn advise_constraint(&self, param: DeclId) -> String {
        let name = self.name(param);
        format!("a generic parameter has only what its interfaces give it, as in `<{name} : IFloat>`")
    }
}

#[cold]
pub(crate) fn with_attribute_suggestion(warning: Diagnostic, wanted: &str) -> Diagnostic {
    let spelled = Attr::BRACKET_NAMES.split(' ').map(|name| name.replacen("vk_", "vk::", 1));
    let names: Vec<_> =
        spelled.filter(|name| !name.starts_with("Vk") && Attr::from_bracket(name) != Attr::User).collect();
    suggest(warning, wanted, names.iter().map(String::as_str))
}

pub(crate) fn suggest<'n>(error: Diagnostic, wanted: &str, names: impl Iterator<Item = &'n str>) -> Diagnostic {
    match similar(wanted, names).first() {
        Some(name) => error.help(format!("did you mean `{name}`?")),
        None => error,
    }
}

/// The names that are a few slips of the hand away, closest first. A wrong letter case only breaks ties.
fn similar<'n>(wanted: &str, names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let (limit, lower) = (wanted.len().min(12) / 3, wanted.to_lowercase());
    let near = names.filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= limit);
    let scored = near.map(|name| (strsim::osa_distance(&name.to_lowercase(), &lower), name));
    let close = scored.filter(|&(distance, _)| distance <= limit);
    let mut ranked: Vec<_> =
        close.map(|(distance, name)| (distance, strsim::osa_distance(name, wanted), name)).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|it| it.2).collect()
}
