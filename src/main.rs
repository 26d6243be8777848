use forage::allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has run yet.
    unsafe { allocator::set_up() };
    forage::run()
}
