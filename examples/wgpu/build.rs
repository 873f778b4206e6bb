fn main() -> Result<(), verlan_build::Error> {
    verlan_build::Build::new("shaders").wgpu().run()?;
    // Only a test includes these bindings.
    verlan_build::Build::new("tests/kinds").wgpu().run()
}
