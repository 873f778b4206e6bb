//! Variables that outlive a call, and the prologues that give them their first values.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::options::Convention;
use verlan_base::{Attr, Scalar};
use verlan_ir::{Annotations, Constant, FunctionId, Global, GlobalId, Op, Space, Type, Value};
use verlan_sema::tree::{Body, Storage};
use verlan_sema::ty::{DeclId, DeclRef, Ty, TyKind};

use crate::place::Place;
use crate::report::{Lowered, Reported};
use crate::{Lowering, codes};

/// The number of a SPIR-V storage class.
const HIT_OBJECT_ATTRIBUTE: u32 = 5385;

#[derive(Default)]
pub(crate) struct Globals<'a> {
    /// `None` while its initialiser is being lowered, and after an error in it.
    variables: FxHashMap<DeclRef<'a>, Option<Home>>,
    /// Specialisation constants that are computed from others.
    derived: FxHashMap<Ty, GlobalId>,
    /// The variables whose first value is computed when the shader runs, each with the function that does it.
    initializers: FxHashMap<GlobalId, (DeclId, FunctionId)>,
    /// Those of them whose initialiser must run even if nothing reads them.
    with_effects: Vec<GlobalId>,
}

/// Where the value of a variable is found.
#[derive(Clone, Copy)]
enum Home {
    Constant(Constant),
    Memory(GlobalId),
    /// It is computed at each use, so that it folds there.
    Computed(FunctionId),
}

impl<'a> Lowering<'a, '_> {
    /// Adds the parameters, which the host sees whether or not they are used, and the statics, whose initialisers may
    /// have effects.
    pub(crate) fn declare_globals(&mut self) {
        let (mut parameters, mut statics) = (Vec::new(), Vec::new());
        for decl in self.checker.globals() {
            match self.checker.variable(decl).storage {
                Storage::Parameter | Storage::Block | Storage::Specialization => parameters.push(decl),
                Storage::Static => statics.push(decl),
                Storage::Constant | Storage::GroupShared => {}
            }
        }
        self.checker.sort_as_bound(&mut parameters);
        parameters.into_iter().chain(statics).for_each(|decl| self.declare_global(decl));
    }

    fn declare_global(&mut self, decl: DeclId) {
        let (Ok(_) | Err(Reported)) = self.home(DeclRef { decl, args: &[] });
    }

    pub(crate) fn variable(&mut self, variable: DeclRef<'a>) -> Lowered<Place<'a>> {
        Ok(match self.home(variable)? {
            Home::Constant(constant) => Place::Value(constant.into()),
            Home::Memory(global) => Place::Address(self.module.address_of(global)),
            Home::Computed(function) => Place::Value(self.call_helper(function, &[])),
        })
    }

    fn home(&mut self, variable: DeclRef<'a>) -> Lowered<Home> {
        let variable = self.checker.implementation(variable);
        match self.globals.variables.get(&variable) {
            Some(&Some(home)) => return Ok(home),
            Some(None) if self.diagnostics.has_errors() => return Err(Reported),
            Some(None) => {
                let name = self.checker.name(variable.decl);
                return self.fail(codes::BAD_INITIALIZER, format!("the value of `{name}` depends on itself"));
            }
            None => self.globals.variables.insert(variable, None),
        };
        let home = self.at(self.checker.span(variable.decl), |this| this.new_home(variable))?;
        self.globals.variables.insert(variable, Some(home));
        Ok(home)
    }

    fn new_home(&mut self, variable: DeclRef<'a>) -> Lowered<Home> {
        let mut declared = self.checked(|this| this.checker.variable(variable.decl))?;
        if declared.ty == Ty::STRING {
            declared.storage = Storage::Constant;
        }
        let source_type = self.checker.substitute(declared.ty, variable.args);
        let ty = self.declared_type(source_type, declared.order)?;
        let name = self.checker.name(variable.decl);
        let annotations = self.annotations_of(variable)?;
        // The stage interface fills and flushes a global that is marked `in` or `out`.
        let is_varying = annotations.has(Attr::In) || annotations.has(Attr::Out);
        let space = named_space(&annotations).unwrap_or(match declared.storage {
            Storage::Parameter if is_varying => Space::Private,
            Storage::Constant | Storage::Static => Space::Private,
            Storage::GroupShared => Space::Workgroup,
            Storage::Parameter | Storage::Block => Space::Parameter,
            Storage::Specialization => Space::Specialization,
        });
        let is_passed_on = matches!(space, Space::RayPayload | Space::CallableData | Space::HitAttribute)
            || space == Space::Spirv(HIT_OBJECT_ATTRIBUTE);
        if is_passed_on && self.module.types.holds_handle(ty) {
            return self.fail(codes::BAD_OPERAND, "a resource cannot pass between stages");
        }
        let initializer = match space {
            Space::Parameter | Space::Workgroup | Space::Input => None,
            _ => self.checked(|this| this.checker.initializer(variable.decl))?,
        };
        let first = initializer.map(|body| self.first_value(variable, body, ty)).transpose()?;
        let computes_at_use = self.options.convention == Convention::Slangc || self.checker.is_core(variable.decl);
        match (declared.storage, first) {
            (Storage::Constant, Some(home @ Home::Constant(_))) => return Ok(home),
            (Storage::Constant, Some(home)) if computes_at_use => return Ok(home),
            (Storage::Constant, None) if space == Space::Private && computes_at_use => {
                return self.fail(codes::BAD_INITIALIZER, format!("the constant `{name}` has no value"));
            }
            (Storage::Specialization, Some(Home::Computed(_))) => {
                return self.fail(codes::NOT_CONSTANT, format!("the default value of `{name}` must be a constant"));
            }
            _ => {}
        }
        let global = self.module.globals.push(Global {
            order: self.matrix_order(source_type, declared.order),
            is_transparent: declared.storage == Storage::Block,
            annotations,
            ..Global::new(name, self.module.types.pointer(ty, space), self.checker.span(variable.decl))
        });
        let starts_at_zero =
            matches!(space, Space::Private | Space::Specialization) && !is_varying && self.is_plain_data(ty);
        match first {
            Some(Home::Constant(constant)) => self.module.globals[global].initial = Some(constant),
            Some(Home::Computed(function)) => {
                self.globals.initializers.insert(global, (variable.decl, function));
                if declared.storage == Storage::Static && self.may_have_effects(function) {
                    self.globals.with_effects.push(global);
                }
            }
            _ if starts_at_zero => self.module.globals[global].initial = Some(self.module.zero(ty)),
            _ => {}
        }
        Ok(Home::Memory(global))
    }

    fn first_value(&mut self, variable: DeclRef<'a>, body: Body<'a>, ty: Type) -> Lowered<Home> {
        let function = self.declare_helper(self.checker.name(variable.decl), ty);
        let value = self.build(function, |this| {
            let value = this.initial_value(body, variable.args)?;
            this.return_value(value);
            Ok(value)
        })?;
        let constant = value.as_constant().filter(|_| !self.may_have_effects(function));
        Ok(constant.map_or(Home::Computed(function), Home::Constant))
    }

    fn may_have_effects(&self, function: FunctionId) -> bool {
        let function = &self.module.functions[function];
        function.walk().any(|inst| {
            let op = function.insts[inst].op;
            !op.is_terminator() && !matches!(op, Op::Control(_)) && self.module.effects(function, inst).writes
        })
    }

    /// A compile-time integer, which may depend on specialisation constants.
    pub(crate) fn term(&mut self, term: Ty, scalar: Scalar) -> Lowered<Value> {
        match self.checker.kind(term) {
            TyKind::Specialized(variable) => {
                let value = match (self.home(variable)?, self.checker.variable(variable.decl).storage) {
                    // A private copy would hide that the value is constant.
                    (Home::Memory(global), Storage::Constant) if self.globals.initializers.contains_key(&global) => {
                        self.call_helper(self.globals.initializers[&global].1, &[])
                    }
                    _ => self.variable(variable).and_then(|place| self.read(&place))?,
                };
                Ok(self.with_scalar(value, scalar))
            }
            TyKind::Arithmetic(op, left, right) => {
                let (left, right) = (self.term(left, Scalar::I32)?, self.term(right, Scalar::I32)?);
                let value = self.emit_binary(op, left, right);
                Ok(self.with_scalar(value, scalar))
            }
            TyKind::Extent { of, is_alignment } => {
                self.extent_value(of, None, is_alignment).map(|size| self.with_scalar(size, scalar))
            }
            _ => Ok(self.int(scalar, self.known_int(term)?.into())),
        }
    }

    /// The specialisation constant that holds a compile-time integer.
    pub(crate) fn specialized_global(&mut self, term: Ty) -> Lowered<GlobalId> {
        if let TyKind::Specialized(variable) = self.checker.kind(term)
            && let declared = self.checker.variable(variable.decl)
            && declared.storage == Storage::Specialization
            && declared.ty != Ty::BOOL
            && let Home::Memory(global) = self.home(variable)?
        {
            return Ok(global);
        }
        if let Some(&known) = self.globals.derived.get(&term) {
            return Ok(known);
        }
        let name = self.checker.type_name(term);
        let function = self.declare_helper(&name, Type::I32);
        self.build(function, |this| this.term(term, Scalar::I32).map(|value| this.return_value(value)))?;
        let pointer = self.module.types.pointer(Type::I32, Space::Specialization);
        let global = Global { derivation: Some(function), ..Global::new(name, pointer, self.user_span()) };
        let global = self.module.globals.push(global);
        self.globals.derived.insert(term, global);
        Ok(global)
    }

    pub(crate) fn add_prologues(&mut self) {
        if self.globals.initializers.is_empty() {
            return;
        }
        let positions: FxHashMap<DeclId, usize> = self.checker.globals().into_iter().zip(0..).collect();
        for index in 0..self.module.entry_points.len() {
            let entry = &self.module.entry_points[index];
            let mut roots = vec![entry.function];
            roots.extend(entry.patch_constants.as_ref().map(|(function, _)| *function));
            let mut needed = self.initialization_order(&self.globals.with_effects, &roots);
            // Declaration order, except that a variable comes after those that its initialiser uses.
            needed.sort_by_key(|global| positions.get(&self.globals.initializers[global].0).unwrap_or(&usize::MAX));
            let needed = self.initialization_order(&needed, &[]);
            if !needed.is_empty() {
                self.module.entry_points[index].prologue = self.prologue(&needed).ok();
            }
        }
    }

    fn prologue(&mut self, globals: &[GlobalId]) -> Lowered<FunctionId> {
        let prologue = self.declare_helper("initializeGlobals", Type::VOID);
        self.build(prologue, |this| {
            for global in globals {
                this.frame.builder.span = this.module.globals[*global].span;
                let value = this.call_helper(this.globals.initializers[global].1, &[]);
                let address = this.module.address_of(*global);
                this.frame.builder.store(address, value);
            }
            Ok(prologue)
        })
    }

    /// The variables with initialisers among `globals` and in reach of them or of `functions`, each after those that it
    /// uses.
    fn initialization_order(&self, globals: &[GlobalId], functions: &[FunctionId]) -> Vec<GlobalId> {
        enum Step {
            Function(FunctionId),
            Variable(GlobalId),
            Finished(GlobalId),
        }
        let mut stack: Vec<Step> = functions.iter().map(|&function| Step::Function(function)).collect();
        stack.extend(globals.iter().rev().map(|&global| Step::Variable(global)));
        let mut seen = FxHashSet::default();
        let mut order = Vec::new();
        while let Some(step) = stack.pop() {
            let function = match step {
                Step::Finished(global) => {
                    order.push(global);
                    continue;
                }
                Step::Variable(global) => match self.globals.initializers.get(&global) {
                    Some((_, function)) if !seen.contains(function) => {
                        stack.push(Step::Finished(global));
                        *function
                    }
                    _ => continue,
                },
                Step::Function(function) => function,
            };
            if seen.insert(function) {
                let function = &self.module.functions[function];
                for inst in function.walk() {
                    stack.extend(function.insts[inst].op.callee().map(Step::Function));
                    let used = function.operands(inst).iter().filter_map(|&operand| self.module.as_global(operand));
                    stack.extend(used.map(Step::Variable));
                }
            }
        }
        order
    }
}

/// The storage class that an attribute asks for.
pub(crate) fn named_space(annotations: &Annotations) -> Option<Space> {
    annotations.0.iter().find_map(|annotation| match annotation.attr {
        Attr::VulkanRayPayload => Some(Space::RayPayload),
        Attr::VulkanCallablePayload => Some(Space::CallableData),
        Attr::VulkanHitAttributes => Some(Space::HitAttribute),
        Attr::VulkanHitObjectAttributes => Some(Space::Spirv(HIT_OBJECT_ATTRIBUTE)),
        Attr::VkExtBuiltinInput => Some(Space::Input),
        Attr::VkExtBuiltinOutput => Some(Space::Output),
        Attr::VkExtStorageClass => Some(match annotation.int(0)? {
            1 => Space::Input,
            3 => Space::Output,
            4 => Space::Workgroup,
            6 => Space::Private,
            7 => Space::Function,
            class => Space::Spirv(class as u32),
        }),
        _ => None,
    })
}
