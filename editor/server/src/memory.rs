//! Giving freed memory back to the system.

use std::time::Duration;

use tokio::{task::spawn_blocking, time::sleep};

const INTERVAL: Duration = Duration::from_secs(3);

/// Allocators do that only in the course of later work, so an idle editor would stay at its peak.
pub(crate) async fn keep_trim() {
    loop {
        sleep(INTERVAL).await;
        let _ = spawn_blocking(trim).await;
    }
}

#[expect(unsafe_code)]
fn trim() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    unsafe { libmimalloc_sys::mi_collect(true) };

    // The graphics driver and the window allocate with glibc.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
