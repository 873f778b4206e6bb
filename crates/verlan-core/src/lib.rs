//! Internal to verlan, with no stable interface: the core library and its index.
//!
//! The library is the Slang source under `library/`. `build.rs` regroups it by name, so that a compile parses only the
//! pieces that it looks up.

use verlan_base::CoreLibrary;

pub static LIBRARY: CoreLibrary = CoreLibrary {
    text: include_str!(concat!(env!("OUT_DIR"), "/library.slang")),
    keys: include_str!(concat!(env!("OUT_DIR"), "/keys.txt")),
    starts: &include!(concat!(env!("OUT_DIR"), "/starts.rs")),
    by_hash: &include!(concat!(env!("OUT_DIR"), "/by_hash.rs")),
};

#[cfg(test)]
mod tests {
    use super::LIBRARY;

    fn piece(key: &str) -> &'static str {
        LIBRARY.piece(key).unwrap_or_else(|| panic!("no piece for {key}")).0
    }

    #[test]
    fn a_piece_holds_the_members_of_one_name() {
        assert!(piece("_Texture.SampleBias").starts_with("extension"));
        assert!(!piece("_Texture.SampleBias").contains("SampleGrad"));
        assert!(piece("vk.ReadClock").starts_with("namespace vk"));
        assert!(piece(".add").contains(" add("));
    }

    #[test]
    fn keys_with_one_hash_have_their_own_pieces() {
        assert!(LIBRARY.by_hash.windows(2).any(|pair| pair[0][0] == pair[1][0]));
        let offsets = LIBRARY.keys().map(|key| LIBRARY.piece(key).unwrap().1);
        assert!(offsets.eq(LIBRARY.starts[..LIBRARY.by_hash.len()].iter().map(|starts| starts[1])));
    }

    #[test]
    fn conformances_are_apart_from_members() {
        assert!(piece("Array.:").contains("IRWArray"));
        assert!(!piece("Array.:").contains("getCount"));
        assert!(!piece("Array.getCount").contains("IRWArray"));
    }
}
