//@ buffer hashes: u32 0x80000000 0xffffffff 0*62
//@ buffer 0: u32 10
//@ expect hashes: u32 5 9 0
#include "../../../examples/intrinsic.slang"
