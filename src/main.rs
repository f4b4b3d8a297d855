/// Checking allocates in many small pieces on every thread, where this allocator is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A larger block comes straight from the system and goes back to it. In the allocator's arenas, the lists that a
/// huge report outgrows leave holes, which doubles the address space that it needs.
const LARGEST_POOLED_KIB: std::ffi::c_long = 8 << 10;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_max_object_size, LARGEST_POOLED_KIB);
    evalcheck::run()
}
