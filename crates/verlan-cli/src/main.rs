//! The `verlan` command.

fn main() {}
