//! The peers' names for verlan's warnings, so that flags and pragmas written for them keep working.

use crate::Code;

/// A code, with DXC's `-W` names and slangc's numbers for it.
const PEER_NAMES: [(u16, &[&str]); 14] = [
    (101, &["nonportable-include-path"]),
    (114, &["macro-redefined", "15400"]),
    (116, &["#warnings", "15901"]),
    (117, &["unknown-pragmas", "ignored-pragmas", "15601"]),
    (133, &["effects-syntax"]),
    (227, &["conversion", "literal-conversion"]),
    (241, &["return-type", "41010"]),
    (243, &["uninitialized", "parameter-usage", "41016"]),
    (251, &["unknown-attributes", "ignored-attributes", "attributes", "31000"]),
    (253, &["deprecated", "deprecated-declarations", "31200"]),
    (255, &["unused-result"]),
    (256, &["41012"]),
    (601, &["39001"]),
    (613, &["39013", "39029"]),
];

impl Code {
    /// The warning that has this code, such as `V0114`, or that a peer has this name for.
    #[doc(hidden)]
    pub fn of_warning(name: &str) -> Option<Code> {
        name.parse()
            .ok()
            .or_else(|| PEER_NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(code, _)| Code(code)))
    }
}
