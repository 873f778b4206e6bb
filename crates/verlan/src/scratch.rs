//! The memory that a compile works in, kept from one compile to the next since fresh pages are slow.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bumpalo::Bump;

/// Only the pages that are used cost memory.
const ARENA_BYTES: usize = 1 << 20;

/// As many scratches as there have been compiles at once.
#[derive(Default)]
pub(crate) struct Pool(Mutex<Vec<Scratch>>);

struct Scratch {
    arena: Bump,
    stack: stack::Stack,
}

impl Pool {
    /// Runs `work` with an empty arena, on a stack that is deep enough whatever the caller's is.
    pub fn with<T>(&self, work: impl FnOnce(&Bump) -> T) -> T {
        let idle = self.idle().pop();
        let mut scratch =
            idle.unwrap_or_else(|| Scratch { arena: Bump::with_capacity(ARENA_BYTES), stack: stack::Stack::new() });
        let result = scratch.stack.run(|| work(&scratch.arena));
        scratch.arena.reset();
        self.idle().push(scratch);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Scratch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Pool")
    }
}

#[cfg(all(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)), any(unix, windows)))]
mod stack {
    use corosensei::stack::DefaultStack;

    /// Enough for input at every limit on depth.
    const BYTES: usize = 256 << 20;

    /// Empty if the address space has no room.
    pub struct Stack(Option<DefaultStack>);

    impl Stack {
        pub fn new() -> Self {
            Self(DefaultStack::new(BYTES).ok())
        }

        pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> T {
            match &mut self.0 {
                Some(stack) => corosensei::on_stack(stack, work),
                None => work(),
            }
        }
    }
}

/// Where stacks cannot be switched, as in WebAssembly, the caller's is used.
#[cfg(not(all(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)), any(unix, windows))))]
mod stack {
    pub struct Stack;

    impl Stack {
        pub fn new() -> Self {
            Self
        }

        pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> T {
            work()
        }
    }
}
