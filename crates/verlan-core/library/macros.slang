// Shorthand for the whole library. No macro is visible to users.

// A body in SPIR-V, which the text targets translate.
#define ASM(...) spirv_asm { __VA_ARGS__ };
#define RETURN_ASM(...) return spirv_asm { __VA_ARGS__ };
#define RETURN_BUILTIN(name, Type) RETURN_ASM(result : $$Type = OpLoad builtin(name : Type))
#define RETURN_GLSL(Type, ...) RETURN_ASM(result : $$Type = OpExtInst glsl450 __VA_ARGS__)

// Facts about a scalar, vector or matrix type. They are constants, so the branch not taken is never lowered.
#define IS_FLOAT(T) (__ElementOf<T> is __BuiltinFloatingPointType)
#define IS_SIGNED(T) (__ElementOf<T> is __BuiltinSignedArithmeticType)
#define IS_BOOL(T) (__ElementOf<T> is bool)
#define ELEMENT_BYTES(T) sizeof(__ElementOf<T>)
#define HAS_ELEMENTS(T, count) (sizeof(T) == count * ELEMENT_BYTES(T))

// The shape of `T` with another element type, and a value converted or reinterpreted to that.
#define WITH(T, Element) __WithElement<T, Element>
#define CONVERT(T, Element, value) __convert<WITH(T, Element)>(value)
#define BITCAST(T, Element, value) __bitcast<WITH(T, Element)>(value)

// Removes the parentheses around a macro argument that has commas.
#define UNWRAP(...) __VA_ARGS__

#define UNROLLED(index, count) [ForceUnroll] for (int index = 0; index < count; index++)
