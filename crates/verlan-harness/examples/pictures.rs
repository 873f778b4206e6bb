//! `pictures TEST MODULE FOLDER BUFFER..`: executes a module with a test shader's inputs, and writes each named buffer,
//! a square of RGBA8 pixels, to the folder as a PNG file.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [test, module, folder, names @ ..] = &args[..] else { bail!("usage: pictures TEST MODULE FOLDER BUFFER..") };
    let contents = verlan_harness::execute(Path::new(test), Path::new(module))?;
    for name in names {
        let (_, pixels) = contents
            .iter()
            .find(|content| content.0 == *name)
            .with_context(|| format!("no buffer is named `{name}`"))?;
        let (side, path) = ((pixels.len() / 4).isqrt() as u32, Path::new(folder).join(name).with_extension("png"));
        let mut encoder = png::Encoder::new(File::create(&path)?, side, side);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(pixels)?;
        println!("{}", path.display());
    }
    Ok(())
}
