//! What is kept from one compile to the next: syntax trees, the checked library, and working memory, since fresh pages are slow.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bumpalo::Bump;
use verlan_syntax::{FileSystem, Session, Shelf};

/// Enough for a small shader.
const ARENA_BYTES: usize = 60 << 10;

/// As many scratches as there have been compiles at once.
#[derive(Default)]
pub(crate) struct Pool(Mutex<Vec<Scratch>>);

struct Scratch {
    arena: Bump,
    stack: stack::Stack,
    /// Absent for the first compile, so that a program that has only one pays nothing for it.
    shelf: Option<Shelf>,
}

impl Pool {
    /// Runs `work` in a new session, on a stack that is deep enough whatever the caller's is.
    pub fn with_session<T>(
        &self,
        options: &verlan_base::Options,
        files: &dyn FileSystem,
        work: impl for<'a> FnOnce(&'a Session<'a>) -> T,
    ) -> T {
        let new = || Scratch { arena: Bump::with_capacity(ARENA_BYTES), stack: stack::Stack::new(), shelf: None };
        let idle = self.idle().pop();
        let mut scratch = idle.unwrap_or_else(new);
        let result = scratch.stack.run(|| match &mut scratch.shelf {
            Some(shelf) => shelf.with_session(&scratch.arena, options, files, work),
            None => work(&Session::new(&scratch.arena, options, files)),
        });
        scratch.arena.reset();
        scratch.shelf.get_or_insert_default();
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
