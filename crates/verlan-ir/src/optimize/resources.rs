//! Resources that are chosen at run time: by control flow, or by indexing a local array.
//!
//! A target can only reach a resource from its global. So a resource that is merged or stored becomes a handle: plain
//! integers that name a recipe (the chain from the global) and give its indices. The simplifier then folds what it
//! can, and each use follows the recipe, under a switch if the handle may name more than one.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Diagnostic, Diagnostics, Scalar, Span};

use super::simplify::Values;
use super::type_facts::{TypeFacts, is_resource};
use crate::function::Hint;
use crate::{
    Builder, ConstantKind, ControlKind, Function, FunctionId, Inst, Module, Op, Space, Type, TypeKind, Value, codes,
};

/// A handle is a recipe's number and this many indices.
const HANDLE_INDICES: usize = 3;
/// The most resources that one value can be taken apart into.
const MAX_COPIED_RESOURCES: u32 = 4096;

#[derive(Debug, PartialEq)]
enum Recipe {
    Constant(Value),
    /// The handle's next index.
    Index(Type),
    Step(Op, Type, Vec<Recipe>),
}

pub(super) struct Handles<'a> {
    facts: &'a mut TypeFacts,
    diagnostics: &'a Diagnostics,
    recipes: &'a mut Recipes,
    types: FxHashMap<Type, Type>,
    /// Values that are handles now, or hold them, or point to them; with their former types.
    retyped: FxHashMap<Value, Type>,
}

/// A handle's selector is a position here, plus one.
#[derive(Default)]
pub(super) struct Recipes(Vec<Recipe>);

/// Whether `inst` gives a resource, or the address of one, in a way that no target has.
fn is_carrier(module: &Module, facts: &mut TypeFacts, function: &Function, inst: Inst) -> bool {
    let data = &function.insts[inst];
    match module.types.as_pointer(data.ty) {
        Some(pointer) => pointer.space == Space::Function && facts.of(&module.types, pointer.pointee).has_resource,
        None if !facts.of(&module.types, data.ty).has_resource => false,
        None => match data.op {
            Op::Load => {
                function.operands(inst)[0].as_inst().is_some_and(|pointer| is_carrier(module, facts, function, pointer))
            }
            Op::HeapResource | Op::Asm(_) | Op::Template(_) | Op::Call(_) | Op::Bitcast => false,
            _ => !function.params().contains(&inst),
        },
    }
}

/// An instruction, and the results and parameters that belong to it.
fn values_of(function: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    let (results, params): (&[Inst], &[Inst]) = match function.insts[inst].op {
        Op::Control(id) => (&function.controls[id].results, &function.regions[function.controls[id].regions[0]].params),
        _ => (&[], &[]),
    };
    results.iter().chain(params).copied().chain([inst])
}

/// Replaces the resources that a function merges or stores with handles. Gives `None` if there are none.
pub(super) fn encode(
    module: &mut Module,
    facts: &mut TypeFacts,
    id: FunctionId,
    diagnostics: &Diagnostics,
) -> Option<Recipes> {
    let function = &module.functions[id];
    let values = function.walk().flat_map(|inst| values_of(function, inst));
    let carriers: Vec<Inst> = values.filter(|&inst| is_carrier(module, facts, function, inst)).collect();
    if carriers.is_empty() {
        return None;
    }
    let mut recipes = Recipes::default();
    let mut handles = Handles {
        facts,
        diagnostics,
        recipes: &mut recipes,
        types: FxHashMap::default(),
        retyped: FxHashMap::default(),
    };
    for inst in carriers {
        let ty = module.functions[id].insts[inst].ty;
        handles.retyped.insert(inst.into(), ty);
        module.functions[id].insts[inst].ty = handles.retype(module, ty);
    }
    module.rewrite(id, &mut |module, builder, inst, operands| {
        let moves_values = handles.retyped.contains_key(&inst.into())
            || matches!(
                builder.function.insts[inst].op,
                Op::Store
                    | Op::Control(_)
                    | Op::Exit(_)
                    | Op::Repeat(_)
                    | Op::Extract(_)
                    | Op::Load
                    | Op::Field(_)
                    | Op::Element
            );
        for operand in operands {
            match handles.retyped.get(operand) {
                Some(&ty) if !moves_values => *operand = handles.decode(module, builder, *operand, ty),
                None if moves_values => *operand = handles.encode(module, builder, *operand),
                _ => {}
            }
        }
        None
    });
    Some(recipes)
}

impl Handles<'_> {
    fn retype(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(&retyped) = self.types.get(&ty) {
            return retyped;
        }
        let retyped = match module.types[ty] {
            TypeKind::Pointer(pointer) if pointer.space == Space::Function => {
                let pointee = self.retype(module, pointer.pointee);
                module.types.pointer(pointee, Space::Function)
            }
            _ if !self.facts.of(&module.types, ty).has_resource => ty,
            TypeKind::Array(element, length) => {
                let element = self.retype(module, element);
                module.types.array(element, length)
            }
            TypeKind::Struct(id) => {
                let mut definition = module.types.structs[id].clone();
                definition.fields.iter_mut().for_each(|field| field.ty = self.retype(module, field.ty));
                module.types.add_struct(definition)
            }
            _ => handle_type(module),
        };
        self.types.insert(ty, retyped);
        retyped
    }

    /// `value` with a handle for each resource in it.
    fn encode(&mut self, module: &mut Module, builder: &mut Builder, value: Value) -> Value {
        let ty = builder.type_of(module, value);
        let facts = self.facts.of(&module.types, ty);
        if !facts.has_resource {
            return value;
        }
        let retyped = self.retype(module, ty);
        let constant = value.as_constant().map(|constant| module.constants.kind(constant));
        if constant == Some(&ConstantKind::Undefined) || (constant.is_some() && is_resource(&module.types, ty)) {
            return module.undefined(retyped).into();
        }
        let mut parts = Vec::new();
        if is_resource(&module.types, ty) {
            let Some(recipe) = self.recipe_of(module, builder, value, &mut parts) else {
                self.diagnostics.report(untraceable(builder.span));
                return module.undefined(retyped).into();
            };
            let recipes = &mut self.recipes.0;
            let position = recipes.iter().position(|known| *known == recipe).unwrap_or_else(|| {
                recipes.push(recipe);
                recipes.len() - 1
            });
            parts.insert(0, module.int(Scalar::U32, position as i64 + 1));
            parts.resize(HANDLE_INDICES + 1, module.int(Scalar::U32, 0));
        } else if let Some(count) = module.types.part_count(ty).filter(|_| facts.size <= MAX_COPIED_RESOURCES) {
            for index in 0..count {
                let part = match builder.function.definition(value) {
                    Some((Op::Load, &[pointer])) => {
                        let address = builder.part_address(module, pointer, index);
                        builder.load(module, address)
                    }
                    _ => builder.extract(module, value, index),
                };
                parts.push(self.encode(module, builder, part));
            }
        } else {
            self.diagnostics.report(untraceable(builder.span));
            return module.undefined(retyped).into();
        }
        builder.emit(module, Op::Construct, retyped, &parts)
    }

    fn recipe_of(
        &mut self,
        module: &mut Module,
        builder: &mut Builder,
        value: Value,
        indices: &mut Vec<Value>,
    ) -> Option<Recipe> {
        let ty = builder.type_of(module, value);
        if module
            .types
            .scalar_of(ty)
            .is_some_and(|scalar| scalar.is_integer() && scalar.bits() <= 32 && ty == Type::scalar(scalar))
        {
            indices.push(builder.convert(module, value, Scalar::U32));
            return (indices.len() <= HANDLE_INDICES).then_some(Recipe::Index(ty));
        }
        let Some((op, operands)) = builder.function.definition(value) else { return Some(Recipe::Constant(value)) };
        let effects = module.effects(&builder.function, value.as_inst()?);
        if op == Op::Placeholder || effects.reads || effects.writes || self.retyped.contains_key(&value) {
            return None;
        }
        let operands = Values::from_slice(operands);
        let inputs = operands.iter().map(|&operand| self.recipe_of(module, builder, operand, indices));
        Some(Recipe::Step(op, ty, inputs.collect::<Option<_>>()?))
    }

    fn decode(&mut self, module: &mut Module, builder: &mut Builder, handle: Value, ty: Type) -> Value {
        if !is_resource(&module.types, ty) {
            self.diagnostics.report(untraceable(builder.span));
            return module.undefined(ty).into();
        }
        let parts: Values = (0..=HANDLE_INDICES as u32).map(|index| builder.extract(module, handle, index)).collect();
        builder.push(Op::ChosenResource, ty, &parts).into()
    }
}

/// A struct, so that the simplifier follows each of its numbers on its own.
fn handle_type(module: &mut Module) -> Type {
    let field = |name: &str| crate::types::Field {
        name: name.into(),
        ty: Type::U32,
        order: Default::default(),
        is_base: false,
        annotations: Default::default(),
        span: Span::NONE,
    };
    let fields = ["resource", "index0", "index1", "index2"].map(field).into();
    module.types.add_struct(crate::types::Struct { name: "ResourceHandle".into(), fields, ..Default::default() })
}

fn untraceable(span: Span) -> Diagnostic {
    Diagnostic::error(codes::AMBIGUOUS_RESOURCE, span, "cannot tell which resource or variable this refers to")
        .help("choose an index at run time, and use it on the array where the resource is used")
}

/// Replaces each `ChosenResource` with its recipe.
pub(super) fn decode(module: &mut Module, facts: &mut TypeFacts, id: FunctionId, recipes: &Recipes) {
    // The resources and addresses that derive from a choice are rebuilt at each use.
    let mut chosen = FxHashSet::<Value>::default();
    module.rewrite(id, &mut |module, builder, inst, operands| {
        let data = builder.function.insts[inst];
        if data.op != Op::ChosenResource && !operands.iter().any(|operand| chosen.contains(operand)) {
            return None;
        }
        if facts.of(&module.types, data.ty).is_opaque {
            chosen.insert(inst.into());
            return None;
        }
        if data.op.is_terminator() || matches!(data.op, Op::Control(_)) {
            return None;
        }
        builder.function.operands_mut(inst).copy_from_slice(operands);
        Some(Use { recipes, chosen: &chosen, inst }.expand(module, builder, &mut FxHashMap::default()))
    });
}

/// An instruction that uses chosen resources.
struct Use<'a> {
    recipes: &'a Recipes,
    chosen: &'a FxHashSet<Value>,
    inst: Inst,
}

impl Use<'_> {
    /// `decided` has the resource for each choice that the enclosing switches have made.
    fn expand(&self, module: &mut Module, builder: &mut Builder, decided: &mut FxHashMap<Inst, Value>) -> Value {
        let Some(choice) = self.undecided(&builder.function, self.inst, decided) else {
            return self.rebuild(module, builder, self.inst, decided);
        };
        let (resource, handle) =
            (builder.function.insts[choice].ty, Values::from_slice(builder.function.operands(choice)));
        let known = module.as_number(handle[0]).map(|selector| selector.bits);
        let fits = |&(selector, recipe): &(u64, &Recipe)| {
            matches!(recipe, Recipe::Step(_, ty, _) if *ty == resource) && known.is_none_or(|known| known == selector)
        };
        let candidates: Vec<(u64, &Recipe)> = (1..).zip(&self.recipes.0).filter(fits).collect();
        let mut expand_as = |module: &mut Module, builder: &mut Builder, recipe: Option<&Recipe>| {
            let value = match recipe {
                Some(recipe) => recipe.follow(module, builder, &mut handle[1..].iter()),
                None => module.undefined(resource).into(),
            };
            decided.insert(choice, value);
            let result = self.expand(module, builder, decided);
            decided.remove(&choice);
            result
        };
        if candidates.len() <= 1 {
            return expand_as(module, builder, candidates.first().map(|&(_, recipe)| recipe));
        }
        let (outer, ty) = (builder.region, builder.function.insts[self.inst].ty);
        let labels = candidates[..candidates.len() - 1].iter().map(|&(selector, _)| vec![selector]).collect();
        let switch = builder.control(ControlKind::Switch { labels }, &[handle[0]], Hint::None);
        for (index, &(_, recipe)) in candidates.iter().enumerate() {
            builder.enter(switch, index);
            let result = [expand_as(module, builder, Some(recipe))];
            builder.terminate(Op::Exit(switch), if ty == Type::VOID { &[] } else { &result });
        }
        builder.region = outer;
        if ty == Type::VOID { handle[0] } else { builder.add_result(switch, ty) }
    }

    fn undecided(&self, function: &Function, inst: Inst, decided: &FxHashMap<Inst, Value>) -> Option<Inst> {
        if function.insts[inst].op == Op::ChosenResource {
            return (!decided.contains_key(&inst)).then_some(inst);
        }
        let mut inputs = function.operands(inst).iter().filter(|operand| self.chosen.contains(operand));
        inputs.find_map(|input| self.undecided(function, input.as_inst()?, decided))
    }

    fn rebuild(
        &self,
        module: &mut Module,
        builder: &mut Builder,
        inst: Inst,
        decided: &FxHashMap<Inst, Value>,
    ) -> Value {
        if let Some(&resource) = decided.get(&inst) {
            return resource;
        }
        let mut operands = Values::from_slice(builder.function.operands(inst));
        for operand in operands.iter_mut().filter(|operand| self.chosen.contains(operand)) {
            *operand = operand.as_inst().map_or(*operand, |input| self.rebuild(module, builder, input, decided));
        }
        let data = builder.function.insts[inst];
        builder.emit(module, data.op, data.ty, &operands)
    }
}

impl Recipe {
    fn follow(&self, module: &mut Module, builder: &mut Builder, indices: &mut std::slice::Iter<'_, Value>) -> Value {
        match self {
            &Recipe::Constant(value) => value,
            &Recipe::Index(ty) => builder.emit(module, Op::Convert, ty, &[*indices.next().expect("the handle has it")]),
            Recipe::Step(op, ty, inputs) => {
                let operands: Values = inputs.iter().map(|input| input.follow(module, builder, indices)).collect();
                builder.emit(module, *op, *ty, &operands)
            }
        }
    }
}

/// Reports the resources that were never assigned, and the references that control flow chooses.
pub(super) fn report_illegal(module: &Module, function: &Function, diagnostics: &Diagnostics) {
    let is_reference = |inst: Inst| {
        module.types.as_pointer(function.insts[inst].ty).is_some_and(|pointer| pointer.space != Space::Device)
    };
    let is_unassigned = |operand: &Value| {
        operand.as_constant().is_some_and(|constant| is_resource(&module.types, module.constants.ty(constant)))
    };
    for inst in function.walk() {
        let span = function.insts[inst].span;
        if function.operands(inst).iter().any(is_unassigned) {
            return diagnostics.error(codes::UNASSIGNED_RESOURCE, span, "this resource is used before it is assigned");
        }
        if values_of(function, inst)
            .any(|value| matches!(function.insts[value].op, Op::Placeholder | Op::Select) && is_reference(value))
        {
            return diagnostics.report(untraceable(span));
        }
    }
}
