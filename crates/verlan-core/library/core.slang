// The core library. `build.rs` preprocesses this file and indexes the result by name; docs/core-library.md has the
// dialect.

#include "macros.slang"

#include "interfaces.slang"
#include "conformances.slang"
#include "operators.slang"
#include "containers.slang"
#include "utility.slang"
#include "pointers.slang"

#include "math.slang"
#include "geometry.slang"
#include "autodiff.slang"
#include "bits.slang"
#include "packing.slang"

#include "buffers.slang"
#include "byte_address.slang"
#include "texture_types.slang"
#include "texture_access.slang"
#include "texture_queries.slang"
#include "descriptors.slang"

// Sampling is written once, for textures that take a sampler and for those that hold one.
#define IS_COMBINED 0
#include "texture_sampling.slang"
#undef IS_COMBINED
#define IS_COMBINED 1
#include "texture_sampling.slang"

#include "atomics.slang"
#include "barriers.slang"
#include "waves.slang"
#include "wave_partitions.slang"

#include "fragment.slang"
#include "primitives.slang"
#include "ray_tracing.slang"
#include "ray_query.slang"
#include "hit_object.slang"
#include "cooperative_matrix.slang"
#include "tensor_layout.slang"
#include "vulkan.slang"
