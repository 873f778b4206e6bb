fn main() -> Result<(), verlan_build::Error> {
    verlan_build::Build::new("shaders").wgpu().run()
}
