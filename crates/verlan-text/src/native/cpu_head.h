#ifndef VERLAN_EXPORT
#ifdef _WIN32
#define VERLAN_EXPORT extern "C" __declspec(dllexport)
#else
#define VERLAN_EXPORT extern "C" __attribute__((visibility("default")))
#endif
#define VERLAN_FUNCTION inline
#define VERLAN_MATH std
#define VERLAN_ALIGNED(T, N)

struct ComputeCoordinate { uint32_t x, y, z; };
struct ComputeVaryingInput { ComputeCoordinate startGroupID, endGroupID; };
struct ComputeThreadVaryingInput { ComputeCoordinate groupID, groupThreadID; };
#endif
