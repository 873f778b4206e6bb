//! The syntax tree of both languages. It lives in the compile's arena. Types are written as expressions.

use verlan_base::options::{Language, MatrixOrder};
use verlan_base::{Attr, BinaryOp, Scalar, Span, UnaryOp};

use crate::{Name, Token};

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// One declared name: `int a, b[2];` gives two, and `struct S {..} s;` gives a struct and a variable whose type names
/// it. An anonymous struct gets a unique name that no source can spell.
#[derive(Clone, Copy, Debug)]
pub struct Decl<'a> {
    pub kind: DeclKind<'a>,
    /// Constructors are `__init`, subscripts `__subscript`, operators `operator+` or `operator[]`, conversion
    /// operators `operator`, and accessors `get`, `set` and `ref`.
    pub name: Ident,
    /// The `A::B` of `void A::B::f() {}`.
    pub qualifier: Option<&'a Expr<'a>>,
    /// Keywords, attributes, semantics and registers, from before and after the name.
    pub modifiers: &'a [Modifier<'a>],
    pub generics: Option<&'a Generics<'a>>,
    /// The whole declaration.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind<'a> {
    /// A global, field, local or parameter.
    Variable(Variable<'a>),
    Function(&'a Function<'a>),
    Constructor(&'a Function<'a>),
    /// A `get`, `set` or `ref` of a subscript or property. A setter has parameters only if they were written.
    Accessor(&'a Function<'a>),
    Subscript {
        params: &'a [Decl<'a>],
        ty: &'a Expr<'a>,
        accessors: &'a [Decl<'a>],
    },
    Property {
        ty: &'a Expr<'a>,
        accessors: &'a [Decl<'a>],
    },
    /// Also `class`. A forward declaration has no members. `struct A : I = B;` has an `alias`.
    Struct {
        bases: &'a [Expr<'a>],
        members: Option<&'a [Decl<'a>]>,
        alias: Option<&'a Expr<'a>>,
    },
    Interface {
        bases: &'a [Expr<'a>],
        members: &'a [Decl<'a>],
    },
    Extension {
        target: &'a Expr<'a>,
        bases: &'a [Expr<'a>],
        members: &'a [Decl<'a>],
    },
    /// `scoped` is `enum class`.
    Enum {
        scoped: bool,
        bases: &'a [Expr<'a>],
        cases: &'a [Decl<'a>],
    },
    EnumCase {
        value: Option<&'a Expr<'a>>,
    },
    /// `typedef`, `typealias` and `using A = B`.
    Alias {
        ty: &'a Expr<'a>,
    },
    /// `associatedtype`; a `where` clause is in the declaration's generics.
    AssociatedType {
        bounds: &'a [Expr<'a>],
    },

    /// `namespace a.b {}` and `namespace a::b {}` are two, nested.
    Namespace {
        members: &'a [Decl<'a>],
    },
    /// `cbuffer` or `tbuffer`.
    Buffer {
        is_texture_buffer: bool,
        members: &'a [Decl<'a>],
    },
    /// `using namespace a::b;` or `using a::b;`.
    Using {
        is_namespace: bool,
        path: &'a Expr<'a>,
    },
    /// For these four the declaration's name is the path: the text of a string, or the identifiers joined by `/`.
    Import,
    Include,
    Module,
    Implementing,
    /// `static_assert(..)` or `_Static_assert(..)`, as a declaration or a statement.
    StaticAssert {
        condition: &'a Expr<'a>,
        message: Option<&'a Expr<'a>>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    /// With the declarator's `[n]` and `*` applied. `None` for `var`, `let` and `auto` with no type.
    pub ty: Option<&'a Expr<'a>>,
    pub init: Option<&'a Expr<'a>>,
    pub bit_width: Option<&'a Expr<'a>>,
    /// Declared with `let`, or a parameter written `name : Type`.
    pub immutable: bool,
    /// The `#pragma pack_matrix` in force.
    pub pack_matrix: Option<MatrixOrder>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub params: &'a [Decl<'a>],
    /// `None` for a constructor, an accessor, and a `func` with no arrow.
    pub result: Option<&'a Expr<'a>>,
    pub throws: Option<&'a Expr<'a>>,
    /// `const` after the parameters.
    pub is_const: bool,
    pub body: Option<LateBody<'a>>,
}

/// The tokens of a body, braces included. They are parsed once names can be looked up, which settles `<` and casts.
#[derive(Clone, Copy, Debug)]
pub struct LateBody<'a> {
    pub tokens: &'a [Token],
    pub language: Language,
    pub span: Span,
}

/// What lookup says of a name, as far as parsing needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A type, generic or not.
    Type,
    /// A function, generic or not.
    Function,
    Value,
    /// A namespace, or nothing known.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Modifier<'a> {
    pub attr: Attr,
    /// As written, such as `vk::binding`.
    pub name: Name,
    pub args: &'a [Expr<'a>],
    pub span: Span,
}

/// `<..>` after a name, `__generic<..>` or `template<..>` before a declaration, or only `where` clauses.
#[derive(Clone, Copy, Debug)]
pub struct Generics<'a> {
    pub is_template: bool,
    pub params: &'a [GenericParam<'a>],
    /// From `T : I` among the parameters and from `where` clauses; `T : A, B` in a clause gives two.
    pub constraints: &'a [Constraint<'a>],
    /// The arguments after the name of a template specialisation.
    pub specialization: Option<&'a [Expr<'a>]>,
    /// The first header of `template<..> template<..> void A<T>::f() {}`.
    pub outer: Option<&'a Generics<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct GenericParam<'a> {
    pub name: Ident,
    pub kind: GenericParamKind<'a>,
    /// `each T` or `typename... T`.
    pub is_pack: bool,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum GenericParamKind<'a> {
    Type,
    /// `let N : int` or `int N`; `let N` alone has no type.
    Value(Option<&'a Expr<'a>>),
    /// `template<..> class T`.
    Template,
}

#[derive(Clone, Copy, Debug)]
pub struct Constraint<'a> {
    pub kind: ConstraintKind,
    pub subject: Expr<'a>,
    pub bound: Expr<'a>,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintKind {
    /// `subject : bound`.
    Conforms,
    /// `subject == bound`.
    Equals,
    /// `bound(subject)`.
    Converts { implicit: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
// With a tag of one byte, a copy would go in many odd pieces.
#[repr(u64)]
pub enum ExprKind<'a> {
    /// Already reported.
    Error,
    /// Also a character literal. `ll`, and in HLSL `l`, give a 64-bit suffix.
    Int {
        value: u64,
        suffix: Option<Scalar>,
        is_decimal: bool,
    },
    Float {
        value: f64,
        suffix: Option<Scalar>,
    },
    Bool(bool),
    /// Unescaped, with adjacent literals joined.
    String(&'a str),
    /// Also `this`, `This`, `none`, `nullptr` and built-in types; `unsigned int` is `uint`.
    Name(Name),
    /// `::name`.
    GlobalName(Name),
    /// `base.name`, or `base::name` if `is_scope`. `p->name` is a member of a `Deref`.
    Member {
        base: &'a Expr<'a>,
        name: Ident,
        is_scope: bool,
    },
    Generic {
        base: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// Also constructors, and `sizeof`, `alignof`, `countof`, `decltype`, `fwd_diff` and `bwd_diff` by their names.
    Call {
        callee: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// A subscript, or `T[n]` written as a type: there `T[2][3]` is two arrays of three.
    Index {
        base: &'a Expr<'a>,
        args: &'a [Expr<'a>],
    },
    /// An array type from a declarator: `T a[2][3]` is `ArrayOf(ArrayOf(T, 3), 2)`.
    ArrayOf {
        element: &'a Expr<'a>,
        length: Option<&'a Expr<'a>>,
    },
    PointerTo(&'a Expr<'a>),
    /// `unorm float4` or `row_major float3x3` inside a type.
    Modified {
        modifiers: &'a [Modifier<'a>],
        ty: &'a Expr<'a>,
    },
    FunctionType {
        params: &'a [Expr<'a>],
        result: &'a Expr<'a>,
    },
    Unary(UnaryOp, &'a Expr<'a>),
    Plus(&'a Expr<'a>),
    Deref(&'a Expr<'a>),
    AddressOf(&'a Expr<'a>),
    /// `++` is `Add` and `--` is `Sub`.
    Step {
        op: BinaryOp,
        is_prefix: bool,
        operand: &'a Expr<'a>,
    },
    /// Also the conjunction `A & B` of interfaces.
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `&&` if `is_and`, or else `||`.
    Logical {
        is_and: bool,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Assign {
        op: Option<BinaryOp>,
        place: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    /// `()` or `(a, b, ..)`: a tuple from Slang 2026 on, and the comma operator before. `(a)` is just `a`.
    Parenthesized(&'a [Expr<'a>]),
    /// `(T)x` and `static_cast<T>(x)`.
    Cast {
        ty: &'a Expr<'a>,
        value: &'a Expr<'a>,
    },
    Is {
        value: &'a Expr<'a>,
        ty: &'a Expr<'a>,
    },
    As {
        value: &'a Expr<'a>,
        ty: &'a Expr<'a>,
    },
    InitList(&'a [Expr<'a>]),
    /// A body that is one expression is a `Return`.
    Lambda {
        params: &'a [Decl<'a>],
        body: &'a Stmt<'a>,
    },
    Try(&'a Expr<'a>),
    NoDiff(&'a Expr<'a>),
    Each(&'a Expr<'a>),
    /// `expand x` or `x...`.
    Expand(&'a Expr<'a>),
    SpirvAsm(&'a [AsmInst<'a>]),
}

/// One instruction of a `spirv_asm` block. `%r : T = OpX a` has `result` and `result_type`; in `OpX T %r a` they are
/// among the operands.
#[derive(Clone, Copy, Debug)]
pub struct AsmInst<'a> {
    /// A `Word` such as `OpFAdd` or `__truncate`, or an `Int`.
    pub opcode: AsmOperand<'a>,
    pub result: Option<AsmOperand<'a>>,
    pub result_type: Option<AsmOperand<'a>>,
    pub operands: &'a [AsmOperand<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct AsmOperand<'a> {
    pub kind: AsmOperandKind<'a>,
    /// Joined to the operand before it by `|`.
    pub is_ored: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AsmOperandKind<'a> {
    /// An enumerant, an instruction's name, `result` or `glsl450`.
    Word(Name),
    /// `%name` or `%1`.
    Id(Name),
    Int(u64),
    String(&'a str),
    /// `$name` or `$(expr)`.
    Value(&'a Expr<'a>),
    /// `!name` or `!(expr)`: a constant, as a literal operand.
    Literal(&'a Expr<'a>),
    /// `&lvalue`.
    Address(&'a Expr<'a>),
    /// `$$Type`.
    Type(&'a Expr<'a>),
    /// `builtin(Name : Type)`.
    Builtin(Name, &'a Expr<'a>),
    /// `__sampledType(Type)`.
    SampledType(&'a Expr<'a>),
    /// `__imageType(value)`.
    ImageType(&'a Expr<'a>),
    /// `__sampledImageType(value)`.
    SampledImageType(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// `[unroll]` and the like. Those of a declaration are on the declaration.
    pub attributes: &'a [Modifier<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Empty,
    Expr(&'a Expr<'a>),
    Decls(&'a [Decl<'a>]),
    Block(&'a [Stmt<'a>]),
    /// `if (let x = e)` has a `binding`, and `e` as its condition. A condition that declares a variable, `if (T x = e)`,
    /// is a block of the declaration and an `if (x)`.
    If {
        binding: Option<Ident>,
        condition: &'a Expr<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    },
    /// Also `while`.
    For {
        init: Option<&'a Stmt<'a>>,
        condition: Option<&'a Expr<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    DoWhile {
        body: &'a Stmt<'a>,
        condition: &'a Expr<'a>,
    },
    /// `$for (i in Range(start, end))`.
    CompileTimeFor {
        variable: Ident,
        start: Option<&'a Expr<'a>>,
        end: &'a Expr<'a>,
        body: &'a Stmt<'a>,
    },
    /// The labels are statements of the body.
    Switch {
        selector: &'a Expr<'a>,
        body: &'a [Stmt<'a>],
    },
    /// `case value:`, or `default:`.
    Case(Option<&'a Expr<'a>>),
    Labelled(Ident, &'a Stmt<'a>),
    Break(Option<Ident>),
    Continue,
    Return(Option<&'a Expr<'a>>),
    Discard,
    Defer(&'a Stmt<'a>),
    Throw(&'a Expr<'a>),
    /// `do body catch (param) handler`. Further handlers wrap this statement as their body.
    Catch {
        body: &'a Stmt<'a>,
        param: Option<&'a Decl<'a>>,
        handler: &'a Stmt<'a>,
    },
    /// `__target_switch`, or `__stage_switch` if `by_stage`.
    TargetSwitch {
        by_stage: bool,
        arms: &'a [TargetArm<'a>],
    },
    /// `__intrinsic_asm "text", args..;`.
    IntrinsicAsm {
        text: &'a str,
        args: &'a [Expr<'a>],
    },
}

/// Labels with no statement between them share an arm. `default` is a label of that name.
#[derive(Clone, Copy, Debug)]
pub struct TargetArm<'a> {
    pub labels: &'a [Ident],
    pub body: &'a [Stmt<'a>],
}
