// Gradient descent takes the mean squared error from far above this tolerance to below it.
//@ buffer target: u32 0*4096
//@ buffer before: u32 0*4096
//@ buffer after: u32 0*4096
//@ buffer errors: f32 9 9
//@ expect errors: f32 _ 0
//@ tolerance: 0.005
#include "../../../examples/fit_image.slang"
