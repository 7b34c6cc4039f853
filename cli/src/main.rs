/// With glibc's, the holes that large versions leave can double the memory in use.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    std::process::exit(turnback_cli::main());
}
