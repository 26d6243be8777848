fn main() -> std::process::ExitCode {
    forage::run()
}
