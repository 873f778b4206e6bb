//! The typed tree: what checking makes of a declaration. Every conversion is explicit and every call resolved.
//! Types may mention the declaration's generic parameters; a reader substitutes its arguments.

use verlan_base::options::MatrixOrder;
use verlan_base::{Attr, BinaryOp, Number, Span, Stage, UnaryOp, define_id};

use crate::ty::{DeclId, DeclRef, PackQuery, Ty};

define_id! {
    /// An index into [`Body::locals`].
    pub struct LocalId
}
define_id! {
    /// Names a statement that `Break` can leave.
    pub struct LabelId
}

#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    /// `this` comes first, if there is one. A setter's new value comes last.
    pub params: &'a [Param<'a>],
    pub has_this: bool,
    pub result: Ty,
    /// A call is a place of the result type: a `ref` accessor, or a function marked `[__returnsRef]`.
    pub returns_ref: bool,
    pub throws: Option<Ty>,
}

#[derive(Clone, Copy, Debug)]
pub struct Param<'a> {
    pub name: &'a str,
    pub ty: Ty,
    pub mode: Mode,
    /// The argument must fold to a constant.
    pub is_constexpr: bool,
    pub has_default: bool,
    /// `None` for `this` and an implicit `newValue`.
    pub decl: Option<DeclId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    In,
    Out,
    InOut,
    /// The argument's own address, never a copy's.
    Ref,
    /// As `Ref`, but read only; an argument that is no place is put in a temporary.
    ConstRef,
}

/// The code of a function or of an initialiser. An initialiser has no parameters and is one `Return`.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// The parameters come first.
    pub locals: &'a [Local<'a>],
    pub stmts: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    pub name: &'a str,
    pub ty: Ty,
    /// It is assigned after its declaration, or its address is taken. Otherwise it can be a plain value.
    pub is_written: bool,
    pub attributes: &'a [Attribute<'a>],
    pub span: Span,
}

/// A field as it is stored: a base struct is the first, and adjacent bit-fields share one.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: Ty,
    /// `None` for a base struct and for the storage of bit-fields.
    pub decl: Option<DeclId>,
    pub is_base: bool,
    pub order: Option<MatrixOrder>,
}

/// A variable that outlives a call: a global, a static member or a static local.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: Ty,
    pub storage: Storage,
    pub order: Option<MatrixOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `static const`. Its initialiser need not fold.
    Constant,
    Static,
    GroupShared,
    /// The host provides it.
    Parameter,
    /// A `cbuffer` or `tbuffer` declaration; its type is a buffer of a struct of the members.
    Block,
    Specialization,
}

/// The accessors of a subscript or property. They take the same generic arguments as it does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accessors {
    pub get: Option<DeclId>,
    pub set: Option<DeclId>,
    pub by_ref: Option<DeclId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub attr: Attr,
    /// As written.
    pub name: &'a str,
    pub args: &'a [AttributeArg<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeArg<'a> {
    /// An `Int` or a `Specialized` once substituted.
    Int(Ty),
    Float(f64),
    /// A string, or a bare word where the attribute takes one.
    Text(&'a str),
    Function(DeclRef<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct EntryPoint<'a> {
    pub function: DeclRef<'a>,
    pub stage: Stage,
    /// The name that the user asked for in the output, or else the function's.
    pub name: &'a str,
    pub is_renamed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: Ty,
    pub span: Span,
}

// Expressions are most of a large compile's memory.
const _: () = assert!(size_of::<Expr<'_>>() <= 48);

/// Operands are evaluated from left to right. Whether an expression is a place follows from its kind and its base.
#[derive(Clone, Copy, Debug)]
// With a tag of one byte, a copy would go in many odd pieces.
#[repr(u64)]
pub enum ExprKind<'a> {
    /// Already reported.
    Error,
    /// Converted to the expression's type, which is a scalar or an enum.
    Number(Number),
    String(&'a str),
    /// All zeros; a null pointer.
    Zero,
    /// The default value of a type that depends on generic parameters: ask `default_value`.
    Default,
    /// A compile-time integer, converted to the expression's type.
    Term(Ty),
    Local(LocalId),
    /// Pass it through `implementation` first: it may be a requirement of an interface.
    Variable(DeclRef<'a>),
    /// The value of another declaration's initialiser: a default argument or a field's default.
    Initializer(DeclRef<'a>),

    /// Of a struct, by its index in `fields`, or of a tuple.
    Field(&'a Expr<'a>, u32),
    /// Some bits of an integer; they are sign-extended if the expression's type is signed.
    BitField {
        storage: &'a Expr<'a>,
        offset: u8,
        width: u8,
    },
    /// Of an array, a vector or a matrix.
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// Of a scalar, a vector or a tuple.
    Swizzle(&'a Expr<'a>, &'a [u8]),
    /// Rows and columns.
    MatrixSwizzle(&'a Expr<'a>, &'a [(u8, u8)]),
    /// What a `ConstantBuffer`, `TextureBuffer` or `ParameterBlock` holds.
    Content(&'a Expr<'a>),
    Deref(&'a Expr<'a>),
    AddressOf(&'a Expr<'a>),
    /// A pointer moved by a number of pointees.
    Offset(&'a Expr<'a>, &'a Expr<'a>),
    /// A subscript or property; `args` are `this` and the indices. A read prefers `get` and a write `set`; `ref` serves
    /// where those are missing and where an address is needed.
    Accessor {
        storage: &'a DeclRef<'a>,
        args: &'a [Expr<'a>],
    },
    /// A new place that starts with this value.
    Temporary(&'a Expr<'a>),

    /// Element by element, on a scalar, vector, matrix or enum.
    Unary(UnaryOp, &'a Expr<'a>),
    /// Element by element, on operands of one type; a shift count has its own element type. Pointers can be compared.
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// Evaluates only the chosen side. `&&` and `||` that short-circuit become this.
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// Evaluates all three. The condition is one `bool`, or has the shape of the values.
    Select {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// Between scalars, vectors, matrices and enums: converts elements, splats one element, truncates (a matrix to its
    /// upper left), or reshapes in row order. Also between pointers and 64-bit integers, and between types that are
    /// stored alike. As an `out` or `inout` argument it is a place, and writing converts back.
    Convert(&'a Expr<'a>),
    /// One operand for each field, element or row. An array may have fewer, and then the last is repeated. An
    /// operand that is a pack gives its items.
    Aggregate(&'a [Expr<'a>]),
    /// The leaves of all operands in order, each converted, fill the leaves of the type; more than enough are dropped,
    /// and a lone scalar fills all.
    Flatten(&'a [Expr<'a>]),
    /// `args` match the signature's parameters. Pass `callee` through `implementation` first. A static member
    /// of an interface may have one more: the interface value that it was named through.
    Call {
        callee: &'a DeclRef<'a>,
        args: &'a [Expr<'a>],
    },
    /// Gives the value. Under DXC's conventions the value is evaluated before the place.
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    /// Evaluates the place once, binds `old` to its content, and stores `value`. Gives the old value, or the
    /// place.
    Update {
        place: &'a Expr<'a>,
        value: &'a Expr<'a>,
        old: LocalId,
        gives_old: bool,
    },
    Let {
        local: LocalId,
        value: &'a Expr<'a>,
        body: &'a Expr<'a>,
    },
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    /// In bytes, by the scalar layout.
    SizeOf(Ty),
    AlignOf(Ty),
    /// The size or alignment by one of the core library's data layouts.
    ExtentIn {
        of: Ty,
        layout: Ty,
        is_alignment: bool,
    },
    /// How many elements an array has whose type does not say.
    Length(&'a Expr<'a>),
    /// Whether the first type is, or conforms to, the second: ask `is_subtype`.
    TypeTest(Ty, Ty),
    /// A value of a conforming type as a value of an interface type.
    ToInterface(&'a Expr<'a>),
    /// A static constant that an interface requires, of the type that an interface value holds.
    HeldConstant(&'a Expr<'a>, &'a DeclRef<'a>),
    /// Whether an interface value holds this type.
    Holds(&'a Expr<'a>, Ty),
    /// What an interface value holds, known to be of the expression's type.
    FromInterface(&'a Expr<'a>),
    /// A pack of the values of `pattern`, evaluated once for each item of the packs, which must be equally long. Inside
    /// it, substitute with `substitute_at`.
    Expand {
        pattern: &'a Expr<'a>,
        packs: &'a [Ty],
    },
    /// The current item of a pack or tuple, inside an `Expand`.
    Each(&'a Expr<'a>),
    /// The first or last item of a pack or tuple, or all but that.
    PackPart(PackQuery, &'a Expr<'a>),
    /// It has the type of its `result`, or `void`.
    Asm(&'a [AsmInst<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct AsmInst<'a> {
    pub opcode: AsmOperand<'a>,
    pub result: Option<AsmOperand<'a>>,
    pub result_type: Option<AsmOperand<'a>>,
    pub operands: &'a [AsmOperand<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct AsmOperand<'a> {
    pub kind: AsmOperandKind<'a>,
    pub is_ored: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AsmOperandKind<'a> {
    Word(&'a str),
    Id(&'a str),
    Int(u64),
    String(&'a str),
    Value(&'a Expr<'a>),
    Literal(&'a Expr<'a>),
    Address(&'a Expr<'a>),
    Type(Ty),
    Builtin(&'a str, Ty),
    SampledType(Ty),
    ImageType(&'a Expr<'a>),
    SampledImageType(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub attributes: &'a [Attribute<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    /// A local with no value starts undefined. One declared in a `switch` case is visible in the later cases.
    Let(LocalId, Option<&'a Expr<'a>>),
    /// A scope. It has a label if a `Break` names it.
    Block(Option<LabelId>, &'a [Stmt<'a>]),
    If {
        condition: &'a Expr<'a>,
        then: &'a [Stmt<'a>],
        otherwise: &'a [Stmt<'a>],
    },
    Loop(&'a Loop<'a>),
    Switch {
        label: LabelId,
        selector: &'a Expr<'a>,
        cases: &'a [Case<'a>],
    },
    Break(LabelId),
    Continue(LabelId),
    /// In a function that returns a reference, the value is a place.
    Return(Option<&'a Expr<'a>>),
    Discard,
    /// Runs when the enclosing list of statements is left.
    Defer(&'a [Stmt<'a>]),
    Throw(&'a Expr<'a>),
    /// Runs `handler` if `body` throws a value of the type of `error`, or with no `error`, anything. A call of a
    /// function that `throws` throws where it stands.
    Catch {
        body: &'a [Stmt<'a>],
        error: Option<LocalId>,
        handler: &'a [Stmt<'a>],
    },
    /// An error if it is reached with a condition that is not constantly true.
    StaticAssert {
        condition: &'a Expr<'a>,
        message: &'a str,
    },
    /// The function is this piece of target text.
    IntrinsicAsm {
        text: &'a str,
        args: &'a [Expr<'a>],
    },
    /// A `__target_switch` with no case for the target: an error if it is reached.
    NoTargetCase,
    /// The body for the first arm that names the entry point's stage; an arm with no stages is the default.
    StageSwitch(&'a [(&'a [Stage], &'a [Stmt<'a>])]),
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub label: LabelId,
    pub condition: Option<&'a Expr<'a>>,
    /// False for `do`-`while`.
    pub tests_first: bool,
    pub body: &'a [Stmt<'a>],
    pub step: Option<&'a Expr<'a>>,
    pub has_continue: bool,
}

/// Control falls from the end of one case into the next.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// Compile-time integers.
    pub labels: &'a [Ty],
    pub is_default: bool,
    pub body: &'a [Stmt<'a>],
}
