//! Shader names as Rust identifiers.

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";

pub fn value(name: &str) -> String {
    identifier(name.to_snake_case())
}

pub fn constant(name: &str) -> String {
    identifier(name.to_shouty_snake_case())
}

pub fn ty(name: &str) -> String {
    identifier(name.to_upper_camel_case())
}

fn identifier(name: String) -> String {
    if !name.starts_with(char::is_alphabetic) {
        format!("_{name}_")
    } else if KEYWORDS.split(' ').any(|keyword| keyword == name) {
        name + "_"
    } else {
        name
    }
}

/// The names in use in one Rust namespace.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    /// The name, with a number after it if it is taken.
    pub fn add(&mut self, name: String) -> String {
        let (mut unique, mut number) = (name.clone(), 1);
        while !self.0.insert(unique.clone()) {
            number += 1;
            unique = format!("{name}{number}");
        }
        unique
    }
}
