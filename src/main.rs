fn main() -> std::process::ExitCode {
    callmemaybe::run()
}
