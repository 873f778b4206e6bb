//! A ray tracing stage has one incoming payload, and one record of a hit's attributes.

use verlan_base::options::{Convention, Target};
use verlan_ir::module::StageParam;
use verlan_ir::types::{Field, Struct};
use verlan_ir::{Global, Module, Space};

use super::ports::Port;
use super::signature::Splitter;
use crate::binding::space_of;

impl Splitter<'_> {
    /// Makes several payloads the fields of one, as slangc does, and refuses what cannot be joined.
    pub fn join_payloads(&self, module: &mut Module, params: &[StageParam], ports: &mut [Port]) {
        for space in [Space::IncomingRayPayload, Space::IncomingCallableData, Space::HitAttribute] {
            let is_there = |port: &Port| matches!(*port, Port::Memory(global) if space_of(module, global) == space);
            let indices: Vec<usize> = (0..ports.len()).filter(|&index| is_there(&ports[index])).collect();
            let &[first, second, ..] = &indices[..] else { continue };
            if space == Space::HitAttribute {
                ports[second] = self.invalid(&params[second], "it has the attributes of one hit, in one parameter");
            } else if self.options.convention == Convention::Dxc || self.options.target == Target::Hlsl {
                ports[second] = self.invalid(&params[second], "HLSL allows one `inout` parameter there");
            } else {
                let fields = indices.iter().map(|&index| field_for(&params[index])).collect();
                let ty = module.types.add_struct(Struct { name: "Payloads".into(), fields, ..Default::default() });
                let pointer = module.types.pointer(ty, space);
                let global = module.globals.push(Global::new("payloads", pointer, params[first].span));
                (0..).zip(indices).for_each(|(field, index)| ports[index] = Port::Field(global, field));
            }
        }
    }
}

fn field_for(param: &StageParam) -> Field {
    let StageParam { name, ty, order, span, .. } = param.clone();
    Field { name, ty, order, is_base: false, annotations: Default::default(), span }
}
