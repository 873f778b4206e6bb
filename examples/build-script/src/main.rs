//! Prepares what a Vulkan host would hand to the shaders in `shaders/`.

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

fn main() {
    let particles = [simulate::Particle { velocity: [0.0, 5.0, 0.0], is_alive: 1, ..Default::default() }; 256];
    let bytes: &[u8] = bytemuck::cast_slice(&particles);
    let groups = particles.len() as u32 / simulate::ADVANCE_WORKGROUP_SIZE[0];
    println!("`{}` is {} words of SPIR-V", simulate::ADVANCE_ENTRY, simulate::SPIRV.len());
    println!("{} bytes go to set {}, binding {}", bytes.len(), simulate::PARTICLES_SET, simulate::PARTICLES_BINDING);
    println!("dispatch {groups} groups");
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::{simulate, tint_frag};

    #[test]
    fn structs_have_the_offsets_of_std140_and_std430() {
        use simulate::{Particle, Settings};
        assert_eq!(
            [offset_of!(Particle, velocity), offset_of!(Particle, is_alive), size_of::<Particle>()],
            [16, 28, 32]
        );
        assert_eq!(
            [offset_of!(Settings, wind), offset_of!(Settings, drag_by_height), size_of::<Settings>()],
            [16, 64, 96]
        );
        let settings: simulate::SettingsData = Settings { drag_by_height: [[1.0; 4], [2.0; 4]], ..Default::default() };
        assert_eq!(bytemuck::cast::<_, [f32; 24]>(settings)[20], 2.0);
    }

    #[test]
    fn explicit_offsets_and_rust_keywords_are_handled() {
        assert_eq!([offset_of!(tint_frag::GradingData, type_), offset_of!(tint_frag::GradingData, color)], [4, 16]);
    }

    #[test]
    fn constants_describe_the_module() {
        assert_eq!([simulate::SPIRV[0], tint_frag::SPIRV[0]], [0x0723_0203; 2]);
        assert_eq!([simulate::PARTICLES_SET, simulate::PARTICLES_BINDING, simulate::GRAVITY_ID], [1, 3, 7]);
        assert_eq!((tint_frag::MAIN_ENTRY, tint_frag::GRADING_BINDING), ("main", 2));
    }
}
