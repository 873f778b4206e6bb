// One pixel, whose ray passes up and to the left of a sphere, over the ground, and sees the sky.
//@ buffer scene: f32 0 1 0 1  0 _ _ _  0.5 _ _ _
//@ texture image rgba32f 1x1: f32 0*4
//@ expect image: f32 0.5 0.7 1 1
#include "../../../examples/raymarch.slang"
