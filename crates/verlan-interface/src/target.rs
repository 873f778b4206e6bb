//! What the target changes in how a shader meets its host.

use std::borrow::Cow;

use verlan_base::Options;
use verlan_base::options::{BindingOptions, BufferLayout, Convention, Target};

/// Whether the target has push constants, combined samplers, and indices that include the draw's first.
pub fn is_vulkan(target: Target) -> bool {
    matches!(target, Target::Spirv | Target::Glsl)
}

/// Whether parameters have bindings, rather than lie in one struct in memory.
pub fn has_descriptors(target: Target) -> bool {
    !matches!(target, Target::Cpp | Target::Cuda)
}

/// The options that bindings go by. Direct3D's registers owe nothing to the options for Vulkan.
pub fn binding_options(options: &Options) -> Cow<'_, Options> {
    if options.target != Target::Hlsl {
        return Cow::Borrowed(options);
    }
    let mut options = options.clone();
    options.convention = Convention::Slangc;
    options.layout.buffers = BufferLayout::Dx;
    options.bindings =
        BindingOptions { preserve_unused: options.bindings.preserve_unused, ..BindingOptions::default() };
    Cow::Owned(options)
}
