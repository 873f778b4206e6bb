//! Everything that can annotate a declaration: modifier keywords, `[attributes]` and what follows a `:`.

/// How an annotation is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrForm {
    Keyword,
    Bracket,
    Colon,
}

macro_rules! attributes {
    (keywords { $($keyword:ident = $word:literal $(| $other_word:literal)*,)* }
     brackets { $($bracket:ident = $name:literal $(| $other_name:literal)*,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Attr {
            $($keyword,)*
            $($bracket,)*
            /// An attribute that the compiler does not define; the user may have.
            User,
            /// `: NAME`. Its argument is the name as a string, with any index.
            Semantic,
            /// `: register(t3, space1)`. Its arguments are the class as a lower-case string (empty if there is none),
            /// the number and the space (each -1 if there is none).
            Register,
            /// `: packoffset(c1.y)`. Its argument is the offset in bytes.
            PackOffset,
            /// `: read(..)` or `: write(..)` on a field of a ray payload.
            PayloadAccess,
        }

        impl Attr {
            /// For suggestions: the spellings of the attributes in brackets, and the names of their variants, with spaces between.
            pub const BRACKET_NAMES: &str = concat!($($name, " ", $($other_name, " ",)* stringify!($bracket), " ",)*);

            pub fn from_keyword(word: &str) -> Option<Attr> {
                match word {
                    $($word $(| $other_word)* => Some(Attr::$keyword),)*
                    _ => None,
                }
            }

            /// Letter case does not matter, and `vk::x` is `vk_x`.
            pub fn from_bracket(name: &str) -> Attr {
                match name.to_ascii_lowercase().replace("::", "_").as_str() {
                    $($name $(| $other_name)* => Attr::$bracket,)*
                    _ => Attr::User,
                }
            }

            pub fn form(self) -> AttrForm {
                match self {
                    $(Attr::$keyword)|* => AttrForm::Keyword,
                    $(Attr::$bracket)|* | Attr::User => AttrForm::Bracket,
                    _ => AttrForm::Colon,
                }
            }
        }
    };
}

attributes! {
    keywords {
        Static = "static",
        Const = "const",
        Constexpr = "constexpr",
        Uniform = "uniform",
        GroupShared = "groupshared",
        Shared = "shared",
        Extern = "extern",
        Export = "export",
        Exported = "__exported",
        Inline = "inline",
        Volatile = "volatile",
        Precise = "precise",
        Public = "public",
        Internal = "internal",
        Private = "private",
        Override = "override",
        Dyn = "dyn",
        In = "in",
        Out = "out",
        InOut = "inout",
        Ref = "__ref",
        ConstRef = "__constref",
        NoDiff = "no_diff",
        RowMajor = "row_major",
        ColumnMajor = "column_major",
        Unorm = "unorm",
        Snorm = "snorm",
        GloballyCoherent = "globallycoherent" | "coherent",
        ReorderCoherent = "reordercoherent",
        ReadOnly = "readonly",
        WriteOnly = "writeonly",
        Restrict = "restrict",
        GlslPrecision = "lowp" | "mediump" | "highp",
        DynamicUniform = "dynamic_uniform",
        NoInterpolation = "nointerpolation",
        NoPerspective = "noperspective",
        Linear = "linear",
        Centroid = "centroid",
        Center = "center",
        Sample = "sample",
        PerVertex = "pervertex",
        Point = "point",
        Line = "line",
        Triangle = "triangle",
        LineAdj = "lineadj",
        TriangleAdj = "triangleadj",
        Vertices = "vertices",
        Indices = "indices",
        Primitives = "primitives",
        Payload = "payload",
        Prefix = "__prefix",
        Postfix = "__postfix",
        IntrinsicOp = "__intrinsic_op",
        IntrinsicType = "__intrinsic_type",
        TargetIntrinsic = "__target_intrinsic",
        SpecializedForTarget = "__specialized_for_target",
        ImplicitConversion = "__implicit_conversion",
        GlslExtension = "__glsl_extension",
        GlslVersion = "__glsl_version",
        SpirvVersion = "__spirv_version",
        CudaSmVersion = "__cuda_sm_version",
    }
    brackets {
        Shader = "shader",
        NumThreads = "numthreads",
        WaveSize = "wavesize",
        Domain = "domain",
        Partitioning = "partitioning",
        OutputTopology = "outputtopology",
        OutputControlPoints = "outputcontrolpoints",
        PatchConstantFunc = "patchconstantfunc",
        MaxTessFactor = "maxtessfactor",
        MaxVertexCount = "maxvertexcount",
        Instance = "instance",
        EarlyDepthStencil = "earlydepthstencil",
        ClipPlanes = "clipplanes",
        RootSignature = "rootsignature",
        RayPayload = "raypayload",
        WaveOpsIncludeHelperLanes = "waveopsincludehelperlanes",
        MaximallyReconverges = "maximallyreconverges",
        QuadDerivatives = "quadderivatives",
        RequireFullQuads = "requirefullquads",
        Shader64BitIndexing = "shader64bitindexing",
        DerivativeGroupQuad = "derivativegroupquad",
        DerivativeGroupLinear = "derivativegrouplinear",
        Unroll = "unroll",
        ForceUnroll = "forceunroll",
        Loop = "loop",
        FastOpt = "fastopt",
        AllowUavCondition = "allow_uav_condition",
        MaxIters = "maxiters",
        Branch = "branch",
        Flatten = "flatten",
        ForceCase = "forcecase",
        Call = "call",
        ForceInline = "forceinline",
        ForceInlineEarly = "__unsafeforceinlineearly",
        NoInline = "noinline",
        Mutating = "mutating",
        NonMutating = "nonmutating",
        RefThis = "__ref",
        ConstRefThis = "constref",
        ReturnsRef = "__returnsref",
        PerRow = "__perrow",
        HlslOnly = "__hlslonly",
        SlangOnly = "__slangonly",
        OverloadRank = "overloadrank",
        ReadNone = "__readnone",
        NoSideEffect = "__nosideeffect",
        Require = "require",
        RequirePrelude = "requireprelude",
        Deprecated = "deprecated",
        NoDiscard = "nodiscard",
        Allow = "allow",
        Flags = "flags",
        UnscopedEnum = "unscopedenum",
        AnyValueSize = "anyvaluesize",
        Sealed = "sealed",
        Open = "open",
        Specialize = "specialize",
        NonCopyable = "__noncopyabletype",
        AttributeUsage = "__attributeusage",
        Format = "format" | "vk_image_format",
        SpecializationConstant = "specializationconstant" | "vk_specialization_constant",
        Differentiable = "differentiable",
        ForwardDifferentiable = "forwarddifferentiable",
        BackwardDifferentiable = "backwarddifferentiable",
        ForwardDerivative = "forwardderivative",
        BackwardDerivative = "backwardderivative",
        ForwardDerivativeOf = "forwardderivativeof",
        BackwardDerivativeOf = "backwardderivativeof",
        PrimalSubstitute = "primalsubstitute",
        PrimalSubstituteOf = "primalsubstituteof",
        TreatAsDifferentiable = "treatasdifferentiable",
        DerivativeMember = "derivativemember",
        MaybeDifferentiable = "maybedifferentiable",
        NoDiffThis = "nodiffthis",
        PreferRecompute = "preferrecompute",
        PreferCheckpoint = "prefercheckpoint",
        VkBinding = "vk_binding" | "gl_binding",
        VkCounterBinding = "vk_counter_binding",
        VkPushConstant = "vk_push_constant" | "push_constant",
        VkConstantId = "vk_constant_id",
        VkLocation = "vk_location",
        VkIndex = "vk_index",
        VkBuiltin = "vk_builtin",
        VkOffset = "vk_offset",
        VkInputAttachmentIndex = "vk_input_attachment_index",
        VkCombinedImageSampler = "vk_combinedimagesampler",
        VkShaderRecord = "vk_shader_record" | "vk_shader_record_ext" | "vk_shader_record_nv" | "shader_record",
        VkPostDepthCoverage = "vk_post_depth_coverage",
        VkEarlyAndLateTests = "vk_early_and_late_tests",
        VkDepthUnchanged = "vk_depth_unchanged",
        VkStencilRefUnchangedFront = "vk_stencil_ref_unchanged_front",
        VkStencilRefGreaterEqualFront = "vk_stencil_ref_greater_equal_front",
        VkStencilRefLessEqualFront = "vk_stencil_ref_less_equal_front",
        VkStencilRefUnchangedBack = "vk_stencil_ref_unchanged_back",
        VkStencilRefGreaterEqualBack = "vk_stencil_ref_greater_equal_back",
        VkStencilRefLessEqualBack = "vk_stencil_ref_less_equal_back",
        VkAliasedPointer = "vk_aliased_pointer",
        VkRestrictPointer = "vk_restrict_pointer",
        VkSpvExecutionMode = "vk_spvexecutionmode",
        VkSpirvInstruction = "vk_spirv_instruction",
        VkExtInstruction = "vk_ext_instruction",
        VkExtCapability = "vk_ext_capability",
        VkExtExtension = "vk_ext_extension",
        VkExtReference = "vk_ext_reference",
        VkExtLiteral = "vk_ext_literal",
        VkExtDecorate = "vk_ext_decorate",
        VkExtDecorateId = "vk_ext_decorate_id",
        VkExtDecorateString = "vk_ext_decorate_string",
        VkExtStorageClass = "vk_ext_storage_class",
        VkExtBuiltinInput = "vk_ext_builtin_input",
        VkExtBuiltinOutput = "vk_ext_builtin_output",
        VkExtTypeDef = "vk_ext_type_def",
        RasterizerOrdered = "__rasterizerordered",
        VulkanRayPayload = "__vulkanraypayload",
        VulkanCallablePayload = "__vulkancallablepayload",
        VulkanHitObjectAttributes = "__vulkanhitobjectattributes",
        VulkanHitAttributes = "__vulkanhitattributes",
    }
}
