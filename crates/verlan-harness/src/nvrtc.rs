//! Compiles CUDA with NVIDIA's run-time compiler, which needs no GPU.
#![expect(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use anyhow::{Result, anyhow, bail};
use libloading::Library;

use crate::tools;

type Program = *mut c_void;
type Strings = *const *const c_char;
type Create = unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Strings, Strings) -> c_int;
type Compile = unsafe extern "C" fn(Program, c_int, Strings) -> c_int;
type Read<T> = unsafe extern "C" fn(Program, *mut T) -> c_int;
type Destroy = unsafe extern "C" fn(*mut Program) -> c_int;

// SAFETY: the library's initialisers ask nothing of the caller.
static NVRTC: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(|| unsafe { Library::new(tools::nvrtc()) });

pub fn compile(source: &str) -> Result<()> {
    let nvrtc = NVRTC.as_ref().map_err(|error| anyhow!("cannot load NVRTC; scripts/test installs it: {error}"))?;
    let (source, mut program, mut size) = (CString::new(source)?, null_mut(), 0usize);
    // SAFETY: the signatures are those of nvrtc.h, and the log gets the room that NVRTC asks for.
    let (status, log) = unsafe {
        nvrtc.get::<Create>(b"nvrtcCreateProgram")?(&mut program, source.as_ptr(), null(), 0, null(), null());
        let status = nvrtc.get::<Compile>(b"nvrtcCompileProgram")?(program, 1, &c"-arch=sm_80".as_ptr());
        nvrtc.get::<Read<usize>>(b"nvrtcGetProgramLogSize")?(program, &mut size);
        let mut log = vec![0u8; size.max(1)];
        nvrtc.get::<Read<u8>>(b"nvrtcGetProgramLog")?(program, log.as_mut_ptr());
        nvrtc.get::<Destroy>(b"nvrtcDestroyProgram")?(&mut program);
        (status, log)
    };
    if status != 0 {
        bail!("NVRTC: {}", String::from_utf8_lossy(&log));
    }
    Ok(())
}
