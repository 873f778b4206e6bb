// What geometry, tessellation and mesh shaders read and write.

#define STREAM(Name, corners) \
    __intrinsic_type(stream, corners) struct Name<T> { \
        __intrinsic_op(emitVertex) void Append(T vertex); \
        __intrinsic_op(endPrimitive) void RestartStrip(); \
    }

STREAM(PointStream, 1)
STREAM(LineStream, 2)
STREAM(TriangleStream, 3)

#define PATCH(Name, kind) \
    __intrinsic_type(kind) struct Name<T, let N : int> { \
        __subscript(uint index) -> T { __intrinsic_op(element) get; } \
        property Length : uint { get { return N; } } \
    }

PATCH(InputPatch, inputPatch)
PATCH(OutputPatch, outputPatch)

#define MESH_OUTPUT(Name, kind) \
    [__slangOnly] __intrinsic_type(kind) struct Name<T, let N : int> { \
        __subscript(uint index) -> T { __intrinsic_op(element) ref; } \
    }

MESH_OUTPUT(OutputVertices, meshVertices)
MESH_OUTPUT(OutputIndices, meshIndices)
MESH_OUTPUT(OutputPrimitives, meshPrimitives)

void SetMeshOutputCounts(uint vertexCount, uint primitiveCount) {
    ASM(OpSetMeshOutputsEXT $vertexCount $primitiveCount)
}

void DispatchMesh<Payload>(uint x, uint y, uint z, __ref Payload data) {
    GroupMemoryBarrierWithGroupSync();
    ASM(OpEmitMeshTasksEXT $x $y $z &data)
}
