//! The passes keep the meaning of random programs, and leave the control flow that back ends expect.

mod generate;
mod interpret;

use verlan_base::options::Optimization;
use verlan_base::{Diagnostics, Options, Scalar};
use verlan_ir::{ControlId, ControlKind, Function, FunctionId, Module, Op, RegionId};

fn results(module: &mut Module, main: FunctionId) -> Vec<i128> {
    let run = |(a, b)| {
        let arguments = [module.int(Scalar::I32, a), module.int(Scalar::I32, b)];
        interpret::run(module, main, &arguments)[0].to_int()
    };
    [(0, 1), (7, -2), (2, 3)].map(run).into()
}

fn assert_exits_are_short(function: &Function, region: RegionId, enclosing: &mut Vec<ControlId>) {
    for &inst in &function.regions[region].insts {
        match function.insts[inst].op {
            Op::Control(id) => {
                enclosing.push(id);
                function.controls[id]
                    .regions
                    .iter()
                    .for_each(|&inner| assert_exits_are_short(function, inner, enclosing));
                enclosing.pop();
            }
            Op::Exit(target) => {
                for &crossed in enclosing.iter().rev().take_while(|&&id| id != target) {
                    match (&function.controls[target].kind, &function.controls[crossed].kind) {
                        (ControlKind::If, _) | (_, ControlKind::Loop { .. }) => panic!("{inst:?} goes too far"),
                        (target, crossed) => {
                            assert!(matches!(target, ControlKind::Loop { .. }) || *crossed == ControlKind::If)
                        }
                    }
                }
            }
            _ => {}
        }
    }
}

#[test]
fn random_programs_compute_the_same_after_the_passes() {
    let count = std::env::var("VERLAN_RANDOM_PROGRAMS").map_or(150, |count| count.parse().expect("a number"));
    for seed in 0..count {
        let (mut module, main) = generate::program(seed);
        let expected = results(&mut module, main);
        let optimization = if seed % 4 == 0 { Optimization::None } else { Optimization::Default };
        let (options, diagnostics) = (Options { optimization, ..Options::default() }, Diagnostics::default());
        for pass in [verlan_ir::optimize, verlan_ir::finish] {
            pass(&mut module, &options, &diagnostics);
            assert_eq!(diagnostics.take_since(0), [], "seed {seed}");
            assert_eq!(results(&mut module, main), expected, "seed {seed}:\n{module}");
        }
        for function in module.reachable().into_iter().map(|id| &module.functions[id]) {
            assert_exits_are_short(function, function.body, &mut Vec::new());
        }
    }
}
