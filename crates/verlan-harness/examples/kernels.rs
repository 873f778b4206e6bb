//! `kernels RUNS (KERNEL OURS THEIRS)..`: times two modules of each kernel with Vulkan timestamps, once they are seen to
//! compute the same. `scripts/bench kernels` makes the modules and calls this.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use verlan_harness::{Timed, time_dispatches};

/// The modules take turns, so that a change in the machine's load falls on both.
const TURNS: u32 = 5;
/// Rounding can send a path another way, or flip a comparison, so a few values may differ.
const MOST_DIFFERENT: f64 = 0.01;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (runs, kernels) = args.split_first().context("usage: kernels RUNS (KERNEL OURS THEIRS)..")?;
    let (mut ratios, mut device) = (Vec::new(), String::new());
    println!("| kernel | verlan | slangc | ratio |\n| --- | --- | --- | --- |");
    for [kernel, ours, theirs] in kernels.as_chunks().0 {
        let kernel = Path::new(kernel);
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            let pair = [dispatch(kernel, ours, runs.parse()?)?, dispatch(kernel, theirs, runs.parse()?)?];
            ensure!(agree(&pair), "the modules of {} compute different values", kernel.display());
            times.iter_mut().zip(&pair).for_each(|(times, timed)| times.extend_from_slice(&timed.times));
            device.clone_from(&pair[0].device);
        }
        // Whatever else the device does can only add time.
        let [ours, theirs] = times.map(|times| 1e3 * times.into_iter().min().unwrap_or_default().as_secs_f64());
        let name = kernel.file_stem().unwrap_or_default().display();
        println!("| `{name}` | {ours:.2} ms | {theirs:.2} ms | {:.2} |", ours / theirs);
        ratios.push(ours / theirs);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("| geometric mean | | | {mean:.2} |\n\nThe device is {device}.");
    Ok(())
}

fn dispatch(kernel: &Path, module: &str, runs: u32) -> Result<Timed> {
    let words = ash::util::read_spv(&mut File::open(module)?)?;
    time_dispatches(kernel, &words, runs).with_context(|| format!("running {module}"))
}

/// Each kernel's last buffer is its result, in floats.
fn agree(pair: &[Timed; 2]) -> bool {
    let [ours, theirs] = pair.each_ref().map(|timed| {
        let bytes = timed.buffers.last().map_or(&[][..], |buffer| &buffer.1);
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect::<Vec<_>>()
    });
    let same = ours.iter().zip(&theirs).filter(|&(a, b)| (a - b).abs() <= 1e-3 * b.abs().max(1.0)).count();
    ours.iter().any(|&value| value != 0.0) && same as f64 >= (1.0 - MOST_DIFFERENT) * ours.len() as f64
}
