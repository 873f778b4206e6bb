fn main() -> Result<(), verlan_build::Error> {
    verlan_build::compile_folder("shaders", &verlan_build::Options::new())
}
