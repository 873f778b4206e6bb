//! The terms of automatic differentiation that the checker and the IR share.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

/// What a parameter or a result becomes in a derivative's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    None,
    /// A `DifferentialPair`.
    Value,
    /// A `DifferentialPtrPair`, whose second half is an input in both directions.
    Location,
}

/// What becomes of the derivative of a struct's field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldDerivative {
    /// This field of the struct's `Differential` holds it.
    At(u32),
    /// The field is `no_diff`.
    Excluded,
    /// The type of the field, or the struct, is not differentiable.
    Lost,
}
