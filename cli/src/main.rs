fn main() {
    std::process::exit(turnback_cli::main());
}
