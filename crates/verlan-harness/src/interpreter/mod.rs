//! Executes one invocation of a compute shader that only computes and uses buffers.
//!
//! A driver takes a second to compile what this runs in a millisecond, so random programs run here. It is stricter too:
//! an index out of range is an error, as is an undefined value that decides a branch or reaches a buffer.

mod arithmetic;
mod memory;
mod module;

use anyhow::{Context, Result, bail, ensure};
use spirv::{Op, StorageClass};

use self::memory::{Memory, Pointer};
use self::module::{Instruction, Module};
use crate::case::Job;

const MAX_STEPS: u32 = 1 << 24;

/// The bits of a scalar, unless it is undefined.
type Leaf = Option<u64>;

#[derive(Clone)]
enum Value {
    /// All the scalars within it, in order.
    Data(Vec<Leaf>),
    Pointer(Pointer),
}

struct Machine<'a> {
    module: &'a Module<'a>,
    memory: Memory<'a>,
    /// By id, as is the next. No function is recursive, so each id has one value at a time.
    values: Vec<Value>,
    types: Vec<u32>,
    steps: u32,
}

/// Runs the first entry point, and gives the final content of the job's buffers. Each is named by its variable.
pub fn execute<'a>(words: &[u32], job: &'a Job) -> Result<Vec<(&'a str, Vec<u8>)>> {
    ensure!(job.groups.is_none(), "only one invocation can be interpreted");
    let buffers = job.buffers.iter().map(|(name, data)| Ok((name.as_str(), data.to_bytes(&|_| None)?)));
    let mut buffers = buffers.collect::<Result<Vec<_>>>()?;
    let module = &Module::read(words)?;
    let (names, contents): (Vec<&str>, _) = buffers.iter_mut().map(|(name, bytes)| (*name, &mut bytes[..])).unzip();
    let (values, types) = (vec![Value::Data(Vec::new()); module.bound], vec![0; module.bound]);
    let mut machine = Machine { module, memory: Memory::new(module, contents), values, types, steps: 0 };
    for &global in &module.globals {
        match (global.op, global.words) {
            (Op::Variable, &[ty, id, class]) if class != StorageClass::Private as u32 => {
                let name = module.names.get(&id).map_or("", String::as_str);
                let buffer = names.iter().position(|&own| own == name);
                let buffer = buffer.with_context(|| format!("the test has no buffer for the variable `{name}`"))?;
                machine.define(ty, id, Value::Pointer(Pointer::to_buffer(buffer, module.pointee(ty))));
            }
            _ => machine.compute(global)?,
        }
    }
    machine.call(module.entry, &[])?;
    Ok(buffers)
}

impl Machine<'_> {
    fn call(&mut self, function: u32, arguments: &[u32]) -> Result<Value> {
        let mut next = self.module.positions[function as usize] + 1;
        let (mut block, mut arguments) = (0, arguments.iter());
        loop {
            let instruction = self.module.code[next];
            next += 1;
            self.steps += 1;
            ensure!(self.steps < MAX_STEPS, "the shader did not end in {MAX_STEPS} steps");
            let target = match (instruction.op, instruction.words) {
                (Op::Return, _) => return Ok(Value::Data(Vec::new())),
                (Op::ReturnValue, &[value]) => return Ok(self.values[value as usize].clone()),
                (Op::Branch, &[target]) => target,
                (Op::BranchConditional, &[condition, then, otherwise, ..]) => {
                    if self.defined(condition)? != 0 {
                        then
                    } else {
                        otherwise
                    }
                }
                (Op::Switch, &[selector, default, ref cases @ ..]) => {
                    let width = self.module.scalar(self.types[selector as usize]).bits().div_ceil(32) as usize;
                    let selector = self.defined(selector)?;
                    let case = cases.chunks(width + 1).find(|case| module::literal(&case[..width]) == selector);
                    case.map_or(default, |case| case[width])
                }
                (Op::Label, &[label]) => {
                    block = label;
                    continue;
                }
                (Op::FunctionParameter, &[ty, id]) => {
                    let argument = *arguments.next().context("a call lacks an argument")?;
                    self.define(ty, id, self.values[argument as usize].clone());
                    continue;
                }
                _ => {
                    self.compute(instruction).with_context(|| format!("at {instruction:?}"))?;
                    continue;
                }
            };
            next = self.enter(block, target)?;
            block = target;
        }
    }

    /// Sets the phis of a block all at once, and gives the position after them.
    fn enter(&mut self, from: u32, block: u32) -> Result<usize> {
        let start = self.module.positions[block as usize] + 1;
        let mut incoming = Vec::new();
        for phi in self.module.code[start..].iter().take_while(|instruction| instruction.op == Op::Phi) {
            let edge = phi.words[2..].chunks(2).find(|edge| edge[1] == from).context("a phi lacks an edge")?;
            incoming.push((phi.words[0], phi.words[1], self.values[edge[0] as usize].clone()));
        }
        let end = start + incoming.len();
        incoming.into_iter().for_each(|(ty, id, value)| self.define(ty, id, value));
        Ok(end)
    }

    fn define(&mut self, ty: u32, id: u32, value: Value) {
        (self.types[id as usize], self.values[id as usize]) = (ty, value);
    }

    fn data(&self, id: u32) -> &[Leaf] {
        match &self.values[id as usize] {
            Value::Data(leaves) => leaves,
            Value::Pointer(_) => &[],
        }
    }

    fn defined(&self, id: u32) -> Result<u64> {
        self.data(id)[0].with_context(|| format!("%{id} is undefined, and chooses a branch or an element"))
    }

    fn pointer(&self, id: u32) -> Result<Pointer> {
        let Value::Pointer(pointer) = self.values[id as usize] else { bail!("%{id} is not a pointer") };
        Ok(pointer)
    }

    /// Executes an instruction that goes on to the next.
    fn compute(&mut self, Instruction { op, words }: Instruction<'_>) -> Result<()> {
        let (ty, id, value) = match (op, words) {
            (Op::SelectionMerge | Op::LoopMerge, _) => return Ok(()),
            (Op::Store, &[pointer, value, ..]) => {
                let leaves = self.data(value).to_vec();
                return self.memory.store(self.pointer(pointer)?, &leaves);
            }
            (Op::Variable, &[ty, id, _, ref initial @ ..]) => {
                let pointee = self.module.pointee(ty);
                let undefined = || vec![None; self.module.size(pointee)];
                let content = initial.first().map_or_else(undefined, |&value| self.data(value).to_vec());
                (ty, id, Value::Pointer(self.memory.variable(id, pointee, content)))
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[ty, id, base, ref indices @ ..]) => {
                let step = |pointer, &index| self.memory.part(pointer, self.defined(index)?);
                (ty, id, Value::Pointer(indices.iter().try_fold(self.pointer(base)?, step)?))
            }
            (Op::FunctionCall, &[ty, id, function, ref arguments @ ..]) => (ty, id, self.call(function, arguments)?),
            (Op::CopyObject | Op::CopyLogical, &[ty, id, value]) => (ty, id, self.values[value as usize].clone()),
            (_, &[ty, id, ref operands @ ..]) => (ty, id, Value::Data(self.leaves(op, ty, operands)?)),
            _ => bail!("this instruction cannot be executed"),
        };
        self.define(ty, id, value);
        Ok(())
    }

    /// The result of an instruction that makes data.
    fn leaves(&self, op: Op, ty: u32, operands: &[u32]) -> Result<Vec<Leaf>> {
        let size = self.module.size(ty);
        let replaced = |whole: u32, start: usize, part: u32| {
            let mut leaves = self.data(whole).to_vec();
            let place = leaves.get_mut(start..start + self.data(part).len()).context("the index is out of range")?;
            place.copy_from_slice(self.data(part));
            Ok(leaves)
        };
        let start_of = |whole: u32, path: &[u32]| self.module.first_leaf(self.types[whole as usize], path);
        Ok(match (op, operands) {
            (Op::Undef, _) => vec![None; size],
            (Op::ConstantNull | Op::ConstantFalse, _) => vec![Some(0); size],
            (Op::ConstantTrue, _) => vec![Some(1)],
            (Op::Constant, _) => vec![Some(self.module.scalar(ty).truncated(module::literal(operands)))],
            (Op::Load, &[pointer, ..]) => self.memory.load(self.pointer(pointer)?)?,
            (Op::ConstantComposite | Op::CompositeConstruct, _) => {
                operands.iter().flat_map(|&part| self.data(part)).copied().collect()
            }
            (Op::CompositeExtract, &[whole, ref path @ ..]) => self.data(whole)[start_of(whole, path)..][..size].into(),
            (Op::CompositeInsert, &[part, whole, ref path @ ..]) => {
                return replaced(whole, start_of(whole, path), part);
            }
            (Op::VectorInsertDynamic, &[whole, part, index]) => {
                return replaced(whole, self.defined(index)? as usize, part);
            }
            (Op::VectorExtractDynamic, &[whole, index]) => {
                vec![*self.data(whole).get(self.defined(index)? as usize).context("the index is out of range")?]
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) => {
                let both = [self.data(first), self.data(second)].concat();
                picks.iter().map(|&pick| both.get(pick as usize).copied().flatten()).collect()
            }
            (Op::Select, &[condition, then, otherwise]) => {
                let pick =
                    |(index, test): (usize, &Leaf)| self.data(if (*test)? != 0 { then } else { otherwise })[index];
                self.data(condition).iter().cycle().take(size).enumerate().map(pick).collect()
            }
            _ => self.arithmetic(op, ty, operands)?,
        })
    }
}
