//@ has: OpEntryPoint Vertex ... "vertexMain"
//@ has: OpEntryPoint Fragment ... "fragmentMain"
#include "../../../examples/triangle.slang"
