// DXC places a struct's fields as in a structured buffer, and packs the parts of arrays.
//@ dxc -T cs_6_0 -E main
//@ buffer raw: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24
//@ buffer results: f32 0*5
//@ expect results: f32 4 11 20 24 76
#include "support/load-fields.hlsli"
