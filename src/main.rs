fn main() -> std::process::ExitCode {
    evalcheck::run()
}
