// An extension that the source itself declares is allowed, whatever `-fspv-extension` lists.
//@ dxc -T ps_6_0 -E main -fspv-extension=SPV_KHR_multiview
//@ has: OpExtension "SPV_EXT_fragment_fully_covered"
[[vk::ext_extension("SPV_EXT_fragment_fully_covered")]] [[vk::ext_builtin_input(/* FullyCoveredEXT */ 5264)]]
static const bool covered;

float4 main() : SV_Target { return covered; }
